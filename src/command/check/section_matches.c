/* What a section's selectors match in one file. They may match nothing there, since a run has many
 * files, so `check` needs this to tell a section that measured nothing from one that was fast. */
#include "command/check/section.h"
#include "options/selector_flags.h"
#include "query/unmatched.h"
#include "trace/span_lanes.h"

static const column columns[] = {{"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME}};

typedef struct {
    const char *name, *value;
} section_flag;

/* The name is NULL past the last. */
static section_flag flag_at(const selector_section *s, size_t index)
{
    const selectors *own = &s->own.selectors;
    const struct {
        const char *name;
        const string_list *values;
    } lists[] = {{"thread", &own->threads},
                 {"process", &own->processes},
                 {"track", &own->tracks},
                 {"cat", &s->own.category_flags}};
    for (size_t i = 0; i < COUNT_OF(lists); index -= lists[i++].values->count)
        if (index < lists[i].values->count)
            return (section_flag){lists[i].name, lists[i].values->items[index]};
    return index == 0 && own->focus ? (section_flag){"focus", own->focus->source}
                                    : (section_flag){0};
}

static const char *flag_as_text(pool *p, section_flag f)
{
    buffer text = {.pool = p};
    return add_portable_flag(&text, f.name, f.value) ? text.bytes : NULL;
}

bool section_list_flags(pool *p, const selector_section *s, string_list *out)
{
    for (size_t i = 0; flag_at(s, i).name; i++)
        (void)VEC_PUSH(p, *out, flag_as_text(p, flag_at(s, i)));
    return !job_failed(pool_job(p));
}

static bool flag_matches(aggregator *agg, section_flag f)
{
    const selection *chosen = agg->view->selection;
    if (strcmp(f.name, "cat") == 0)
        return category_flag_matches(agg->pool, chosen, f.value);
    selectors alone = {.processes = chosen->selectors->processes, .may_match_nothing = true};
    const string_list only = {&f.value, 1};
    if (strcmp(f.name, "focus") == 0) {
        alone.threads = chosen->selectors->threads;
        alone.focus = ((const selector_section *)agg->question->argument)->own.selectors.focus;
    } else if (strcmp(f.name, "track") == 0) {
        alone.tracks = only;
    } else {
        *(strcmp(f.name, "thread") == 0 ? &alone.threads : &alone.processes) = only;
    }
    const selection *s = selection_create(agg->pool, agg->trace, &alone);
    return s && (alone.focus ? (s->frames_match | s->slices_match) & MATCHES_FOCUS
                             : s->chosen_count > 0);
}

static void note_slice(aggregator *agg, const slice *s)
{
    *(bool *)agg->state |= s->in_range;
}

static bool has_span(aggregator *agg)
{
    spool_cursor spans = open_lane(agg, LANE_SPANS);
    for (const record *r; (r = spool_cursor_next(&spans));) {
        const span s = span_unpack(r);
        if (view_shows_span(agg->view, &s))
            return true;
    }
    return false;
}

static bool has_any_records(const aggregator *agg)
{
    const trace *t = agg->trace;
    /* A log's steps have no args, so a ban on a header needs the compiler's traces. */
    if (t->producer == PRODUCER_NINJA && selectors_test_args(agg->view->selection->selectors))
        return false;
    if (t->producer != PRODUCER_CLANG && selectors_test_source(agg->view->selection->selectors))
        return false;
    bool found = spool_count(&t->spool, LANE_SPANS) > 0;
    for (uint32_t id = 0; id < t->threads.count; id++)
        found |= agg->view->selection->chosen[id] && t->threads.items[id].has_slices;
    return found;
}

static void add_match(aggregator *agg, bool matches, const char *name)
{
    if (matches && name)
        table_add(agg->out, (cell[]){cell_text(str_of(name))});
}

static void finish(aggregator *agg)
{
    const selector_section *s = agg->question->argument;
    add_match(agg, agg->view->selection->chosen_count > 0, MATCHED_THREADS);
    add_match(agg, *(bool *)agg->state, MATCHED_SLICES);
    add_match(agg, has_span(agg), MATCHED_SPANS);
    add_match(agg, has_any_records(agg), MATCHED_ANY_RECORDS);
    for (size_t i = 0; flag_at(s, i).name; i++)
        add_match(agg, flag_matches(agg, flag_at(s, i)), flag_as_text(agg->pool, flag_at(s, i)));
}

const analysis section_matches = {
    .command = "matches",
    .name = "",
    COLUMNS(columns),
    .needs = NEED_SLICES | NEED_ASYNC | NEED_SAMPLES | NEED_COUNTERS,
    .state_size = sizeof(bool),
    .slice_classes = IS_ANY,
    .reach = LOOKS_IN_RANGE,
    .on_slice = note_slice,
    .on_end = finish,
};
