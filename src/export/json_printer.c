#include "export/json_printer.h"

#include "json/scan.h"

/* Past the deepest indent, hostile nesting would make the output quadratic. */
enum { INDENT = 2, DEEPEST_INDENT = 32, BYTES_AT_ONCE = 1024 };
enum { LINE_BREAK_MAX = 1 + INDENT * DEEPEST_INDENT, GROWTH_MAX = 2 * LINE_BREAK_MAX + 1 };

static char *break_line(const json_printer *l, char *to)
{
    const size_t spaces = INDENT * min_size(l->depth, DEEPEST_INDENT);
    *to++ = '\n';
    memset(to, ' ', spaces);
    return to + spaces;
}

static char *lay_out(json_printer *l, char c, char *to)
{
    const bool closes = c == '}' || c == ']', opens = c == '{' || c == '[';
    l->depth -= closes;
    if (l->pretty && l->opened && !closes) {
        l->inline_array = l->opened == '[' && (is_digit(c) || c == '-');
        to = l->inline_array ? to : break_line(l, to);
    } else if (l->pretty && closes && !l->opened && !l->inline_array) {
        to = break_line(l, to);
    }
    *to++ = c;
    l->depth += opens;
    l->opened = (char)(opens ? c : 0);
    l->inline_array &= !opens && !closes;
    l->in_string = c == '"';
    if (l->pretty && (c == ':' || (c == ',' && l->inline_array)))
        *to++ = ' ';
    else if (l->pretty && c == ',')
        to = break_line(l, to);
    return to;
}

static void add_some(json_printer *l, str piece)
{
    buffer *text = &l->out->text;
    char *const room = buffer_room(text, piece.len * (l->pretty ? GROWTH_MAX : 1)), *to = room;
    if (!room)
        return;
    for (const char *p = piece.ptr; p < str_end(piece); p++) {
        if (l->in_string) {
            *to++ = *p;
            l->in_string = l->escaped || *p != '"';
            l->escaped = !l->escaped && *p == '\\';
        } else if (!is_json_space(*p)) {
            to = lay_out(l, *p, to);
        }
    }
    text->len += (size_t)(to - room);
}

static void add_in_parts(json_printer *l, str piece, bool as_it_is)
{
    while (piece.len) {
        const str part = str_first(piece, BYTES_AT_ONCE);
        if (as_it_is)
            buffer_add_str(&l->out->text, part);
        else
            add_some(l, part);
        output_flow(l->out);
        piece = str_from(piece, part.len);
    }
}

void json_printer_add(json_printer *l, str piece)
{
    add_in_parts(l, piece, false);
}

void json_printer_add_value(json_printer *l, str json)
{
    add_in_parts(l, json,
                 !l->pretty && !memchr(json.ptr, ' ', json.len) &&
                     !memchr(json.ptr, '\n', json.len));
}
