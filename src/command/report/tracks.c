/* The findings on tracks: those of React, and any in a trace whose threads have nothing to rank. */
#include "command/report/tracks.h"

#include "base/shell.h"
#include "trace/track_lanes.h"

enum { NAMED_ROWS = 3, WIDEST_NAME = 40 };

#define SPARE_TRACKS(glob)                                                                         \
    {                                                                                              \
        .tracks = {(const char *[]){glob}, 1}, .may_match_nothing = true,                          \
        .takes_spare_tracks = true                                                                 \
    }

static const selectors all_tracks = SPARE_TRACKS("*"), components = SPARE_TRACKS(COMPONENTS_TRACK),
                       lanes_of_react = SPARE_TRACKS("Scheduler \xe2\x9a\x9b/*");

void ask_about_tracks(const options *o, summed_question summed[REPORT_QUESTIONS])
{
    const selectors *s = &o->selectors;
    const selectors *const own[] = {[REPORT_ON_TRACKS] = &all_tracks,
                                    [REPORT_COMPONENTS] = &components,
                                    [REPORT_REACT_LANES] = &lanes_of_react};
    summed[REPORT_TRACKS].is_skipped = s->threads.count || s->processes.count || selectors_need(s);
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        summed[i].question.selectors = own[i];
        summed[i].is_skipped = summed[REPORT_TRACKS].is_skipped;
    }
}

static bool has_rows(const report *r, report_section which)
{
    return !r->summed[which].is_skipped && table_row_count(r->summed[which].rows);
}

static bool has_only_tracks(const report *r)
{
    const summed_question *ranking = &r->summed[REPORT_RANKING];
    return has_rows(r, REPORT_TRACKS) &&
           (ranking->kind == BY_SPANS || !table_row_count(ranking->rows));
}

static void add_first_rows(report *r, report_section which, column_role by)
{
    table *rows = r->summed[which].rows;
    table_cursor c = table_open_first(rows, NAMED_ROWS);
    const char *gap = "";
    for (const cell *row; (row = table_next(&c)); gap = ", ") {
        buffer_add_str(r->words, str_of(gap));
        findings_add_name(r->findings, role_text(rows, row, ROLE_NAME), WIDEST_NAME);
        buffer_printf(r->words, " %s", format_time(role_number(rows, row, by)).text);
        if (role_number(rows, row, ROLE_COUNT) > 1)
            buffer_printf(r->words, " (x%s)",
                          format_count(role_number(rows, row, ROLE_COUNT)).text);
    }
}

static int64_t count_cascading_updates(report *r)
{
    table *rows = r->summed[REPORT_REACT_LANES].rows;
    int64_t count = 0;
    table_cursor c = table_open(rows);
    for (const cell *row; (row = table_next(&c));)
        if (str_is(role_text(rows, row, ROLE_NAME), "Cascading Update"))
            count = role_number(rows, row, ROLE_COUNT);
    return count;
}

static void say_react(report *r)
{
    buffer_add_str(r->words, STR("most self time: "));
    add_first_rows(r, REPORT_COMPONENTS, ROLE_SELF);
    report_end_line(r, "React");
    const int64_t cascades = count_cascading_updates(r);
    if (cascades)
        buffer_printf(r->words,
                      "%s cascading update%s: state was set while an update was under way",
                      format_count(cascades).text, plural(cascades));
    findings_end(r->findings, NULL, FINDING_PLAIN, KIND_REACT);
}

void say_tracks(report *r)
{
    if (has_rows(r, REPORT_COMPONENTS))
        say_react(r);
    if (!has_only_tracks(r))
        return;
    add_first_rows(r, REPORT_TRACKS, ROLE_BUSY);
    report_end_line(r, "Tracks");
    buffer_add_str(r->words, STR("most self time on them: "));
    add_first_rows(r, REPORT_ON_TRACKS, ROLE_SELF);
    report_end_line(r, NULL);
}

/* V8 cannot see into code that it optimized before the profiler started. */
void caution_of_inlined_components(report *r)
{
    table *ranking = r->summed[REPORT_RANKING].rows;
    table_cursor c = table_open_first(ranking, NAMED_ROWS);
    for (const cell *row; (row = table_next(&c));) {
        const str name = role_text(ranking, row, ROLE_NAME);
        if ((!str_is(name, "renderWithHooks") && !str_is(name, "react_stack_bottom_frame") &&
             !str_is(name, "react-stack-bottom-frame")) ||
            role_number(ranking, row, ROLE_SELF) <
                max64(LONG_TASK, report_metric(r, STAT_BUSY) / 5))
            continue;
        findings_add_name(r->findings, name, 0);
        buffer_add_str(
            r->words,
            STR(" has the time of components that V8 had inlined; record from before the load"));
        findings_end(r->findings, "Caution", FINDING_PLAIN, KIND_CAUTION);
    }
}

#define TOP_OF_COMPONENTS "top --track '" COMPONENTS_TRACK "'"
#define TOP_OF_TRACKS "top --track '*'"

static void suggest_top(report *r, const char *glob)
{
    report_add_command(r, r->words, "top", STR(""));
    buffer_add_str(r->words, STR(" --track"));
    shell_add_word(r->words, str_of(glob));
    findings_end(r->findings, "Next", FINDING_COMMAND, KIND_NEXT);
}

void suggest_tracks(report *r)
{
    if (has_rows(r, REPORT_COMPONENTS))
        suggest_top(r, COMPONENTS_TRACK);
    if (has_rows(r, REPORT_COMPONENTS) && count_cascading_updates(r)) {
        report_add_command(r, r->words, "top --by arg:detail.devtools.properties", STR(""));
        buffer_add_str(r->words, STR(" --track 'Scheduler*' --where 'name=Cascading*'"));
        findings_end(r->findings, "Next", FINDING_COMMAND, KIND_NEXT);
    }
    if (!has_only_tracks(r))
        return;
    report_add_command(r, r->words, "list tracks", STR(""));
    findings_end(r->findings, "Next", FINDING_COMMAND, KIND_NEXT);
    suggest_top(r, "*");
}

static bool add_section(report *r, report_section which, const char *name)
{
    return query_add_section(r->query, (section){(int)which, name, r->summed[which].rows});
}

bool add_sections_of_tracks(report *r)
{
    return (!has_rows(r, REPORT_COMPONENTS) ||
            add_section(r, REPORT_COMPONENTS, TOP_OF_COMPONENTS)) &&
           (!has_only_tracks(r) || (add_section(r, REPORT_TRACKS, "list tracks") &&
                                    add_section(r, REPORT_ON_TRACKS, TOP_OF_TRACKS)));
}
