#include "source/function_lines.h"

#include "base/utf8.h"

enum { READ_BYTES = 64 << 10, NO_BYTE = -1 };

typedef struct {
    const stored_text *text;
    char *bytes;
    uint64_t start; /* of `bytes` in the text */
    size_t len;
} text_window;

ALWAYS_INLINE int byte_at(text_window *w, uint64_t offset)
{
    if (UNLIKELY(offset - w->start >= w->len)) {
        w->start = offset;
        w->len = text_read(w->text, offset, w->bytes, READ_BYTES).len;
    }
    return w->len ? (unsigned char)w->bytes[offset - w->start] : NO_BYTE;
}

/* In bytes, or 0. JavaScript also ends lines at U+2028 and U+2029. */
ALWAYS_INLINE size_t line_end_at(text_window *w, uint64_t offset, int byte)
{
    if (byte == '\r')
        return 1 + (byte_at(w, offset + 1) == '\n');
    if (byte == 0xE2 && byte_at(w, offset + 1) == 0x80 && (byte_at(w, offset + 2) | 1) == 0xA9)
        return 3;
    return byte == '\n';
}

typedef struct {
    uint32_t number;
    uint64_t start, end, next_start;
    uint64_t indent;
    int first_byte; /* after the indentation; NO_BYTE if the line is blank */
} text_line;

static bool next_line(text_window *w, text_line *line)
{
    uint64_t at = line->next_start;
    int byte = byte_at(w, at);
    if (byte == NO_BYTE || line->number == UINT32_MAX)
        return false;
    *line = (text_line){line->number + 1, at};
    while (byte == ' ' || byte == '\t')
        byte = byte_at(w, ++at);
    line->indent = at - line->start;
    line->first_byte = line_end_at(w, at, byte) ? NO_BYTE : byte;
    while (byte != NO_BYTE && !line_end_at(w, at, byte))
        byte = byte_at(w, ++at);
    line->end = at;
    line->next_start = at + line_end_at(w, at, byte);
    return true;
}

typedef struct {
    int first_byte; /* 0 if its line is shorter */
    uint64_t indent;
    uint32_t last_line; /* 0 unless the function is in the text */
} function_extent;

typedef struct {
    pool *pool;
    text_window window;
    const function_start *functions;
    function_extent *extents;
    size_t count;
    VEC(size_t) open; /* the functions that the line may belong to */
} line_finder;

/* V8 places a function at its parameters, and an arrow function at its start. Returns the column of
 * the line's last arrow, or 0. */
static uint64_t look_at_starts(line_finder *f, const text_line *line, size_t first, size_t end)
{
    uint64_t column = 1, last_arrow = 0;
    int previous = NO_BYTE;
    for (uint64_t at = line->start; at < line->end; at++) {
        const int byte = byte_at(&f->window, at);
        if ((byte & 0xC0) == 0x80)
            continue;
        for (; first < end && f->functions[first].column <= column; first++)
            f->extents[first].first_byte = f->functions[first].column == column ? byte : 0;
        if (previous == '=' && byte == '>')
            last_arrow = column - 1;
        previous = byte;
        column += byte >= 0xF0 ? 2 : 1;
    }
    return last_arrow;
}

/* Returns the first function of a later line. */
static size_t open_functions_at(line_finder *f, const text_line *line, size_t first)
{
    size_t end = first;
    while (end < f->count && f->functions[end].line <= line->number)
        end++;
    const uint64_t last_arrow = end > first ? look_at_starts(f, line, first, end) : 0;
    for (size_t i = first; i < end; i++) {
        const function_start *function = &f->functions[i];
        const bool fits = function->is_whole_text || !function->must_fit ||
                          f->extents[i].first_byte == '(' ||
                          (last_arrow && last_arrow >= function->column);
        if (function->line == line->number && fits && VEC_PUSH(f->pool, f->open, i))
            f->extents[i] = (function_extent){.indent = line->indent, .last_line = line->number};
    }
    return end;
}

static void extend_open_functions(line_finder *f, const text_line *line)
{
    const bool may_continue =
        line->first_byte == '{' || line->first_byte == '}' || line->first_byte == ')';
    size_t kept = 0;
    for (size_t i = 0; i < f->open.count; i++) {
        const size_t function = f->open.items[i];
        function_extent *extent = &f->extents[function];
        if (f->functions[function].is_whole_text || line->indent > extent->indent ||
            (line->indent == extent->indent && may_continue)) {
            extent->last_line = line->number;
            f->open.items[kept++] = function;
        }
    }
    f->open.count = kept;
}

static void find_extents(line_finder *f)
{
    text_line line = {0};
    for (size_t next = 0; (next < f->count || f->open.count) && next_line(&f->window, &line);) {
        if (line.first_byte != NO_BYTE)
            extend_open_functions(f, &line);
        next = open_functions_at(f, &line, next);
    }
    f->open.count = 0;
}

static str text_of_line(text_window *w, const text_line *line, buffer *room)
{
    char bytes[LONGEST_SOURCE_LINE], encoded[4];
    if (line->end - line->start > sizeof bytes)
        return (str){0};
    str rest = {bytes, line->end - line->start};
    for (size_t i = 0; i < rest.len; i++)
        bytes[i] = (char)byte_at(w, line->start + i);
    room->len = 0;
    while (rest.len)
        buffer_add(room, encoded, utf8_encode(utf8_take(&rest), encoded));
    return buffer_str(room);
}

static void visit_extents(line_finder *f, line_visitor *visit, void *state)
{
    buffer room = {.pool = f->pool};
    text_line line = {0};
    for (size_t next = 0; (next < f->count || f->open.count) && !job_failed(pool_job(f->pool)) &&
                          next_line(&f->window, &line);) {
        for (; next < f->count && f->functions[next].line <= line.number; next++)
            if (f->extents[next].last_line)
                (void)VEC_PUSH(f->pool, f->open, next);
        const str text = f->open.count ? text_of_line(&f->window, &line, &room) : STR("");
        size_t kept = 0;
        for (size_t i = 0; i < f->open.count; i++) {
            const size_t function = f->open.items[i];
            visit(state, f->functions[function].id, line.number, text);
            if (line.number < f->extents[function].last_line)
                f->open.items[kept++] = function;
        }
        f->open.count = kept;
    }
}

/* `lines` is room that lasts as long as the finder. Destroy its pool in any case. */
static bool find_functions(line_finder *f, stored_text *lines, const stored_text *text,
                           const function_start *functions, size_t count)
{
    char room[3];
    const str head = text_read(text, 0, room, sizeof room);
    *lines = text_from(*text, head.len - without_byte_order_mark(head).len);
    pool *p = pool_create(text->job, "functions");
    *f = (line_finder){p,
                       {lines, pool_resize(p, NULL, READ_BYTES)},
                       functions,
                       POOL_ARRAY(p, function_extent, count),
                       count};
    if (!f->window.bytes || !f->extents)
        return false;
    find_extents(f);
    return true;
}

void visit_function_lines(const stored_text *text, const function_start *functions, size_t count,
                          line_visitor *visit, void *state)
{
    line_finder f;
    stored_text lines;
    if (find_functions(&f, &lines, text, functions, count))
        visit_extents(&f, visit, state);
    pool_destroy(f.pool);
}

/* V8 puts a constructor that was not written at `class`, and an arrow function at its `async`,
 * which may be lines away from the arrow. */
bool text_lacks_a_function(const stored_text *text, const function_start *functions, size_t count)
{
    line_finder f;
    stored_text lines;
    bool lacks = false;
    const bool is_read = find_functions(&f, &lines, text, functions, count);
    for (size_t i = 0; is_read && i < count; i++)
        lacks |= !f.extents[i].last_line && f.extents[i].first_byte != 'c' &&
                 f.extents[i].first_byte != 'a';
    pool_destroy(f.pool);
    return lacks;
}
