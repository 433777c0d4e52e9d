#!/bin/sh
# Runs the conformance suite's client OAuth scenarios against Wicket, one at a time.
#
#   tests/conformance/client/run.sh SUITE [SCENARIO...]
#
# SUITE is the folder of the npm package @modelcontextprotocol/conformance, which needs Node 22.
# Its mock servers listen on every interface, so they get a network that has only loopback.
set -eu

suite=$(cd "$1" && pwd)/dist/index.js
shift
cd "$(dirname "$0")/../../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/" . ./tests/conformance/client

scenarios=${*:-$(node "$suite" list --client | grep -o 'auth/[^ ]*')}
passed=0 total=0
for scenario in $scenarios; do
	total=$((total + 1))
	if unshare -rn sh -c 'ip link set lo up && exec "$@"' - node "$suite" client --scenario "$scenario" \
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
