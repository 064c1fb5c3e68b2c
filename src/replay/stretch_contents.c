#include "replay/stretch_contents.h"

#include "replay/hottest.h"
#include "replay/self_time.h"

/* A stretch that starts while so many are open waits for another reading of its thread. */
enum { MOST_AT_ONCE = 16 };

/* Names past this many bytes count for nothing. */
#define MOST_NAME_BYTES (2 * MIB)

/* In the first two lanes, `time` is a stretch's index. After them each thread has a lane of its
 * stretches, where `order` is the index. */
enum { LANE_OF_FUNCTIONS, LANE_OF_SLICES, FIRST_THREAD_LANE };

typedef struct {
    int64_t start, end;
    uint64_t index;
    hottest parts;
} open_stretch;

struct stretch_contents {
    aggregator *agg;
    bool wants_slices, is_found;
    spool spool;
    time_window around; /* all of the stretches */
    spool_cursor answers[FIRST_THREAD_LANE];
    const record *next_answers[FIRST_THREAD_LANE];

    /* The reading under way. */
    uint32_t lane_of_answers;
    spool_cursor waiting;
    const record *next; /* of those that are waiting */
    spool put_off;
    uint32_t round;
    open_stretch open[MOST_AT_ONCE];
    size_t open_count;

    sample_cursor *samples;
    spool_cursor slices;
    nest nesting;
    dict names;
    id_map names_of_labels;
};

stretch_contents *stretch_contents_create(aggregator *agg, bool wants_slices)
{
    pool *p = agg->pool;
    stretch_contents *c = POOL_NEW(p, stretch_contents);
    if (!c)
        return NULL;
    *c = (stretch_contents){agg, wants_slices, .around = NO_TIME};
    c->waiting.pool = c->slices.pool = c->names.pool = p;
    spool_init(&c->spool, p, agg->job->resources->tuning.table_bytes);
    spool_init(&c->put_off, p, agg->job->resources->tuning.table_bytes);
    return c;
}

void stretch_contents_add(stretch_contents *c, uint64_t index, uint32_t thread, int64_t start,
                          int64_t end)
{
    c->around = window_around(c->around, (time_window){start, end});
    spool_add(&c->spool, FIRST_THREAD_LANE + thread,
              &(record){.time = start, .dur = end - start, .order = index});
}

/* Sharing time out among the stretches */

static void add_answer(stretch_contents *c, open_stretch *done)
{
    const bool is_of_slices = c->lane_of_answers == LANE_OF_SLICES;
    record answer = {.time = (int64_t)done->index};
    answer.label = hottest_take_among(
        &done->parts, is_of_slices ? &c->names : &c->agg->trace->frames, &answer.value);
    if (answer.label == NO_ID)
        return;
    if (is_of_slices)
        answer = with_blob(answer, dict_str(&c->names, answer.label));
    spool_add(&c->spool, c->lane_of_answers, &answer);
}

/* A closed slot moves to the end, and keeps its memory for the next stretch. */
static void close_until(stretch_contents *c, int64_t time)
{
    for (size_t i = c->open_count; i-- > 0;) {
        if (c->open[i].end > time)
            continue;
        open_stretch done = c->open[i];
        add_answer(c, &done);
        c->open[i] = c->open[--c->open_count];
        c->open[c->open_count] = done;
    }
}

static void credit(stretch_contents *c, open_stretch *s, uint32_t key, int64_t from, int64_t to)
{
    const int64_t inside = min64(to, s->end) - max64(from, s->start);
    if (inside > 0)
        hottest_add(&s->parts, c->agg->pool, key, inside);
}

static bool is_wanted_by(const stretch_contents *c, int64_t end)
{
    return c->open_count || (c->next && c->next->time < end);
}

/* The pieces come in time order, and do not overlap. */
static void spend(void *state, uint32_t key, int64_t from, int64_t to)
{
    stretch_contents *c = state;
    if (!is_wanted_by(c, to))
        return;
    for (size_t i = 0; i < c->open_count; i++)
        credit(c, &c->open[i], key, from, to);
    for (; c->next && c->next->time < to; c->next = spool_cursor_next(&c->waiting)) {
        close_until(c, c->next->time);
        if (c->open_count == MOST_AT_ONCE) {
            spool_add(&c->put_off, c->round, c->next);
            continue;
        }
        open_stretch *s = &c->open[c->open_count++];
        *s = (open_stretch){c->next->time, c->next->time + c->next->dur, c->next->order, s->parts};
        credit(c, s, key, from, to);
    }
    close_until(c, to);
}

/* Where the time comes from */

static void read_samples(stretch_contents *c, uint32_t thread)
{
    const view *v = c->agg->view;
    selection *chosen = v->selection;
    if (!c->samples && !(c->samples = sample_cursor_create(c->agg->pool, chosen->stacks)))
        return;
    sample_cursor_open_within(c->samples, thread, c->around);
    const sample *read;
    for (size_t count;
         is_wanted_by(c, INT64_MAX) && (count = sample_cursor_read(c->samples, &read));) {
        for (const sample *s = read; s < read + count; s++) {
            if (!is_wanted_by(c, s->time + s->dur))
                continue;
            const seen_sample seen = {s, .stack = chosen->filters_stacks
                                                      ? selection_shown_stack(chosen, s->stack)
                                                      : s->stack};
            spend(c, sample_function(v, &seen), s->time, s->time + s->dur);
        }
    }
    sample_cursor_pass_over_rest(c->samples);
}

static uint32_t name_of(stretch_contents *c, text_ref label)
{
    uint32_t id = label.text.len ? NO_ID : id_map_get(&c->names_of_labels, label.id);
    if (id != NO_ID)
        return id;
    const dict_key name = {.a = trace_label_name(c->agg->trace, label)};
    id = c->names.bytes < MOST_NAME_BYTES ? dict_add(&c->names, name) : dict_find(&c->names, name);
    if (id != NO_ID && !label.text.len)
        id_map_set(&c->names_of_labels, c->agg->pool, label.id, id);
    return id;
}

static void read_slices(stretch_contents *c, uint32_t thread)
{
    const trace *t = c->agg->trace;
    spool_cursor_open_within(&c->slices, &t->spool, lane_of(thread, LANE_SLICES),
                             t->threads.items[thread].slices_nest ? c->around : ALL_TIME);
    for (const record *r; is_wanted_by(c, INT64_MAX) && (r = spool_cursor_next(&c->slices));) {
        const slice_record stored = slice_unpack(r);
        const int64_t start = stored.start, end = start + stored.dur;
        if (!is_wanted_by(c, end))
            continue;
        const slice s = {start, end, start, end, .record = r};
        nest_advance(&c->nesting, &s, spend, c);
        nest_push(&c->nesting, c->agg->pool, &s, name_of(c, stored.label));
    }
    nest_end_thread(&c->nesting, spend, c);
}

static void read_thread(stretch_contents *c, uint32_t thread, uint32_t lane_of_answers)
{
    c->lane_of_answers = lane_of_answers;
    bool has_more = spool_cursor_open(&c->waiting, &c->spool, FIRST_THREAD_LANE + thread);
    while (has_more) {
        c->next = spool_cursor_next(&c->waiting);
        (lane_of_answers == LANE_OF_SLICES ? read_slices : read_samples)(c, thread);
        close_until(c, INT64_MAX);
        has_more = spool_flush(&c->put_off) && spool_count(&c->put_off, c->round) &&
                   spool_cursor_open(&c->waiting, &c->put_off, c->round++);
    }
}

static void find_all(stretch_contents *c)
{
    const trace *t = c->agg->trace;
    c->is_found = true;
    spool_flush(&c->spool);
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t thread = t->thread_order.items[i];
        if (spool_count(&c->spool, FIRST_THREAD_LANE + thread) == 0)
            continue;
        if (selection_has_samples(c->agg->view->selection, thread))
            read_thread(c, thread, LANE_OF_FUNCTIONS);
        if (c->wants_slices)
            read_thread(c, thread, LANE_OF_SLICES);
    }
    for (uint32_t lane = 0; lane < FIRST_THREAD_LANE; lane++) {
        c->answers[lane].pool = c->agg->pool;
        spool_cursor_open(&c->answers[lane], &c->spool, lane);
        c->next_answers[lane] = spool_cursor_next(&c->answers[lane]);
    }
}

static const record *answer_for(stretch_contents *c, uint32_t lane, uint64_t index)
{
    const record **next = &c->next_answers[lane];
    while (*next && (uint64_t)(*next)->time < index)
        *next = spool_cursor_next(&c->answers[lane]);
    return *next && (uint64_t)(*next)->time == index ? *next : NULL;
}

contents stretch_contents_of(stretch_contents *c, uint64_t index)
{
    if (!c->is_found)
        find_all(c);
    const record *function = answer_for(c, LANE_OF_FUNCTIONS, index),
                 *slices = answer_for(c, LANE_OF_SLICES, index);
    return (contents){function ? function->label : NO_ID, slices ? record_blob(slices) : (str){0},
                      function ? function->value : 0, slices ? slices->value : 0};
}
