/* The queries of include/hotspan.h, which run a command and hand out its rows. */
#include "query/query.h"

#include <math.h>
#include <stdlib.h>

#include "api/status.h"
#include "command/commands.h"
#include "render/cells.h"

struct hotspan_query {
    query query;
    bool ran;
    table_cursor rows;
    const cell *row;
    buffer *texts; /* by column */
    char error[2 * MESSAGE_MAX];
};

hotspan_status hotspan_query_create(const char *analysis_name, hotspan_query **out)
{
    hotspan_query *handle = *out = calloc(1, sizeof *handle);
    if (!handle)
        return HOTSPAN_ERR_MEMORY;
    query *q = &handle->query;
    str rest = str_of(analysis_name);
    if (!query_init(q))
        return status_of(&q->job);
    const command *named = command_named(str_split(&rest, ' '));
    if (!named || !named->in_library || (rest.len && !named->takes_kind)) {
        job_fail(&q->job, FAIL_USAGE,
                 "'%s' is no analysis; there are top, tree, stat, diff, check and list KIND",
                 analysis_name);
        return status_of(&q->job);
    }
    q->command = named;
    if (named->takes_kind && (q->options.subject = pool_copy(q->pool, rest)))
        query_find_analysis(q, named->name, q->options.subject);
    return status_of(&q->job);
}

static bool can_change(hotspan_query *handle)
{
    job *j = &handle->query.job;
    return !job_failed(j) && (!handle->ran || job_fail(j, FAIL_USAGE, "the query has already run"));
}

hotspan_status hotspan_query_set(hotspan_query *handle, const char *key, const char *value)
{
    query *q = &handle->query;
    const flag *f = flag_for_library(str_of(key));
    if (can_change(handle) && (!f || !command_takes(q->command, f)))
        job_fail(&q->job, FAIL_USAGE, "%s has no option '%s'", q->command->name, key);
    if (!job_failed(&q->job))
        options_set(&q->options, f, value);
    return status_of(&q->job);
}

hotspan_status hotspan_query_add_input(hotspan_query *handle, const char *path)
{
    query *q = &handle->query;
    const char *copy = can_change(handle) ? pool_copy(q->pool, str_of(path)) : NULL;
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

hotspan_status hotspan_query_run(hotspan_query *handle)
{
    query *q = &handle->query;
    if (!can_change(handle))
        return status_of(&q->job);
    handle->ran = true;
    if (!query_run(q))
        return status_of(&q->job);
    describe_warning(handle, q->options.strict ? LEVEL_WARNING : LEVEL_LOSS);
    if (q->options.strict && q->result.worst > LEVEL_NOTE)
        job_fail(&q->job, FAIL_DAMAGED, "%s", handle->error);
    result_drop_text_only_columns(&q->result);
    handle->texts = POOL_ARRAY(q->pool, buffer, q->result.rows->column_count);
    handle->rows = table_open(q->result.rows);
    return job_failed(&q->job) || q->result.worst < LEVEL_LOSS ? status_of(&q->job)
                                                               : HOTSPAN_PARTIAL;
}

int hotspan_query_next(hotspan_query *handle)
{
    job *j = &handle->query.job;
    if (!handle->ran)
        job_fail(j, FAIL_USAGE, "the query has not run yet");
    handle->row = job_failed(j) ? NULL : table_next(&handle->rows);
    return job_failed(j) ? status_of(j) : handle->row != NULL;
}

const char *hotspan_query_column(const hotspan_query *handle, size_t index)
{
    const table *rows = handle->query.result.rows;
    return rows && index < rows->column_count ? rows->columns[index].name : NULL;
}

/* -1 if there is no row, no such column, or a null in it. */
static int filled_column(const hotspan_query *handle, const char *name)
{
    const int index = handle->row ? table_column(handle->query.result.rows, name) : -1;
    return index >= 0 && !cell_is_null(handle->row[index]) ? index : -1;
}

const char *hotspan_query_text(hotspan_query *handle, const char *name, size_t *length)
{
    const int index = filled_column(handle, name);
    buffer *text = index < 0 ? NULL : &handle->texts[index];
    if (text) {
        text->pool = handle->query.pool;
        text->len = 0;
        add_plain_cell(text, &handle->query.result.rows->columns[index], handle->row[index]);
    }
    if (length)
        *length = text ? text->len : 0;
    return text ? buffer_str(text).ptr : NULL;
}

int64_t hotspan_query_integer(const hotspan_query *handle, const char *name)
{
    const int index = filled_column(handle, name);
    return index < 0 || handle->query.result.rows->columns[index].type == COLUMN_REAL
               ? HOTSPAN_UNKNOWN
               : handle->row[index].number;
}

double hotspan_query_number(const hotspan_query *handle, const char *name)
{
    const int index = filled_column(handle, name);
    const column *own = index < 0 ? NULL : &handle->query.result.rows->columns[index];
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
