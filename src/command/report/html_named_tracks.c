/* The named tracks in the HTML report. Each has a chart, and an entry in the menu with its totals.
 */
#include "analysis/registry.h"
#include "command/report/html_entries.h"

enum { MOST_NAMED_TRACKS = 24, BARS_OF_NAMED_TRACKS = 48000 };

/* It becomes the current entry of the menu. */
static void add_entry_of_track(thread_adder *a, uint32_t track, int64_t busy)
{
    panel_maker *c = a->maker;
    view *of_all = c->view, own = *of_all;
    if (track != NO_ID && !view_of_thread(&own, c, track))
        return;
    c->view = &own;
    c->thread = (int64_t)table_row_count(c->tables[TABLE_OF_THREADS]);
    add_menu_entry(a, track, busy);
    add_panel(c, STR(""), NULL);
    c->view = of_all;
}

/* Selectors of stacks and slices are about the threads, so then there are none. */
void add_named_tracks(panel_maker c, const query *q)
{
    selectors wanted = q->options.selectors;
    if (selectors_need(&wanted))
        return;
    wanted.tracks = (string_list){(const char *[]){"*"}, 1};
    wanted.may_match_nothing = wanted.takes_spare_tracks = true;
    view of_tracks;
    if (!view_derive(&of_tracks, c.view, c.pool, (view_change){.selectors = &wanted}) ||
        !of_tracks.selection->chosen_count)
        return;
    c.view = &of_tracks;
    c.has_stacks = false;
    thread_adder a;
    table *tracks = adder_begin(&a, &c, q);
    a.is_of_tracks = true;
    const size_t count = of_tracks.selection->chosen_count;
    const int64_t together = (int64_t)table_row_count(c.tables[TABLE_OF_THREADS]);
    int64_t left_out = 0;
    if (tracks && count > 1)
        add_entry_of_track(&a, NO_ID, UNKNOWN);
    table_cursor busiest = tracks ? table_open(tracks) : (table_cursor){0};
    for (const cell *row; (row = table_next(&busiest)) && row[THREAD_BUSY].number;) {
        const uint32_t id = (uint32_t)row[THREAD_INDEX].number;
        if (a.charts == MOST_NAMED_TRACKS) {
            left_out++;
            continue;
        }
        add_entry_of_track(&a, id, row[THREAD_BUSY].number);
        add_chart(&a, id, of_tracks.trace->threads.items[id].name, c.thread,
                  BARS_OF_NAMED_TRACKS / min_size(count, MOST_NAMED_TRACKS));
    }
    table_close(&busiest);
    c.thread = 0;
    note_omitted(&c, "track", left_out);
    c.thread = together;
    note_omitted(&c, "chart", left_out);
}
