#include "query/range_finder.h"

#include <inttypes.h>

#include "analysis/page/navigations.h"
#include "analysis/registry.h"
#include "analysis/row_ids.h"
#include "base/nearest.h"
#include "index/index.h"
#include "query/ask.h"
#include "query/range_names.h"
#include "spool/median.h"
#include "trace/span_lanes.h"

/* Occurrences and the points between them go through a spool, so their number costs no memory. */
enum { LANE_OF_STARTS, LANE_OF_ENDS, LANE_OF_OCCURRENCES };

typedef struct {
    view *view;
    const view *of_tracks; /* the query's, if `view` only stands in for it; else NULL */
    const trace *trace;
    const range_spec *spec;
    const analysis_options *options;
    pool *pool;
    spool spool;
    spool_cursor cursor;
    uint64_t found;
    int64_t index; /* the spec's, unless its end took that */
    bool found_regions, has_row_as_end;
    range_ending ending;

    /* Comparing names is slow, so it is done only in a second search, once the first has failed. */
    bool collects_names;
    bool *offered; /* by label, to `names` */
    nearest names;
} finder;

/* @max goes by `own_length`. A navigation without an LCP has its number, and this as its length. */
enum { NO_LENGTH = -1 };

static void add_ranked_occurrence(finder *f, occurrence o, int64_t own_length)
{
    record r = occurrence_pack(o, f->found++);
    r.value = own_length;
    spool_add(&f->spool, LANE_OF_OCCURRENCES, &r);
}

static void add_occurrence(finder *f, int64_t start, int64_t end, uint32_t thread)
{
    add_ranked_occurrence(f, (occurrence){start, end, thread}, end - start);
}

static bool has_name(finder *f, text_ref label, str name)
{
    const str own = trace_label_name(f->trace, label);
    if (str_equal(own, name))
        return true;
    if (f->collects_names && (label.text.len || !f->offered[label.id])) {
        nearest_offer(&f->names, own);
        f->offered[label.id] = true;
    }
    return false;
}

/* Calls found() for each stretch of samples with a matching frame; or for each sample, if `apart`.
 */
static void find_samples(finder *f, const pattern *wanted, bool apart,
                         void (*found)(finder *, uint32_t, occurrence), uint32_t lane)
{
    const trace *t = f->trace;
    const selectors focused = {.focus = wanted};
    stack_table *stacks = f->view->selection->stacks;
    selection matcher = {f->pool, &(selection_memo){.scratch.pool = f->pool}, t, &focused,
                         .stacks = stacks};
    sample_cursor *cursor = sample_cursor_create(f->pool, stacks);
    for (size_t i = 0; cursor && i < t->thread_order.count; i++) {
        if (!f->view->selection->chosen[t->thread_order.items[i]])
            continue;
        sample_cursor_open(cursor, t->thread_order.items[i]);
        int64_t start = UNKNOWN, end = 0;
        const sample *samples;
        for (size_t count; (count = sample_cursor_read(cursor, &samples));) {
            for (const sample *s = samples; s < samples + count; s++) {
                const bool matches =
                    selection_filter_stack(&matcher, s->stack).matches & MATCHES_FOCUS;
                if (start != UNKNOWN && (apart || !matches)) {
                    found(f, lane, (occurrence){start, end, t->thread_order.items[i]});
                    start = UNKNOWN;
                }
                start = matches && start == UNKNOWN ? s->time : start;
                end = s->time + s->dur;
            }
        }
        if (start != UNKNOWN)
            found(f, lane, (occurrence){start, end, t->thread_order.items[i]});
    }
}

static bool fail_no_function(finder *f, const pattern *wanted)
{
    f->names = (nearest){.wanted = pattern_core(wanted)};
    for (uint32_t frame = 0; frame < f->trace->frame_uses.count; frame++)
        if (f->trace->frame_uses.items[frame])
            nearest_offer(&f->names,
                          trace_frame(f->trace, trace_shown_frame(f->trace, frame)).name);
    return job_fail(f->view->job, FAIL_NO_MATCH,
                    "-r '%s': no sample on the chosen threads has a function matching '%s'%s",
                    f->spec->text, wanted->source, nearest_phrase(&f->names));
}

/* Two ends */

static void add_point(finder *f, uint32_t lane, occurrence starting)
{
    spool_add(&f->spool, lane, &(record){.time = starting.start, .thread = starting.thread});
}

static void find_marks(finder *f, str name, uint32_t lane)
{
    spool_cursor_open_settled(&f->cursor, &f->trace->spool, LANE_MARKS);
    for (const record *r; (r = spool_cursor_next(&f->cursor));) {
        const mark m = mark_unpack(r);
        if (has_name(f, m.label, name))
            spool_add(&f->spool, lane,
                      &(record){.time = m.time, .order = m.offset, .thread = m.thread});
    }
}

static bool find_named(finder *f);
static bool build_range(finder *f, range *built, occurrences *totals);
static finder start_finding(view *v, const range_spec *spec, const analysis_options *options,
                            pool *p);

static bool find_end_of_row(finder *f, const range_spec *row, uint32_t lane)
{
    finder own = start_finding(f->view, row, f->options, f->pool);
    own.of_tracks = f->of_tracks;
    occurrences found = {0};
    if (job_failed(f->view->job) || !find_named(&own) || !build_range(&own, NULL, &found))
        return false;
    f->has_row_as_end = true;
    if (lane == LANE_OF_ENDS) {
        found.last.start = found.last.end;
        f->ending = own.ending;
        f->index = f->spec->end_may_take_index ? ALL_OCCURRENCES : f->index;
    }
    add_point(f, lane, found.last);
    return spool_flush(&f->spool);
}

static bool find_points(finder *f, const range_end *end, uint32_t lane)
{
    const trace *t = f->trace;
    if (end->kind == END_FUNCTION) {
        find_samples(f, end->function, true, add_point, lane);
    } else if (end->kind == END_NAME) {
        find_marks(f, end->name, lane);
        f->ending = lane == LANE_OF_ENDS ? ENDS_AT_MARK : f->ending;
    } else {
        const bool never = end->kind == END_OPEN && lane == LANE_OF_ENDS;
        add_point(
            f, lane,
            (occurrence){never ? TIME_LIMIT : time_clamp(t->zero + end->time), .thread = NO_ID});
    }
    if (!spool_flush(&f->spool) || spool_count(&f->spool, lane))
        return !job_failed(f->view->job);
    if (end->kind == END_FUNCTION)
        return fail_no_function(f, end->function);
    if (end->row)
        return find_end_of_row(f, end->row, lane);
    f->collects_names = true;
    f->names = (nearest){.wanted = end->name};
    find_marks(f, end->name, lane);
    int64_t number;
    return job_fail(f->view->job, FAIL_NO_MATCH, "-r '%s': no mark is named '%s'%s", f->spec->text,
                    end->name.ptr,
                    parse_scaled(end->name, 0, &number) ? "; a time needs its unit, as in 1.5s"
                    : f->names.count                    ? nearest_phrase(&f->names)
                                                        : "; the file has no marks");
}

/* Marks at one time are in the order of the file; other points have no such order. */
static bool is_later(const record *a, const record *than)
{
    return a->time != than->time ? a->time > than->time : than->order && a->order > than->order;
}

static bool find_between(finder *f)
{
    spool_cursor starts = {.pool = f->pool}, ends = {.pool = f->pool};
    if (!find_points(f, &f->spec->start, LANE_OF_STARTS) ||
        !find_points(f, &f->spec->end, LANE_OF_ENDS) ||
        !spool_cursor_open(&starts, &f->spool, LANE_OF_STARTS) ||
        !spool_cursor_open(&ends, &f->spool, LANE_OF_ENDS))
        return false;
    const record *start = spool_cursor_next(&starts), *end = spool_cursor_next(&ends);
    int64_t longest = 0;
    while (start && end) {
        if (!is_later(end, start)) {
            end = spool_cursor_next(&ends);
            continue;
        }
        add_occurrence(f, start->time, end->time, end->thread);
        longest = max64(longest, end->time - start->time);
        while (start && !is_later(start, end))
            start = f->spec->start.kind == END_NAME ? spool_cursor_next(&starts) : NULL;
    }
    /* A recording may stop during an occurrence. Only one that is overdue tells of a hang. */
    if (start && f->spec->end.kind == END_NAME && f->spec->start.kind == END_NAME &&
        !f->has_row_as_end && (f->index == ALL_OCCURRENCES || f->index == LONGEST_OCCURRENCE) &&
        f->trace->end - start->time > longest)
        warning_raise_to(&f->view->job->warnings, WARN_OPEN_RANGE, start->order, 1);
    return f->found || job_fail(f->view->job, FAIL_NO_MATCH,
                                "-r '%s': its end never comes after its start", f->spec->text);
}

/* One name */

/* Regions are made by --focus, so they alone are found through all the selectors. */
static table *regions_of(finder *f)
{
    if (f->trace->index && selectors_test_args(f->view->selection->selectors)) {
        index_give_up(f->view->job);
        return NULL;
    }
    analysis_options defaults = *f->options;
    defaults.min = UNKNOWN;
    return ask(f->view, f->pool, (question){&list_regions, &defaults, .only_for_times = true});
}

static void find_rows(finder *f, const analysis *list)
{
    f->found_regions = list == &list_regions;
    table *rows =
        f->found_regions ? regions_of(f) : numbered_rows(f->view, f->pool, list, f->options);
    const bool is_lcp = range_end_names_lcp(&f->spec->start);
    f->ending = is_lcp                 ? ENDS_IN_LARGEST_PAINT
                : list == &list_inputs ? ENDS_IN_INPUTS_PAINT
                                       : ENDS_ANYHOW;
    table_cursor c = rows ? table_open(rows) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c));) {
        const int64_t start =
            time_clamp(sum_capped(f->trace->zero, role_number(rows, row, ROLE_START)));
        const int64_t dur = is_lcp ? max64(row[NAVIGATION_LCP].number, NO_LENGTH)
                                   : role_number(rows, row, ROLE_DURATION);
        add_ranked_occurrence(
            f, (occurrence){start, time_clamp(sum_capped(start, max64(dur, 0))), NO_ID},
            is_lcp ? dur : max64(0, row_own_length(rows, row)));
    }
}

static void find_spans(finder *f, span_kind kind)
{
    spool_cursor_open_settled(&f->cursor, &f->trace->spool,
                              kind == SPAN_ROUTE ? LANE_ROUTES : LANE_SPANS);
    for (const record *r; (r = spool_cursor_next(&f->cursor));) {
        const span s = span_unpack(r);
        if (s.kind == kind && has_name(f, s.label, f->spec->start.name))
            add_occurrence(f, s.start, s.start + s.dur, s.thread);
    }
    f->ending = f->found ? ENDS_AT_MARK : ENDS_ANYHOW;
}

static void find_slices(finder *f, const selection *chosen)
{
    const trace *t = chosen->trace;
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t thread = t->thread_order.items[i];
        if (!chosen->chosen[thread] ||
            !spool_cursor_open_settled(&f->cursor, &t->spool, lane_of(thread, LANE_SLICES)))
            continue;
        for (const record *r; (r = spool_cursor_next(&f->cursor));) {
            const slice_record s = slice_unpack(r);
            if (has_name(f, s.label, f->spec->start.name))
                add_occurrence(f, s.start, s.start + s.dur, thread);
        }
    }
}

/* The labels are far fewer than the slices. A placeholder may stand for any name. */
static bool may_have_label(const trace *t, str name)
{
    for (uint32_t id = 0; id < dict_count(&t->labels); id++) {
        const dict_key label = dict_get(&t->labels, id);
        if ((label.tag & PLACEHOLDER_TAG) || str_equal(label.a, name))
            return true;
    }
    return false;
}

static void find_spans_or_slices(finder *f)
{
    const trace *t = f->trace;
    if (!f->collects_names && !may_have_label(t, f->spec->start.name))
        return;
    for (span_kind kind = SPAN_MEASURE; kind <= SPAN_ASYNC && !f->found; kind++)
        find_spans(f, kind);
    if (!f->found && f->of_tracks)
        find_slices(f, f->of_tracks->selection);
    if (!f->found)
        find_slices(f, f->view->selection);
    if (!f->found)
        find_spans(f, SPAN_ROUTE);
}

static bool fail_no_name(finder *f)
{
    const str name = f->spec->start.name;
    spool_cursor_open_settled(&f->cursor, &f->trace->spool, LANE_MARKS);
    for (const record *r; (r = spool_cursor_next(&f->cursor));)
        if (has_name(f, mark_unpack(r).label, name))
            return job_fail(
                f->view->job, FAIL_NO_MATCH,
                "-r '%s': that is a mark, which has no length; write %s.. or %s..ANOTHER",
                f->spec->text, name.ptr, name.ptr);
    return job_fail(f->view->job, FAIL_NO_MATCH,
                    "-r '%s': no span, and no slice on the chosen threads, is named '%s'%s",
                    f->spec->text, name.ptr, nearest_phrase(&f->names));
}

static void add_sampled_stretch(finder *f, uint32_t unused, occurrence o)
{
    (void)unused;
    add_occurrence(f, o.start, o.end, o.thread);
}

static bool find_named(finder *f)
{
    const range_end *named = &f->spec->start;
    const analysis *list = range_end_list(named);
    if (named->kind == END_FUNCTION) {
        find_samples(f, named->function, false, add_sampled_stretch, 0);
        return f->found || fail_no_function(f, named->function);
    }
    f->names = (nearest){.wanted = named->name};
    if (!range_means_only_list(f->spec))
        find_spans_or_slices(f);
    if (list && !f->found)
        find_rows(f, list);
    if (list && !f->found)
        return job_fail(f->view->job, FAIL_NO_MATCH, "-r '%s': there are no rows in: list %s",
                        f->spec->text, list->name);
    if (f->found)
        return true;
    f->collects_names = true;
    find_spans_or_slices(f);
    return fail_no_name(f);
}

/* A cut lacks the occurrences before its own, so it says where that one is. */
static bool is_range_of_cut(const finder *f)
{
    return f->trace->cut.range && strcmp(f->trace->cut.range, f->spec->text) == 0;
}

static bool find_occurrences(finder *f)
{
    if (!is_range_of_cut(f))
        return f->spec->has_two_ends ? find_between(f) : find_named(f);
    f->found_regions = range_end_list(&f->spec->start) == &list_regions;
    const cut_facts *cut = &f->trace->cut;
    f->index = 1;
    f->ending = cut->range_ending;
    add_occurrence(f, cut->range_start, cut->range_end, cut->range_thread);
    return true;
}

/* From occurrences to the range */

static int64_t length_in_recording(const finder *f, occurrence o)
{
    return max64(0, min64(o.end, f->view->end) - o.start);
}

/* A span or mark can lie past the last slice. A time, region or sample proves nothing that late. */
static bool has_recorded_end(const finder *f)
{
    return f->spec->has_two_ends ? f->spec->end.kind == END_NAME
                                 : f->spec->start.kind == END_NAME && !f->found_regions;
}

static uint64_t number_of_longest(finder *f)
{
    uint64_t number = 0, best = 1;
    int64_t longest = -1;
    spool_cursor_open(&f->cursor, &f->spool, LANE_OF_OCCURRENCES);
    for (const record *r; (r = spool_cursor_next(&f->cursor));) {
        best = r->value > longest ? number + 1 : best;
        longest = max64(longest, r->value);
        number++;
    }
    return best;
}

static void keep_occurrence(finder *f, occurrence o, range *built, occurrences *totals)
{
    o.thread = f->of_tracks ? NO_ID : o.thread;
    const int64_t length = length_in_recording(f, o);
    totals->last = (occurrence){o.start, o.start + length, o.thread};
    totals->longest = max64(totals->longest, length);
    const record kept = occurrence_pack(totals->last, totals->count++);
    if (built && range_add(built, o.start, o.end) &&
        spool_add(totals->lanes, LANE_OF_STRETCHES, &kept))
        median_add(totals->lanes, LANE_OF_LENGTHS, 0, length);
}

/* Without `built`, it only counts the occurrences and keeps the last. */
static bool build_range(finder *f, range *built, occurrences *totals)
{
    const uint64_t wanted =
        f->index == LONGEST_OCCURRENCE ? number_of_longest(f) : (uint64_t)f->index;
    if (wanted > f->found)
        return job_fail(f->view->job, FAIL_NO_MATCH, "-r '%s': there %s only %" PRIu64,
                        f->spec->text, f->found == 1 ? "is" : "are", f->found);
    uint64_t number = 0;
    spool_cursor_open(&f->cursor, &f->spool, LANE_OF_OCCURRENCES);
    for (const record *r; (r = spool_cursor_next(&f->cursor));) {
        if ((wanted && ++number != wanted) || r->value == NO_LENGTH)
            continue;
        if (has_recorded_end(f))
            f->view->end = max64(f->view->end, r->time + r->dur);
        if (f->spec->start.kind == END_TIME && r->time > f->view->end)
            return job_fail(f->view->job, FAIL_NO_MATCH, "-r '%s': the recording ends at %s",
                            f->spec->text, format_moment(f->trace->end - f->trace->zero).text);
        keep_occurrence(f, occurrence_unpack(r), built, totals);
    }
    totals->ending = f->ending;
    totals->is_numbered = f->index != ALL_OCCURRENCES || f->has_row_as_end;
    return totals->count ||
           job_fail(f->view->job, FAIL_NO_MATCH,
                    "-r '%s': no largest paint was recorded for it (see: list navigations)",
                    f->spec->text);
}

static finder start_finding(view *v, const range_spec *spec, const analysis_options *options,
                            pool *p)
{
    finder f = {v, NULL, v->trace, spec, options, p, .cursor.pool = p, .index = spec->index};
    f.offered = POOL_ARRAY(p, bool, dict_count(&v->trace->labels));
    if (p)
        spool_init(&f.spool, p, v->job->resources->tuning.table_bytes);
    return f;
}

bool range_occurs(view *v, pool *p, const range_spec *spec, const analysis_options *options)
{
    finder f = start_finding(v, spec, options, p);
    return !job_failed(v->job) && find_occurrences(&f);
}

bool range_find(view *v, const view *of_tracks, pool *p, const range_spec *spec,
                const analysis_options *options, range *built, occurrences *totals)
{
    finder f = start_finding(v, spec, options, p);
    f.of_tracks = of_tracks;
    if (job_failed(v->job) || !find_occurrences(&f) || !build_range(&f, built, totals))
        return false;
    spool_cursor_open(&f.cursor, totals->lanes, LANE_OF_LENGTHS);
    totals->median = median_take(&f.cursor, totals->count);
    return true;
}
