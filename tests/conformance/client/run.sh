#!/bin/sh
# Runs the conformance suite's client OAuth scenarios against Wicket, one at a time.
#
#   tests/conformance/client/run.sh SUITE [SCENARIO...]
#
# SUITE is "legacy" or "modern": one of the two versions that `make peers` installs.
# Its mock servers listen on every interface, so they get a network that has only loopback.
# shellcheck disable=SC2086 # $suite is several arguments
set -eu

case ${1-} in
legacy | modern) ;;
*) echo "usage: $0 legacy|modern [SCENARIO...]" >&2 && exit 2 ;;
esac
cd "$(dirname "$0")/../../.."
suite="--import ./tests/conformance/node20.js tests/node_modules/conformance-$1/dist/index.js"
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/" . ./tests/conformance/client

scenarios=${*:-$(node $suite list --client | grep -o 'auth/[^ ]*')}
passed=0 total=0
for scenario in $scenarios; do
	total=$((total + 1))
	if unshare -rn sh -c 'ip link set lo up && exec "$@"' - node $suite client --scenario "$scenario" \
		--timeout 60000 --command "$work/client $work/wicket" >"$work/log" 2>&1; then
		passed=$((passed + 1))
		echo "pass $scenario"
	else
		echo "FAIL $scenario"
		grep -E 'FAILURE|WARNING|wicket' "$work/log" | cut -c 1-400 | sed 's/^/     /'
	fi
done
echo "$passed of $total"
[ "$passed" = "$total" ]
