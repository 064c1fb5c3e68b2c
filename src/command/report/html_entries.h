/* Adds one thread or track to the HTML report: its entry in the menu, and its flame chart. */
#ifndef COMMAND_REPORT_HTML_ENTRIES_H
#define COMMAND_REPORT_HTML_ENTRIES_H

#include "command/report/html_maker.h"

typedef struct {
    panel_maker *maker;
    const query *query;
    const selection *of_report;
    size_t charts;
    size_t foci_of_chosen; /* those of another thread follow them */
    bool is_of_steps;
    bool is_of_tracks; /* beside the threads, rather than in their place as with --track */
    bool lacks_detail; /* the charts of the chosen threads have less than all */
} thread_adder;

/* For the threads of c->view. Gives them, the busiest first; or NULL on failure. */
table *adder_begin(thread_adder *a, panel_maker *c, const query *q);

void describe_thread(buffer *out, const trace *t, uint32_t thread);
bool view_of_thread(view *out, const panel_maker *c, uint32_t thread);
bool is_drawn_as_stacks(const thread_adder *a, uint32_t thread);

/* The files and selectors of a command about that thread, or with NO_ID about the chosen ones. */
cell words_for(const thread_adder *a, uint32_t thread);

void add_menu_entry(const thread_adder *a, uint32_t thread, int64_t busy);

/* `entry` is the thread's own in the menu, or UNKNOWN. */
void add_chart(thread_adder *a, uint32_t thread, str label, int64_t entry, size_t most_bars);

/* html_named_tracks.c: the tracks that --track would choose, beside the threads. */
void add_named_tracks(panel_maker c, const query *q);

#endif
