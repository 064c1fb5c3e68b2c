#include "command/check/suspects.h"

#include <stdlib.h>

#include "analysis/columns.h"
#include "analysis/occurrences.h"
#include "analysis/registry.h"

/* A suspect that weighs less than the first over TRIFLE_RATIO is not worth a line. */
enum { MOST_SUSPECTS = 3, TRIFLE_RATIO = 20, LONGEST_TASKS = 20 };

/* Where to look for the cause of a metric. ABOUT_METRICS means that no function causes it. */
typedef struct {
    size_t metric; /* a column of stat */
    topic topic;
    const char *list;
    activity activity; /* that an event must be of */
} lead;

static const lead leads[] = {
    {STAT_LONG_TASKS, ABOUT_LONGEST_TASKS, "tasks"},
    {STAT_LONGEST_TASK, ABOUT_LONGEST_TASK, "tasks"},
    {STAT_BLOCKING, ABOUT_LONGEST_TASKS, "tasks"},
    {STAT_INP, ABOUT_WORST_INPUT, "inputs"},
    {STAT_REFLOWS, ABOUT_REFLOWS, "reflows"},
    {STAT_REFLOW, ABOUT_REFLOWS, "reflows"},
    {STAT_LAYOUTS, ABOUT_REFLOWS, "layouts"},
    {STAT_GC_PAUSES, ABOUT_FUNCTIONS, "gc", ACTIVITY_GC},
    {STAT_GC, ABOUT_FUNCTIONS, NULL, ACTIVITY_GC},
    {STAT_LONGEST_GC, ABOUT_FUNCTIONS, "gc", ACTIVITY_GC},
    {STAT_SCRIPTING, ABOUT_FUNCTIONS, NULL, ACTIVITY_SCRIPTING},
    {STAT_RENDERING, ABOUT_EVENTS, NULL, ACTIVITY_RENDERING},
    {STAT_PAINTING, ABOUT_EVENTS, NULL, ACTIVITY_PAINTING},
    {STAT_LOADING, ABOUT_EVENTS, NULL, ACTIVITY_LOADING},
    {STAT_MESSAGING, ABOUT_EVENTS, NULL, ACTIVITY_MESSAGING},
    {STAT_SYSTEM, ABOUT_EVENTS, NULL, ACTIVITY_SYSTEM},
    {STAT_CLS, ABOUT_METRICS, "shifts"},
    {STAT_REQUESTS, ABOUT_METRICS, "requests"},
    {STAT_IDLE, ABOUT_METRICS},
    {STAT_OCCURRENCES, ABOUT_METRICS},
    {STAT_DEEPEST_STACK, ABOUT_METRICS},
};

static lead lead_for(const rule *r)
{
    if (rule_is_of_counters(r))
        return (lead){.topic = ABOUT_METRICS, .list = "counters"};
    for (size_t i = 0; i < COUNT_OF(leads); i++)
        if (leads[i].metric == r->metric_index)
            return leads[i];
    /* Neither --where nor a percentile looks at samples. */
    const bool is_of_slices =
        rule_is_of_percentile(r) || (r->section && r->section->all.conditions.count);
    return (lead){.topic =
                      is_of_slices && !rule_takes_null_as_zero(r) ? ABOUT_EVENTS : ABOUT_FUNCTIONS};
}

const char *list_behind(const rule *r)
{
    return lead_for(r).list;
}

static question question_about(topic what, const options *o, const range_spec *within)
{
    static const analysis *const analyses[TOPICS] = {
        [ABOUT_METRICS] = &stat_row,
        [ABOUT_FUNCTIONS] = &top_functions,
        [ABOUT_EVENTS] = &top_events,
        [ABOUT_REFLOWS] = &list_reflows,
        [ABOUT_LONGEST_TASKS] = &list_tasks,
        [ABOUT_WORST_INPUT] = &list_inputs,
        [ABOUT_OCCURRENCES] = &occurrence_lengths,
    };
    question asked = {analyses[what], &o->analysis, within};
    if (what == ABOUT_LONGEST_TASKS || what == ABOUT_WORST_INPUT)
        asked.choice =
            (row_choice){.sort = "dur_us", .limit = what == ABOUT_WORST_INPUT ? 1 : LONGEST_TASKS};
    return asked;
}

/* A producer's section keeps its conditions beside those of the budget's. */
static const selectors *selectors_within(pool *p, const selectors *own, const selectors *outer)
{
    selectors *both = POOL_NEW(p, selectors);
    if (!both)
        return NULL;
    *both = *outer;
    memset(&both->conditions, 0, sizeof both->conditions);
    for (size_t i = 0; i < outer->conditions.count; i++)
        (void)VEC_PUSH(p, both->conditions, outer->conditions.items[i]);
    for (size_t i = 0; i < own->conditions.count; i++)
        (void)VEC_PUSH(p, both->conditions, own->conditions.items[i]);
    return both;
}

bool ask_about_topics(question_list *out, query *q, const range_spec *within,
                      const selector_section *own_section)
{
    question asked[QUESTIONS_FOR_SUSPECTS + 1];
    for (topic what = 0; what < TOPICS; what++)
        asked[what] = question_about(what, &q->options, within);
    asked[ABOUT_MATCHES] =
        (question){&section_matches, &q->options.analysis, within, .argument = (void *)own_section};
    if (!sections_ask(q, within, &asked[ABOUT_BUILDS]))
        return false;
    for (question *own = asked; own < asked + QUESTIONS_FOR_SUSPECTS + (own_section != NULL);
         own++) {
        if (own_section) {
            own->section = own_section->saved;
            own->selectors = own->selectors
                                 ? selectors_within(q->pool, own->selectors, &own_section->all)
                                 : &own_section->all;
        }
        (void)VEC_PUSH(q->pool, *out, *own);
    }
    return !job_failed(&q->job);
}

static bool expect_topic(suspects *s, topic what)
{
    return what == ABOUT_METRICS || s->runs[what].pool ||
           comparison_init(&s->runs[what], pool_job(s->pool),
                           &(question){what == ABOUT_EVENTS ? &top_events : &top_functions});
}

bool suspects_expect(suspects *s, const rule *r)
{
    const topic first = lead_for(r).topic;
    return expect_topic(s, first) && (first != ABOUT_FUNCTIONS || expect_topic(s, ABOUT_EVENTS));
}

void suspects_release(suspects *s)
{
    for (topic what = 0; what < ALL_TOPICS; what++) {
        table_destroy(s->compared[what]);
        table_destroy((table *)s->runs[what].like);
        table_destroy((table *)s->runs[what].matcher.keys);
        pool_destroy(s->runs[what].pool);
    }
    pool_destroy(s->pool);
}

/* Each file of a run has a clock of its own. */
static bool overlaps(const table *t, const cell *row, const table *others, const cell *other)
{
    const int64_t start = role_number(t, row, ROLE_START),
                  other_start = role_number(others, other, ROLE_START);
    return other_start != UNKNOWN &&
           str_equal(role_text(t, row, ROLE_PATH), role_text(others, other, ROLE_PATH)) &&
           start < sum_known(other_start, role_number(others, other, ROLE_DURATION)) &&
           other_start < sum_known(start, role_number(t, row, ROLE_DURATION));
}

/* Adds the rows of a list that name a function, as rows of `top`; with `during`, only those that
 * overlap its first row. */
static bool add_list(comparison *c, side from, table *list, column_role weight, table *during)
{
    table *rows = table_create(pool_job(c->pool), c->like->columns, c->like->column_count, NULL);
    cell *function = rows ? table_copy_row(rows->pool, rows, NULL) : NULL;
    const cell *moment = during ? table_first_row(during) : NULL;
    if (!function)
        return false;
    table_cursor cursor = table_open(list);
    for (const cell *row; (row = table_next(&cursor));) {
        if (role_text(list, row, ROLE_FUNCTION).len == 0 ||
            (during && !overlaps(list, row, during, moment)))
            continue;
        const cell time = cell_number(max64(0, role_number(list, row, weight)));
        function[role_column(rows, ROLE_NAME)] = role_cell(list, row, ROLE_FUNCTION);
        function[role_column(rows, ROLE_URL)] = cell_text(role_text(list, row, ROLE_URL));
        function[role_column(rows, ROLE_LINE)] = role_cell(list, row, ROLE_LINE);
        function[role_column(rows, ROLE_SELF)] = function[role_column(rows, ROLE_TOTAL)] = time;
        table_add(rows, function);
    }
    const bool ok = comparison_add(c, from, rows);
    table_destroy(rows);
    return ok;
}

bool suspects_add(suspects *s, side from, const question *questions, table *const *answers)
{
    s->builds.pool = s->pool;
    s->builds.questions = questions + ABOUT_BUILDS;
    bool ok = sections_add(&s->builds, from, answers + ABOUT_BUILDS);
    for (topic what = ABOUT_FUNCTIONS; ok && what < ALL_TOPICS; what++) {
        comparison *c = &s->runs[what];
        if (c->pool && (what == ABOUT_FUNCTIONS || what == ABOUT_EVENTS))
            ok = comparison_add(c, from, answers[what]);
        else if (c->pool && what == ABOUT_REFLOWS)
            ok = add_list(c, from, answers[what], ROLE_TOTAL, NULL);
        else if (c->pool)
            ok = add_list(c, from, answers[ABOUT_LONGEST_TASKS], ROLE_FUNCTION_TIME,
                          what == ABOUT_WORST_INPUT    ? answers[what]
                          : what == ABOUT_LONGEST_TASK ? answers[ABOUT_LONGEST_TASKS]
                                                       : NULL);
    }
    return ok;
}

static const column columns[SUSPECT_COLUMNS] = {
    [SUSPECT_BUDGET_LINE] = {"budget_line", COLUMN_INTEGER, MERGE_FIRST},
    [SUSPECT_NAME] = {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    [SUSPECT_URL] = {"url", COLUMN_URL, MERGE_KEY, ROLE_URL},
    [SUSPECT_LINE] = {"line", COLUMN_INTEGER, MERGE_KEY, ROLE_LINE},
    [SUSPECT_COLUMN] = {"column", COLUMN_INTEGER, MERGE_KEY, ROLE_COLUMN},
    [SUSPECT_VALUE] = {"value_us", COLUMN_TIME, MERGE_FIRST},
    [SUSPECT_BASE] = {"base_us", COLUMN_TIME, MERGE_FIRST},
    [SUSPECT_DELTA] = {"delta_us", COLUMN_TIME, MERGE_FIRST, ROLE_DELTA},
    [SUSPECT_SECTION] = {"section", COLUMN_TEXT, MERGE_FIRST},
};

table *suspects_table(job *j)
{
    return table_create(j, columns, COUNT_OF(columns), NULL);
}

bool suspects_add_longest(table *found, const rule *r, const percentile *of)
{
    const cell suspect[SUSPECT_COLUMNS] = {
        [SUSPECT_BUDGET_LINE] = cell_number((int64_t)r->line),
        [SUSPECT_NAME] = cell_text(str_of(*of->route ? of->route : of->name)),
        [SUSPECT_URL] = cell_text(str_of(of->path)),
        [SUSPECT_LINE] = NULL_CELL,
        [SUSPECT_COLUMN] = NULL_CELL,
        [SUSPECT_VALUE] = cell_number(of->longest),
        [SUSPECT_BASE] = NULL_CELL,
        [SUSPECT_DELTA] = NULL_CELL,
        [SUSPECT_SECTION] = NULL_CELL,
    };
    return table_add(found, suspect);
}

static table *compare_sides(suspects *s, topic what)
{
    comparison *c = &s->runs[what];
    const char *delta;
    if (s->compared[what])
        return s->compared[what];
    /* Without a base, compare with one run in which nothing happened. */
    c->runs[SIDE_BASE] = max_size(c->runs[SIDE_BASE], 1);
    table *rows = s->compared[what] = comparison_table(c, NULL, &delta);
    return rows && comparison_finish_with_bounds(c, rows) ? rows : NULL;
}

typedef struct {
    const rule *rule;
    suspicion wanted;
    topic topic;
    activity activity;
    known_events classes;
    buffer padded;
    const build_section *part; /* of a build, in place of the topic; or NULL */
    dict named; /* by the parts of a build already, whose steps and kernels are events too */
} search;

static bool is_candidate(search *s, call_frame frame)
{
    const str name = frame.name;
    if (s->rule->pattern)
        return call_frame_matches(frame, s->rule->pattern);
    if (s->part)
        return true;
    if (s->topic != ABOUT_EVENTS)
        return !str_is(name, IDLE_NAME) && !(s->activity && str_is(name, PROGRAM_NAME));
    return !s->activity ||
           (buffer_set(&s->padded, name) &&
            activity_of(classes_of_name(&s->classes, buffer_str(&s->padded))) == s->activity);
}

/* Returns whether there was any candidate. One that a summary dropped from the base ranks by the
 * least that it can have grown. */
static bool rank_candidates(search *s, table *compared, table *ranked)
{
    const rule *r = s->rule;
    const bool by_total =
        s->part || (r->pattern && (r->kind == METRIC_TOTAL || rule_is_of_percentile(r)));
    bool any = false;
    table_cursor c = table_open(compared);
    for (const cell *row; (row = table_next(&c));) {
        const call_frame frame = table_frame(compared, row);
        if (!is_candidate(s, frame))
            continue;
        any = true;
        if (dict_find(&s->named, (dict_key){.a = frame.name}) != NO_ID)
            continue;
        const cell *amounts = row + compared_index(compared, 0);
        const int64_t value = amounts[by_total ? COMPARED_NEW_TOTAL : COMPARED_NEW_SELF].number,
                      base = amounts[by_total ? COMPARED_BASE_TOTAL : COMPARED_BASE_SELF].number,
                      delta = amounts[by_total ? COMPARED_DELTA_TOTAL : COMPARED_DELTA_SELF].number;
        if (s->wanted == SUSPECT_WHAT_GREW ? value <= (r->relative ? base : 0)
                                           : delta == UNKNOWN || value >= base ||
                                                 (s->wanted == SUSPECT_WHAT_IS_GONE && value > 0))
            continue;
        const cell suspect[SUSPECT_COLUMNS] = {
            [SUSPECT_BUDGET_LINE] = cell_number((int64_t)r->line),
            [SUSPECT_NAME] = cell_text(frame.name),
            [SUSPECT_URL] = cell_text(frame.url),
            [SUSPECT_LINE] = cell_position(frame.line),
            [SUSPECT_COLUMN] = cell_position(frame.column),
            [SUSPECT_VALUE] = cell_number(value),
            [SUSPECT_BASE] = r->relative && delta != UNKNOWN ? cell_number(base) : NULL_CELL,
            [SUSPECT_DELTA] = r->relative ? cell_number(value - base) : NULL_CELL,
            [SUSPECT_SECTION] = s->part ? cell_text(str_of(s->part->title)) : NULL_CELL,
        };
        table_add(ranked, suspect);
    }
    return any;
}

static void keep_the_heaviest(table *ranked, table *found)
{
    int64_t first = 0;
    table_cursor c = table_open(ranked);
    for (const cell *row; (row = table_next(&c));) {
        const int64_t weight = llabs(row[ranked->sort_column].number);
        cell suspect[SUSPECT_COLUMNS];
        memcpy(suspect, row, sizeof suspect);
        if (cell_is_null(suspect[SUSPECT_BASE]))
            suspect[SUSPECT_DELTA] = NULL_CELL;
        first = max64(first, weight);
        if (weight >= first / TRIFLE_RATIO)
            table_add(found, suspect);
    }
}

static table *empty_ranking(const suspects *s, const rule *r, size_t limit)
{
    const row_choice choice = {.sort = columns[r->relative ? SUSPECT_DELTA : SUSPECT_VALUE].name,
                               .limit = limit,
                               .by_magnitude = true};
    return table_create(pool_job(s->pool), columns, COUNT_OF(columns), &choice);
}

static void find_parts_of_build(suspects *s, const rule *r, suspicion wanted, dict *named,
                                table *found)
{
    for (size_t i = 0; i < BUILD_SECTIONS; i++) {
        table *compared = sections_compare(&s->builds, i);
        table *ranked = compared ? empty_ranking(s, r, 1) : NULL;
        if (!ranked)
            continue;
        rank_candidates(&(search){r, wanted, .part = &build_sections[i]}, compared, ranked);
        if (table_row_count(ranked))
            dict_add_str(named, role_text(ranked, table_first_row(ranked), ROLE_NAME));
        keep_the_heaviest(ranked, found);
        table_destroy(ranked);
    }
}

topic suspects_find(suspects *s, const rule *r, suspicion wanted, table *found)
{
    const lead first = lead_for(r);
    table *compared = first.topic == ABOUT_METRICS || wanted == SUSPECT_NOTHING
                          ? NULL
                          : compare_sides(s, first.topic);
    table *ranked = compared ? empty_ranking(s, r, MOST_SUSPECTS) : NULL;
    if (!ranked)
        return ABOUT_METRICS;
    search own = {r,
                  wanted,
                  first.topic,
                  first.activity,
                  .padded.pool = ranked->pool,
                  .named.pool = ranked->pool};
    find_parts_of_build(s, r, wanted, &own.named, found);
    const bool is_of_build = dict_count(&own.named) && r->relative && !r->pattern;
    known_events_init(&own.classes);
    if (!rank_candidates(&own, compared, ranked) && own.topic == ABOUT_FUNCTIONS &&
        (compared = compare_sides(s, own.topic = ABOUT_EVENTS)))
        rank_candidates(&own, compared, ranked);
    keep_the_heaviest(ranked, found);
    table_destroy(ranked);
    return is_of_build ? ABOUT_BUILDS : own.topic;
}
