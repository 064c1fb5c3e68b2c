#!/bin/sh
# Clicks through the flame graph, the report and the diff in headless Chromium and Firefox.
set -eu

scripts/setup.sh chromium firefox-esr
node --test --test-reporter=spec tests/consumers/pictures.test.mjs tests/consumers/pictures_firefox.test.mjs
