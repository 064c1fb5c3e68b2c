#!/bin/sh
# Tests the arithmetic of the page's scripts in Node, without a browser.
set -eu

command -v node >/dev/null || scripts/setup.sh nodejs
node --test --test-reporter=spec tests/page/*.test.mjs
