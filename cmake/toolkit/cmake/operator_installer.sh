#!/bin/bash
# Installs the operator package that follows this script, as an archive.
set -euo pipefail

root=${ASCEND_OPP_PATH:-}
for option in "$@"; do
    case $option in
    --install-path=*) root=${option#*=} ;;
    --quiet) ;;
    *)
        echo "usage: $0 [--install-path=FOLDER] [--quiet]" >&2
        exit 2
        ;;
    esac
done
if [ -z "$root" ]; then
    echo "$0: give --install-path=FOLDER, or source the toolkit's set_env.sh" >&2
    exit 2
fi

mkdir -p "$root/vendors"
root=$(cd "$root" && pwd)
lines=$(grep -a -n -m 1 -x 'exit 0' "$0" | cut -d : -f 1)
name=$(tail -n "+$((lines + 1))" "$0" | tar -xzvf - -C "$root/vendors" | sed -n '1s,/.*,,p')
package=$root/vendors/$name

mkdir -p "$package/bin"
{
    printf 'export ASCEND_CUSTOM_OPP_PATH=%q%s\n' "$package" "\${ASCEND_CUSTOM_OPP_PATH:+:\$ASCEND_CUSTOM_OPP_PATH}"
    printf 'export LD_LIBRARY_PATH=%q%s\n' "$package/op_api/lib" "\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}"
} >"$package/bin/set_env.bash"
echo "Installed in $package. To use it: source $package/bin/set_env.bash"
echo SUCCESS
exit 0
