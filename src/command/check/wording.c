#include "command/check/wording.h"

#include <math.h>

#include "render/cells.h"

verdict_tally tally_verdicts(const result *r)
{
    verdict_tally tally = {.partial = r->worst == LEVEL_LOSS};
    table_cursor c = table_open(r->rows);
    for (const cell *row; (row = table_next(&c)); tally.rules++) {
        const str verdict = table_text(r->rows, row, "verdict");
        const bool fails = table_number(r->rows, row, "fails");
        tally.failing += fails;
        tally.warning += str_is(verdict, "warn");
        tally.unsure += str_is(verdict, "unsure") && !fails;
        tally.untested += table_number(r->rows, row, "tested") == 0;
        tally.runs = table_number(r->rows, row, "runs");
        tally.base_runs = max64(tally.base_runs, table_number(r->rows, row, "base_runs"));
    }
    return tally;
}

const char *overall_verdict(const verdict_tally *tally)
{
    return tally->failing   ? "FAIL"
           : tally->partial ? "INCOMPLETE"
           : tally->unsure  ? "UNSURE"
           : tally->warning ? "WARN"
                            : "PASS";
}

void describe_tally(buffer *out, const verdict_tally *tally)
{
    const int64_t kept = tally->rules - tally->warning - tally->unsure;
    buffer_printf(out, "%s of %s rule%s %s",
                  format_count(tally->failing ? tally->failing : kept).text,
                  format_count(tally->rules).text, tally->rules == 1 ? "" : "s",
                  tally->failing ? "broken" : "kept");
    if (tally->warning)
        buffer_printf(out, ", %s with a warning", format_count(tally->warning).text);
    if (tally->unsure)
        buffer_printf(out, ", %s unsure", format_count(tally->unsure).text);
    if (tally->partial)
        buffer_add_str(out, STR(", but data is missing"));
    buffer_printf(out, " (%s%s run%s", tally->runs == 1 ? "" : "median of ",
                  format_count(tally->runs).text, tally->runs == 1 ? "" : "s");
    if (tally->base_runs)
        buffer_printf(out, ", against %s in the base", format_count(tally->base_runs).text);
    if (tally->untested)
        buffer_add_str(out, STR("; too few for the significance test"));
    buffer_add_char(out, ')');
}

void describe_rule(buffer *out, const table *rules, const cell *row)
{
    const str within = table_text(rules, row, "range");
    if (within.len)
        buffer_printf(out, "[%s] ", within.ptr);
    buffer_add_str(out, table_text(rules, row, "rule"));
}

static short_text rounded_time(const table *rules, const cell *row, const char *name)
{
    return format_time(llround(fmin(real_of(table_cell(rules, row, name)) * US, 9e18)));
}

void describe_amount(buffer *out, const table *rules, const cell *row, const char *name)
{
    const cell amount = table_cell(rules, row, name);
    const bool is_time = str_ends(table_text(rules, row, "metric"), "_us");
    if (cell_is_null(amount))
        return;
    /* A value must not look equal to the limit that it broke. */
    const bool is_close =
        is_time && strcmp(name, "base") != 0 &&
        !str_is(table_text(rules, row, "verdict"), "pass") &&
        strcmp(rounded_time(rules, row, "value").text, rounded_time(rules, row, "limit").text) == 0;
    if (is_close)
        buffer_printf(out, "%s ms", format_number(round(real_of(amount) * US) / MS).text);
    else if (is_time)
        buffer_add_str(out, str_of(rounded_time(rules, row, name).text));
    else
        add_readable_cell(out, &rules->columns[table_column(rules, name)], amount);
}

void describe_change(buffer *out, const table *rules, const cell *row)
{
    const cell base = table_cell(rules, row, "base");
    if (cell_is_null(base) || real_of(base) <= 0)
        return;
    const double percent = (real_of(table_cell(rules, row, "value")) / real_of(base) - 1) * 100;
    const int64_t whole = llround(fmin(percent, 9e18));
    buffer_printf(out, "%s%s%%", whole > 0 ? "+" : "", format_count(whole).text);
}

void describe_p_value(buffer *out, const table *rules, const cell *row)
{
    const int index = table_column(rules, "p_value");
    if (!cell_is_null(row[index]))
        add_readable_cell(out, &rules->columns[index], cell_real(fmax(real_of(row[index]), 1e-9)));
}

void describe_outcome(buffer *out, const table *rules, const cell *row)
{
    describe_amount(out, rules, row, "value");
    buffer_add_str(out, STR(", limit "));
    describe_amount(out, rules, row, "limit");
    const cell base = table_cell(rules, row, "base");
    if (cell_is_null(base))
        return;
    buffer_add_str(out, STR(" (base "));
    describe_amount(out, rules, row, "base");
    buffer_add_str(out, str_of(real_of(base) > 0 ? ", " : ""));
    describe_change(out, rules, row);
    buffer_add_str(out, str_of(cell_is_null(table_cell(rules, row, "p_value")) ? "" : ", p "));
    describe_p_value(out, rules, row);
    if (table_number(rules, row, "tested") == 0)
        buffer_add_str(out, STR(", no significance test"));
    buffer_add_char(out, ')');
    if (table_number(rules, row, "vanished") == 1)
        buffer_add_str(out, STR(": nothing matches in the new runs, so it may have another name"));
    else if (str_is(table_text(rules, row, "verdict"), "unsure"))
        buffer_add_str(out, STR(": may be noise"));
}

suspect_cursor suspects_open(const result *r)
{
    suspect_cursor c = {table_open(result_section(r, "suspects"))};
    c.row = table_next(&c.cursor);
    return c;
}

bool next_suspect(suspect_cursor *c, const table *rules, const cell *rule, buffer *who,
                  buffer *amount)
{
    const table *t = c->cursor.table;
    if (!c->row ||
        table_number(t, c->row, "budget_line") != table_number(rules, rule, "budget_line"))
        return false;
    const int64_t base = table_number(t, c->row, "base_us");
    buffer_set(who, table_text(t, c->row, "name"));
    if (table_text(t, c->row, "url").len && buffer_add_char(who, ' '))
        add_source_location(who, t, c->row);
    buffer_set(amount, str_of(format_time(table_number(t, c->row, "value_us")).text));
    if (base != UNKNOWN)
        buffer_printf(amount, ", was %s", format_time(base).text);
    c->row = table_next(&c->cursor);
    return true;
}

bool next_loss(table_cursor *warnings, buffer *out)
{
    const table *t = warnings->table;
    for (const cell *row; (row = table_next(warnings));) {
        if (warning_row_level(row) == LEVEL_LOSS) {
            out->len = 0;
            return buffer_printf(out, "%s: %s", table_text(t, row, "path").ptr,
                                 table_text(t, row, "message").ptr);
        }
    }
    return false;
}
