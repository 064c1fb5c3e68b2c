#include "table/idle_row.h"

bool table_ranks_samples(const table *t)
{
    return role_column(t, ROLE_SELF) >= 0 && role_column(t, ROLE_COUNT) < 0 &&
           role_column(t, ROLE_DEPTH) < 0;
}

bool row_is_idle(const table *t, const cell *row)
{
    return str_is(role_text(t, row, ROLE_NAME), IDLE_NAME);
}

void idle_row_make_room(table *t)
{
    t->has_room_for_idle = t->choice.spares_idle && t->choice.limit && !t->choice.keep_heaviest;
    t->choice.limit += t->has_room_for_idle;
}

void idle_row_give_up_room(table *t)
{
    t->choice.limit -= t->has_room_for_idle;
    t->has_room_for_idle = false;
}

void idle_row_settle(table *t)
{
    bool is_kept = false;
    table_cursor c = t->has_room_for_idle ? table_open(t) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c));)
        is_kept |= row_is_idle(t, row);
    if (!is_kept)
        idle_row_give_up_room(t);
}
