#!/bin/sh
# Records real Node processes and pages, by starting them and by attaching to them, with the system's
# Node and with Node 26. HOTSPAN_TEST_NODES may name further Node binaries, separated by spaces.
set -eu

scripts/setup.sh python3 procps chromium
command -v node >/dev/null || scripts/setup.sh nodejs
scripts/conda.sh build/node26 'nodejs=26.*'
for node in "$(command -v node)" build/node26/bin/node ${HOTSPAN_TEST_NODES-}; do
    "$node" --version
    PATH="$(cd "$(dirname "$node")" && pwd):$PATH" PYTHONDONTWRITEBYTECODE=1 \
        python3 tests/run.py tests/consumers/test_record*.py
done
