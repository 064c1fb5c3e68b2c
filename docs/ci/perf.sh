#!/bin/sh
# Profiles this checkout and its base in turns, into perf-runs/, which it replaces.
#   sh perf.sh BASE_COMMIT
set -eu

# Change these two to suit the project. Each side is installed and built by itself.
prepare() {
    npm ci
    npm run build --if-present
}
measure() {
    node --cpu-prof --cpu-prof-dir="$1" bench.js
}

checkout=$(pwd -P)
out=$checkout/perf-runs
base=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$base"; git worktree prune' EXIT

# Node looks for a package in every folder above a script, so a base inside the checkout could run
# the new code, and the change would be compared with itself.
case $base/ in
"$checkout"/*)
    echo "perf.sh: set TMPDIR to a folder outside $checkout" >&2
    exit 2
    ;;
esac

git worktree add --detach "$base" "$1"
(cd "$base" && prepare)
prepare

rm -rf "$out"
for run in $(seq "${RUNS:-10}"); do
    # A repeat that writes nothing leaves its folder empty, which hotspan reports as a loss.
    mkdir -p "$out/base/$run" "$out/new/$run"
    (cd "$base" && measure "$out/base/$run")
    measure "$out/new/$run"
done
