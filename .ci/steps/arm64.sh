#!/bin/sh
# Builds for arm64 and runs the tests under qemu, so that the NEON path is checked. Needs Debian.
set -eu

if [ "$(uname -m)" = aarch64 ]; then
    echo 'arm64: this machine is one, so make test has covered it'
    exit 0
fi
scripts/setup.sh test gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
build=build/arm64
root=$PWD/$build/root

# apt gets a state of its own, so that the machine's list of architectures stays as it is.
fetch_libraries() (
    mkdir -p "$root/lists/partial" && cd "$root"
    set -- -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Lists="$root/lists" \
        -o Dir::State::status=/dev/null -o Dir::Cache="$root" -o APT::Sandbox::User="$(id -un)"
    apt-get "$@" update
    apt-get "$@" download libpcre2-dev zlib1g-dev libzstd-dev libsqlite3-dev libevent-dev check libsubunit-dev
    for package in ./*.deb; do dpkg-deb -x "$package" .; done
    rm -rf lists usr/lib/aarch64-linux-gnu/*.so
    cp /usr/include/jsmn.h /usr/include/xxhash.h usr/include
)
if [ ! -f "$root/usr/include/xxhash.h" ] || [ ! -d "$root/usr/include/event2" ]; then fetch_libraries; fi

cross_make() {
    make -s -j2 BUILD=$build CC=aarch64-linux-gnu-gcc CFLAGS=-O1 ISAL=0 WERROR=1 EMULATOR=qemu-aarch64 \
        CPPFLAGS="-I$root/usr/include" LDFLAGS="-static -L$root/usr/lib/aarch64-linux-gnu" "$@"
}
set --
for name in base json pattern reader spool; do set -- "$@" $build/tests/unit/test_$name; done
cross_make $build/hotspan "$@"
qemu-aarch64 $build/hotspan --version | grep 'scanning: NEON'
cross_make replay-corpus ONLY='tokenizer paths'

# The rest test the system's side, or text, and not the processor's.
for name in properties inputs browser ranges maps diff export; do set -- "$@" tests/cli/test_$name.py; done
HOTSPAN="qemu-aarch64 $PWD/$build/hotspan" EMULATOR=qemu-aarch64 SEEDS=1 PYTHONDONTWRITEBYTECODE=1 \
    python3 tests/run.py "$@"

for file in testdata/recorded/*.gz testdata/recorded/node-hot.cpuprofile; do
    build/hotspan "$file" -f json >$build/native.json
    qemu-aarch64 $build/hotspan "$file" -f json | cmp - $build/native.json
done
echo 'arm64: the reports are the same as those of this machine'
