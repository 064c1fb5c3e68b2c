#include "export/stack_list.h"

void stack_list_open(stack_list *list, table *rows)
{
    list->pool = list->frames.pool = rows->pool;
    list->rows = table_open(rows);
    list->row = table_next(&list->rows);
    list->is_in_bytes = rows->columns[role_column(rows, ROLE_TOTAL)].type == COLUMN_BYTES;
    list->has_samples = list->row && role_number(rows, list->row, ROLE_SAMPLES) != UNKNOWN;
}

static int64_t amount(const stack_list *list, column_role role)
{
    return max64(0, role_number(list->rows.table, list->row, role));
}

/* Times come from the totals, since those hold for a tree of callers too. */
static bool take_row(stack_list *list)
{
    const table *t = list->rows.table;
    const int64_t total = amount(list, ROLE_TOTAL), samples = amount(list, ROLE_SAMPLES);
    stack_level *caller = list->levels.count ? &VEC_LAST(list->levels) : NULL;
    if (total < list->min) {
        if (caller)
            caller->samples += samples;
        return true;
    }
    if (caller)
        caller->time -= total;
    const uint32_t frame = dict_add(&list->frames, frame_to_key(table_frame(t, list->row)));
    return frame != NO_ID &&
           VEC_PUSH(list->pool, list->levels, (stack_level){frame, total, samples});
}

bool stack_list_next(stack_list *list)
{
    if (list->listed)
        list->levels.count--;
    list->listed = false;
    while (list->row || list->levels.count) {
        if (list->row && (size_t)amount(list, ROLE_DEPTH) >= list->levels.count) {
            if (!take_row(list))
                return false;
            list->row = table_next(&list->rows);
            continue;
        }
        const stack_level own = VEC_LAST(list->levels);
        list->listed =
            (own.time > 0 || own.samples > 0) &&
            (!list->name || pattern_matches(list->name, dict_str(&list->frames, own.frame)));
        if (list->listed)
            return true;
        list->levels.count--;
    }
    return false;
}
