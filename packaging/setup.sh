# shellcheck shell=bash
# What run.sh, test.sh and .ci/run share. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_packages LIST...: installs the Debian packages of these lists that are missing.
install_packages() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian: install the equivalents of the packages in $*." >&2
        return
    fi
    while read -r package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | head -n 1) == installed ]] || missing+=("$package")
    done < <(grep -hvE '^(#|$)' "$@")
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
        return 1
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null
}

# build TARGET [CMAKE_OPTION...]: builds into build/.
build() {
    local target=$1
    shift
    if [[ ! -f $root/build/CMakeCache.txt ]]; then
        cmake -S "$root" -B "$root/build" -G Ninja --log-level=WARNING "$@"
    elif (($#)) || [[ ! -f $root/build/build.ninja && ! -f $root/build/Makefile ]]; then
        cmake -S "$root" -B "$root/build" --log-level=WARNING "$@"
    fi
    cmake --build "$root/build" --target "$target" --parallel "$(nproc)"
}
