/* The readers of .cpuprofile, legacy head and Hermes files, and every analysis of samples. */
#include "harness.h"

static const char *const commands[] = {
    "report -f json",
    "report -f html",
    "top -f json",
    "top --by line -f csv",
    "annotate . -f md",
    "top --by file -f md",
    "top --by package -r 1us..2ms",
    "top --focus a --ignore c --hide b",
    "top --by thread -r fn:a..fn:b",
    "tree -f json",
    "tree --callers -r region@1",
    "stat -m self(a) -m total(.) -f json",
    "list threads",
    "list regions --bucket 1ms -f json",
    "list stacks -f csv",
    "diff -r ..1ms -r 1ms..",
    "save -o -",
    "export -f svg",
    "export -f folded",
    "export -f pprof",
    "export -f cpuprofile",
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_set_file(fuzz_begin(data, size));
    fuzz_run_commands(commands, COUNT_OF(commands));
    return 0;
}
