#!/usr/bin/env bash
# test.sh [CMAKE_OPTION...]: installs what is missing, builds, and runs all tests. It needs no display.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "$root/packaging/packages.txt" "$root/packaging/test-packages.txt"
build all "$@"
ctest --test-dir "$root/build" --output-on-failure --no-tests=error --parallel "$(nproc)"
