# The Debian and Ubuntu packages that the project uses, and how they are installed. Sourced by ./dev and .ci/run.
# shellcheck shell=bash disable=SC2034

build_packages=(g++ cmake ninja-build libboost-dev libcli11-dev libfmt-dev nlohmann-json3-dev catch2)
test_packages=(clang gdb git pkg-config make python3-numpy python3-pytest python3-pytest-xdist python3-pip python3-setuptools python3-wheel)
lint_packages=(clang clang-format shellcheck mypy python3-numpy)
sanitize_packages=(clang libclang-rt-dev)
aarch64_packages=(g++-aarch64-linux-gnu qemu-user)
bench_packages=(libopenblas-dev libdnnl-dev libxsmm-dev iceoryx libiceoryx-posh-dev)

# need PACKAGE...: installs those that are missing. Where there is no apt, it lists them and goes on.
need() {
    if ! command -v apt-get >/dev/null; then
        echo "dev: this needs your distribution's equivalents of: $*" >&2
        return
    fi
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "dev: there is no sudo, so have root run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "dev: installing ${missing[*]}" >&2
    "${apt[@]}" update >&2 || true # One broken source must not stop the others from serving.
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# want PACKAGE...: the same for optional ones, which not every release and architecture has.
want() {
    local package
    need "$@" || for package in "$@"; do
        need "$package" || echo "dev: going on without $package" >&2
    done
}

# Version 22 passes over the system's headers, and so takes a fifth of the time. Older ones serve too.
need_clang_tidy() {
    if apt-cache show clang-tidy-22 >/dev/null 2>&1; then
        need clang-tidy-22 || need clang-tidy
    else
        need clang-tidy
    fi
}
