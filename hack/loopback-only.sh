#!/usr/bin/env bash
# Runs a command in a network namespace that has only loopback, as Fission's
# processes listen on every address. It needs Linux, unshare and ip.
set -euo pipefail
exec unshare --map-root-user --net -- sh -ec 'ip link set lo up; exec "$@"' sh "$@"
