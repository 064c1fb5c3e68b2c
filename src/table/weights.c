#include "table/weights.h"

#include "table/unit.h"

column column_in_bytes(pool *p, column c)
{
    if (c.type != COLUMN_TIME)
        return c;
    c.type = COLUMN_BYTES;
    c.name = strcmp(c.name, "duration_us") == 0
                 ? ALLOCATED_COLUMN_NAME
                 : pool_printf(p, "%.*s_bytes", STR_ARG(column_title(&c)));
    return c;
}

bool column_weighs(const table *t, const column *c)
{
    return c->type == COLUMN_TIME &&
           (c->role == ROLE_CUSTOM || table_column(t, ALLOCATED_COLUMN_NAME) < 0);
}

void table_weigh_in_bytes(table *t)
{
    if (!t)
        return;
    /* The samples are made up, one for each node. */
    if (role_column(t, ROLE_SELF) >= 0 && role_column(t, ROLE_SAMPLES) >= 0)
        table_keep_columns(t, (size_t)role_column(t, ROLE_SAMPLES));
    for (column *c = t->columns; c < t->columns + t->column_count; c++) {
        const column changed = column_weighs(t, c) ? column_in_bytes(t->pool, *c) : *c;
        if (changed.name)
            *c = changed;
    }
}

void result_weigh_in_bytes(result *r)
{
    table_weigh_in_bytes(r->inputs);
    /* The columns of SQL are named by the user. */
    if (r->rows && (role_column(r->rows, ROLE_NAME) >= 0 || role_column(r->rows, ROLE_PATH) >= 0))
        table_weigh_in_bytes(r->rows);
    for (size_t i = 0; i < r->sections.count; i++)
        table_weigh_in_bytes(r->sections.items[i].rows);
}
