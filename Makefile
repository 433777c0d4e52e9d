# make desktop   build the window and open it (ARGS=demo for the demo)
# make test      run every check; each step is a target of its own too
# make packages  build the packages, in build/packages
#
# Each installs what it lacks. Go must be there already, and Node for the tests.

TAGS := desktop,production,webkit2_41

GOLANGCI_VERSION := v2.16.0
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/wicket-tools
GOLANGCI := $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
WAILS := $(TOOLS)/wails-$(word 2,$(shell grep wailsapp/wails/v2 go.mod))/wails
ACTIONLINT := $(TOOLS)/actionlint-v1.7.7/actionlint

# npm writes these last, so they are older than the lock file when an install is stale.
FRONTEND_MODULES := frontend/node_modules/.package-lock.json
TEST_MODULES := tests/node_modules/.package-lock.json
VENV := tests/peers/.venv
PYTHON_PACKAGES := $(VENV)/installed

ifeq ($(shell uname -s),Darwin)
export CGO_LDFLAGS += -framework UniformTypeIdentifiers
endif

# The linter, vet and both kinds of test build with the same flags, so each package is compiled once. Debug information
# is left out. So is the race detector in SQLite and Argon2, which each run under a lock of ours, and which it slows most.
PLAIN := -race=false -dwarf=false
CHECKED := GOFLAGS="$(shell go env GOFLAGS) -race -ldflags=-w -gcflags=all=-dwarf=false '-gcflags=modernc.org/sqlite/lib=$(PLAIN)' '-gcflags=golang.org/x/crypto/argon2=$(PLAIN)'"
# For code that is compiled only to be vetted.
UNOPTIMISED := CGO_ENABLED=0 GOFLAGS="$(shell go env GOFLAGS) '-gcflags=all=-N -l -dwarf=false'"

# The compiler and the linter spend much of their time collecting garbage.
ROOMY := GOGC=400 GOMEMLIMIT=3GiB
# Go starts packages in the order given, so the slowest go first. The tests of the window come last, when the machine is quieter.
SLOW := ./tests/e2e ./tests/peers ./tests/trust

CHECKS := lint-go lint-web lint-python vet typecheck check-dist check-tidy test-go test-browser

.PHONY: bench build desktop frontend fuzz icons peers test test-crash test-limits test-model vulncheck test-soak $(CHECKS) setup-desktop setup-test

build: setup-desktop
	go build -tags $(TAGS) -o build/bin/wicket .

desktop: build
	build/bin/wicket $(ARGS)

# A Mac builds its own bundle. Linux builds its own packages, and the Windows installer.
.PHONY: packages package-linux package-windows package-macos setup-packages lint-workflows
packages: $(if $(filter Darwin,$(shell uname -s)),package-macos,package-linux package-windows)

package-linux package-windows package-macos: setup-packages
	TAGS=$(TAGS) WAILS=$(WAILS) build/package.sh $(@:package-%=%)

package-windows package-macos: $(WAILS)

$(WAILS):
	GOBIN=$(@D) go install github.com/wailsapp/wails/v2/cmd/wails@$(patsubst wails-%,%,$(notdir $(@D)))

lint-workflows: $(ACTIONLINT)
	$(ACTIONLINT)

$(ACTIONLINT):
	GOBIN=$(@D) go install github.com/rhysd/actionlint/cmd/actionlint@$(patsubst actionlint-%,%,$(notdir $(@D)))

# Rebuilds the committed frontend/dist.
frontend: $(FRONTEND_MODULES)
	npm --prefix frontend run build

# Redraws the committed icons from build/appicon.svg. Needs rsvg-convert and ImageMagick.
icons:
	rsvg-convert -w 1024 -o build/appicon.png build/appicon.svg
	rsvg-convert -w 192 -o app/desktop/icon.png build/appicon.svg
	convert build/appicon.png -define icon:auto-resize=128,48,32,16 build/windows/icon.ico

# Installing mostly waits for the network, so that is done all at once.
test:
	$(MAKE) -j5 setup-test $(GOLANGCI) $(FRONTEND_MODULES) peers
	$(MAKE) -j1 $(CHECKS)

lint-go: setup-test $(GOLANGCI)
	$(ROOMY) $(CHECKED) $(GOLANGCI) run --allow-serial-runners ./...

lint-web: $(FRONTEND_MODULES)
	npm --prefix frontend run lint

lint-python: $(PYTHON_PACKAGES)
	$(VENV)/bin/ruff check --no-cache --config tests/peers/ruff.toml tests/peers tests/model
	$(VENV)/bin/ruff format --no-cache --check --config tests/peers/ruff.toml tests/peers tests/model
	$(VENV)/bin/mypy --strict --cache-dir $(VENV)/mypy-cache tests/peers/driver.py

# The macOS window needs cgo and Apple's SDK, so only a Mac can vet it.
vet: setup-test
	$(CHECKED) go vet -tags $(TAGS) ./...
	$(ROOMY) GOOS=windows $(UNOPTIMISED) go vet -tags $(TAGS) ./...
	$(ROOMY) GOOS=darwin $(UNOPTIMISED) go vet ./...

typecheck: $(FRONTEND_MODULES) $(TEST_MODULES)
	npm --prefix frontend run typecheck
	npm --prefix tests run typecheck

check-dist: $(FRONTEND_MODULES)
	@fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && \
	npm --prefix frontend run build -- --outDir "$$fresh" --emptyOutDir --logLevel warn && \
	{ diff -rq frontend/dist "$$fresh" || { echo 'frontend/dist is stale: run `make frontend` and commit the result.' >&2; exit 1; }; }

check-tidy:
	go mod tidy -diff

# The desktop tags only add tests, so one run covers both builds.
test-go: setup-test peers
	$(CHECKED) go test -race -vet=off -p 4 -tags $(TAGS) $(SLOW) ./...

test-browser: setup-test $(TEST_MODULES)
	$(CHECKED) npm --prefix tests test

# The long runs, with no race detector. docs/security.md has their figures.
ROUNDS ?= 1000
SEED ?= 1
CALLS ?= 1000000
TRUST := go test -count=1 -timeout 2h -v ./tests/trust

test-crash:
	$(TRUST) -parallel 4 -run AKillAtAnyMoment -crash-rounds $(ROUNDS) -crash-seed $(SEED)

test-soak:
	$(TRUST) -run ASoak -soak-calls $(CALLS)

test-limits:
	$(TRUST) -run 'HarmsNoOtherCaller|CountAsInFlight|HoldsOnlyItsShare' -full-size

# Runs each fuzz target whose name matches FUZZ, in turn. `make test` runs only their seeds.
FUZZ ?= .
FUZZTIME ?= 8s
FUZZWORKERS ?= 1
fuzz:
	@failed=0; for target in $$(grep -rEo --include='*_test.go' '^func Fuzz\w+' app host store | sed -E 's|/[^/]*:func |:|' | grep -E '$(FUZZ)' | sort); do \
		echo "$$target"; \
		go test -vet=off "./$${target%:*}" -run '^$$' -fuzz "^$${target#*:}\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x -parallel $(FUZZWORKERS) || failed=1; \
	done; exit $$failed

# It needs the Go vulnerability database, so `make test` leaves it out.
vulncheck:
	go run golang.org/x/vuln/cmd/govulncheck@v1.1.4 -tags $(TAGS) ./...

# One real turn against llama.cpp. It downloads about 1 GB and needs micromamba, so `make test` leaves it out.
MODEL ?= HuggingFaceTB/SmolLM2-360M-Instruct
LLAMA := $(TOOLS)/llama.cpp
GGUF := $(TOOLS)/models/$(MODEL).gguf

test-model: $(LLAMA)/bin/llama-server $(GGUF)
	go test -tags llama -count=1 -v ./tests/model -args -server $< -model $(GGUF)

$(LLAMA)/bin/llama-server:
	micromamba create -y -q -p $(LLAMA) --override-channels -c conda-forge 'llama.cpp=9222=cpu*'

$(GGUF): tests/model/convert.py tests/model/requirements.txt
	python3 -m venv $(TOOLS)/convert
	$(TOOLS)/convert/bin/pip install --quiet --disable-pip-version-check --no-compile -r tests/model/requirements.txt
	$(TOOLS)/convert/bin/python $< $(MODEL) $@

# The peer listens on every interface, so the benchmarks get a network that has only loopback. BENCH picks some of them.
BENCH ?= .
PEER := $(TOOLS)/supergateway-4.0.0/node_modules/supergateway/dist/index.js
bench: setup-test $(PEER)
	PEER=$(PEER) unshare -rn sh -c 'ip link set lo up && go test ./tests/bench -timeout 30m -bench "$(BENCH)" -benchtime 1x'

$(PEER):
	npm install --prefix $(TOOLS)/supergateway-4.0.0 --no-audit --no-fund --ignore-scripts supergateway@4.0.0

# Other people's servers and clients, and the conformance suite.
peers: $(TEST_MODULES) $(PYTHON_PACKAGES)

setup-desktop setup-test setup-packages:
	@build/setup.sh $(@:setup-%=%)

%/node_modules/.package-lock.json: %/package.json %/package-lock.json
	cd $* && npm ci --no-audit --no-fund

# The list is complete, so pip has nothing to resolve. Python compiles only what gets imported.
$(PYTHON_PACKAGES): tests/peers/requirements.txt | setup-test
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --no-deps --no-compile -r $<
	touch $@

$(GOLANGCI):
	$(ROOMY) GOBIN=$(@D) go install -gcflags=all=-dwarf=false -ldflags=-w github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
