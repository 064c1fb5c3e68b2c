#!/bin/sh
# clang-tidy on all C that Linux compiles. The analyser's deep mode would take as long as the rest of CI.
set -eu

scripts/setup.sh test clang-tidy
# shellcheck disable=SC2046 # no path has a space
clang-tidy --quiet $(git ls-files '*.c' ':!*_windows.c' ':!.ci') -- -std=c11 -D_GNU_SOURCE -DHAVE_ISAL -Iinclude -Isrc -Ibuild \
    -fno-caret-diagnostics -Xclang -analyzer-config -Xclang mode=shallow
