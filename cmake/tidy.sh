#!/usr/bin/env bash
# usage: tidy.sh BUILD_FOLDER SOURCE. Runs clang-tidy on one source. One in the vendor's dialect is translated first.
set -euo pipefail
build=$1
source=$2
# Warnings are for the compilers, whose version may not be this one.
tidy=("$(command -v clang-tidy-22 || echo clang-tidy)" --quiet --extra-arg=-w --config-file="$(dirname "$0")/../.clang-tidy")

if [[ $source != *.asc && $source != */op_kernel/* ]]; then
    exec "${tidy[@]}" -p "$build" "$source"
fi
translated=$build/tidy/$(basename "$source").cpp
mkdir -p "$build/tidy"
# -O0 leaves out the intrinsics' headers, which only their own version of clang can read.
# -C keeps the NOLINT comments. A line marker may enter or leave a file only in preprocessed input, which clang-tidy refuses.
"$build/bin/cubegroup-c++" --compiler clang++ -O0 -I"$build/apps/examples/example-matmul_aot-aot" -E -C "$source" |
    sed -E 's/^(# [0-9]+ ".*") [12]/\1/' >"$translated"
exec "${tidy[@]}" "$translated" -- -std=c++20 -w
