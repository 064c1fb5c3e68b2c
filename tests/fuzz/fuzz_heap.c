/* The reader of .heapprofile, and every command that takes one. */
#include "harness.h"

static const char *const commands[] = {
    "report -f json",
    "report -f html",
    "top -f json",
    "top --by package --min 1kB -f md",
    "top --focus a --ignore c --hide b",
    "tree -f json",
    "tree --callers",
    "stat -m self(a) -m total(.) -m p50(.) -f json",
    "trend -f json",
    "save -o -",
    "export -f svg",
    "export -f folded",
    "export -f pprof",
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_set_file(fuzz_begin(data, size));
    fuzz_run_commands(commands, COUNT_OF(commands));
    return 0;
}
