#include "command/diff/builds.h"

#include "base/shell.h"
#include "command/diff/layouts.h"
#include "runs/logged_builds.h"

/* Text shows fewer. */
enum { ROWS_OF_A_SECTION = 20 };

bool add_builds(query *q, const run_side sides[SIDES])
{
    static const column columns[BUILDS_COLUMNS] = {
        [BUILDS_SIDE] = {"side", COLUMN_TEXT},
        [BUILDS_WALL] = {"wall_us", COLUMN_TIME},
        [BUILDS_STEPS] = {"steps", COLUMN_INTEGER},
        [BUILDS_LOGGED_STEPS] = {"logged_steps", COLUMN_INTEGER}};
    if (!sides[SIDE_BASE].runs_with_log && !sides[SIDE_NEW].runs_with_log)
        return true;
    table *rows = table_create(&q->job, columns, BUILDS_COLUMNS, NULL);
    for (side s = SIDE_BASE; rows && s < SIDES; s++) {
        const logged_build build = sides[s].build;
        if (sides[s].runs_with_log)
            table_add(rows,
                      (cell[]){cell_text(s == SIDE_BASE ? STR("base") : STR("new")),
                               cell_number(build.wall), cell_number(build.steps),
                               build.logged_steps ? cell_number(build.logged_steps) : NULL_CELL});
    }
    return query_add_section(q, (section){DIFF_BUILDS, "builds", rows, .only_data = true});
}

void describe_builds(buffer *out, const result *r)
{
    table *builds = result_section(r, DIFF_BUILDS);
    int64_t base_wall = UNKNOWN;
    table_cursor c = builds ? table_open(builds) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c)); base_wall = row[BUILDS_WALL].number) {
        const logged_build build = {row[BUILDS_WALL].number, row[BUILDS_STEPS].number,
                                    row[BUILDS_LOGGED_STEPS].number};
        buffer_printf(out, "%s%s %s (", base_wall == UNKNOWN ? "" : ", ", row[BUILDS_SIDE].text.ptr,
                      format_time(build.wall).text);
        describe_steps_run(out, build);
        buffer_add_char(out, ')');
        if (base_wall != UNKNOWN && build.wall != base_wall)
            buffer_printf(out, ": %s%s", build.wall > base_wall ? "+" : "",
                          format_time(build.wall - base_wall).text);
    }
    if (builds && table_row_count(builds) < SIDES)
        buffer_add_str(out, STR("; the other side has no log"));
}

/* Sections */

static table *empty_section(query *q, const comparison *c)
{
    const options *o = &q->options;
    const char *delta;
    table *all = comparison_table(c, NULL, &delta);
    if (!all)
        return NULL;
    const char *change = all->columns[compared_index(all, COMPARED_DELTA_TOTAL)].name;
    const row_choice choice = {change,
                               change,
                               o->name,
                               max64(o->analysis.min, 1),
                               o->rows == UNKNOWN ? ROWS_OF_A_SECTION : (size_t)o->rows,
                               .by_magnitude = true};
    return comparison_table(c, &choice, &delta);
}

/* Where a summary dropped a row from the base, all that is known is the least that it grew by. */
static bool add_known_changes(table *compared, table *out)
{
    cell *copy = compared ? table_copy_row(out->pool, out, NULL) : NULL;
    if (!copy)
        return false;
    cell *own = copy + compared_index(out, 0);
    table_cursor c = table_open(compared);
    for (const cell *row; (row = table_next(&c));) {
        memcpy(copy, row, out->column_count * sizeof *copy);
        const int64_t now = own[COMPARED_NEW_TOTAL].number, most = own[COMPARED_BASE_TOTAL].number;
        if (cell_is_null(own[COMPARED_DELTA_TOTAL]) && now > most) {
            own[COMPARED_DELTA_TOTAL] = cell_number(now - most);
            own[COMPARED_BASE_SELF] = own[COMPARED_BASE_TOTAL] = NULL_CELL;
            own[COMPARED_CHANGE] = cell_text(STR("at least"));
        }
        if (!cell_is_null(own[COMPARED_DELTA_TOTAL]))
            table_add(out, copy);
    }
    return !job_failed(pool_job(out->pool));
}

static bool compare_section(section_changes *changes, size_t index, metric_changes metrics,
                            table *out)
{
    comparison *c = &changes->of[index];
    noise_test test = {0};
    if (c->gaps[SIDE_BASE].count || c->gaps[SIDE_NEW].count)
        return add_known_changes(sections_compare(changes, index), out);
    if (!metrics.test)
        return comparison_finish(c, NULL, out);
    metrics.test = &test;
    return permutation_init(&test.permutations, c->pool, c->runs[SIDE_BASE], c->runs[SIDE_NEW]) &&
           metric_changes_begin(&metrics) && comparison_finish(c, &test, out);
}

static bool is_of_both(const run_side sides[SIDES], producer_id producer)
{
    return producer == PRODUCER_NINJA ||
           (sides[SIDE_BASE].producer == producer && sides[SIDE_NEW].producer == producer);
}

/* What a command needs, beyond the files and the selectors, to give the same rows. */
static const char *other_flags(query *q)
{
    const options *o = &q->options;
    buffer words = {.pool = q->pool};
    for (size_t i = 0; i < o->ranges.count; i++)
        if (buffer_add_str(&words, STR(" -r")))
            shell_add_word(&words, str_of(o->ranges.items[i]->text));
    if (o->runs != RUNS_UNSAID)
        buffer_printf(&words, " --runs %s", grouping_name(o->runs));
    if (o->name && buffer_add_str(&words, STR(" --name")))
        shell_add_word(&words, str_of(o->name->source));
    if (o->analysis.min != UNKNOWN)
        buffer_printf(&words, " --min %sus", format_micros(o->analysis.min).text);
    return buffer_str(&words).ptr;
}

bool add_build_sections(query *q, section_changes *changes, const run_side sides[SIDES],
                        const metric_changes *metrics)
{
    q->result.for_layouts = other_flags(q);
    for (size_t i = 0; i < BUILD_SECTIONS && !job_failed(&q->job); i++) {
        const build_section *own = &build_sections[i];
        comparison *c = is_of_both(sides, own->producer) ? section_comparison(changes, i) : NULL;
        table *rows = c ? empty_section(q, c) : NULL;
        if (rows && compare_section(changes, i, *metrics, rows) && table_row_count(rows))
            query_add_section(q, (section){DIFF_SECTIONS + (int)i,
                                           pool_printf(q->pool, "diff %s", own->flags), rows,
                                           .only_data = true});
    }
    return !job_failed(&q->job);
}

void describe_section_command(buffer *out, const result *r, size_t index)
{
    buffer_add_str(out, STR("hotspan diff "));
    shell_add_command(out, str_of(build_sections[index].flags));
    buffer_printf(out, " --sort delta_total%s%s", r->rerun, (const char *)r->for_layouts);
}

grid_choice section_grid_choice(const table *rows, size_t index)
{
    static const compared_column shown[] = {COMPARED_BASE_TOTAL, COMPARED_NEW_TOTAL,
                                            COMPARED_DELTA_TOTAL, COMPARED_CHANGE,
                                            COMPARED_TOTAL_NOISE};
    grid_choice choice = {build_sections[index].subject, GRID_BIT(ROLE_NAME)};
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        choice.columns |= GRID_BIT(compared_index(rows, shown[i]));
    return choice;
}
