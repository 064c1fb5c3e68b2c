#include "command/report/producers/source_places.h"

#include "base/file.h"
#include "base/utf8.h"

/* A larger source is passed over, so that it cannot fail the report for lack of memory. */
enum { SHARE_OF_MEMORY = 8 };

/* The path comes from the trace, so neither ".." nor a link may lead it out of the folder. */
static bool read_inside(source_finder *f, const char *real_folder, str path)
{
    const size_t most = pool_job(f->pool)->resources->memory_limit / SHARE_OF_MEMORY;
    char *name = pool_printf(f->pool, "%s/%.*s", real_folder, STR_ARG(path));
    path_text real;
    file_status status;
    const bool found = name && system_real_path(name, &real) &&
                       path_lies_in(real.text, real_folder) && system_status(real.text, &status) &&
                       status.type == FILE_IS_REGULAR && status.size <= most &&
                       system_may_read(real.text) && file_read_whole(real.text, &f->text);
    pool_free(f->pool, name);
    return found;
}

/* Tries ever shorter ends of the path, since the trace may come from another machine. A package's
 * file stays in its node_modules, or any index.d.ts would pass for it. */
static void read_source(source_finder *f, str path)
{
    path_text folder;
    const bool may_be_there = path.len < sizeof folder && system_real_path(f->folder, &folder);
    const bool is_of_package = str_find(path, "node_modules/");
    f->text.len = 0;
    while (may_be_there && path.len && (!is_of_package || str_find(path, "node_modules/")) &&
           !read_inside(f, folder.text, path))
        str_split(&path, '/');
}

typedef struct {
    str rest;
    uint64_t offset, line, column;
    bool counts_bytes;
} source_cursor;

static bool ends_line(uint32_t code)
{
    return code == '\n' || code == '\r' || code == 0x2028 || code == 0x2029;
}

static uint32_t next_code(const source_cursor *c)
{
    str rest = c->rest;
    return rest.len ? utf8_take(&rest) : 0;
}

static void advance(source_cursor *c, size_t characters)
{
    for (; characters && c->rest.len; characters--) {
        const size_t bytes_left = c->rest.len;
        const uint32_t code = utf8_take(&c->rest), units = code > 0xFFFF ? 2 : 1;
        const bool starts_line = ends_line(code) && !(code == '\r' && str_starts(c->rest, "\n"));
        c->offset += c->counts_bytes ? bytes_left - c->rest.len : units;
        c->line += starts_line;
        c->column = starts_line ? 1 : c->column + units;
    }
}

static void skip_space_and_comments(source_cursor *c)
{
    for (;;) {
        const uint32_t code = next_code(c);
        if (code == ' ' || (code >= '\t' && code <= '\r') || code == 0xA0 || ends_line(code)) {
            advance(c, 1);
        } else if (str_starts(c->rest, "//") || (c->offset == 0 && str_starts(c->rest, "#!"))) {
            while (c->rest.len && !ends_line(next_code(c)))
                advance(c, 1);
        } else if (str_starts(c->rest, "/*")) {
            for (advance(c, 2); c->rest.len && !str_starts(c->rest, "*/");)
                advance(c, 1);
            advance(c, 2);
        } else {
            return;
        }
    }
}

static void advance_to(source_cursor *c, uint64_t offset)
{
    while (c->rest.len && c->offset < offset)
        advance(c, 1);
}

bool source_find_place(source_finder *f, str path, uint64_t start, uint64_t end, source_place *out)
{
    if (!str_equal(buffer_str(&f->path), path) && buffer_set(&f->path, path))
        read_source(f, path);
    source_cursor c = {without_byte_order_mark(buffer_str(&f->text)), 0, 1, 1, f->counts_bytes};
    advance_to(&c, start);
    skip_space_and_comments(&c);
    const source_cursor first = c;
    advance_to(&c, end);
    *out = (source_place){first.line, first.column, str_between(first.rest.ptr, c.rest.ptr)};
    return c.offset == end && out->text.len;
}
