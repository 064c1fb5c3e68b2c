#!/bin/sh
# Records a React app under Vite in headless Chromium, and finds its slow component and that one's line.
set -eu

scripts/setup.sh chromium
node --test --test-reporter=spec tests/consumers/react.test.mjs
