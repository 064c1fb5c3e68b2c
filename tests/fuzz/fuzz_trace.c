/* The Trace Event reader, and every analysis behind it. */
#include "harness.h"

static const char *const commands[] = {
    "report -f json",
    "report -f md",
    "report -f html",
    "report -t all -r 1us..70ms",
    "top -t all --by event -f json",
    "top --by category --cat -toplevel -f csv",
    "top --by span -f md",
    "top --by process",
    "top --by thread -r task@max",
    "top --by arg:data.url -f json",
    "top --by size",
    "top --by line -r open",
    "annotate .",
    "tree -t all -f json",
    "tree --callers --hide a",
    "stat -m self(a) -m count(.) -r a..b -r 0s.. -f json",
    "stat -r input@1",
    "list threads -f json",
    "list tasks --min 0",
    "list calls --min 0 -f json",
    "list layouts",
    "list reflows -f json",
    "list gc",
    "list handlers --min 0",
    "list inputs -f json",
    "list marks -f csv",
    "list spans -f md",
    "list shifts -f json",
    "list requests -f json",
    "list waits --min 0 -f json",
    "list frames",
    "list invalidations",
    "list navigations -f json",
    "list counters",
    "stat -m max(.) -m growth(.)",
    "tree --native -t all",
    "top --by extension --native",
    "cut -r wait@max -o -",
    "list phases",
    "list ranks",
    "list concurrency",
    "top --where name~. --by event,thread,arg:data --fold --percentiles",
    "tree --where arg:data.url!=a --by category,event",
    "list regions",
    "list stacks -f json",
    "list events -f json",
    "list events -r 1us..1ms",
    "diff -r ..1ms -r 1ms.. -f json",
    "cut -r 1us..70ms -o -",
    "save -o -",
    "export -f svg",
    "export -f cpuprofile",
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_set_file(fuzz_begin(data, size));
    fuzz_run_commands(commands, COUNT_OF(commands));
    return 0;
}
