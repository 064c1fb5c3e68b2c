#include "summary/run.h"
#include "summary/summary.h"
#include "table/weights.h"
#include "json/number.h"

bool saved_file_damaged(const saved_file *run, const char *what)
{
    return job_fail(pool_job(run->pool), FAIL_DAMAGED,
                    "the summary is damaged: the run '%.*s' has no valid '%s'",
                    STR_ARG(str_first(run->path, 200)), what);
}

bool saved_file_open(saved_file *run, pool *p, const plan *asked, str json)
{
    *run = (saved_file){.pool = p, .asked = asked, .json.pool = p, .path = STR("")};
    json_lookup *l = &run->json;
    run->root = json_lookup_parse(l, json);
    const json_node path = json_get(l, run->root, "path");
    if (json_type_of(l, path) != JSON_IS_STRING)
        return saved_file_damaged(run, "path");
    const char *copy = pool_copy(p, json_str(l, path));
    if (!copy)
        return false;
    run->path = str_of(copy);
    run->is_in_bytes = json_true_at(l, run->root, "in_bytes");
    for (json_node url = json_first(l, json_get(l, run->root, "urls")); url != JSON_ABSENT;
         url = json_next(l, url)) {
        if (json_type_of(l, url) != JSON_IS_STRING)
            return saved_file_damaged(run, "urls");
        if (!VEC_PUSH(p, run->urls, json_str(l, url)))
            return false;
    }
    return true;
}

json_node saved_answer(saved_file *run, const question *q)
{
    json_lookup *l = &run->json;
    const char *name = summary_command(run->pool, q);
    for (json_node at = json_first(l, json_get(l, run->root, "answers")); name && at != JSON_ABSENT;
         at = json_next(l, at))
        if (str_is(json_str_at(l, at, "command"), name) &&
            str_is(json_str_at(l, at, "range"), q->range ? q->range->text : "") &&
            str_is(json_str_at(l, at, "selectors"), q->section ? q->section : "") &&
            str_is(json_str_at(l, at, "section"), summary_section_title(q)))
            return at;
    return JSON_ABSENT;
}

static bool names_column(saved_file *run, str saved_name, const char *name)
{
    if (str_is(saved_name, name))
        return true;
    const char *in_bytes = run->is_in_bytes && str_ends(str_of(name), "_us")
                               ? column_in_bytes(run->pool, (column){name, COLUMN_TIME}).name
                               : NULL;
    return in_bytes && str_is(saved_name, in_bytes);
}

bool saved_has_column(saved_file *run, json_node saved, const char *name)
{
    json_lookup *l = &run->json;
    json_node at = json_first(l, json_get(l, saved, "columns"));
    while (at != JSON_ABSENT && !names_column(run, json_str(l, at), name))
        at = json_next(l, at);
    return at != JSON_ABSENT;
}

static bool read_cell(saved_file *run, const column *c, json_node at, cell *value)
{
    json_lookup *l = &run->json;
    const json_type type = json_type_of(l, at);
    *value = NULL_CELL;
    if (type == JSON_IS_NULL)
        return true;
    if (c->type == COLUMN_BOOL) {
        value->number = json_is_true(l, at);
        return type == JSON_IS_BOOL;
    }
    if (column_holds_text(c) && c->type != COLUMN_URL) {
        value->text = json_str(l, at);
        return type == (c->role == ROLE_KEYS ? JSON_IS_ARRAY : JSON_IS_STRING);
    }
    if (type != JSON_IS_NUMBER)
        return false;
    if (c->type == COLUMN_REAL) {
        double real;
        const double least = c->role == ROLE_CUSTOM ? -1e300 : 0; /* a counter may be negative */
        if (!json_double(json_str(l, at), &real) || !(real >= least && real <= 1e300))
            return false;
        *value = cell_real(real);
        return true;
    }
    const bool is_time = (c->type == COLUMN_TIME && !run->is_in_bytes) || c->type == COLUMN_MOMENT;
    int64_t number = json_scaled(l, at, is_time ? 3 : 0);
    if (c->type == COLUMN_URL) {
        if (number < 0 || (uint64_t)number >= run->urls.count)
            return false;
        value->text = run->urls.items[number];
        return true;
    }
    /* A sum that stuck at its cap is past the limits of a time that can be parsed. */
    if (number == UNKNOWN && json_str(l, at).ptr[0] != '-')
        number = INT64_MAX;
    value->number = number;
    return number != UNKNOWN;
}

/* For each saved column, its place in the table, or -1. */
typedef VEC(int) column_places;

static bool pair_columns(saved_file *run, json_node saved, const table *t, column_places *places)
{
    json_lookup *l = &run->json;
    for (json_node at = json_first(l, json_get(l, saved, "columns")); at != JSON_ABSENT;
         at = json_next(l, at)) {
        int place = (int)t->column_count - 1;
        while (place >= 0 && !names_column(run, json_str(l, at), t->columns[place].name))
            place--;
        if (!VEC_PUSH(run->pool, *places, place))
            return false;
    }
    for (const column *c = t->columns; c < t->columns + t->column_count; c++)
        if (c->merge == MERGE_KEY && c->role != ROLE_PATH && !saved_has_column(run, saved, c->name))
            return saved_file_damaged(run, c->name);
    return places->count || saved_file_damaged(run, "columns");
}

static bool read_row(saved_file *run, json_node saved, const column_places *places, const table *t,
                     cell *row)
{
    json_node at = json_first(&run->json, saved);
    size_t count = 0;
    for (; at != JSON_ABSENT && count < places->count; at = json_next(&run->json, at)) {
        const int place = places->items[count++];
        if (place >= 0 && !read_cell(run, &t->columns[place], at, &row[place]))
            return saved_file_damaged(run, t->columns[place].name);
    }
    return (at == JSON_ABSENT && count == places->count) || saved_file_damaged(run, "rows");
}

static bool read_dropped(saved_file *run, json_node saved, const column_places *places, table *into)
{
    json_lookup *l = &run->json;
    const pattern *name = run->asked->query->options.name;
    const int64_t count = json_int_at(l, saved, "count"),
                  first_kept = json_int_at(l, saved, "first_kept");
    if (count < 1 || first_kept < 0 || (uint64_t)first_kept > into->offered)
        return saved_file_damaged(run, "dropped");
    cell *largest = table_copy_row(run->pool, into, NULL);
    into->dropped = (dropped_rows){(uint64_t)count, (uint64_t)first_kept, .largest = largest};
    for (json_node at = json_first(l, json_get(l, saved, "spared")); name && at != JSON_ABSENT;
         at = json_next(l, at))
        into->dropped.spares_named_rows |= str_is(json_str(l, at), name->source);
    return largest && read_row(run, json_get(l, saved, "largest"), places, into, largest);
}

table *saved_rows(saved_file *run, json_node saved, const char *member, table *into)
{
    json_lookup *l = &run->json;
    column_places places = {0};
    if (!table_give(into, run->pool) || !pair_columns(run, saved, into, &places))
        return NULL;
    cell *row = table_copy_row(run->pool, into, NULL);
    const json_node rows = json_get(l, saved, member);
    bool ok = row && (json_type_of(l, rows) == JSON_IS_ARRAY || saved_file_damaged(run, member));
    if (ok && role_column(into, ROLE_PATH) >= 0)
        row[role_column(into, ROLE_PATH)] = cell_text(run->path);
    for (json_node at = json_first(l, rows); ok && at != JSON_ABSENT; at = json_next(l, at))
        ok = read_row(run, at, &places, into, row) && table_add(into, row);
    into->whole = max64(0, run->is_in_bytes ? json_int_at(l, saved, "whole_bytes")
                                            : json_scaled(l, json_get(l, saved, "whole_us"), 3));
    const json_node dropped = json_get(l, saved, "dropped");
    return ok && (dropped == JSON_ABSENT || read_dropped(run, dropped, &places, into)) ? into
                                                                                       : NULL;
}
