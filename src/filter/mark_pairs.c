#include "filter/mark_pairs.h"

#include "filter/range_spec.h"
#include "spool/by_name.h"
#include "trace/span_lanes.h"

/* Where `word` starts the last part of a mark's name, with a capital after it; else NULL. */
static const char *find_word(str name, const char *word)
{
    const char *found = str_find(name, word);
    for (; found; found = str_find(str_between(found + 1, str_end(name)), word)) {
        const char *after = found + strlen(word);
        if ((found == name.ptr || strchr("/:.", found[-1])) && after < str_end(name) &&
            *after >= 'A' && *after <= 'Z')
            break;
    }
    return found;
}

/* `word` is where "will" or "did" stands in the mark's name. */
static bool write_pair_name(buffer *out, buffer *scratch, str name, str word)
{
    out->len = 0;
    for (int end = 0; end < 2; end++) {
        scratch->len = 0;
        buffer_printf(scratch, "%.*s%s%.*s", STR_ARG(str_between(name.ptr, word.ptr)),
                      end ? "did" : "will", STR_ARG(str_between(str_end(word), str_end(name))));
        buffer_add_str(out, end ? STR("..") : STR(""));
        range_spec_write_name(out, buffer_str(scratch), 0);
    }
    return !job_failed(pool_job(out->pool));
}

/* A record among the names has the mark's time as `value`, and whether it is a will as `cpu`. */
static void sort_by_pair(const trace *t, pool *p, by_name *sorted)
{
    spool_cursor marks = trace_read(t, p, LANE_MARKS);
    buffer pair = {.pool = p}, scratch = {.pool = p};
    uint64_t rank = 0;
    for (const record *r; (r = spool_cursor_next(&marks));) {
        const mark m = mark_unpack(r);
        const str name = trace_label_name(t, m.label);
        const char *will = find_word(name, "will"), *word = will ? will : find_word(name, "did");
        if (word &&
            write_pair_name(&pair, &scratch, name, (str){word, strlen(will ? "will" : "did")}))
            by_name_add(sorted, buffer_str(&pair), rank++,
                        with_blob((record){.order = m.offset,
                                           .cpu = will != NULL,
                                           .value = m.time,
                                           .label = m.label.id,
                                           .thread = m.thread},
                                  m.label.text));
    }
}

bool mark_pairs_find(const trace *t, job *j, mark_pair_visitor *visit, void *state)
{
    pool *p = pool_create(j, "merge buffers");
    if (!p)
        return false;
    by_name sorted;
    by_name_init(&sorted, p);
    sort_by_pair(t, p, &sorted);
    spool_cursor c = {.pool = p};
    buffer open_pair = {.pool = p};
    mark will = {0};
    by_name_open(&sorted, &c);
    for (const record *r; (r = spool_cursor_next(&c));) {
        const mark m = {r->value, r->order, r->thread, {r->label, by_name_payload(r)}};
        const bool is_will = r->cpu, is_open = str_equal(by_name_name(r), buffer_str(&open_pair));
        if (is_will && !is_open) {
            will = (mark){m.time, m.offset, m.thread, NO_TEXT};
            buffer_set(&open_pair, by_name_name(r));
        } else if (!is_will && is_open) {
            visit(state, by_name_name(r), &will, &m);
            open_pair.len = 0;
        }
    }
    pool_destroy(p);
    return !job_failed(j);
}
