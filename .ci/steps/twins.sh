#!/bin/sh
# Forces the plain POSIX twins of Linux's extras, which macOS uses. sanitizers.sh runs the tests with
# them; this adds what it cannot see: mapped memory, its limits, and record. Only the system module is compiled.
set -eu

build=build/twins
twins="$build/src/base/system_posix.o $build/src/base/system_signals_posix.o"
others=$(make -s --eval "others: ; @echo \$(filter-out %_posix.o,\$(PROGRAM_OBJECTS))" others)
make -s BUILD=$build PORTABLE=1 PROGRAM_OBJECTS="$twins $others" $build/hotspan
if nm -u $build/hotspan | grep -E 'getrandom|madvise|mremap|fallocate|sched_getaffinity|mallopt|sigwaitinfo'; then
    echo 'twins: the build still calls those'
    exit 1
fi
HOTSPAN=$PWD/$build/hotspan PYTHONDONTWRITEBYTECODE=1 \
    python3 tests/run.py tests/cli/test_memory.py tests/consumers/test_record.py tests/cli/test_faults.py
