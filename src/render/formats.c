#include "render/formats.h"

const output_format output_formats[] = {
    {"text", ".txt", true, render_text},
    {"json", ".json", false, render_json},
    {"jsonl", ".jsonl", false, render_json_lines},
    {"csv", ".csv", false, render_csv},
    {"md", ".md", false, render_markdown},
    {"html", ".html", false, render_html},
    {"junit", ".xml", false, render_junit, "check", render_junit_failure},
    {NULL},
};
