#!/usr/bin/env bash
# mainjob.sh PREFIX FBX: an artist's job with an installed cgscene, in the current folder, on the current display.
set -euxo pipefail
prefix=$1
export PATH=$prefix/bin:$PATH XDG_CONFIG_HOME=$PWD/config XDG_RUNTIME_DIR=$PWD
unset QT_QPA_PLATFORM
((EUID != 0))

mkdir delivery
cp "$2" delivery/room.fbx
cp "$prefix/share/cgscene/samples/windmill.glb" delivery
cgscene check --strict delivery/*
cgscene convert delivery/room.fbx room.glb
cgscene diff delivery/room.fbx room.glb
cgscene batch delivery -o converted --to fbx
test -s converted/report.html

thumbnailer=$(sed -n 's/^Exec=//p' "$prefix/share/thumbnailers/cgscene.thumbnailer" | sed 's/%i/room.glb/; s/%o/thumbnail/; s/%s/64/g')
$thumbnailer
file thumbnail | grep 'PNG image data, 64 x 64'

grep 'drop\\-missing\\-textures' "$prefix/share/man/man1/cgscene.1"
# shellcheck source=packaging/share/bash-completion/completions/cgscene
source "$prefix/share/bash-completion/completions/cgscene"
COMP_WORDS=(cgscene convert --dry) COMP_CWORD=2
_cgscene cgscene --dry convert
test "${COMPREPLY[*]}" = --dry-run

# The title has the file's name only once the plugin has opened it through the worker.
cgscene delivery/room.fbx &
trap 'kill $!' EXIT
timeout 60 xdotool search --sync --name 'room\.fbx'
