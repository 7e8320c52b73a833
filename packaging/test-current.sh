#!/usr/bin/env bash
# test-current.sh [CMAKE_OPTION...]: builds with conda-forge's compiler and libraries into build-current/, and runs all
# tests. It needs micromamba. CGSCENE_CURRENT names another folder for the libraries.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "$0")/setup.sh"

# Outside the checkout, which the install test's ordinary user may not be able to enter.
libraries=${CGSCENE_CURRENT:-/var/tmp/cgscene-current-$EUID}

install_packages "$root/packaging/packages.txt" "$root/packaging/test-packages.txt"
if [[ ! -d $libraries ]]; then
    micromamba create --yes --quiet --prefix "$libraries" --override-channels --channel conda-forge \
        gxx 'sysroot_linux-64>=2.34' 'qt6-main>=6.9' 'assimp>=6' draco fast_float fmt glib glm isa-l libdeflate \
        libhwy libjpeg-turbo libzip meshoptimizer pugixml simdjson tbb-devel xxhash
    # stb stays Debian's. It is copied, so that the system's folder, with the older Qt, is on no search path.
    cp --dereference "$(pkg-config --variable=libdir stb)"/libstb.so* "$libraries/lib"
    sed "s|^libdir=.*|libdir=$libraries/lib|" "$(pkg-config --path stb)" >"$libraries/lib/pkgconfig/stb.pc"
fi

export CC=$libraries/bin/gcc CXX=$libraries/bin/g++
cmake -S "$root" -B "$root/build-current" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$libraries" "$@"
cmake --build "$root/build-current" --parallel "$(nproc)"
ctest --test-dir "$root/build-current" --output-on-failure --no-tests=error --parallel "$(nproc)"
