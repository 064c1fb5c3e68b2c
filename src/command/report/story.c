/* Tells the critical path of a range as a few steps in time order. */
#include "analysis/path/path.h"
#include "analysis/tasks/wake_ups.h"
#include "command/report/report.h"
#include "names/url.h"

/* Past so many kinds of step on other threads, the threads are not told apart. */
enum { MOST_STEPS = 48 };

/* Steps that are alike, added up. The row has their names. */
typedef struct {
    wait_cause kind;
    const cell *named_by; /* or NULL */
    str elsewhere;
    int64_t count, time, guessed_time, time_before_guess, positions;
} story_step;

typedef struct {
    story_step steps[MOST_STEPS + CAUSES];
    size_t count;
    int64_t whole, work;
} story;

static wait_cause kind_of(const cell *row)
{
    wait_cause kind = CAUSES - 1;
    while (kind > CAUSE_UNKNOWN && !str_is(text_of(row[STEPS_KIND]), cause_names[kind]))
        kind--;
    return kind;
}

static bool is_work(wait_cause kind)
{
    return kind == CAUSE_RUN || kind == CAUSE_QUEUE;
}

static story_step *step_for(report *r, story *s, table *rows, const cell *row)
{
    story_step own = {kind_of(row), .elsewhere = text_of(row[STEPS_ELSEWHERE])};
    const bool is_named =
        report_stands_out(row[is_work(own.kind) ? STEPS_NAMED_TIME : STEPS_TIME].number, s->whole);
    if (s->count >= MOST_STEPS)
        own.elsewhere = STR("");
    for (story_step *step = s->steps; !is_named && step < s->steps + s->count; step++)
        if (!step->named_by && step->kind == own.kind && str_equal(step->elsewhere, own.elsewhere))
            return step;
    const cell *kept = table_copy_row(r->query->pool, rows, row);
    if (!kept || s->count == COUNT_OF(s->steps))
        return NULL;
    own.named_by = is_named ? kept : NULL;
    own.elsewhere = own.elsewhere.len ? text_of(kept[STEPS_ELSEWHERE]) : STR("");
    s->steps[s->count] = own;
    return &s->steps[s->count++];
}

static void gather_steps(report *r, table *rows, story *s)
{
    table_cursor c = table_open(rows);
    for (const cell *row; (row = table_next(&c));)
        s->whole = sum_capped(s->whole, row[STEPS_TIME].number);
    c = table_open(rows);
    for (const cell *row; (row = table_next(&c));) {
        story_step *step = step_for(r, s, rows, row);
        const int64_t time = row[STEPS_TIME].number;
        if (!step)
            continue;
        step->count += row[STEPS_COUNT].number;
        step->time = sum_capped(step->time, time);
        step->guessed_time = sum_capped(step->guessed_time, row[STEPS_GUESSED_TIME].number);
        step->time_before_guess =
            sum_capped(step->time_before_guess, row[STEPS_TIME_BEFORE_GUESS].number);
        step->positions = sum_capped(step->positions, row[STEPS_POSITIONS].number);
        s->work = sum_capped(s->work, is_work(step->kind) ? time : 0);
    }
}

/* In a phrase, F is the function, D the detail and W the function or the browser's work. */
static const char *phrase_of(const story_step *step)
{
    const cell *row = step->named_by;
    const bool has_function = row && text_of(row[STEPS_FUNCTION]).len,
               has_detail = row && text_of(row[STEPS_DETAIL]).len;
    switch (step->kind) {
    case CAUSE_RUN:
        return !row                                                ? "code ran"
               : row[STEPS_NAMED_TIME].number < step->time / 4 * 3 ? "W and other code ran"
                                                                   : "W ran";
    case CAUSE_QUEUE:
        return row ? "it queued behind W" : "it queued behind other tasks";
    case CAUSE_NETWORK:
        if (!has_detail)
            return has_function ? "F waited for the network" : "it waited for the network";
        if (str_starts(text_of(row[STEPS_DETAIL]), "ws"))
            return has_function ? "it awaited D, where F had sent last"
                                : "it awaited a message from D";
        return has_function ? "F fetched D" : "it fetched D";
    case CAUSE_COMPILE:
        return has_detail ? "D was parsed" : "scripts were parsed";
    case CAUSE_TIMER:
        return has_function ? "F set a timer" : "it waited for a timer";
    case CAUSE_MESSAGE:
        return has_function ? "F posted a message" : "it waited for a message";
    case CAUSE_FRAME:
        return has_function ? "F asked for a frame" : "it waited for a frame";
    case CAUSE_INPUT:
        return "it waited for input";
    default:
        return "it waited for something that the trace does not show";
    }
}

static void add_name(report *r, const cell *row, char which)
{
    const call_frame function = {text_of(row[STEPS_FUNCTION]), text_of(row[STEPS_URL]),
                                 (uint32_t)max64(0, row[STEPS_LINE].number),
                                 (uint32_t)max64(0, row[STEPS_COLUMN].number)};
    if (which != 'D' && function.name.len)
        report_add_function(r, function, STR(""));
    else if (which == 'D')
        findings_add_name(r->findings, url_short(text_of(row[STEPS_DETAIL])), 48);
    else if (buffer_add_str(r->words, STR("the browser's ")))
        findings_add_name(r->findings, text_of(row[STEPS_DETAIL]), 48);
}

static bool is_all_guessed(const story_step *step)
{
    return step->guessed_time > step->time / 10 * 9;
}

static void tell_step(report *r, const story_step *step)
{
    for (const char *p = phrase_of(step); *p; p++) {
        if (step->named_by && strchr("FDW", *p))
            add_name(r, step->named_by, *p);
        else
            buffer_add_char(r->words, *p);
    }
    const bool is_own_script =
        step->named_by && str_equal(text_of(step->named_by[STEPS_DETAIL]), step->elsewhere);
    if (step->elsewhere.len && !is_own_script &&
        buffer_add_str(r->words, step->kind == CAUSE_MESSAGE ? STR(" to ") : STR(" in ")))
        findings_add_name(r->findings, url_short(step->elsewhere), 48);
    buffer_printf(r->words, " (%s", format_time(step->time).text);
    if (step->count > 1 && !is_work(step->kind))
        buffer_printf(r->words, " in %s waits", format_count(step->count).text);
    if (step->guessed_time > step->time / 10)
        buffer_add_str(r->words, is_all_guessed(step) ? STR(", a guess") : STR(", partly a guess"));
    buffer_add_char(r->words, ')');
}

/* The earliest of those that stand out and are still untold; or NULL. */
static story_step *next_to_tell(story *s)
{
    story_step *first = NULL;
    for (story_step *step = s->steps; step < s->steps + s->count; step++)
        if (step->count && report_stands_out(step->time, s->whole) &&
            (!first || step->positions / step->count < first->positions / first->count))
            first = step;
    return first;
}

static bool is_only_own_work(const story *s)
{
    for (const story_step *step = s->steps; step < s->steps + s->count; step++)
        if (report_stands_out(step->time, s->whole) &&
            (step->kind != CAUSE_RUN || step->elsewhere.len))
            return false;
    return true;
}

bool tell_story(report *r, bool mostly_worked)
{
    story s = {0};
    if (r->summed[REPORT_PATH].rows)
        gather_steps(r, r->summed[REPORT_PATH].rows, &s);
    if (s.whole == 0 || (mostly_worked && is_only_own_work(&s)))
        return false;
    report_open_verdict(r, s.whole - s.work, s.whole);
    size_t told = 0;
    bool hides_guess = false; /* that the steps so far lead to, and that is too short to be told */
    for (story_step *step; (step = next_to_tell(&s)); step->count = 0) {
        buffer_add_str(r->words, told++ ? STR("; then ") : STR(""));
        tell_step(r, step);
        hides_guess =
            !is_all_guessed(step) && (hides_guess || step->time_before_guess > step->time / 2);
    }
    buffer_add_str(r->words, hides_guess ? STR("; a link on the way is a guess") : STR(""));
    buffer_add_str(r->words, told ? STR("") : STR("no step took a tenth of the time"));
    return true;
}
