#include "combine/minified.h"

#include "base/utf8.h"
#include "combine/match_key.h"

enum { WIDEST_WRITTEN_LINE = 300, LONGEST_SHORT_NAME = 3, REBUILT_SHARE = 10 };

minified_scripts *minified_create(pool *p)
{
    minified_scripts *m = POOL_NEW(p, minified_scripts);
    if (m)
        m->pool = m->with_long_lines.pool = m->mapped.pool = m->stable_urls.pool = m->scratch.pool =
            p;
    return m;
}

bool minified_note_file(minified_scripts *m, table *ranking)
{
    for (size_t i = 0; i < ranking->mapped_urls.count; i++)
        dict_add_str(&m->mapped, str_of(ranking->mapped_urls.items[i]));
    table_cursor c =
        role_column(ranking, ROLE_COLUMN) < 0 ? (table_cursor){0} : table_open(ranking);
    for (const cell *row; (row = table_next(&c));) {
        const call_frame function = table_frame(ranking, row);
        if (function.column > WIDEST_WRITTEN_LINE && function.url.len)
            dict_add_str(&m->with_long_lines, function.url);
    }
    return !job_failed(pool_job(m->pool));
}

static bool is_minified(const minified_scripts *m, str url)
{
    const dict_key key = {.a = url};
    return m && dict_find(&m->with_long_lines, key) != NO_ID && dict_find(&m->mapped, key) == NO_ID;
}

static bool is_short(str name)
{
    for (size_t i = 0; i < LONGEST_SHORT_NAME && name.len; i++)
        utf8_take(&name);
    return name.len == 0;
}

bool minified_name_is_arbitrary(const minified_scripts *m, call_frame function)
{
    return (is_short(function.name) || str_is(function.name, ANONYMOUS_NAME)) &&
           is_minified(m, function.url);
}

/* NULL on failure. */
static minified_script *script_at(minified_scripts *m, str url)
{
    if (!match_key_write(&m->scratch, SAME_NAME_AND_STABLE_URL, (call_frame){STR(""), url}, false))
        return NULL;
    const uint32_t id = dict_add_str(&m->stable_urls, buffer_str(&m->scratch));
    return id != NO_ID && VEC_COVER(m->pool, m->all, id) ? &m->all.items[id] : NULL;
}

void minified_add_row(minified_scripts *m, call_frame function, const int64_t self[SIDES],
                      bool is_paired)
{
    minified_script *script = is_minified(m, function.url) ? script_at(m, function.url) : NULL;
    if (!script)
        return;
    /* Rows come in no set order, so the first URL of the alphabet stands for all builds. */
    if (!script->url || str_compare(function.url, str_of(script->url)) < 0)
        script->url = pool_copy(m->pool, function.url);
    const bool is_left_over = !is_paired && minified_name_is_arbitrary(m, function);
    script->rows_left_over += is_left_over;
    for (side s = SIDE_BASE; s < SIDES; s++) {
        script->self[s] = sum_capped(script->self[s], self[s]);
        script->left_over[s] = sum_capped(script->left_over[s], is_left_over ? self[s] : 0);
    }
}

/* Where only one side has time left over, functions came or went, and the rest kept their places.
 */
static bool is_rebuilt(const minified_script *script)
{
    bool rebuilt = script->url != NULL;
    for (side s = SIDE_BASE; s < SIDES; s++)
        rebuilt &= script->left_over[s] > 0 &&
                   script->left_over[s] > (script->self[s] - 1) / REBUILT_SHARE;
    return rebuilt;
}

bool minified_was_rebuilt(minified_scripts *m, call_frame function)
{
    const minified_script *script =
        minified_name_is_arbitrary(m, function) ? script_at(m, function.url) : NULL;
    return script && is_rebuilt(script);
}

table *minified_rebuilt_table(const minified_scripts *m, const size_t runs[SIDES])
{
    static const column columns[REBUILT_COLUMNS] = {
        [REBUILT_URL] = {"url", COLUMN_URL, MERGE_KEY, ROLE_URL},
        [REBUILT_FUNCTIONS] = {"functions", COLUMN_INTEGER},
        [REBUILT_BASE] = {"base_self_us", COLUMN_TIME},
        [REBUILT_NEW] = {"new_self_us", COLUMN_TIME},
    };
    table *out = table_create(pool_job(m->pool), columns, REBUILT_COLUMNS,
                              &(row_choice){.sort = columns[REBUILT_NEW].name});
    for (size_t i = 0; out && i < m->all.count; i++) {
        const minified_script *script = &m->all.items[i];
        if (is_rebuilt(script))
            table_add(out,
                      (cell[]){cell_text(str_of(script->url)), cell_number(script->rows_left_over),
                               cell_number(script->left_over[SIDE_BASE] / (int64_t)runs[SIDE_BASE]),
                               cell_number(script->left_over[SIDE_NEW] / (int64_t)runs[SIDE_NEW])});
    }
    return out;
}
