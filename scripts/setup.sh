#!/bin/sh
# Installs what is missing for a purpose, from Debian, Ubuntu or Homebrew, and says so.
#   scripts/setup.sh build|test|bench|PACKAGE...
set -eu

system=$(uname -s)
if [ "$system" = Darwin ]; then
    build='pkgconf jsmn xxhash pcre2 isa-l zstd sqlite libevent'
    test='check python3'
    bench='python3 simdjson gnu-time'
else
    build='gcc make libc6-dev pkg-config libjsmn-dev libxxhash-dev libpcre2-dev zlib1g-dev
        libisal-dev libzstd-dev libsqlite3-dev libevent-dev'
    test='check python3 time zstd'
    bench='python3 g++ libsimdjson-dev isal time'
fi
wanted=
for word in "$@"; do
    case $word in
    build) wanted="$wanted $build" ;;
    test) wanted="$wanted $build $test" ;;
    bench) wanted="$wanted $build $bench" ;;
    *) wanted="$wanted $word" ;;
    esac
done

if [ "$system" = Darwin ] && command -v brew >/dev/null; then
    is_installed() { brew list --versions "$1" >/dev/null; }
    install() { brew install "$@"; }
elif command -v dpkg-query >/dev/null; then
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    is_installed() { dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed'; }
    install() {
        $as_root apt-get update -qq
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
    }
else
    echo "setup: there is neither apt nor Homebrew; install your system's packages for:$wanted" >&2
    exit 0
fi

missing=
for package in $wanted; do
    is_installed "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "setup: installing$missing"
# shellcheck disable=SC2086 # the list is meant to split into words
install $missing
