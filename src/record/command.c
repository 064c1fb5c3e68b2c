/* The words, flags and help of `record`, which every system has. */
#include "command/export.h"
#include "record/record.h"

bool record_is_url(const char *word)
{
    const size_t scheme = strcspn(word, ":/ ");
    return scheme &&
           (str_starts(str_of(word + scheme), "://") || str_starts(str_of(word), "data:"));
}

const command record_command = {
    .name = "record",
    .usage = "[FLAG]... (-- PROGRAM [ARGUMENT]... | URL | --attach HOST:PORT)",
    .summary = "record a Node program or a web page, keep the files, and report",
    .examples = "hotspan record -- node app.js\n"
                "hotspan record --interval 200us -o flame.svg -- npm test\n"
                "hotspan record --heap -- node app.js\n"
                "hotspan record --repeat 5 -o runs/ http://localhost:8080/\n"
                "hotspan record --attach 127.0.0.1:9229 --for 10s -o report.html\n",
    .more_help =
        "--attach takes the port of a Node with --inspect, or of a browser with\n"
        "--remote-debugging-port. A URL is loaded in CHROME_PATH, else in Chromium or Chrome.\n"
        "-o FOLDER/, with its slash, records into that new or empty folder.\n",
    .own_flags = TAKES_CALLERS | TAKES_ORDER | TAKES_INTERVAL | TAKES_ATTACH | TAKES_FOR |
                 TAKES_REPEAT | TAKES_CATEGORIES,
    .takes_program = true,
    .product_format = export_format_name,
};
