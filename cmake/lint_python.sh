#!/usr/bin/env bash
# Checks the Python code's format, style and types. `--fix` has ruff mend what it can.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/build-python-tools

# Debian has no ruff, so micromamba fetches it if it is not on the PATH.
if ! command -v ruff >/dev/null && [[ ! -x $tools/bin/ruff ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "lint_python.sh: install ruff, or micromamba so that this script can" >&2
        exit 1
    fi
    micromamba create --yes --quiet --prefix "$tools" --channel conda-forge ruff >&2
fi
PATH=$PATH:$tools/bin
export RUFF_CACHE_DIR=.cache/ruff MYPY_CACHE_DIR=.cache/mypy

files=(python tests/python setup.py bench/probes cmake/toolkit/tools/gdb)
if [[ ${1:-} == --fix ]]; then
    ruff format "${files[@]}"
    ruff check --fix "${files[@]}"
fi
ruff format --diff "${files[@]}"
ruff check "${files[@]}"
mypy --strict
