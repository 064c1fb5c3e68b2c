#!/bin/sh
# Installs the Debian or Ubuntu packages that are missing for a purpose, and says so.
#   scripts/setup.sh build|test|bench|PACKAGE...
set -eu

build='gcc make libc6-dev pkg-config libjsmn-dev libpcre2-dev zlib1g-dev libisal-dev libzstd-dev libsqlite3-dev'
wanted=
for word in "$@"; do
    case $word in
    build) wanted="$wanted $build" ;;
    test) wanted="$wanted $build check python3 time zstd" ;;
    bench) wanted="$wanted $build python3 g++ libsimdjson-dev isal time" ;;
    *) wanted="$wanted $word" ;;
    esac
done

if ! command -v dpkg-query >/dev/null; then
    echo "setup: this is not Debian or Ubuntu; install your system's packages for:$wanted" >&2
    exit 0
fi

missing=
for package in $wanted; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
echo "setup: installing$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # the list is meant to split into words
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
