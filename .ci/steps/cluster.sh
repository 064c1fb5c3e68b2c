#!/bin/sh
# Saves a batch on a Dask cluster on loopback, loses a worker midway, and compares with one local run.
# Losing the scheduler must be a plain error.
set -eu

scripts/setup.sh python3 python3-distributed
PYTHONDONTWRITEBYTECODE=1 /usr/bin/python3 tests/consumers/test_cluster.py
