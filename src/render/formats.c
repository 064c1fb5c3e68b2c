#include "render/formats.h"

const output_format output_formats[FORMAT_COUNT] = {
    [FORMAT_TEXT] = {"text", ".txt", {render_text}},
    [FORMAT_JSON] = {"json", ".json", {render_json}},
    [FORMAT_JSON_LINES] = {"jsonl", ".jsonl", {render_json_lines}, &json_lines_format},
    [FORMAT_CSV] = {"csv", ".csv", {render_csv}, &csv_format},
    [FORMAT_MARKDOWN] = {"md", ".md", {render_markdown}},
    [FORMAT_HTML] = {"html", ".html", {render_html}},
    [FORMAT_JUNIT] = {"junit", ".xml"},
};
