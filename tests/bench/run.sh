#!/usr/bin/env bash
# Installs the peers, builds, and runs the benchmark. The arguments are those of compare.py.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "$0")/../../packaging/setup.sh"

install_packages "$root/packaging/packages.txt" "$root/tests/bench/packages.txt"
build all
build bench
exec "$root/tests/bench/compare.py" "$@"
