#include "export/json_printer.h"

#include "json/scan.h"

/* Past the deepest indent, hostile nesting would make the output quadratic. */
enum { INDENT = 2, DEEPEST_INDENT = 32, BYTES_TO_INDENT = 1024, BYTES_TO_COPY = 32 << 10 };
enum { LINE_BREAK_MAX = 1 + INDENT * DEEPEST_INDENT, GROWTH_MAX = 2 * LINE_BREAK_MAX + 1 };

static char *break_line(const json_printer *printer, char *to)
{
    const size_t spaces = INDENT * min_size(printer->depth, DEEPEST_INDENT);
    *to++ = '\n';
    memset(to, ' ', spaces);
    return to + spaces;
}

static char *lay_out(json_printer *printer, char c, char *to)
{
    const bool closes = c == '}' || c == ']', opens = c == '{' || c == '[';
    printer->depth -= closes;
    if (printer->opened && !closes) {
        printer->inline_array = printer->opened == '[' && (is_digit(c) || c == '-');
        to = printer->inline_array ? to : break_line(printer, to);
    } else if (closes && !printer->opened && !printer->inline_array) {
        to = break_line(printer, to);
    }
    *to++ = c;
    printer->depth += opens;
    printer->opened = (char)(opens ? c : 0);
    printer->inline_array &= !opens && !closes;
    if (c == ':' || (c == ',' && printer->inline_array))
        *to++ = ' ';
    else if (c == ',')
        to = break_line(printer, to);
    return to;
}

static void add_indented(json_printer *printer, str piece)
{
    buffer *text = &printer->out->text;
    char *const room = buffer_room(text, piece.len * GROWTH_MAX), *to = room;
    if (!room)
        return;
    for (const char *p = piece.ptr; p < str_end(piece); p++) {
        if (printer->place.in_string)
            *to++ = *p;
        else if (!is_json_space(*p))
            to = lay_out(printer, *p, to);
        json_place_pass(&printer->place, *p);
    }
    text->len += (size_t)(to - room);
}

static void add_in_parts(json_printer *printer, str piece, bool is_compact)
{
    while (piece.len) {
        const str part = str_first(piece, printer->pretty ? BYTES_TO_INDENT : BYTES_TO_COPY);
        if (printer->pretty)
            add_indented(printer, part);
        else if (is_compact)
            buffer_add_str(&printer->out->text, part);
        else
            json_add_compact_piece(&printer->out->text, part, &printer->place);
        output_flow(printer->out);
        piece = str_from(piece, part.len);
    }
}

void json_printer_add(json_printer *printer, str piece)
{
    add_in_parts(printer, piece, false);
}

void json_printer_add_value(json_printer *printer, str json)
{
    add_in_parts(printer, json, !printer->pretty && !json_may_have_spaces(json));
}

void json_printer_add_compact(json_printer *printer, str json)
{
    add_in_parts(printer, json, true);
}

bool json_printer_add_stored(json_printer *printer, const store *s, uint64_t from, uint64_t end)
{
    char piece[4096];
    for (uint64_t at = from; at < end; at += sizeof piece) {
        const size_t len = min_size(sizeof piece, end - at);
        if (!store_read(s, at, piece, len))
            return false;
        json_printer_add(printer, (str){piece, len});
    }
    return true;
}
