/* The flags and the help of `record`, which every system has. */
#include "command/export.h"
#include "record/record.h"

const command record_command = {
    .name = "record",
    .usage = "[FLAG]... (-- PROGRAM [ARGUMENT]... | --attach HOST:PORT)",
    .summary = "profile a Node program, keep the profiles, and report",
    .examples = "hotspan record -- node app.js\n"
                "hotspan record --interval 200us -o flame.svg -- npm test\n"
                "hotspan record --attach 127.0.0.1:9229 --for 10s -o report.html\n",
    .own_flags = TAKES_CALLERS | TAKES_ORDER | TAKES_INTERVAL | TAKES_ATTACH | TAKES_FOR,
    .takes_program = true,
    .product_format = export_format_name,
};
