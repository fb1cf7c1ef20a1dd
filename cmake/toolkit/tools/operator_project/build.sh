#!/bin/bash
# Builds the operator package, build_out/custom_opp_*.run.
set -euo pipefail
cd "$(dirname "$0")"
cmake -S . -B build_out
cmake --build build_out --target package --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
