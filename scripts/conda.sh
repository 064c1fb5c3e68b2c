#!/bin/sh
# Installs conda-forge packages into a folder, unless it has them already.
#   scripts/conda.sh FOLDER [--platform=PLATFORM] PACKAGE...
set -eu

folder=$1
shift
[ "$(cat "$folder/packages" 2>/dev/null)" != "$*" ] || exit 0
if ! command -v micromamba >/dev/null; then
    echo "This build takes packages from conda-forge ($*), so it needs micromamba on the PATH." >&2
    exit 1
fi
echo "conda: installing $* in $folder"
rm -rf "$folder"
mkdir -p "$(dirname "$folder")"
micromamba create --yes --quiet --prefix "$(cd "$(dirname "$folder")" && pwd)/$(basename "$folder")" \
    --override-channels --channel conda-forge "$@"
echo "$*" >"$folder/packages"
