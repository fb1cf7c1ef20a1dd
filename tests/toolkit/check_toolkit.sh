#!/usr/bin/env bash
# Builds and runs a project in each of the vendor's styles, outside the checkout, from an installed copy that has moved.
# usage: check_toolkit.sh BUILD_DIR
set -euo pipefail
build=$1

work=$(mktemp -d "${TMPDIR:-/tmp}/cubegroup toolkit.XXXXXX")
trap 'rm -rf "$work"' EXIT
cp -r "$(dirname "$0")"/{asc_language,common,kernel_launch} "$work"
cd "$work"
cmake --install "$build" --prefix installed >/dev/null
mv installed moved
unset CUBEGROUP_CHECK
# shellcheck source=/dev/null
source "$(moved/bin/cubegroup-c++ --print-toolkit)/set_env.sh"

# usage: expect STATUS PATTERN COMMAND...
expect() {
    local wanted=$1 pattern=$2 status=0
    shift 2
    "$@" >output 2>&1 || status=$?
    if [[ $status != "$wanted" ]] || ! grep -qE -- "$pattern" output; then
        cat output
        echo "wanted status $wanted and '$pattern' from: $*; the status was $status" >&2
        exit 1
    fi
}

echo "== the language ASC"
cmake -S asc_language -B asc -DCMAKE_ASC_ARCHITECTURES=dav-2201 -DCMAKE_ASC_FLAGS="-O0 -DFORGET_FLAG"
cmake --build asc
expect 0 "result 6" asc/demo

echo "== the same build, checked"
touch common/triple.h
CUBEGROUP_CHECK=strict expect 2 "run cmake again" make -C asc
CUBEGROUP_CHECK=strict cmake asc
cmake --build asc
expect 1 "triple.h:[0-9]+: error: .*pipe-race" asc/demo

echo "== ascendc.cmake"
cmake -S kernel_launch -B npu -G Ninja -DRUN_MODE=npu -DSOC_VERSION=Ascend910B1 -DCMAKE_CXX_FLAGS=-O0 \
    -DCMAKE_CXX_COMPILER_LAUNCHER="sh;-c;echo launched >&2 && exec \"\$@\";sh"
expect 0 "note: ignoring -mllvm -cce-aicore-addr-transform, -mllvm -cce-aicore-jump" cmake --build npu
[[ $(grep -c '^launched' output) == 3 ]]
expect 0 "result 6" npu/demo

echo "== a fat binary, a launch function that is declared by hand, and C++17 without the wrapper"
cp npu/fatbin/fat/fat.o libfat.so
by_hand=("${CXX:-c++}" -std=c++17 -Wall -Werror -I"$ASCEND_HOME_PATH/include" kernel_launch/by_hand.cpp)
"${by_hand[@]}" -L. -lfat -L"$ASCEND_HOME_PATH/lib64" -lascendcl -o declared
LD_LIBRARY_PATH=$PWD/npu/fatbin/fat:$LD_LIBRARY_PATH expect 0 "result 17" ./declared

echo "== tikicpulib, checked"
CUBEGROUP_CHECK=1 cmake -S kernel_launch -B cpu -DRUN_MODE=cpu -DSOC_VERSION=ascend910B1 -DCMAKE_CXX_FLAGS=-DFORGET_FLAG
cmake --build cpu
expect 0 "triple.h:[0-9]+: warning: .*pipe-race" cpu/demo

echo "== bisheng"
bisheng --npu-arch=dav-2201 -O0 -Icommon -xasc asc_language/kernel.asc -lib -o libkernel.a
"${CXX:-c++}" -std=c++17 -Icommon -I"$ASCEND_HOME_PATH/include" asc_language/main.cpp libkernel.a \
    -L"$ASCEND_HOME_PATH/lib64" -lascendcl -o by-hand
expect 0 "result 6" ./by-hand
expect 0 "Estimated time" msprof op --output=unused --application=./by-hand

echo "== compilation at run time, checked"
"${CXX:-c++}" -std=c++17 -Wall -Werror -I"$ASCEND_HOME_PATH/include" common/compiled_at_run_time.cpp \
    -L"$ASCEND_HOME_PATH/lib64" -lascendcl -lacl_rtc -o rtc
CUBEGROUP_CHECK=1 expect 1 "binary 176000, result 17.5" ./rtc
for code in "name 100000" "unloaded 100000" "text 100000" "compile 176003" "line 2"; do
    grep -q "$code," output
done
grep -q "desc=7" output
[[ $(grep -c "warning:" output) == 0 ]]
