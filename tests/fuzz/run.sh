#!/usr/bin/env bash
# run.sh TARGET [SECONDS]: fuzzes one parser, seeded from the project's own cases. Build the asan preset first.
# What it finds lands in build-asan/fuzz/TARGET-found; once mended, an input belongs in tests/fuzz/inputs/TARGET.
set -euo pipefail
cd "$(dirname "$0")/../.."
target=$1
corpus=build-asan/fuzz/$target
mkdir -p "$corpus" "$corpus-found"

case $target in
cgscene) seeds='.*\.(txt|cgscene)' ;;
gltf) seeds='.*\.(gltf|glb)' ;;
fbx) seeds='.*\.fbx' ;;
graphs) seeds='.*\.(dae|x3d|3mf|fbx|3ds)|.*-v1\.gltf' ;;
flat) seeds='.*\.(obj|stl|ply)' ;;
png) seeds='.*\.png' ;;
replies) seeds='.*\.glb' ;;
*) echo "TARGET is one of cgscene, gltf, fbx, graphs, flat, png and replies." >&2 && exit 2 ;;
esac
scratch=$(mktemp -d -p /dev/shm)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/work" "$scratch/seeds"
for extension in fbx dae obj stl ply; do
    build-asan/bin/cgscene convert tests/fuzz/inputs/gltf/everything.glb "$scratch/seeds/everything.$extension" >/dev/null
done
find tests/cases tests/fuzz/inputs "$scratch/seeds" -regextype egrep -iregex "$seeds" -size -64k -exec cp {} "$corpus" \;

# The worker's readers go on into Assimp, whose crashes end only the worker. Collect them, and sort them out afterwards.
options=()
[[ $target != graphs ]] || options=(-fork=1 -ignore_crashes=1 -ignore_ooms=1)

FUZZ_TARGET=$target FUZZ_FOLDER=$scratch/work build-asan/bin/cgscene-fuzz "$corpus" -artifact_prefix="$corpus-found/" \
    "${options[@]}" -print_funcs=0 -dict=tests/fuzz/words.dict -max_total_time="${2:-600}" -max_len=16384 -timeout=20 -malloc_limit_mb=1024 -rss_limit_mb=4096
