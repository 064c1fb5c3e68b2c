#include "filter/mark_pairs.h"

#include "filter/range_spec.h"

typedef struct {
    record will;
    bool open;
} waiting_mark;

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

bool mark_pairs_find(trace *t, mark_pair_visitor *visit, void *state)
{
    pool *p = pool_create(t->job, "distinct names");
    spool_cursor marks = {.pool = p};
    dict names = {.pool = p};
    buffer pair = {.pool = p}, scratch = {.pool = p};
    VEC(waiting_mark) waiting = {0};
    spool_cursor_open(&marks, &t->spool, LANE_MARKS);
    for (const record *mark; (mark = spool_cursor_next(&marks));) {
        const str name = trace_label_name(t, mark->label);
        const char *will = find_word(name, "will"), *word = will ? will : find_word(name, "did");
        if (!word ||
            !write_pair_name(&pair, &scratch, name, (str){word, strlen(will ? "will" : "did")}))
            continue;
        const uint32_t id = dict_add_str(&names, buffer_str(&pair));
        if (id == NO_ID || !VEC_COVER(p, waiting, id))
            break;
        waiting_mark *own = &waiting.items[id];
        if (will && !own->open)
            own->will = *mark;
        else if (!will && own->open)
            visit(state, buffer_str(&pair), &own->will, mark);
        own->open = will != NULL;
    }
    pool_destroy(p);
    return !job_failed(t->job);
}
