#!/bin/sh
# Records a page in headless Chromium, and compares hotspan with DevTools' engine on that trace.
# Then it records a binary trace too, and a planted chain for `list path`.
set -eu

scripts/setup.sh chromium
node --test --test-reporter=spec tests/consumers/browser.test.mjs
node --test --test-reporter=spec tests/consumers/binary_trace.test.mjs
node --test --test-reporter=spec tests/consumers/path.test.mjs
