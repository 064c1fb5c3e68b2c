#include "command/check/suspects.h"

#include "analysis/occurrences.h"
#include "analysis/registry.h"

/* A suspect that weighs less than the first over TRIFLE_RATIO is not worth a line. */
enum { MOST_SUSPECTS = 3, TRIFLE_RATIO = 20, LONGEST_TASKS = 20 };

/* Where to look for the cause of a metric. ABOUT_METRICS means that no function causes it. */
typedef struct {
    const char *metric;
    topic topic;
    const char *list;
    activity activity; /* that an event must be of */
} lead;

static const lead leads[] = {
    {"long_tasks", ABOUT_LONGEST_TASKS, "tasks"},
    {"longest_task_us", ABOUT_LONGEST_TASKS, "tasks"},
    {"blocking_us", ABOUT_LONGEST_TASKS, "tasks"},
    {"inp_us", ABOUT_WORST_INPUT, "inputs"},
    {"reflows", ABOUT_REFLOWS, "reflows"},
    {"reflow_us", ABOUT_REFLOWS, "reflows"},
    {"layouts", ABOUT_REFLOWS, "layouts"},
    {"gc_pauses", ABOUT_FUNCTIONS, "gc", ACTIVITY_GC},
    {"gc_us", ABOUT_FUNCTIONS, NULL, ACTIVITY_GC},
    {"longest_gc_us", ABOUT_FUNCTIONS, "gc", ACTIVITY_GC},
    {"scripting_us", ABOUT_FUNCTIONS, NULL, ACTIVITY_SCRIPTING},
    {"rendering_us", ABOUT_EVENTS, NULL, ACTIVITY_RENDERING},
    {"painting_us", ABOUT_EVENTS, NULL, ACTIVITY_PAINTING},
    {"loading_us", ABOUT_EVENTS, NULL, ACTIVITY_LOADING},
    {"messaging_us", ABOUT_EVENTS, NULL, ACTIVITY_MESSAGING},
    {"system_us", ABOUT_EVENTS, NULL, ACTIVITY_SYSTEM},
    {"cls", ABOUT_METRICS, "shifts"},
    {"requests", ABOUT_METRICS, "requests"},
    {"idle_us", ABOUT_METRICS},
    {"occurrences", ABOUT_METRICS},
    {"deepest_stack", ABOUT_METRICS},
};

static lead lead_for(const rule *r)
{
    for (size_t i = 0; i < COUNT_OF(leads); i++)
        if (strcmp(leads[i].metric, r->metric.name) == 0)
            return leads[i];
    return (lead){.topic = ABOUT_FUNCTIONS};
}

const char *list_behind(const rule *r)
{
    return lead_for(r).list;
}

question question_about(topic what, const range_spec *within)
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
    question asked = {.analysis = analyses[what], .range = within};
    if (what == ABOUT_LONGEST_TASKS || what == ABOUT_WORST_INPUT)
        asked.choice =
            (row_choice){.sort = "dur_us", .limit = what == ABOUT_WORST_INPUT ? 1 : LONGEST_TASKS};
    return asked;
}

static bool expect_topic(suspects *s, topic what)
{
    return what == ABOUT_METRICS || s->runs[what].pool ||
           comparison_init(&s->runs[what], pool_job(s->pool),
                           what == ABOUT_EVENTS ? &top_events : &top_functions,
                           &(analysis_options){0});
}

bool suspects_expect(suspects *s, const rule *r)
{
    const topic first = lead_for(r).topic;
    return expect_topic(s, first) && (first != ABOUT_FUNCTIONS || expect_topic(s, ABOUT_EVENTS));
}

/* Each file of a run has a clock of its own. */
static bool overlaps(const table *t, const cell *row, const table *others, const cell *other)
{
    const int64_t start = table_number(t, row, "start_us"),
                  other_start = table_number(others, other, "start_us");
    return other_start != UNKNOWN &&
           str_equal(table_text(t, row, "path"), table_text(others, other, "path")) &&
           start < sum_known(other_start, table_number(others, other, "dur_us")) &&
           other_start < sum_known(start, table_number(t, row, "dur_us"));
}

/* The rows of a list that name a function, as rows of `top`; with `during`, only those that overlap
 * its first row. */
static bool add_list(comparison *c, side from, table *list, const char *weight, table *during)
{
    table *rows =
        table_create(pool_job(c->pool), top_functions.columns, top_functions.column_count, NULL);
    const cell *moment = during ? table_first_row(during) : NULL;
    table_cursor cursor = table_open(list);
    for (const cell *row; rows && (row = table_next(&cursor));) {
        const cell time = cell_number(max64(0, table_number(list, row, weight)));
        if (table_text(list, row, "function").len &&
            (!during || overlaps(list, row, during, moment)))
            table_add(rows,
                      (cell[]){table_cell(list, row, "function"),
                               cell_text(table_text(list, row, "url")),
                               table_cell(list, row, "line"), NULL_CELL, time, time, NULL_CELL});
    }
    const bool ok = rows && comparison_add(c, from, rows);
    table_destroy(rows);
    return ok;
}

bool suspects_add(suspects *s, side from, table *const *answers)
{
    bool ok = true;
    for (topic what = ABOUT_FUNCTIONS; ok && what < TOPICS; what++) {
        comparison *c = &s->runs[what];
        if (c->pool && what <= ABOUT_EVENTS)
            ok = comparison_add(c, from, answers[what]);
        else if (c->pool && what == ABOUT_REFLOWS)
            ok = add_list(c, from, answers[what], "total_us", NULL);
        else if (c->pool)
            ok = add_list(c, from, answers[ABOUT_LONGEST_TASKS], "function_us",
                          what == ABOUT_WORST_INPUT ? answers[what] : NULL);
    }
    return ok;
}

static const column columns[] = {
    {"budget_line", COLUMN_INTEGER, MERGE_FIRST},
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"url", COLUMN_URL, MERGE_KEY, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_KEY, ROLE_LINE},
    {"column", COLUMN_INTEGER, MERGE_KEY, ROLE_COLUMN},
    {"value_us", COLUMN_TIME, MERGE_FIRST},
    {"base_us", COLUMN_TIME, MERGE_FIRST},
    {"delta_us", COLUMN_TIME, MERGE_FIRST, ROLE_DELTA},
};

table *suspects_table(job *j)
{
    return table_create(j, columns, COUNT_OF(columns), NULL);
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
    return rows && comparison_finish(c, NULL, rows) ? rows : NULL;
}

typedef struct {
    const rule *rule;
    topic topic;
    activity activity;
    known_events classes;
    buffer padded;
} search;

static bool is_candidate(search *s, str name, str url)
{
    if (s->rule->pattern)
        return pattern_matches(s->rule->pattern, name) ||
               (url.len && pattern_matches(s->rule->pattern, url));
    if (s->topic != ABOUT_EVENTS)
        return !str_is(name, IDLE_NAME) && !(s->activity && str_is(name, PROGRAM_NAME));
    return !s->activity ||
           (buffer_set(&s->padded, name) &&
            activity_of(classes_of_name(&s->classes, buffer_str(&s->padded))) == s->activity);
}

/* Returns whether there was any candidate. */
static bool rank_candidates(search *s, table *compared, table *ranked)
{
    const rule *r = s->rule;
    const bool by_total = str_starts(str_of(r->metric.name), "total(");
    bool any = false;
    table_cursor c = table_open(compared);
    for (const cell *row; (row = table_next(&c));) {
        const str name = table_text(compared, row, "name"), url = table_text(compared, row, "url");
        const int64_t value =
                          table_number(compared, row, by_total ? "new_total_us" : "new_self_us"),
                      base =
                          table_number(compared, row, by_total ? "base_total_us" : "base_self_us");
        if (!is_candidate(s, name, url))
            continue;
        any = true;
        if (value > (r->relative ? base : 0))
            table_add(ranked, (cell[]){cell_number((int64_t)r->line), cell_text(name),
                                       cell_text(url), table_cell(compared, row, "line"),
                                       table_cell(compared, row, "column"), cell_number(value),
                                       r->relative ? cell_number(base) : NULL_CELL,
                                       r->relative ? cell_number(value - base) : NULL_CELL});
    }
    return any;
}

static void keep_the_heaviest(table *ranked, table *found)
{
    int64_t first = 0;
    table_cursor c = table_open(ranked);
    for (const cell *row; (row = table_next(&c));) {
        const int64_t weight = table_number(ranked, row, ranked->choice.sort);
        first = max64(first, weight);
        if (weight >= first / TRIFLE_RATIO)
            table_add(found, row);
    }
}

topic suspects_find(suspects *s, const rule *broken, table *found)
{
    const lead first = lead_for(broken);
    const row_choice choice = {.sort = broken->relative ? "delta_us" : "value_us",
                               .limit = MOST_SUSPECTS};
    table *compared = first.topic == ABOUT_METRICS ? NULL : compare_sides(s, first.topic);
    table *ranked =
        compared ? table_create(pool_job(s->pool), columns, COUNT_OF(columns), &choice) : NULL;
    if (!ranked)
        return ABOUT_METRICS;
    search own = {broken, first.topic, first.activity, .padded.pool = ranked->pool};
    known_events_init(&own.classes);
    if (!rank_candidates(&own, compared, ranked) && own.topic == ABOUT_FUNCTIONS &&
        (compared = compare_sides(s, own.topic = ABOUT_EVENTS)))
        rank_candidates(&own, compared, ranked);
    keep_the_heaviest(ranked, found);
    table_destroy(ranked);
    return own.topic;
}
