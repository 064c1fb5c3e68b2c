#!/bin/sh
# Installs hotspan in each way that a user can, always under a temporary folder, and uses each copy.
# The builds are not optimised, to save time; they also stand for clang and for a machine without ISA-L.
set -eu

scripts/setup.sh build git g++ clang dpkg-dev mandoc zsh fish python3
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trace=$checkout/testdata/recorded/devtools-panel.json.gz
version=$(build/hotspan --version | sed -n 's/^hotspan //p')
build/hotspan "$trace" >"$work/expected"

fail() {
    echo "packages: $*" >&2
    exit 1
}

quiet_make() {
    make -j2 "$@" >"$work/log" 2>&1 || { cat "$work/log"; fail "make $* failed"; }
}

check_report() {
    (cd "$work" && "$1" "$trace") >"$work/report"
    grep -q CrRendererMain "$work/report" || fail "$1 found no page"
    cmp "$work/expected" "$work/report" || fail "$1 differs from the build in the checkout"
}

echo 'packages: a clone, with clang'
git clone -q "file://$checkout" "$work/clone"
quiet_make -C "$work/clone" CC=clang CFLAGS=-O0 WERROR=1 PREFIX="$work/a prefix" install deb
mv "$work"/clone/build/*.deb "$work"
rm -rf "$work/clone"
check_report "$work/a prefix/bin/hotspan"

echo 'packages: the examples, the man page and the completions'
PYTHONDONTWRITEBYTECODE=1 HOTSPAN_PREFIX="$work/a prefix" python3 tests/consumers/test_installed.py

echo 'packages: the archive, without ISA-L'
quiet_make dist
tar -xf "build/hotspan-$version.tar.gz" -C "$work"
plain() {
    quiet_make -C "$work/hotspan-$version" CFLAGS=-O0 ISAL=0 PREFIX=/opt/x DESTDIR="$work/stage" "$@"
}
plain install
check_report "$work/stage/opt/x/bin/hotspan"
"$work/stage/opt/x/bin/hotspan" --version | grep -q '^inflater: zlib' || fail 'ISAL=0 does not use zlib'
if readelf -d "$work/stage/opt/x/bin/hotspan" | grep isal; then fail 'it needs ISA-L all the same'; fi
grep -qx 'prefix=/opt/x' "$work/stage/opt/x/lib/pkgconfig/hotspan.pc" || fail 'DESTDIR is in hotspan.pc'
plain uninstall
if find "$work/stage" ! -type d | grep .; then fail 'uninstall left those'; fi

echo 'packages: the install step of the CI recipes'
mkdir -p "$work/project/tools"
cp "build/hotspan-$version.tar.gz" "$work/project/tools"
cp docs/ci/install-hotspan.sh "$work/project"
(cd "$work/project" && CFLAGS=-O0 sh install-hotspan.sh >"$work/log" 2>&1) || { cat "$work/log"; fail 'it failed'; }
check_report "$work/project/.hotspan/hotspan"

echo 'packages: the static binary'
quiet_make static
cp build/hotspan-static "$work/alone"
if readelf -d "$work/alone" | grep NEEDED; then fail 'the static binary needs those'; fi
check_report "$work/alone"
"$work/alone" cut "$trace" -o "$work/cut.json.zst" -q
"$work/alone" sql 'SELECT 6 * 7 FROM slices LIMIT 1' "$work/cut.json.zst" -f csv | grep -q '^42' ||
    fail 'the static binary lacks SQL or zstd'

echo 'packages: the .deb'
# A root of its own, whose database says that the machine's libraries are there.
mkdir -p "$work/root/var/lib/dpkg/updates" "$work/root/var/lib/dpkg/info"
dpkg-query -s libc6 libgcc-s1 libpcre2-8-0 zlib1g libisal2 libzstd1 libsqlite3-0 libevent-2.1-7 \
    >"$work/root/var/lib/dpkg/status"
in_root() {
    PATH=$PATH:/usr/sbin:/sbin dpkg --root="$work/root" --log=/dev/null --force-not-root "$@" >"$work/log" 2>&1 ||
        { cat "$work/log"; fail "dpkg $* failed"; }
}
in_root --install "$work/hotspan_${version}_$(dpkg --print-architecture).deb"
check_report "$work/root/usr/bin/hotspan"
cmp LICENSE "$work/root/usr/share/doc/hotspan/copyright"
cmp docs/notices.txt "$work/root/usr/share/doc/hotspan/docs/notices.txt"
in_root --purge hotspan
if find "$work/root" -name '*hotspan*' | grep .; then fail 'the package left those'; fi
