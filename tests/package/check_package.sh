#!/usr/bin/env bash
# Builds and runs a user's project outside the checkout, in one of the ways to get cubegroup.
# usage: check_package.sh archive|fetch SOURCE_DIR BUILD_DIR
set -euo pipefail
way=$1 source=$2 build=$3

work=$(mktemp -d "${TMPDIR:-/tmp}/cubegroup package.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$source/tests/package/consumer" .
cp "$source"/apps/examples/{custom_callback.cpp,matmul_aot.asc,mixture_of_experts.asc,example_host.h} consumer/

build_and_run() {
    cmake -S consumer -B out "$@"
    cmake --build out --parallel 2
    out/callback
    out/experts
    out/aot | grep "AOT tiling"
}

if [[ $way == archive ]]; then
    cpack --config "$build/CPackConfig.cmake" -B packed
    mkdir moved
    tar -xf packed/cubegroup-*.tar.gz -C moved --strip-components 1
    if grep -rIlF -e "$source" -e "$build" moved; then
        echo "these files name the checkout" >&2
        exit 1
    fi
    ls moved/share/doc/cubegroup/docs/../{apps/examples/merging.cpp,include/cubegroup/kernel.h}
    moved/bin/cubegroup-launch
    moved/bin/cubegroup-c++ --check consumer/mixture_of_experts.asc -o by-wrapper
    ./by-wrapper
    build_and_run -DCMAKE_PREFIX_PATH="$work/moved"

    cmake --install "$build" --prefix installed
    flags=$(PKG_CONFIG_PATH=$(dirname "$(find installed -name cubegroup.pc)") pkg-config --cflags --libs cubegroup)
    # shellcheck disable=SC2086 # a list of flags
    "${CXX:-c++}" consumer/custom_callback.cpp $flags -o by-pkg-config
    ./by-pkg-config
else
    # A repository of the working tree, so that changes not yet committed are tested too.
    mkdir repository
    cp -r "$source"/{CMakeLists.txt,apps,cmake,include,src} repository/
    git -C repository init -q -b main
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm test
    options=(-DCUBEGROUP_URL="file://$work/repository" -DCMAKE_BUILD_TYPE=None -DCUBEGROUP_UNITY=OFF)
    if [[ -n ${CUBEGROUP_TEST_THOROUGH:-} ]]; then
        build_and_run "${options[@]}"
    else
        # Another whole build takes minutes. This compiles the user's file, and checks the plan for the rest.
        cmake -S consumer -B out -G Ninja "${options[@]}"
        ninja -C out CMakeFiles/callback.dir/custom_callback.cpp.o
        ninja -C out -t commands >plan
        grep -q 'libcubegroup\.so' plan
        grep -q 'cubegroup-tiling.* plan ' plan
        grep -q 'cubegroup-c++.*mixture_of_experts\.asc' plan
        if grep -e cubegroup-tests -e cubegroup-bench plan; then
            exit 1
        fi
    fi
fi
