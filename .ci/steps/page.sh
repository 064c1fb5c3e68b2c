#!/bin/sh
# Clicks through the flame graph, the report and the diff in headless Chromium and Firefox.
set -eu

scripts/setup.sh chromium firefox-esr
node --test --test-reporter=spec --test-concurrency=1 tests/consumers/pictures*.test.mjs
