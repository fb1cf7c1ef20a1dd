#!/usr/bin/env bash
# usage: tidy.sh BUILD_FOLDER SOURCE. Runs clang-tidy on one source. One in the vendor's dialect is translated first.
set -euo pipefail
build=$1
source=$2
tidy=("$(command -v clang-tidy-22 || echo clang-tidy)" --quiet --config-file="$(dirname "$0")/../.clang-tidy")

if [[ $source != *.asc && $source != */op_kernel/* ]]; then
    exec "${tidy[@]}" -p "$build" "$source"
fi
translated=$build/tidy/$(basename "$source").cpp
mkdir -p "$build/tidy"
# -C keeps the NOLINT comments. A line marker may enter or leave a file only in preprocessed input, which clang-tidy refuses.
"$build/bin/cubegroup-c++" --compiler clang++ -I"$build/apps/examples/example-matmul_aot-aot" -E -C "$source" |
    sed -E 's/^(# [0-9]+ ".*") [12]/\1/' >"$translated"
exec "${tidy[@]}" "$translated" -- -std=c++20 -w
