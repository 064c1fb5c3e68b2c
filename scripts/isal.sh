#!/bin/sh
# Builds ISA-L's gzip code as a static library from Debian's source package, since Debian has only a shared one.
#   scripts/isal.sh FOLDER [windows]    makes FOLDER/libisal.a, with its headers in FOLDER/isa-l
set -eu

if ! command -v apt-get >/dev/null; then
    echo 'There is no libisal.a, and building it needs Debian or Ubuntu. Install one, or give ISAL=0 to use zlib.' >&2
    exit 1
fi
"$(dirname "$0")/setup.sh" gcc make dpkg-dev nasm
echo "isal: building a static ISA-L in $1"
mkdir -p "$1"
folder=$(cd "$1" && pwd)
target=${2-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# apt gets a state of its own, with the machine's repositories as those of sources, which few machines list.
mkdir -p lists/partial parts
for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
    if grep -qsE 'debian|ubuntu' "$list"; then
        sed -e '/^deb-src/d' -e 's/^deb /deb-src /' -e 's/^Types:.*/Types: deb-src/' "$list" >"parts/${list##*/}"
    fi
done
set -- -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/parts" -o Dir::State::Lists="$work/lists" \
    -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)"
apt-get "$@" update
apt-get "$@" source libisal >/dev/null
cd libisal-*/

# The flags and the variables of a make that called this are not for ISA-L's.
set -- units=igzip DEBUG= DEBUG_nasm=
[ "$target" != windows ] || set -- "$@" arch=mingw host_cpu=x86_64 AS=nasm CC=x86_64-w64-mingw32-gcc-win32 have_threads=n
MAKEFLAGS='' make -f Makefile.unx -j"$(nproc)" "$@" lib >log 2>&1 || { cat log >&2; exit 1; }
rm -rf "$folder/isa-l"
cp -R include "$folder/isa-l"
cp bin/isa-l.a "$folder/libisal.a"
