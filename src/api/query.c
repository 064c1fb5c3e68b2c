/* The queries of include/hotspan.h, which run a command and hand out its rows. */
#include <math.h>
#include <stdlib.h>

#include "api/handles.h"
#include "command/commands.h"
#include "command/output_choice.h"
#include "render/cells.h"

hotspan_status hotspan_query_create(const char *analysis_name, hotspan_query **out)
{
    hotspan_query *handle = *out = calloc(1, sizeof *handle);
    if (!handle)
        return HOTSPAN_ERR_MEMORY;
    query *q = &handle->query;
    str rest = str_of(analysis_name);
    if (!query_init(q))
        return status_of(&q->job);
    const str name = str_split(&rest, ' ');
    const command *named =
        str_is(name, replay_command.name) ? &replay_command : command_named(name);
    if (!named || !named->in_library || (rest.len && !named->takes_kind && !named->takes_pattern)) {
        job_fail(&q->job, FAIL_USAGE,
                 "'%s' is no analysis; there are report, top, tree, list KIND, annotate REGEX, "
                 "stat, diff, check, trend, export, cut, save and replay",
                 analysis_name);
        return status_of(&q->job);
    }
    q->command = named;
    q->is_in_library = true;
    q->state = &handle->replay;
    if (named->takes_pattern && rest.len)
        q->options.by = pool_copy(q->pool, rest);
    if (named->takes_kind && (q->options.by = pool_copy(q->pool, rest)))
        query_find_analysis(q, named->name, q->options.by);
    return status_of(&q->job);
}

bool query_can_change(hotspan_query *handle)
{
    job *j = &handle->query.job;
    return !job_failed(j) && (!handle->ran || job_fail(j, FAIL_USAGE, "the query has already run"));
}

hotspan_status hotspan_query_set(hotspan_query *handle, const char *key, const char *value)
{
    query *q = &handle->query;
    const flag *f = flag_for_library(str_of(key));
    if (!query_can_change(handle))
        return status_of(&q->job);
    if (q->command == &replay_command && strcmp(key, "args") == 0)
        parse_switch(&q->job, key, value, &handle->replay.keeps_args);
    else if (f && command_takes(q->command, f))
        options_set(&q->options, f, value);
    else
        job_fail(&q->job, FAIL_USAGE, "%s has no option '%s'", q->command->name, key);
    return status_of(&q->job);
}

hotspan_status hotspan_query_add_input(hotspan_query *handle, const char *path)
{
    query *q = &handle->query;
    const char *copy = query_can_change(handle) ? pool_copy(q->pool, str_of(path)) : NULL;
    if (copy)
        (void)VEC_PUSH(q->pool, q->options.inputs, copy);
    return status_of(&q->job);
}

/* Leaves the first warning of at least that level in `error`. */
static void describe_warning(hotspan_query *handle, warning_level level)
{
    table *warnings = handle->query.result.warnings;
    table_cursor c = table_open(warnings);
    for (const cell *row; !handle->error[0] && (row = table_next(&c));)
        if (warning_row_level(row) >= level)
            describe_at(handle->error, sizeof handle->error, row[WARNING_PATH].text.ptr,
                        warning_row_offset(row), text_of(row[WARNING_MESSAGE]).ptr);
    table_close(&c);
}

hotspan_status hotspan_query_on_output(hotspan_query *handle, const char *format,
                                       hotspan_output_callback *callback, void *context)
{
    query *q = &handle->query;
    if (!query_can_change(handle))
        return status_of(&q->job);
    if (!format || !callback || q->command == &replay_command) {
        job_fail(&q->job, FAIL_USAGE,
                 "output takes a format, a callback, and a query that is no replay");
        return status_of(&q->job);
    }
    handle->on_output = callback;
    handle->output_context = context;
    q->options.format = pool_copy(q->pool, str_of(format));
    q->options.output = "-";
    return status_of(&q->job);
}

static bool pass_output(void *context, str bytes)
{
    const hotspan_query *handle = context;
    return handle->on_output(bytes.ptr, bytes.len, handle->output_context) == 0;
}

static bool run_and_write(hotspan_query *handle)
{
    query *q = &handle->query;
    if (!handle->on_output && q->command->write)
        return job_fail(&q->job, FAIL_USAGE, "%s has no rows; give it hotspan_query_on_output()",
                        q->command->name);
    const result_layout *layout = handle->on_output ? choose_layout(q) : NULL;
    if (handle->on_output)
        output_init_with_function(q->out = &handle->out, q->pool, pass_output, handle);
    if (job_failed(&q->job) || !take_maps_of_traces(q) || !query_run(q))
        return false;
    describe_warning(handle, q->options.strict ? LEVEL_WARNING : LEVEL_LOSS);
    if (q->options.strict && q->result.worst > LEVEL_NOTE)
        return job_fail(&q->job, FAIL_DAMAGED, "%s", handle->error);
    if (q->out && write_result(q, layout, q->out))
        output_finish(q->out);
    result_drop_text_only_columns(&q->result);
    return !job_failed(&q->job) &&
           (!handle->out.closed || job_fail(&q->job, FAIL_CANCELLED, "cancelled"));
}

hotspan_status hotspan_query_run(hotspan_query *handle)
{
    query *q = &handle->query;
    if (!query_can_change(handle))
        return status_of(&q->job);
    handle->ran = true;
    if (run_and_write(handle))
        hotspan_query_open_section(handle, NULL);
    return job_failed(&q->job) || q->result.worst < LEVEL_LOSS ? status_of(&q->job)
                                                               : HOTSPAN_PARTIAL;
}

/* Without a name past the last. */
static section section_at(const hotspan_query *handle, size_t index)
{
    const result *r = &handle->query.result;
    const section of_every_result[] = {{.name = "inputs", .rows = r->inputs},
                                       {.name = "threads", .rows = r->threads},
                                       {.name = "warnings", .rows = r->warnings}};
    if (index < r->sections.count)
        return r->sections.items[index];
    index -= r->sections.count;
    return r->warnings && index < COUNT_OF(of_every_result) ? of_every_result[index] : (section){0};
}

const char *hotspan_query_section(const hotspan_query *handle, size_t index)
{
    return section_at(handle, index).name;
}

static bool has_run(hotspan_query *handle)
{
    job *j = &handle->query.job;
    return !job_failed(j) && (handle->ran || job_fail(j, FAIL_USAGE, "the query has not run yet"));
}

int hotspan_query_open_section(hotspan_query *handle, const char *name)
{
    query *q = &handle->query;
    if (!has_run(handle))
        return status_of(&q->job) < 0 ? status_of(&q->job) : 0;
    size_t index = 0;
    while (name && section_at(handle, index).name &&
           strcmp(section_at(handle, index).name, name) != 0)
        index++;
    table_close(&handle->rows);
    handle->row = NULL;
    handle->read = name ? section_at(handle, index).rows : q->out ? NULL : q->result.rows;
    handle->rows = handle->read && VEC_COVER(q->pool, handle->texts, handle->read->column_count)
                       ? table_open(handle->read)
                       : (table_cursor){0};
    return job_failed(&q->job) ? status_of(&q->job) : handle->read != NULL;
}

int hotspan_query_next(hotspan_query *handle)
{
    job *j = &handle->query.job;
    handle->row = has_run(handle) ? table_next(&handle->rows) : NULL;
    /* A query that was cancelled has no rows, and that is no error. */
    return status_of(j) < 0 ? status_of(j) : handle->row != NULL;
}

const char *hotspan_query_column(const hotspan_query *handle, size_t index)
{
    const table *rows = handle->read;
    return rows && index < rows->column_count ? rows->columns[index].name : NULL;
}

/* -1 if there is no row, no such column, or a null in it. */
static int filled_column(const hotspan_query *handle, const char *name)
{
    const int index = handle->row ? table_column(handle->read, name) : -1;
    return index >= 0 && !cell_is_null(handle->row[index]) ? index : -1;
}

const char *hotspan_query_text(hotspan_query *handle, const char *name, size_t *length)
{
    const int index = filled_column(handle, name);
    buffer *text = index < 0 ? NULL : &handle->texts.items[index];
    if (text) {
        text->pool = handle->query.pool;
        text->len = 0;
        add_plain_cell(text, &handle->read->columns[index], handle->row[index]);
    }
    if (length)
        *length = text ? text->len : 0;
    return text ? buffer_str(text).ptr : NULL;
}

int64_t hotspan_query_integer(const hotspan_query *handle, const char *name)
{
    const int index = filled_column(handle, name);
    return index < 0 || handle->read->columns[index].type == COLUMN_REAL
               ? HOTSPAN_UNKNOWN
               : handle->row[index].number;
}

double hotspan_query_number(const hotspan_query *handle, const char *name)
{
    const int index = filled_column(handle, name);
    const column *own = index < 0 ? NULL : &handle->read->columns[index];
    if (!own || column_holds_text(own))
        return NAN;
    return number_for_programs(own, handle->row[index]);
}

const char *hotspan_query_error(hotspan_query *handle)
{
    if (job_failed(&handle->query.job))
        job_describe_failure(&handle->query.job, handle->error, sizeof handle->error);
    return handle->error;
}

void hotspan_query_destroy(hotspan_query *handle)
{
    if (handle)
        query_release(&handle->query);
    free(handle);
}
