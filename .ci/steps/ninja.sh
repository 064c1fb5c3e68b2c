#!/bin/sh
# Builds a CMake project with Ninja and clang by the manual's recipe, and finds what was planted in it.
set -eu

scripts/setup.sh python3 g++ clang cmake ninja-build
PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=tests/cli python3 tests/consumers/test_ninja.py
