#!/bin/sh
# Records real Node processes, by starting them and by attaching to them.
# HOTSPAN_TEST_NODES may name further Node binaries to try, separated by spaces.
set -eu

scripts/setup.sh python3
command -v node >/dev/null || scripts/setup.sh nodejs
for node in "$(command -v node)" ${HOTSPAN_TEST_NODES-}; do
    "$node" --version
    PATH="$(cd "$(dirname "$node")" && pwd):$PATH" PYTHONDONTWRITEBYTECODE=1 python3 tests/consumers/test_record.py
done
