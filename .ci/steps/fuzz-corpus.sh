#!/bin/sh
# Replays the fuzz targets' corpus under ASan and UBSan. The flags are those of sanitizers.sh, whose objects it reuses.
set -eu

scripts/setup.sh build
make -s -j2 BUILD=build/asan SANITIZE=address,undefined CFLAGS='-O1 -g1' PORTABLE=1 ISAL=0 replay-corpus
