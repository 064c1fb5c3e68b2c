#!/bin/sh
# The known answers that are kept beside the repository, for the binary that is named or the usual one.
set -eu

[ -x ../shared/tools/conform ] || exit 77
../shared/tools/conform "${1:-build/hotspan}" engine inputs browser ranges gate export answers explain builds perfetto \
    stored verdicts writers causes tracks node ninja
