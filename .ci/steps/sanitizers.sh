#!/bin/sh
# The tests under ASan and UBSan, and the threaded paths under TSan.
# The first build is also the portable one without ISA-L, which plain `make test` does not reach.
set -eu

scripts/setup.sh test
# A process starts many times slower here, so the tests that repeat themselves do so less.
export SEEDS=2 FAIL_EVERY=5
# The file that is left out starts thousands of processes. test_index.py and the corpus read indexes too.
tests=$(find tests/cli -name 'test_*.py' ! -name test_index_sameness.py | sort | xargs)
make -s -j2 BUILD=build/asan SANITIZE=address,undefined CFLAGS='-O1 -g1' PORTABLE=1 ISAL=0 \
    CLI_TESTS="$tests" run-tests

# TSan cannot place its shadow memory on kernels that randomise addresses widely.
fixed_addresses=
if setarch -R true 2>/dev/null; then fixed_addresses='setarch -R'; fi
TSAN_OPTIONS=halt_on_error=1 $fixed_addresses make -s -j2 BUILD=build/tsan SANITIZE=thread CFLAGS='-O0 -g1' \
    ONLY='properties faults pattern output report open_trace index view view_server perfetto' run-tests
