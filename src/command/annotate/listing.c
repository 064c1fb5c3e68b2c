/* The rows of `annotate` as a listing, for a terminal or in Markdown's code blocks. */
#include <inttypes.h>
#include <stdio.h>

#include "command/annotate/annotate.h"
#include "render/cells.h"
#include "render/formats.h"
#include "render/markdown.h"
#include "render/text.h"

enum {
    LINES_AROUND_LANDMARK = 3,
    FEWEST_FOLDED = 4,
    HOT_SHARE = 10, /* a hot line has a tenth of its function's time */
    TAB_WIDTH = 4,
    TIME_WIDTH = 9,
    SHARE_WIDTH = 5,
    NARROWEST_SOURCE = 20,
};

typedef struct {
    output *out;
    const result *result;
    const annotation *all;
    table_cursor rows;
    buffer text, amount;
    size_t most_bytes; /* of the output, or 0 for any number */
    bool is_cut_short;

    const annotated_function *function;
    size_t next_landmark;
    int number_width;
} listing;

static listing listing_of(output *out, const result *r)
{
    return (listing){out,
                     r,
                     r->for_layouts,
                     table_open(r->rows),
                     .text.pool = out->text.pool,
                     .amount.pool = out->text.pool};
}

/* It lasts until the next call. */
static const char *amount_text(listing *l, int64_t amount)
{
    l->amount.len = 0;
    add_readable_cell(&l->amount, &l->result->rows->columns[ANNOTATE_SELF], cell_number(amount));
    return buffer_str(&l->amount).ptr;
}

/* How many lines are folded from this one on. Lines must come in order. */
static uint32_t folded_from(listing *l, uint32_t line)
{
    const uint32_t *landmarks = l->function->landmarks.items;
    while (landmarks[l->next_landmark] < line)
        l->next_landmark++;
    if (l->next_landmark == 0 ||
        line - landmarks[l->next_landmark - 1] != LINES_AROUND_LANDMARK + 1)
        return 0;
    const uint32_t until_next = landmarks[l->next_landmark] - line;
    return until_next >= LINES_AROUND_LANDMARK + FEWEST_FOLDED ? until_next - LINES_AROUND_LANDMARK
                                                               : 0;
}

/* The mark, the time, the share and the line's number, which may be empty. */
static void begin_line(listing *l, int64_t self, const char *number, bool is_hot)
{
    l->text.len = 0;
    buffer_printf(&l->text, "%c%*s%*s  %*s  ", is_hot ? '>' : ' ', TIME_WIDTH,
                  self ? amount_text(l, self) : "", SHARE_WIDTH,
                  self ? format_percent(self, l->function->self).text : "", l->number_width,
                  number);
}

static void end_line(listing *l, const char *style)
{
    str text = buffer_str(&l->text);
    while (str_ends(text, " "))
        text.len--;
    const size_t narrowest = TIME_WIDTH + SHARE_WIDTH + (size_t)l->number_width + NARROWEST_SOURCE;
    const size_t start = l->out->text.len;
    put_styled(l->out, style, text, l->out->width ? max_size(l->out->width, narrowest) : SIZE_MAX);
    put(l->out, "\n");
    l->is_cut_short = l->most_bytes ? l->out->text.len > l->most_bytes : !output_flow(l->out);
    if (l->most_bytes && l->is_cut_short)
        l->out->text.len = start;
}

static void add_without_tabs(buffer *out, str text)
{
    const size_t start = out->len;
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == '\t')
            buffer_printf(out, "%*s", (int)(TAB_WIDTH - (out->len - start) % TAB_WIDTH), "");
        else
            buffer_add_char(out, text.ptr[i]);
}

static void put_row(listing *l, const cell *row)
{
    const int64_t self = row[ANNOTATE_SELF].number;
    const bool is_placed = !cell_is_null(row[ANNOTATE_LINE]),
               is_hot = is_placed && self && self >= l->function->self / HOT_SHARE;
    short_text number = {""};
    if (is_placed)
        snprintf(number.text, sizeof number.text, "%" PRId64, row[ANNOTATE_LINE].number);
    begin_line(l, self, number.text, is_hot);
    if (!is_placed)
        buffer_add_str(&l->text, STR("(on no line of its own)"));
    else if (l->function->has_source && cell_is_null(row[ANNOTATE_TEXT]))
        buffer_add_str(&l->text, STR("(too long to show)"));
    else
        add_without_tabs(&l->text, text_of(row[ANNOTATE_TEXT]));
    end_line(l, is_hot ? BOLD ";" RED : self && is_placed ? YELLOW : is_placed ? NULL : DIM);
}

static void put_lines(listing *l)
{
    const annotated_function *function = l->function;
    l->next_landmark = 0;
    l->number_width = snprintf(NULL, 0, "%" PRIu32, VEC_LAST(function->landmarks));
    uint64_t shown_from = 0;
    const cell *row;
    for (uint64_t i = 0; i < function->rows && !l->is_cut_short && (row = table_next(&l->rows));
         i++) {
        const uint32_t line = (uint32_t)max64(row[ANNOTATE_LINE].number, 0);
        const uint32_t folded = line && function->has_source ? folded_from(l, line) : 0;
        if (folded) {
            shown_from = (uint64_t)line + folded;
            begin_line(l, 0, "", false);
            buffer_printf(&l->text, "... %s lines without time", format_count(folded).text);
            end_line(l, DIM);
        } else if (line == 0 || line >= shown_from) {
            put_row(l, row);
        }
    }
}

static str location_of_function(listing *l)
{
    l->text.len = 0;
    add_frame_location(&l->text, l->function->frame);
    return buffer_str(&l->text);
}

static void put_plain_name(output *out, str name)
{
    put_styled(out, DIM, name, WIDEST_TEXT);
}

static void put_time_of_function(listing *l, void (*put_name)(output *out, str name))
{
    const annotated_function *function = l->function;
    putf(l->out, "self %s, %s of all", amount_text(l, function->self),
         format_percent(function->self, l->result->rows->whole).text);
    if (function->file) {
        const str file = str_of(function->file);
        put(l->out, ", from ");
        put_name(l->out, str_from(file, str_starts(file, "./") ? 2 : 0));
    }
    put(l->out, !function->has_source    ? ", no source\n"
                : function->does_not_fit ? ", which is not the version that ran\n"
                : function->is_newer     ? ", which is newer than the recording\n"
                                         : "\n");
}

static void put_note(listing *l, const char *text)
{
    put(l->out, "\n");
    for (str rest = str_of(text); rest.len;) {
        put_styled(l->out, DIM, str_split(&rest, '\n'), SIZE_MAX);
        put(l->out, "\n");
    }
}

static void put_notes(listing *l)
{
    const annotation *all = l->all;
    bool lacks_source = false, lacks_columns = false, is_inlined = false, may_be_stale = false;
    for (size_t i = 0; i < all->functions.count; i++) {
        const annotated_function *function = &all->functions.items[i];
        lacks_source |= !function->has_source && !str_starts(function->frame.url, "node:");
        may_be_stale |= function->does_not_fit || function->is_newer;
        lacks_columns |= function->on_mixed_lines > function->self / 2;
        is_inlined |= function->unplaced - function->on_mixed_lines > function->self / 2;
    }
    if (may_be_stale)
        put_note(l, "Caution: in a file that was edited since it ran, times stand beside the wrong "
                    "lines.");
    if (lacks_source)
        put_note(l, all->has_maps_folder
                        ? "No source: the file is not under --maps, or has changed since it ran."
                        : "No source: add --maps . in the project's folder, or name that of the "
                          "scripts or their maps.");
    if (lacks_columns)
        put_note(l, "No lines: the script ran as one long line, as under tsx or a minifier, and a "
                    "profile has no columns.\n"
                    "Run code that keeps its lines: what tsc --sourceMap writes, or node "
                    "--experimental-strip-types.");
    if (is_inlined)
        put_note(
            l, "Time is on no line where code was inlined: record with node --no-turbo-inlining.");
    l->text.len = 0;
    if (all->functions_left_out &&
        buffer_printf(&l->text, "%s more function%s left out (-n 0 shows all)",
                      format_count((int64_t)all->functions_left_out).text,
                      all->functions_left_out == 1 ? "" : "s"))
        put_note(l, l->text.bytes);
}

void put_annotation_text(output *out, const result *r)
{
    if (table_row_count(r->rows) == 0) {
        render_text(out, r);
        return;
    }
    listing l = listing_of(out, r);
    put_heading(out, r);
    for (size_t i = 0; i < l.all->functions.count && !l.is_cut_short; i++) {
        l.function = &l.all->functions.items[i];
        put(out, "\n");
        put_styled(out, BOLD, l.function->frame.name, LONGEST_NAME);
        put(out, "  ");
        put_styled(out, CYAN, location_of_function(&l), WIDEST_TEXT);
        put(out, "  ");
        put_time_of_function(&l, put_plain_name);
        put_lines(&l);
    }
    table_close(&l.rows);
    put_notes(&l);
}

/* No line of source can close its block, since its number stands before it. */
void put_annotation_markdown(output *out, const result *r)
{
    if (table_row_count(r->rows) == 0) {
        render_markdown(out, r);
        return;
    }
    listing l = listing_of(out, r);
    buffer shortened = {.pool = out->text.pool};
    l.most_bytes = markdown_is_limited(r) ? COMMENT_BYTES - NOTE_BYTES : 0;
    put_markdown_heading(out, r);
    for (size_t i = 0; i < l.all->functions.count && !l.is_cut_short; i++) {
        l.function = &l.all->functions.items[i];
        const size_t start = out->text.len;
        put(out, "\n### ");
        put_markdown_code(out, markdown_shortened(&shortened, r, l.function->frame.name));
        put(out, "\n\n");
        put_markdown_code(out, markdown_shortened(&shortened, r, location_of_function(&l)));
        put(out, ": ");
        put_time_of_function(&l, put_markdown_code);
        if ((l.is_cut_short = l.most_bytes && out->text.len > l.most_bytes)) {
            out->text.len = start;
            break;
        }
        put(out, "\n```text\n");
        put_lines(&l);
        put(out, "```\n");
    }
    table_close(&l.rows);
    if (l.is_cut_short)
        put_note(&l, "The rest is left out to fit a comment (-n 0 shows all)");
    put_notes(&l);
}
