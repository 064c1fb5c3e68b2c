#!/bin/sh
# Compiles every file for both of macOS's processors with zig, and links for Intel. Nothing is run.
set -eu

scripts/setup.sh test
tools=$PWD/build/macos
scripts/conda.sh "$tools/zig" zig
scripts/conda.sh "$tools/libraries" --platform=osx-64 pcre2 libsqlite zlib zstd
cp -Rp /usr/include/jsmn.h /usr/include/xxhash.h /usr/include/check.h /usr/include/check_stdint.h /usr/include/isa-l \
    /usr/include/event2 "$tools/libraries/include"
export ZIG_GLOBAL_CACHE_DIR="$tools/cache" ZIG_LOCAL_CACHE_DIR="$tools/cache"

# Nothing is run, so empty functions under the names of Debian's libevent can stand in for that.
nm -D --defined-only "$(cc -print-file-name=libevent.so)" | awk '$2 == "T" { print "void " $3 "(void) {}" }' >"$tools/event.c"
"$tools/zig/bin/zig" cc -target x86_64-macos -shared "$tools/event.c" -o "$tools/libraries/lib/libevent.dylib"

for_mac() {
    processor=$1
    shift
    make -s -k -j2 SYSTEM=Darwin BUILD="build/macos/$processor" CC="$tools/zig/bin/zig cc -target $processor-macos" \
        CFLAGS='-O0 -g0 -fno-sanitize=undefined' LIBRARY_ROOTS="$tools/libraries" "$@"
}
for_mac aarch64 ISAL=1 objects
for_mac x86_64 ISAL=0 test-objects build/macos/x86_64/hotspan build/macos/x86_64/libhotspan.dylib
