#!/bin/sh
# Runs the manual's CI recipe on an npm workspace whose library gets slower.
set -eu

scripts/setup.sh git python3
command -v npm >/dev/null || scripts/setup.sh nodejs npm
PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=tests/cli python3 tests/consumers/test_recipe.py
