/* The findings that say whether the time was work or waiting, and for what. */
#include "analysis/samples/native.h"
#include "analysis/tasks/waits.h"
#include "command/report/report.h"
#include "names/url.h"
#include "render/cells.h"
#include "table/frame_kind.h"

/* Percentages of the range. What is below STANDS_OUT is a sliver, and explains nothing. */
enum { MOSTLY = 70, PARTLY = 30, STANDS_OUT = 10, NOTABLE_WAIT = 2, MOST_WAITS = 2 };

#define SHORTEST_NOTABLE_WAIT (100 * MS)

typedef struct {
    int64_t whole, idle, busiest_time;
    char busiest[16];
} account;

static account say_account(report *r)
{
    table *rows = r->summed[REPORT_ACTIVITY].rows;
    account found = {.whole = rows->whole};
    table_cursor c = table_open(rows);
    for (const cell *row; (row = table_next(&c));) {
        const str name = role_text(rows, row, ROLE_NAME);
        const int64_t time = role_number(rows, row, ROLE_SELF);
        if (scale_by(time, 1000, max64(found.whole, 1)) > 0)
            buffer_printf(r->words, "%s%s %s", findings_have_begun(r->findings) ? " + " : "",
                          name.ptr, format_time(time).text);
        if (str_is(name, "idle")) {
            found.idle = time;
        } else if (time > found.busiest_time && name.len < sizeof found.busiest) {
            found.busiest_time = time;
            memcpy(found.busiest, name.ptr, name.len + 1);
        }
    }
    report_end_line(r, "Account");
    return found;
}

/* Waits */

static void add_what_was_awaited(report *r, const cell *row)
{
    static const struct {
        const char *cause, *alone, *before, *after;
        bool is_url;
    } phrases[] = {
        {"network", "the network", "", " to be fetched", true},
        {"compile", "a script to be parsed", "", " to be parsed", true},
        {"timer", "a timer", "a timer that ", " set"},
        {"message", "a message", "a message from ", ""},
        {"input", "the user's input"},
        {"frame", "the next frame"},
    };
    const str detail = text_of(row[WAITED_DETAIL]);
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        if (!str_is(text_of(row[WAITED_CAUSE]), phrases[i].cause))
            continue;
        const bool has_detail = detail.len && phrases[i].before;
        buffer_add_str(r->words, str_of(has_detail ? phrases[i].before : phrases[i].alone));
        if (!has_detail)
            return;
        findings_add_name(r->findings, phrases[i].is_url ? url_short(detail) : detail, 0);
        buffer_add_str(r->words, row[WAITED_FOR_FETCHING].number > 0
                                     ? STR(" to be fetched and parsed")
                                     : str_of(phrases[i].after));
    }
}

/* Over a whole recording, an idle page waits for timers, input and frames as a matter of course. */
static bool is_worth_naming(const report *r, const cell *row, int64_t least)
{
    const str cause = text_of(row[WAITED_CAUSE]);
    if (row[WAITED_TIME].number < least || str_is(cause, "unknown"))
        return false;
    return r->query->result.range || str_is(cause, "network") || str_is(cause, "compile");
}

/* Says whether there was any wait of at least that length. */
static bool add_waits(report *r, const char *opening, int64_t least)
{
    int named = 0;
    table_cursor c = table_open(r->summed[REPORT_WAITS].rows);
    for (const cell *row; named < MOST_WAITS && (row = table_next(&c));) {
        if (!is_worth_naming(r, row, least))
            continue;
        buffer_printf(r->words, "%s%s for ", named++ ? ", and " : opening,
                      format_time(row[WAITED_TIME].number).text);
        add_what_was_awaited(r, row);
        if (row[WAITED_COUNT].number > 1)
            buffer_printf(r->words, " (%s waits)", format_count(row[WAITED_COUNT].number).text);
        else if (r->single_file)
            buffer_printf(r->words, " (%s)", text_of(row[WAITED_LONGEST_ID]).ptr);
    }
    table_close(&c);
    return named > 0;
}

void say_waits(report *r)
{
    add_waits(
        r, "",
        max64(SHORTEST_NOTABLE_WAIT, scale_by(report_metric(r, STAT_WALL), NOTABLE_WAIT, 100)));
    findings_end(r->findings, "Waits", FINDING_PLAIN, KIND_WAITS);
}

static void add_waiting(report *r, const account *a)
{
    const int64_t least = scale_by(a->whole, STANDS_OUT, 100);
    table *waits = r->summed[REPORT_WAITS].rows;
    const cell *first = table_row_count(waits) ? table_first_row(waits) : NULL;
    const bool one_cause = first && is_worth_naming(r, first, a->idle / 4 * 3);
    if (!one_cause)
        buffer_printf(r->words, "idle for %s", format_percent(a->idle, a->whole).text);
    if (!add_waits(r, one_cause ? "the thread waited " : "; the thread waited ", least) &&
        report_metric(r, STAT_REQUESTS) > 0)
        buffer_printf(r->words, ", with %s request%s open (list requests)",
                      format_count(report_metric(r, STAT_REQUESTS)).text,
                      plural(report_metric(r, STAT_REQUESTS)));
}

/* Work */

bool report_can_blame(const table *ranking, const cell *row)
{
    const str name = role_text(ranking, row, ROLE_NAME);
    if (!kind_is_event(role_cell(ranking, row, ROLE_KIND)))
        return !names_a_state(name);
    return !name_only_wraps(name) && !str_is(name, "CpuProfiler::StartProfiling");
}

/* Says whether any row stands out. */
static bool add_hottest(report *r, int64_t whole)
{
    table *ranking = r->summed[REPORT_RANKING].rows;
    table_cursor c = table_open(ranking);
    const cell *row = table_next(&c);
    while (row && !report_can_blame(ranking, row))
        row = table_next(&c);
    const bool stands_out = row && report_stands_out(row[NATIVE_SELF].number, whole);
    if (stands_out) {
        buffer_add_str(r->words, kind_is_event(row[NATIVE_KIND])
                                     ? STR("; the most time went to the browser's ")
                                     : STR("; the hottest function is "));
        report_add_function(r, table_frame(ranking, row), text_of(row[NATIVE_CALLER]));
        buffer_printf(r->words, " (%s)", format_percent(row[NATIVE_SELF].number, whole).text);
    }
    table_close(&c);
    return stands_out;
}

/* Where the work is spread over many functions, the timing or the caller above them explains it. */
static void add_what_holds_the_work(report *r, int64_t whole)
{
    const cell *task = r->single_file ? report_longest_row(r, REPORT_TASKS) : NULL;
    const bool lies_inside = task && task[TASK_DUR].number <= whole;
    buffer_add_str(r->words, STR("; no function stands out"));
    if (lies_inside && task[TASK_SUBTREE_TIME].number >= scale_by(whole, STANDS_OUT, 100)) {
        buffer_printf(r->words, ", but %s is under ",
                      format_percent(task[TASK_SUBTREE_TIME].number, whole).text);
        findings_add_name(r->findings, text_of(task[TASK_SUBTREE]), 0);
    }
}

/* Without samples, the ranking is of slices. */
static void add_heaviest_slice(report *r, int64_t whole)
{
    table *ranking = r->summed[REPORT_RANKING].rows;
    const cell *row = table_row_count(ranking) ? table_first_row(ranking) : NULL;
    const int64_t self = row ? role_number(ranking, row, ROLE_SELF) : 0;
    if (self <= 0 || !report_stands_out(self, whole))
        return;
    buffer_add_str(r->words, STR("; the most time went to "));
    findings_add_name(r->findings, role_text(ranking, row, ROLE_NAME), 0);
    buffer_printf(r->words, " (%s)", format_percent(self, whole).text);
}

static void add_work(report *r, const account *a)
{
    buffer_printf(r->words, "%s for %s", a->busiest,
                  format_percent(a->busiest_time, a->whole).text);
    if (report_metric(r, STAT_RECORDER) > a->whole / 2)
        buffer_add_str(r->words, STR("; this is the recorder's own start-up"));
    else if (r->summed[REPORT_RANKING].kind == BY_SLICES)
        add_heaviest_slice(r, a->whole);
    else if (r->summed[REPORT_RANKING].kind == AS_ASKED && !add_hottest(r, a->whole) &&
             a->idle < a->whole / 2)
        add_what_holds_the_work(r, a->whole);
}

bool report_stands_out(int64_t time, int64_t whole)
{
    return scale_by(time, 100, whole) >= STANDS_OUT;
}

void report_open_verdict(report *r, int64_t waiting, int64_t whole)
{
    const int64_t percent = scale_by(waiting, 100, whole);
    buffer_add_str(r->words, percent >= MOSTLY   ? STR("mostly waiting: ")
                             : percent <= PARTLY ? STR("mostly work: ")
                                                 : STR("part waiting, part work: "));
}

static void add_waiting_and_work(report *r, const account *a)
{
    const int64_t idle_percent = scale_by(a->idle, 100, a->whole);
    const bool waits = idle_percent > PARTLY, works = idle_percent < MOSTLY;
    report_open_verdict(r, a->idle, a->whole);
    if (waits)
        add_waiting(r, a);
    if (waits && works)
        buffer_add_str(r->words, STR("; "));
    if (works)
        add_work(r, a);
}

void say_verdict(report *r)
{
    const account a = say_account(r);
    if (a.whole == 0)
        return;
    if (!tell_story(r, scale_by(a.idle, 100, a.whole) <= PARTLY))
        add_waiting_and_work(r, &a);
    findings_end(r->findings, "Verdict", FINDING_PLAIN, KIND_VERDICT);
    r->is_mostly_idle = a.idle > a.whole / 2;
}
