#!/bin/sh
# Compares what `hotspan view` shows in headless Chromium and Firefox with the command line.
set -eu

scripts/setup.sh chromium firefox-esr
node --test --test-reporter=spec --test-concurrency=1 tests/consumers/view*.test.mjs
