#include "table/result.h"

table *inputs_table(job *j)
{
    static const column columns[INPUT_COLUMNS] = {
        [INPUT_PATH] = {"path", COLUMN_TEXT, MERGE_FIRST, ROLE_PATH},
        [INPUT_FORMAT] = {"format", COLUMN_TEXT, MERGE_FIRST},
        [INPUT_EVENTS] = {"events", COLUMN_INTEGER, MERGE_SUM},
        [INPUT_SAMPLES] = {"samples", COLUMN_INTEGER, MERGE_SUM, ROLE_SAMPLES},
        [INPUT_DURATION] = {"duration_us", COLUMN_TIME, MERGE_SUM},
        [INPUT_PRODUCER] = {"producer", COLUMN_TEXT, MERGE_FIRST},
        [INPUT_SOURCE] = {"source", COLUMN_TEXT, MERGE_FIRST},
        [INPUT_START_TIME] = {"start_time", COLUMN_TEXT, MERGE_FIRST},
        [INPUT_ORIGIN] = {"origin", COLUMN_TEXT, MERGE_FIRST},
        [INPUT_COMPILED] = {"compiled", COLUMN_TEXT, MERGE_FIRST},
        [INPUT_LOGGED_STEPS] = {"logged_steps", COLUMN_INTEGER, MERGE_SUM},
    };
    return table_create(j, columns, INPUT_COLUMNS, NULL);
}

table *threads_table(job *j)
{
    static const column columns[CHOSEN_COLUMNS] = {
        [CHOSEN_PATH] = {"path", COLUMN_TEXT, MERGE_FIRST, ROLE_PATH},
        [CHOSEN_PID] = {"pid", COLUMN_TEXT, MERGE_FIRST, ROLE_PID},
        [CHOSEN_TID] = {"tid", COLUMN_TEXT, MERGE_FIRST, ROLE_TID},
        [CHOSEN_NAME] = {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
        [CHOSEN_URL] = {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    };
    return table_create(j, columns, CHOSEN_COLUMNS, NULL);
}

table *warnings_table(job *j)
{
    static const column columns[WARNING_COLUMNS] = {
        [WARNING_LEVEL] = {"level", COLUMN_TEXT, MERGE_FIRST},
        [WARNING_CODE] = {"code", COLUMN_TEXT, MERGE_FIRST},
        [WARNING_MESSAGE] = {"message", COLUMN_TEXT, MERGE_FIRST},
        [WARNING_COUNT] = {"count", COLUMN_INTEGER, MERGE_FIRST, ROLE_COUNT},
        [WARNING_PATH] = {"path", COLUMN_TEXT, MERGE_FIRST, ROLE_PATH},
        [WARNING_OFFSET] = {"offset", COLUMN_INTEGER, MERGE_FIRST},
    };
    return table_create(j, columns, WARNING_COLUMNS, NULL);
}

bool thread_row_is_made_up(const cell *row)
{
    return row && row[CHOSEN_NAME].text.len && str_is(text_of(row[CHOSEN_PID]), "0") &&
           str_is(text_of(row[CHOSEN_TID]), "0");
}

warning_level warning_row_level(const cell *row)
{
    const str level = text_of(row[WARNING_LEVEL]);
    if (str_is(level, warning_level_name(LEVEL_LOSS)))
        return LEVEL_LOSS;
    return str_is(level, warning_level_name(LEVEL_NOTE)) ? LEVEL_NOTE : LEVEL_WARNING;
}

uint64_t warning_row_offset(const cell *row)
{
    return cell_is_null(row[WARNING_OFFSET]) ? NO_OFFSET : (uint64_t)row[WARNING_OFFSET].number;
}

int64_t result_input_sum(const result *r, input_column which)
{
    int64_t sum = 0;
    table_cursor c = table_open(r->inputs);
    for (const cell *row; (row = table_next(&c));)
        sum = sum_known(sum, row[which].number);
    return sum;
}

str input_text(table *inputs, input_column which)
{
    const cell *first = table_first_row(inputs);
    return first ? text_of(first[which]) : STR("");
}

void result_drop_text_only_columns(result *r)
{
    table_drop_text_only_columns(r->rows);
    for (size_t i = 0; i < r->sections.count; i++)
        table_drop_text_only_columns(r->sections.items[i].rows);
}

table *result_section(const result *r, int id)
{
    for (size_t i = 0; i < r->sections.count; i++)
        if (r->sections.items[i].id == id)
            return r->sections.items[i].rows;
    return NULL;
}
