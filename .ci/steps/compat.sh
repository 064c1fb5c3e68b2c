#!/bin/sh
# Programs, flags and summaries of the release must work with this build, where the tool for that is.
set -eu

released=500515b
[ -x ../shared/tools/compat ] || exit 77
scripts/setup.sh build git python3
old=$(mktemp -d)
trap 'rm -rf "$old"' EXIT
git archive $released | tar -x -C "$old"
make -s -j2 -C "$old" CFLAGS=-O0 WERROR=0
../shared/tools/compat "$old" .
