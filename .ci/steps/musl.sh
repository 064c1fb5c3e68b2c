#!/bin/sh
# The whole suite with musl. Debian builds no library for it, so this links the archives made for glibc.
set -eu

scripts/setup.sh test musl-tools
build=build/musl
root=$PWD/$build/root
mkdir -p "$root/include" "$root/lib"
for name in jsmn xxhash pcre2 zlib zconf zstd zstd_errors sqlite3 check check_stdint; do
    ln -sf "/usr/include/$name.h" "$root/include"
done
mkdir -p "$root/include/event2"
ln -sf /usr/include/event2/*.h "$root/include/event2"
for name in pcre2-8 z zstd sqlite3 event check_pic subunit; do
    ln -sf "$(cc -print-file-name="lib$name.a")" "$root/lib"
done
musl-gcc -O1 -c .ci/glibc_names.c -o "$root/glibc_names.o"

# These archives cannot go into a shared library, so that is left out, with its test.
tests=$(for file in tests/cli/test_*.py; do [ "$file" = tests/cli/test_symbols.py ] || printf "%s " "$file"; done)
SEEDS=2 INDEX_TRIES=0 FAIL_EVERY=11 make -s -j2 BUILD=$build CC=musl-gcc CFLAGS=-O1 ISAL=0 \
    LIBRARY_ROOTS="$root" LDFLAGS="$root/glibc_names.o" CLI_TESTS="$tests" \
    --assume-old=$build/libhotspan.so run-tests
readelf -l $build/hotspan | grep ld-musl
