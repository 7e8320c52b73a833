#!/usr/bin/env bash
# run.sh [FILE]: installs what is missing, builds, and opens the viewer on FILE or the sample.
# Without a display, it prints the tree and writes a preview instead.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "$root/packaging/packages.txt"
build product

file=${1:-$root/samples/windmill.glb}
if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    exec "$root/build/bin/cgscene" view -- "$file"
fi
echo "There is no display, so here are the tree and a picture."
"$root/build/bin/cgscene" info -- "$file"
"$root/build/bin/cgscene" render -o "$root/build/preview.png" --samples 4 --bounds all -- "$file"
