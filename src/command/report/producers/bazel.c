/* The report on a profile of Bazel's. */
#include "analysis/build/action_count.h"
#include "analysis/build/phases.h"
#include "analysis/path/path.h"
#include "command/report/producers/producer.h"
#include "render/grid.h"
#include "runs/sections.h"

enum {
    PHASES,
    PATH_IN_ORDER,
    CRITICAL_PATH,
    MNEMONICS,
    WAITS,
    COUNTERS,
    ACTIONS,
    COLLECTIONS,
    COUNTED
};

/* Among the columns of top by slices. */
#define NAME_AND_TOTAL (GRID_BIT(0) | GRID_BIT(3))
#define WITH_COUNT_AND_MAX (NAME_AND_TOTAL | GRID_BIT(1) | GRID_BIT(5))

/* With -r, `list path` is about that range, so the report then ranks the path's actions. */
static table *present_path(report *r, table *const *rows)
{
    return r->query->result.range ? NULL : rows[PATH_IN_ORDER];
}

static table *present_path_in_range(report *r, table *const *rows)
{
    return r->query->result.range ? rows[CRITICAL_PATH] : NULL;
}

static const producer_section sections[] = {
    [PHASES] = {"Phases", "list phases --sort dur_us", 4,
                .columns = GRID_BIT(BUILD_PHASE_START) | GRID_BIT(BUILD_PHASE_DUR) |
                           GRID_BIT(BUILD_PHASE_NAME)},
    [PATH_IN_ORDER] = {"Critical path", "list path", 8,
                       GRID_BIT(STEP_START) | GRID_BIT(STEP_DUR) | GRID_BIT(STEP_DETAIL),
                       .present = present_path},
    [CRITICAL_PATH] = {"Critical path", "top -t all --where 'cat=critical path*'", 5,
                       NAME_AND_TOTAL, .needs_all_rows = true, .present = present_path_in_range},
    [MNEMONICS] = {"Mnemonics", "top " MNEMONICS_FLAGS " --sort total_us", 5, WITH_COUNT_AND_MAX},
    [WAITS] = {"Queues", "top --by category --where 'cat~^[Rr]emote|resource lock' --sort total_us",
               5, WITH_COUNT_AND_MAX, .needs_all_rows = true},
    [COUNTERS] = {NULL, "list counters", .needs_all_rows = true},
    [ACTIONS] = {NULL, "stat " ACTIONS_FLAGS, .needs_all_rows = true},
    [COLLECTIONS] = {NULL, "top --where 'cat=gc notification'", .needs_all_rows = true},
    [COUNTED] = {NULL, "list counters", .needs_all_rows = true, .analysis = &counted_actions,
                 .is_internal = true},
};

/* For a finding whose section has no table on the screen to show its command. */
static void end_with_command(report *r, const char *label, size_t which)
{
    if (!findings_have_begun(r->findings))
        return;
    producer_end_line(r, label);
    report_add_command(r, r->words, sections[which].command, STR(""));
    findings_end(r->findings, NULL, FINDING_COMMAND, KIND_NEXT);
}

typedef struct {
    int64_t count, total;
} amount;

/* Adds up the rows of a ranking whose names hold `part`. */
static amount amount_of(table *ranking, const char *part)
{
    amount sum = {0};
    table_cursor c = table_open(ranking);
    for (const cell *row; (row = table_next(&c));) {
        if (!strstr(role_text(ranking, row, ROLE_NAME).ptr, part))
            continue;
        sum.count += role_number(ranking, row, ROLE_COUNT);
        sum.total = sum_capped(sum.total, role_number(ranking, row, ROLE_TOTAL));
    }
    return sum;
}

/* The highest value of the counters of that name, or a negative number if there are none. */
static double peak_of(table *counters, const char *name)
{
    const int max = table_column(counters, "max");
    double peak = -1;
    table_cursor c = table_open(counters);
    for (const cell *row; (row = table_next(&c));)
        if (str_is(role_text(counters, row, ROLE_NAME), name) && real_of(row[max]) > peak)
            peak = real_of(row[max]);
    return peak;
}

static void say_critical_path(report *r, table *const *rows)
{
    const amount steps = amount_of(rows[CRITICAL_PATH], "");
    const int64_t wall = producer_sum(rows[ACTIONS], STAT_WALL);
    if (steps.count)
        buffer_printf(r->words, "The critical path has %s action%s and takes %s, %s of %s",
                      format_count(steps.count).text, plural(steps.count),
                      format_time(steps.total).text, format_percent(steps.total, wall).text,
                      format_time(wall).text);
    else
        buffer_printf(r->words, "%s, with no action on a critical path", format_time(wall).text);
    producer_end_line(r, "Build");
}

/* The counter is of all actions, so it cannot stand in for those that a selector chose. */
static bool chooses_among_actions(const selectors *s)
{
    return s->threads.count || s->processes.count || selectors_need(s);
}

/* A slim profile merges short actions into slices of another category. */
static bool slices_lack_work(int64_t of_slices, int64_t counted)
{
    return counted - of_slices > of_slices / 20;
}

static void say_parallelism(report *r, table *const *rows)
{
    const bool may_count = !chooses_among_actions(&r->query->options.selectors);
    bool has_counted = false;
    int64_t busy = 0, active = 0;
    /* Each has one row for each file. */
    table_cursor slices = table_open(rows[ACTIONS]), counter = table_open(rows[COUNTED]);
    for (const cell *row; (row = table_next(&slices));) {
        const cell *counted = table_next(&counter);
        const int64_t work = max64(row[STAT_BUSY].number, 0);
        const bool counts =
            may_count && counted && slices_lack_work(work, counted[COUNTED_WORK].number);
        busy = sum_capped(busy, counts ? counted[COUNTED_WORK].number : work);
        active = sum_capped(active, counts ? counted[COUNTED_ACTIVE].number
                                           : max64(row[STAT_ACTIVE].number, 0));
        has_counted |= counts;
    }
    table_close(&counter);
    if (!active)
        return;
    buffer_printf(r->words, "%s of work in %s: %.1f at once", format_time(busy).text,
                  format_time(active).text, (double)busy / (double)active);
    const double most = peak_of(rows[COUNTERS], ACTION_COUNTER);
    if (most >= 1)
        buffer_printf(r->words, ", and at most %.0f", most);
    if (has_counted)
        buffer_printf(r->words, " (by the counter '" ACTION_COUNTER "')");
    end_with_command(r, "Actions", has_counted ? COUNTERS : ACTIONS);
}

static void say_queueing(report *r, table *waits)
{
    const amount remote = amount_of(waits, "queuing"), local = amount_of(waits, "resource lock");
    if (remote.count)
        buffer_printf(r->words, "%s in %s wait%s for an executor", format_time(remote.total).text,
                      format_count(remote.count).text, plural(remote.count));
    if (local.count)
        buffer_printf(r->words, "%s%s in %s wait%s for local resources", remote.count ? "; " : "",
                      format_time(local.total).text, format_count(local.count).text,
                      plural(local.count));
    producer_end_line(r, "Queueing");
}

static void say_collections(report *r, table *collections)
{
    const amount all = amount_of(collections, ""), major = amount_of(collections, "major");
    if (!all.count)
        return;
    buffer_printf(r->words, "%s in %s collection%s, ", format_time(all.total).text,
                  format_count(all.count).text, plural(all.count));
    if (major.count)
        buffer_printf(r->words, "%s of it in major ones", format_time(major.total).text);
    else
        buffer_printf(r->words, "none of them major");
    end_with_command(r, "GC", COLLECTIONS);
}

/* Bazel counts processor time in cores, and memory in megabytes. */
static void say_peaks(report *r, table *counters)
{
    static const struct {
        const char *whose, *cpu, *memory;
    } users[] = {{"Bazel", "CPU usage (Bazel)", "Memory usage (Bazel)"},
                 {"the machine", "CPU usage (total)", "Memory usage (total)"}};
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        const double cpu = peak_of(counters, users[i].cpu);
        const double memory = peak_of(counters, users[i].memory);
        if (cpu < 0 && memory < 0)
            continue;
        buffer_printf(r->words, "%s%s used ", findings_have_begun(r->findings) ? "; " : "",
                      users[i].whose);
        if (cpu >= 0)
            buffer_printf(r->words, "%.1f CPU cores%s", cpu, memory >= 0 ? " and " : "");
        if (memory >= 0)
            buffer_printf(r->words, "%.0f MB of memory", memory);
    }
    end_with_command(r, "Peaks", COUNTERS);
}

static void say(report *r, table *const *rows)
{
    say_critical_path(r, rows);
    say_parallelism(r, rows);
    say_queueing(r, rows[WAITS]);
    say_collections(r, rows[COLLECTIONS]);
    say_peaks(r, rows[COUNTERS]);
}

const producer bazel_producer = {PRODUCER_BAZEL, SECTIONS(sections), .say = say};
