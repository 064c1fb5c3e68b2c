#!/bin/sh
# Lists the files that a fuzz target starts from, and that CI replays.
set -eu

case $1 in
trace) set -- testdata/awkward/*.json testdata/awkward/gzip_*.gz tests/fuzz/corpus/trace/* ;;
perfetto) set -- testdata/perfetto/*.pftrace tests/fuzz/corpus/perfetto/* ;;
profile) set -- testdata/awkward/*.cpuprofile tests/fuzz/corpus/profile/* ;;
tokenizer | paths)
    set -- testdata/awkward/*.json testdata/awkward/*.cpuprofile tests/fuzz/corpus/trace/* tests/fuzz/corpus/profile/*
    ;;
*) set -- "tests/fuzz/corpus/$1"/* ;;
esac
printf '%s\n' "$@"
