#!/bin/sh
# Builds hotspan.exe, and runs under Wine the tests of what is special to Windows, and the known answers.
set -eu

scripts/setup.sh python3 wine wine64
make -s windows

export WINEPREFIX="$PWD/build/windows/wine" WINEDEBUG=fixme-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
# Wine's server and services stay up, so that each run need not start them.
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
wineboot --init
wrapper=$PWD/build/windows/under-wine
# Debian's Wine has no preloader, so a random layout of memory can take an address that it needs.
fixed_addresses=
if setarch -R true 2>/dev/null; then fixed_addresses='setarch -R'; fi
printf '#!/bin/sh\nexec %s /usr/lib/wine/wine64 "%s" "$@"\n' "$fixed_addresses" "$PWD/build/windows/hotspan.exe" \
    >"$wrapper"
chmod +x "$wrapper"

HOTSPAN=$wrapper PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=tests/cli \
    python3 tests/run.py tests/consumers/test_windows.py tests/cli/test_mcp.py
HOTSPAN=$wrapper .ci/steps/mcp.sh
if [ -x ../shared/tools/conform ]; then .ci/steps/conform.sh "$wrapper"; fi
