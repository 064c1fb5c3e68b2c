/* The words, flags and help of `view`, which every system has. */
#include "server/view.h"

const command view_command = {
    .name = "view",
    .usage = "[--port PORT] [--no-open] FILE",
    .summary = "look at a trace of any size in a browser, with all of its detail",
    .examples = "hotspan view huge.json\n"
                "hotspan view -r task@max --maps dist trace.json.gz\n"
                "hotspan view --no-open --port 8123 huge.json\n",
    .more_help =
        "It listens on 127.0.0.1 alone, and runs until Ctrl-C. Without an index it makes a\n"
        "temporary one. -r says what the page shows first.\n",
    .own_flags = TAKES_SERVING,
};
