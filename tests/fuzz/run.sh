#!/bin/sh
# Runs fuzz targets side by side. What they learn, their logs and their findings stay in BUILD/NAME/.
#   tests/fuzz/run.sh BUILD SECONDS NAME...
set -eu
build=$1 seconds=$2
shift 2

# The keys and event names that the readers know are the words worth trying.
grep -rhoE '"[A-Za-z_($][A-Za-z0-9_.:() ]{0,40}"' src/format src/trace src/collect src/resolve src/filter | sort -u >"$build/words"

fuzz() {
    mkdir -p "$build/$1/corpus"
    tests/fuzz/seeds.sh "$1" | xargs cp -t "$build/$1/corpus"
    verdict=ok
    "$build/tests/fuzz/fuzz_$1" -max_total_time="$seconds" -max_len=8192 -timeout=60 -dict="$build/words" \
        -print_final_stats=1 -artifact_prefix="$build/$1/" "$build/$1/corpus" >"$build/$1/log" 2>&1 ||
        verdict="FAILED, see $build/$1/log"
    echo "$1: $(sed -n 's/^stat::number_of_executed_units: *//p' "$build/$1/log") runs, $verdict"
}

for name in "$@"; do
    fuzz "$name" &
done | tee "$build/summary"
! grep -q FAILED "$build/summary"
