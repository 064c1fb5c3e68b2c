#!/bin/sh
# Packs the npm packages, installs the tarballs outside the checkout, and uses them.
set -eu

make -s npm
PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=tests/cli python3 tests/consumers/test_npm.py
