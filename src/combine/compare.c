#include "combine/compare.h"

#include <math.h>

#include "combine/minified.h"
#include "combine/ranking_bounds.h"
#include "statistics/statistics.h"

enum { MOST_COLUMNS = 24, FALLBACKS = 4 };

/* Spans, threads and sizes have no self time; what they are ranked by stands in for it. */
static int column_for(const table *t, amount_kind m)
{
    static const column_role in_turn[AMOUNT_KINDS][FALLBACKS] = {
        [AMOUNT_SELF] = {ROLE_SELF, ROLE_TOTAL, ROLE_BUSY, ROLE_BYTES},
        [AMOUNT_TOTAL] = {ROLE_TOTAL, ROLE_SELF, ROLE_BUSY, ROLE_COUNT},
    };
    int found = -1;
    for (int i = 0; i < FALLBACKS && found < 0; i++)
        found = role_column(t, in_turn[m][i]);
    return found;
}

static column_type type_of(const comparison *c, amount_kind m)
{
    return c->like->columns[c->columns[m]].type;
}

bool comparison_init(comparison *c, job *j, const question *asked)
{
    *c = (comparison){
        .pool = pool_create(j, "rows"), .question = *asked, .like = question_table(j, asked, NULL)};
    if (!c->pool || !c->like)
        return false;
    for (amount_kind m = 0; m < AMOUNT_KINDS; m++)
        c->columns[m] = column_for(c->like, m);
    return matcher_init(&c->matcher, c->pool, c->like, asked->analysis->names_may_be_urls);
}

bool comparison_add(comparison *c, side to, table *rows)
{
    const size_t run = c->runs[to]++;
    const dropped_rows *dropped = &rows->dropped;
    if (dropped->count) {
        if (!VEC_COVER(c->pool, c->gaps[to], run))
            return false;
        run_gaps *gaps = &c->gaps[to].items[run];
        *gaps = (run_gaps){true, dropped->spares_named_rows, {TIME_LIMIT, TIME_LIMIT}};
        if (!dropped->largest)
            return true; /* none of its rows can be trusted */
        for (amount_kind m = 0; m < AMOUNT_KINDS; m++)
            gaps->largest[m] = max64(0, dropped->largest[c->columns[m]].number);
    }
    return matcher_add_run(&c->matcher, to, run, rows, c->columns);
}

table *comparison_table(const comparison *c, const row_choice *choice, const char **delta)
{
    const column_type self = type_of(c, AMOUNT_SELF), total = type_of(c, AMOUNT_TOTAL);
    const bool timed = self == COLUMN_TIME;
    const column compared[COMPARED_COLUMNS] = {
        [COMPARED_BASE_SELF] = {timed ? "base_self_us" : "base_bytes", self},
        [COMPARED_NEW_SELF] = {timed ? "new_self_us" : "new_bytes", self},
        [COMPARED_DELTA_SELF] = {timed ? "delta_self_us" : "delta_bytes", self, MERGE_FIRST,
                                 ROLE_DELTA},
        [COMPARED_BASE_TOTAL] = {timed ? "base_total_us" : "base_count", total},
        [COMPARED_NEW_TOTAL] = {timed ? "new_total_us" : "new_count", total},
        [COMPARED_DELTA_TOTAL] = {timed ? "delta_total_us" : "delta_count", total, MERGE_FIRST,
                                  ROLE_DELTA},
        [COMPARED_BASE_SPREAD] = {timed ? "base_spread_us" : "base_spread_bytes", self},
        [COMPARED_NEW_SPREAD] = {timed ? "new_spread_us" : "new_spread_bytes", self},
        [COMPARED_NOISE] = {"noise", COLUMN_BOOL, MERGE_FIRST, ROLE_NOISE},
        [COMPARED_CHANGE] = {"change", COLUMN_TEXT, MERGE_FIRST, ROLE_CHANGE},
        [COMPARED_TOTAL_NOISE] = {"total_noise", COLUMN_BOOL},
        [COMPARED_P_VALUE] = {"p_value", COLUMN_REAL},
        [COMPARED_TOTAL_P_VALUE] = {"total_p_value", COLUMN_REAL},
    };
    const table *keys = c->matcher.keys;
    column columns[MOST_COLUMNS];
    memcpy(columns, keys->columns, keys->column_count * sizeof *columns);
    memcpy(columns + keys->column_count, compared, sizeof compared);
    *delta = compared[COMPARED_DELTA_SELF].name;
    return table_create(pool_job(c->pool), columns, keys->column_count + COMPARED_COLUMNS, choice);
}

quantity noise_test_quantity(const noise_test *test, column_type type, const double *values)
{
    if (type == COLUMN_TIME && test->sample_interval)
        return (quantity){values, (double)test->sample_interval, true};
    return (quantity){values, type == COLUMN_TIME ? US : type == COLUMN_REAL ? 0.001 : 1, false};
}

static int64_t rounded(double value)
{
    return llround(fmin(value, (double)TIME_LIMIT));
}

/* Reading one row over all runs */

/* Its arrays are by run, those of the base first. */
typedef struct {
    comparison *comparison;
    ranking_bounds ranked;
    cell cells[MOST_COLUMNS]; /* the row of the result */
    cell *compared;           /* its cells after the keys */

    bool *in_run, on_side[SIDES];
    double *values[AMOUNT_KINDS]; /* a run that lacks the row counts as zero */
    bool may_be_dropped;          /* a run that lacks the row may have dropped it */
    double *bounds[AMOUNT_KINDS]; /* if so: the values, with the most that such runs can have had */
} row_reader;

static size_t first_run_of(const comparison *c, side s)
{
    return s == SIDE_BASE ? 0 : c->runs[SIDE_BASE];
}

static size_t run_count(const comparison *c)
{
    return c->runs[SIDE_BASE] + c->runs[SIDE_NEW];
}

static bool start_reading(row_reader *r, comparison *c, table *out)
{
    *r = (row_reader){c, {.ranking = out}, .in_run = POOL_ARRAY(c->pool, bool, run_count(c))};
    r->compared = r->cells + c->matcher.keys->column_count;
    for (amount_kind m = 0; m < AMOUNT_KINDS; m++) {
        r->values[m] = POOL_ARRAY(c->pool, double, run_count(c));
        r->bounds[m] = POOL_ARRAY(c->pool, double, run_count(c));
    }
    return !job_failed(pool_job(c->pool)) && matcher_pair_sides(&c->matcher);
}

static void clear_row(row_reader *r)
{
    const size_t runs = run_count(r->comparison);
    r->on_side[SIDE_BASE] = r->on_side[SIDE_NEW] = r->may_be_dropped = false;
    memset(r->in_run, 0, runs * sizeof *r->in_run);
    for (amount_kind m = 0; m < AMOUNT_KINDS; m++)
        memset(r->values[m], 0, runs * sizeof(double));
    for (compared_column i = 0; i < COMPARED_COLUMNS; i++)
        r->compared[i] = NULL_CELL;
}

/* `is_named` says that there is a --name, and that the row passes it. */
static void find_bounds(row_reader *r, bool is_named)
{
    const comparison *c = r->comparison;
    for (amount_kind m = 0; m < AMOUNT_KINDS; m++)
        memcpy(r->bounds[m], r->values[m], run_count(c) * sizeof(double));
    for (side s = SIDE_BASE; s < SIDES; s++) {
        for (size_t i = 0; i < c->gaps[s].count; i++) {
            const run_gaps *gaps = &c->gaps[s].items[i];
            const size_t run = first_run_of(c, s) + i;
            if (!gaps->dropped_rows || r->in_run[run] || (is_named && gaps->spares_named_rows))
                continue;
            r->may_be_dropped = true;
            for (amount_kind m = 0; m < AMOUNT_KINDS; m++)
                r->bounds[m][run] = (double)gaps->largest[m];
        }
    }
}

static bool read_row(row_reader *r)
{
    comparison *c = r->comparison;
    const table *keys = c->matcher.keys;
    const cell *key = matcher_next_row(&c->matcher);
    if (!key)
        return false;
    clear_row(r);
    memcpy(r->cells, key, keys->column_count * sizeof *key);
    for (run_amounts found; matcher_next_amounts(&c->matcher, &found);) {
        const size_t run = first_run_of(c, found.side) + found.run;
        r->in_run[run] = r->on_side[found.side] = true;
        for (amount_kind m = 0; m < AMOUNT_KINDS; m++)
            r->values[m][run] = (double)max64(found.amounts[m], 0);
    }
    if (c->gaps[SIDE_BASE].count || c->gaps[SIDE_NEW].count)
        find_bounds(r, r->ranked.ranking->choice.name &&
                           ranking_bounds_concern(&r->ranked, keys, key));
    return true;
}

static bool is_paired(const row_reader *r)
{
    return r->on_side[SIDE_BASE] && r->on_side[SIDE_NEW];
}

static call_frame function_of(const row_reader *r)
{
    return table_frame(r->comparison->matcher.keys, r->cells);
}

static void weigh_minified_scripts(row_reader *r)
{
    comparison *c = r->comparison;
    minified_scripts *minified = c->matcher.minified;
    if (!minified || !dict_count(&minified->with_long_lines))
        return;
    for (matcher_rewind(&c->matcher); read_row(r);) {
        int64_t self[SIDES] = {0};
        for (size_t run = 0; run < run_count(c); run++) {
            int64_t *own = &self[run < c->runs[SIDE_BASE] ? SIDE_BASE : SIDE_NEW];
            *own = sum_capped(*own, rounded(r->values[AMOUNT_SELF][run]));
        }
        minified_add_row(minified, function_of(r), self, is_paired(r));
    }
}

static bool may_be_renamed(const row_reader *r)
{
    return !is_paired(r) && minified_was_rebuilt(r->comparison->matcher.minified, function_of(r));
}

/* Judging it */

/* Where the cells of each amount go. */
static const struct {
    compared_column median[SIDES], delta, noise, p_value;
} places[AMOUNT_KINDS] = {
    [AMOUNT_SELF] = {{COMPARED_BASE_SELF, COMPARED_NEW_SELF},
                     COMPARED_DELTA_SELF,
                     COMPARED_NOISE,
                     COMPARED_P_VALUE},
    [AMOUNT_TOTAL] = {{COMPARED_BASE_TOTAL, COMPARED_NEW_TOTAL},
                      COMPARED_DELTA_TOTAL,
                      COMPARED_TOTAL_NOISE,
                      COMPARED_TOTAL_P_VALUE},
};

static const compared_column spread_places[SIDES] = {COMPARED_BASE_SPREAD, COMPARED_NEW_SPREAD};

typedef struct {
    int64_t least, median, most, spread;
} side_summary;

/* Sorts that side's values. */
static side_summary summarize(const comparison *c, double *values, side s)
{
    double *own = values + first_run_of(c, s);
    const size_t count = c->runs[s];
    sort_numbers(own, count);
    return (side_summary){rounded(own[0]), rounded(median_of(own, count)), rounded(own[count - 1]),
                          count > 1 ? rounded(own[count - 1] - own[0]) : UNKNOWN};
}

static quantity quantity_of(const row_reader *r, const noise_test *test, amount_kind m)
{
    return noise_test_quantity(test, type_of(r->comparison, m), r->values[m]);
}

static void judge_amount(row_reader *r, noise_test *test, amount_kind m)
{
    cell *cells = r->compared;
    /* The test needs the values by run, so it comes before they are sorted. */
    const double p_value =
        test ? permutation_p_value(&test->permutations, quantity_of(r, test, m)) : 1;
    for (side s = SIDE_BASE; s < SIDES; s++) {
        const side_summary own = summarize(r->comparison, r->values[m], s);
        cells[places[m].median[s]] = cell_number(own.median);
        if (m == AMOUNT_SELF)
            cells[spread_places[s]] = cell_number(own.spread);
    }
    const int64_t delta =
        cells[places[m].median[SIDE_NEW]].number - cells[places[m].median[SIDE_BASE]].number;
    cells[places[m].delta] = cell_number(delta);
    if (test) {
        cells[places[m].p_value] = cell_real(p_value);
        cells[places[m].noise] = cell_number(delta == 0 || p_value > FALSE_ALARM_LEVEL);
    }
}

static bool write_row(row_reader *r, noise_test *test)
{
    cell *cells = r->compared;
    for (amount_kind m = 0; m < AMOUNT_KINDS; m++)
        judge_amount(r, test, m);
    if (!is_paired(r))
        cells[COMPARED_CHANGE] = cell_text(r->on_side[SIDE_NEW] ? STR("new") : STR("gone"));
    r->comparison->real_rows +=
        cells[COMPARED_NOISE].number == 0 || cells[COMPARED_TOTAL_NOISE].number == 0;
    return table_add(r->ranked.ranking, r->cells);
}

/* Fills the cells with the most that each amount of a dropped row can be, up or down. */
static void add_to_bounds(row_reader *r)
{
    for (amount_kind m = 0; m < AMOUNT_KINDS; m++) {
        side_summary low[SIDES], high[SIDES];
        for (side s = SIDE_BASE; s < SIDES; s++) {
            low[s] = summarize(r->comparison, r->values[m], s);
            high[s] = summarize(r->comparison, r->bounds[m], s);
            r->compared[places[m].median[s]] = cell_number(high[s].median);
            if (m == AMOUNT_SELF)
                r->compared[spread_places[s]] = cell_number(high[s].most - low[s].least);
        }
        r->compared[places[m].delta] =
            cell_number(max64(high[SIDE_NEW].median - low[SIDE_BASE].median,
                              high[SIDE_BASE].median - low[SIDE_NEW].median));
    }
    ranking_bounds_add(&r->ranked, r->cells);
}

bool comparison_finish(comparison *c, noise_test *test, table *out)
{
    row_reader r;
    if (!start_reading(&r, c, out))
        return false;
    weigh_minified_scripts(&r);
    for (matcher_rewind(&c->matcher); test && read_row(&r);)
        for (amount_kind m = 0; m < AMOUNT_KINDS && !r.may_be_dropped && !may_be_renamed(&r); m++)
            permutation_add(&test->permutations, quantity_of(&r, test, m));
    for (matcher_rewind(&c->matcher); read_row(&r);) {
        const bool is_untestable = may_be_renamed(&r);
        if (is_untestable && c->omits_rebuilt)
            continue;
        if (!r.may_be_dropped)
            write_row(&r, is_untestable ? NULL : test);
        else if (ranking_bounds_concern(&r.ranked, c->matcher.keys, r.cells))
            add_to_bounds(&r);
    }
    /* This stands for the rows that no run kept. */
    clear_row(&r);
    find_bounds(&r, out->choice.name != NULL);
    if (r.may_be_dropped)
        add_to_bounds(&r);
    return !job_failed(pool_job(c->pool)) && ranking_bounds_settle(&r.ranked);
}

static bool write_dropped_row(row_reader *r)
{
    for (amount_kind m = 0; m < AMOUNT_KINDS; m++) {
        int64_t most[SIDES];
        bool known[SIDES];
        for (side s = SIDE_BASE; s < SIDES; s++) {
            most[s] = summarize(r->comparison, r->bounds[m], s).median;
            known[s] = most[s] == summarize(r->comparison, r->values[m], s).median;
        }
        r->compared[places[m].median[SIDE_BASE]] = cell_number(most[SIDE_BASE]);
        if (known[SIDE_NEW])
            r->compared[places[m].median[SIDE_NEW]] = cell_number(most[SIDE_NEW]);
        if (known[SIDE_NEW] && known[SIDE_BASE])
            r->compared[places[m].delta] = cell_number(most[SIDE_NEW] - most[SIDE_BASE]);
    }
    return table_add(r->ranked.ranking, r->cells);
}

bool comparison_finish_with_bounds(comparison *c, table *out)
{
    row_reader r;
    bool ok = start_reading(&r, c, out) && matcher_rewind(&c->matcher);
    while (ok && read_row(&r))
        ok = r.may_be_dropped ? write_dropped_row(&r) : write_row(&r, NULL);
    return ok && !job_failed(pool_job(c->pool));
}
