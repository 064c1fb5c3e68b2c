#!/bin/sh
# The known answers that are kept beside the repository, where they are.
set -eu

if [ -x ../shared/tools/conform ]; then
    ../shared/tools/conform build/hotspan engine inputs browser ranges gate export answers explain builds perfetto
fi
