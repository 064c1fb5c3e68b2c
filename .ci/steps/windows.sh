#!/bin/sh
# Builds hotspan.exe, and runs under Wine the tests of what is special to Windows, and the known answers.
set -eu

scripts/setup.sh python3 wine wine64
make -s windows

export WINEPREFIX="$PWD/build/windows/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
# Wine's server and services stay up, so that each run need not start them.
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
wineboot --init
wrapper=$PWD/build/windows/under-wine
printf '#!/bin/sh\nexec /usr/lib/wine/wine64 "%s" "$@"\n' "$PWD/build/windows/hotspan.exe" >"$wrapper"
chmod +x "$wrapper"

HOTSPAN=$wrapper PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=tests/cli python3 tests/consumers/test_windows.py
if [ -x ../shared/tools/conform ]; then ../shared/tools/conform "$wrapper"; fi
