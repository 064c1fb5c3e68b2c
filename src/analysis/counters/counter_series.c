/* The first series that are met are summed up in memory. The samples of any others go to a spool,
 * which brings those of a series together. The sums join them there, so that the order of the
 * series does not depend on where memory ran out. */
#include "analysis/counters/counter_series.h"

#include "analysis/counters/counter_members.h"

/* A series is identified by its name, id and key, each followed by NUL, and then by this. */
typedef struct {
    uint32_t place; /* in the trace's order of threads */
    uint32_t is_of_page, name_len, id_len;
} identity_tail;

typedef struct {
    aggregator *agg;
    pool *pool;
    uint32_t *thread_places, *process_places;
    dict held;
    VEC(series_values) sums; /* of the series in `held` */
    spool rest;
    uint64_t spooled;
    buffer identity, decoded;
} series_reader;

static void hold_last_value_until(series_values *v, size_t period)
{
    while (v->last_period < period) {
        v->last_period++;
        v->lows[v->last_period] = v->highs[v->last_period] = v->last;
    }
}

static void add_value(series_values *v, size_t period, double value)
{
    if (v->samples++ == 0) {
        v->first = v->min = v->max = v->lows[period] = v->highs[period] = value;
        v->first_period = v->last_period = period;
    }
    hold_last_value_until(v, period);
    v->last = value;
    v->min = value < v->min ? value : v->min;
    v->max = value > v->max ? value : v->max;
    v->lows[period] = value < v->lows[period] ? value : v->lows[period];
    v->highs[period] = value > v->highs[period] ? value : v->highs[period];
}

/* Counters may lie outside the bounds of the recording; they then count for the nearest period. */
static size_t period_of(const view *v, int64_t time)
{
    const int64_t start = view_start(v), length = view_end(v) - start,
                  offset = range_measure(v->range, time) - start;
    if (offset <= 0)
        return 0;
    return offset >= length ? SERIES_PERIODS - 1
                            : (size_t)((__int128)offset * SERIES_PERIODS / length);
}

static bool find_places(series_reader *r)
{
    const trace *t = r->agg->trace;
    r->thread_places = POOL_ARRAY(r->pool, uint32_t, t->threads.count);
    r->process_places = POOL_ARRAY(r->pool, uint32_t, t->processes.count);
    if (!r->thread_places || !r->process_places)
        return false;
    for (uint32_t place = (uint32_t)t->thread_order.count; place-- > 0;) {
        const uint32_t thread = t->thread_order.items[place];
        r->thread_places[thread] = r->process_places[t->threads.items[thread].process] = place;
    }
    return true;
}

static bool add_identity_part(buffer *identity, str text)
{
    return buffer_add_str(identity, text) && buffer_add_char(identity, '\0');
}

static bool identify(series_reader *r, const counter_event *e, str key)
{
    const trace *t = r->agg->trace;
    const str name = trace_label_name(t, e->label);
    const identity_tail tail = {e->is_of_page
                                    ? r->thread_places[e->thread]
                                    : r->process_places[t->threads.items[e->thread].process],
                                e->is_of_page, (uint32_t)name.len, (uint32_t)e->id.len};
    r->identity.len = 0;
    return add_identity_part(&r->identity, name) && add_identity_part(&r->identity, e->id) &&
           add_identity_part(&r->identity, key) && buffer_add_str(&r->identity, BYTES_OF(tail));
}

static identity_tail tail_of(str identity)
{
    identity_tail tail;
    memcpy(&tail, str_end(identity) - sizeof tail, sizeof tail);
    return tail;
}

/* Spools the current identity. The record has one sample, unless `sums` has them all. */
static void spool_series(series_reader *r, record added, str sums)
{
    added.time = tail_of(buffer_str(&r->identity)).place;
    added.order = r->spooled++;
    added.key_len = (uint32_t)r->identity.len;
    if (!buffer_add_str(&r->identity, sums))
        return;
    added = with_blob(added, buffer_str(&r->identity));
    spool_add(&r->rest, 0, &added);
}

static void add_sample(series_reader *r, size_t period, double value)
{
    const dict_key identity = {.a = buffer_str(&r->identity)};
    const size_t used = r->held.bytes + r->sums.count * sizeof(series_values);
    uint32_t id = dict_find(&r->held, identity);
    if (id == NO_ID && used < pool_job(r->pool)->resources->tuning.table_bytes &&
        VEC_PUSH(r->pool, r->sums, (series_values){0}))
        id = dict_add(&r->held, identity);
    if (id != NO_ID)
        add_value(&r->sums.items[id], period, value);
    else
        spool_series(r, (record){.value = cell_real(value).number, .label = (uint32_t)period},
                     STR(""));
}

static void add_event(series_reader *r, const counter_event *e)
{
    const size_t period = period_of(r->agg->view, e->time);
    for (counter_members m = counter_members_of(e); counter_members_next(&m);)
        if (identify(r, e, counter_member_key(&m, &r->decoded)))
            add_sample(r, period, m.value);
}

static bool is_wanted(const aggregator *agg, series_scope scope, const counter_event *e)
{
    const view *v = agg->view;
    if (scope == SERIES_OF_CHOSEN_PAGES && !(e->is_of_page && v->selection->chosen[e->thread]))
        return false;
    if (agg->from_zero && !v->range_text && e->time < agg->trace->zero)
        return false;
    return view_shows(v, e->thread, e->label, e->time, 0);
}

static counter_series series_named(const trace *t, str identity)
{
    const identity_tail tail = tail_of(identity);
    const str name = {identity.ptr, tail.name_len}, id = {str_end(name) + 1, tail.id_len};
    return (counter_series){t->thread_order.items[tail.place], tail.is_of_page, name, id,
                            str_between(str_end(id) + 1, str_end(identity) - sizeof tail - 1)};
}

static void hand_over(series_reader *r, series_visitor *visit)
{
    spool_cursor c = {.pool = r->pool};
    spool_cursor_open(&c, &r->rest, 0);
    const record *next = spool_cursor_next(&c);
    while (next && buffer_set(&r->identity, (str){next->blob, next->key_len})) {
        const str identity = buffer_str(&r->identity);
        counter_series s = series_named(r->agg->trace, identity);
        for (; next && str_equal((str){next->blob, next->key_len}, identity);
             next = spool_cursor_next(&c)) {
            if (next->blob_len > next->key_len)
                memcpy(&s.values, next->blob + next->key_len, sizeof s.values);
            else
                add_value(&s.values, next->label, real_of(cell_number(next->value)));
        }
        hold_last_value_until(&s.values, SERIES_PERIODS - 1);
        visit(r->agg, &s);
    }
}

static void read_series(series_reader *r, series_scope scope, series_visitor *visit)
{
    job *j = pool_job(r->pool);
    spool_init(&r->rest, r->pool, j->resources->tuning.table_bytes);
    spool_cursor events = trace_read(r->agg->trace, r->pool, LANE_COUNTERS);
    for (const record *next; !job_failed(j) && (next = spool_cursor_next(&events));) {
        const counter_event e = counter_event_unpack(next);
        if (is_wanted(r->agg, scope, &e))
            add_event(r, &e);
    }
    for (uint32_t id = 0; id < dict_count(&r->held); id++)
        if (buffer_set(&r->identity, dict_str(&r->held, id)))
            spool_series(r, (record){0}, BYTES_OF(r->sums.items[id]));
    if (!job_failed(j))
        hand_over(r, visit);
}

void for_each_series(aggregator *agg, series_scope scope, series_visitor *visit)
{
    if (spool_count(&agg->trace->spool, LANE_COUNTERS) == 0)
        return;
    pool *p = pool_create(agg->job, "counters");
    series_reader r = {agg, p, .held.pool = p, .identity.pool = p, .decoded.pool = p};
    if (p && find_places(&r))
        read_series(&r, scope, visit);
    pool_destroy(p);
}
