#include "query/query.h"

#include "analysis/registry.h"
#include "base/nearest.h"
#include "base/shell.h"
#include "base/system.h"
#include "options/custom_metric.h"
#include "query/answer_file.h"
#include "query/input_words.h"
#include "query/unused_flags.h"
#include "table/unit.h"
#include "table/weights.h"

enum { MOST_PATHS_TO_REPEAT = 4, MOST_NOTES = 20 };

#define WORTH_AN_INDEX (5 * SECOND)

bool query_init(query *q)
{
    *q = (query){0};
    resources_init(&q->resources);
    job_init(&q->job, &q->resources, NULL);
    q->pool = pool_create(&q->job, "paths and options");
    options_init(&q->options, q->pool);
    return q->pool != NULL;
}

void query_release(query *q)
{
    job_release(&q->job);
}

static buffer words_of_inputs(query *q)
{
    const options *o = &q->options;
    buffer words = {.pool = q->pool};
    for (size_t i = 0; i < o->inputs.count && o->inputs.count <= MOST_PATHS_TO_REPEAT; i++)
        shell_add_word(&words, strcmp(o->inputs.items[i], "-") == 0 ? STR("FILE")
                                                                    : str_of(o->inputs.items[i]));
    if (o->inputs.count > MOST_PATHS_TO_REPEAT)
        buffer_add_str(&words, STR(" FILE..."));
    if (o->files_from && buffer_add_str(&words, STR(" --files-from")))
        shell_add_word(&words, str_of(o->files_from));
    if (o->heap)
        buffer_add_str(&words, STR(" --heap"));
    return words;
}

static const char *words_to_rerun(query *q)
{
    buffer words = words_of_inputs(q);
    buffer_add_str(&words, buffer_str(&q->options.selector_words));
    return buffer_str(&words).ptr;
}

static bool suggest_index(query *q, int64_t time_taken)
{
    const options *o = &q->options;
    if (!q->command->suggests_index || !q->could_use_index || o->no_index ||
        time_taken <= WORTH_AN_INDEX)
        return true;
    buffer words = words_of_inputs(q);
    if (o->index_dir && buffer_add_str(&words, STR(" --index-dir")))
        shell_add_word(&words, str_of(o->index_dir));
    const char *text =
        pool_printf(q->pool, "this took %s; to have further answers at once, run: hotspan index%s",
                    format_time(time_taken).text, buffer_str(&words).ptr);
    return text && VEC_PUSH(q->pool, q->notes, text);
}

bool query_run(query *q)
{
    const int64_t started = system_clock_ns(CLOCK_STEADY);
    result *r = &q->result;
    *r = (result){.command = q->command->name,
                  .is_listing = q->command->takes_kind,
                  .rerun = words_to_rerun(q),
                  .findings.words.pool = q->pool,
                  .rows_were_chosen = q->options.rows != UNKNOWN,
                  .range = q->options.ranges.count == 1 ? q->options.ranges.items[0]->text : NULL,
                  .words = input_words_for(STR(""), STR("")),
                  .inputs = inputs_table(&q->job),
                  .threads = threads_table(&q->job),
                  .warnings = warnings_table(&q->job)};
    if (job_failed(&q->job) ||
        !(q->command->names_any_metric || refuse_metrics_of_stat(&q->options)) ||
        !q->command->run(q))
        return false;
    if (r->is_in_bytes)
        result_weigh_in_bytes(r);
    return !job_failed(&q->job) && warn_of_unused_flags(q) &&
           suggest_index(q, system_clock_ns(CLOCK_STEADY) - started);
}

bool query_single_range(query *q, const range_spec **only)
{
    *only = q->options.ranges.count ? q->options.ranges.items[0] : NULL;
    return q->options.ranges.count <= 1 ||
           job_fail(&q->job, FAIL_USAGE,
                    "%s takes one -r; stat shows several side by side, and diff compares two",
                    q->command->name);
}

const analysis *query_find_analysis(query *q, const char *command_name, const char *name)
{
    const analysis *found = name ? analysis_named(command_name, str_of(name)) : NULL;
    if (found)
        return found;
    nearest names = {.wanted = str_of(name ? name : "")};
    buffer all = {.pool = q->pool};
    for (const analysis *const *a = named_analyses; *a; a++) {
        if (strcmp((*a)->command, command_name) == 0) {
            nearest_offer(&names, str_of((*a)->name));
            buffer_printf(&all, "%s%s", all.len ? ", " : "", (*a)->name);
        }
    }
    const char *what = strcmp(command_name, "list") == 0 ? "list" : "rank by";
    if (name && nearest_typo(&names))
        job_fail(&q->job, FAIL_USAGE, "cannot %s '%s'; did you mean '%s'?", what, name,
                 nearest_typo(&names));
    else if (name)
        job_fail(&q->job, FAIL_USAGE, "cannot %s '%s'; there are: %s", what, name,
                 buffer_str(&all).ptr);
    else
        job_fail(&q->job, FAIL_USAGE, "say what to %s: %s", what, buffer_str(&all).ptr);
    return NULL;
}

static const char *name_in_bytes(query *q, const column *c)
{
    const char *name = column_in_bytes(q->pool, *c).name;
    return name ? name : "";
}

/* "total" means total_us, and so does total_bytes; see table/weights.h. */
static const column *column_meant(query *q, const table *t, const char *name)
{
    nearest names = {.wanted = str_of(name)};
    for (const column *c = t->columns; c < t->columns + t->column_count; c++) {
        if (strcmp(c->name, name) == 0 || str_is(column_title(c), name) ||
            (c->type == COLUMN_TIME && strcmp(name_in_bytes(q, c), name) == 0))
            return c;
        nearest_offer(&names, column_title(c));
    }
    job_fail(&q->job, FAIL_USAGE, "--sort: these rows have no column '%s'%s", name,
             nearest_phrase(&names));
    return NULL;
}

static bool choose_rows(query *q, const options *o, const table *columns, const char *sort,
                        const char *weight, row_choice *choice)
{
    *choice = (row_choice){.sort = sort,
                           .weight = weight,
                           .name = o->name,
                           .by_magnitude = q->command->sorts_by_magnitude,
                           .min = max64(o->analysis.min, 0),
                           .limit = o->rows != UNKNOWN ? (size_t)o->rows : o->room.rows};
    const int sorted_by = table_column(columns, sort);
    const bool in_time_order = sorted_by < 0 || columns->columns[sorted_by].type == COLUMN_MOMENT;
    choice->needs_no_count = choice->spares_idle = o->room.rows > 0;
    choice->keep_heaviest = !o->sort && o->room.rows && in_time_order;
    if (o->sort) {
        const column *meant = column_meant(q, columns, o->sort);
        if (!meant || !(choice->sort = pool_copy(q->pool, str_of(meant->name))))
            return false;
        if (meant->type == COLUMN_TIME && !in_time_order)
            choice->weight = choice->sort;
    }
    const int weighed_by = table_column(columns, choice->weight);
    if (o->analysis.min == UNKNOWN ||
        (weighed_by >= 0 && columns->columns[weighed_by].type == COLUMN_TIME))
        return true;
    choice->min = 0;
    return warn_of_unused_flag(q, "min", "these rows have no length");
}

bool query_row_choice(query *q, const table *columns, const char *sort, const char *weight,
                      row_choice *choice)
{
    return choose_rows(q, &q->options, columns, sort, weight, choice);
}

bool query_choose_rows(query *q, const options *o, question *asked)
{
    const row_choice order = analysis_order(asked->analysis);
    table *columns = question_table(&q->job, asked, NULL);
    const bool ok = columns && choose_rows(q, o, columns, order.sort, order.weight, &asked->choice);
    table_destroy(columns);
    return ok;
}

bool query_add_section(query *q, section added)
{
    return added.name && added.rows && VEC_PUSH(q->pool, q->result.sections, added);
}

bool query_note(query *q, const char *text)
{
    for (size_t i = 0; i < q->notes.count; i++)
        if (strcmp(q->notes.items[i], text) == 0)
            return true;
    if (q->notes.count > MOST_NOTES)
        return true;
    const char *copy = q->notes.count == MOST_NOTES ? "there are more such files"
                                                    : pool_copy(q->pool, str_of(text));
    return copy && VEC_PUSH(q->pool, q->notes, copy);
}

bool query_warn(query *q, warning_kind kind, const char *path, const char *detail, uint64_t count,
                uint64_t offset)
{
    const warning_info *info = warning_describe(kind);
    char *message =
        pool_printf(q->pool, "%s%s%s", info->message, detail ? ": " : "", detail ? detail : "");
    if (info->level > q->result.worst)
        q->result.worst = info->level;
    const bool ok =
        message &&
        table_add(q->result.warnings,
                  (cell[]){cell_text(str_of(warning_level_name(info->level))),
                           cell_text(str_of(info->code)), cell_text(str_of(message)),
                           cell_number((int64_t)count), path ? cell_text(str_of(path)) : NULL_CELL,
                           cell_number(offset == NO_OFFSET ? UNKNOWN : (int64_t)offset)});
    pool_free(q->pool, message);
    return ok;
}
