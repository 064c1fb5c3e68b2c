#!/bin/sh
# Builds hotspan from the source archive in tools/, and leaves it in .hotspan/.
set -eu

source=$(mktemp -d)
trap 'rm -rf "$source"' EXIT
tar -xf tools/hotspan-*.tar.gz -C "$source" --strip-components=1
"$source/scripts/setup.sh" build
make -s -C "$source" -j"$(nproc)" static
install -D "$source/build/hotspan-static" .hotspan/hotspan
