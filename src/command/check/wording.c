#include "command/check/wording.h"

#include "command/check/suspects.h"
#include <math.h>

#include "render/cells.h"

bool has_verdict(const cell *row, verdict wanted)
{
    return str_is(text_of(row[RULE_VERDICT]), verdict_name(wanted));
}

verdict_tally tally_verdicts(const result *r)
{
    verdict_tally tally = {.partial = r->worst == LEVEL_LOSS};
    table_cursor c = table_open(r->rows);
    for (const cell *row; (row = table_next(&c)); tally.rules++) {
        const bool fails = row[RULE_FAILS].number;
        tally.failing += fails;
        tally.warning += has_verdict(row, VERDICT_WARN);
        tally.unsure += has_verdict(row, VERDICT_UNSURE) && !fails;
        tally.untested += row[RULE_TESTED].number == 0;
        tally.runs = row[RULE_RUNS].number;
        tally.base_runs = max64(tally.base_runs, row[RULE_BASE_RUNS].number);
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

void describe_rule(buffer *out, const cell *row)
{
    const str within = text_of(row[cell_is_null(row[RULE_SECTION]) ? RULE_RANGE : RULE_SECTION]);
    if (within.len)
        buffer_printf(out, "[%s] ", within.ptr);
    buffer_add_str(out, text_of(row[RULE_TEXT]));
}

/* NULL unless the rule is about a time or a size. */
static const column_unit *unit_of_rule(const cell *row)
{
    const str metric = text_of(row[RULE_METRIC]);
    return str_ends(metric, "_us") ? &time_unit : str_ends(metric, "_bytes") ? &byte_unit : NULL;
}

static short_text rounded(const cell *row, rule_column which)
{
    const column_unit *unit = unit_of_rule(row);
    return unit->for_people(
        llround(fmax(-9e18, fmin(real_of(row[which]) * (double)unit->scale, 9e18))));
}

void describe_amount(buffer *out, const cell *row, rule_column which)
{
    const cell amount = row[which];
    const column_unit *unit = unit_of_rule(row);
    if (cell_is_null(amount))
        return;
    /* A value must not look equal to the limit that it broke. */
    const bool is_close = unit && which != RULE_BASE && !has_verdict(row, VERDICT_PASS) &&
                          strcmp(rounded(row, RULE_VALUE).text, rounded(row, RULE_LIMIT).text) == 0;
    if (is_close && unit == &time_unit)
        buffer_printf(out, "%s ms", format_number(round(real_of(amount) * US) / MS).text);
    else if (is_close)
        buffer_printf(out, "%s B", format_number(real_of(amount)).text);
    else if (unit)
        buffer_add_str(out, str_of(rounded(row, which).text));
    else if (str_ends(text_of(row[RULE_METRIC]), ")"))
        add_exact_real(out, real_of(amount));
    else
        add_readable_real(out, real_of(amount));
}

void describe_change(buffer *out, const cell *row)
{
    const cell base = row[RULE_BASE];
    if (cell_is_null(base) || real_of(base) <= 0)
        return;
    const double percent = (real_of(row[RULE_VALUE]) / real_of(base) - 1) * 100;
    const int64_t whole = llround(fmax(-9e18, fmin(percent, 9e18)));
    buffer_printf(out, "%s%s%%", whole > 0 ? "+" : "", format_count(whole).text);
}

void describe_p_value(buffer *out, const cell *row)
{
    if (!cell_is_null(row[RULE_P_VALUE]))
        add_readable_real(out, fmax(real_of(row[RULE_P_VALUE]), 1e-9));
}

static void describe_comparison(buffer *out, const cell *row)
{
    describe_amount(out, row, RULE_VALUE);
    buffer_add_str(out, STR(", limit "));
    describe_amount(out, row, RULE_LIMIT);
    const cell base = row[RULE_BASE];
    if (cell_is_null(base))
        return;
    buffer_add_str(out, STR(" (base "));
    describe_amount(out, row, RULE_BASE);
    buffer_add_str(out, str_of(real_of(base) > 0 ? ", " : ""));
    describe_change(out, row);
    buffer_add_str(out, str_of(cell_is_null(row[RULE_P_VALUE]) ? "" : ", p "));
    describe_p_value(out, row);
    if (row[RULE_TESTED].number == 0)
        buffer_add_str(out, STR(", no significance test"));
    buffer_add_char(out, ')');
    if (row[RULE_VANISHED].number == 1)
        buffer_add_str(out, STR(": nothing matches in the new runs, so it may have another name"));
    else if (has_verdict(row, VERDICT_UNSURE))
        buffer_add_str(out, STR(": may be noise"));
}

void describe_outcome(buffer *out, const cell *row)
{
    describe_comparison(out, row);
    if (!cell_is_null(row[RULE_CAUTION]))
        buffer_printf(out, "; %s", text_of(row[RULE_CAUTION]).ptr);
}

suspect_cursor suspects_open(const result *r)
{
    suspect_cursor c = {table_open(result_section(r, CHECK_SUSPECTS))};
    c.row = table_next(&c.cursor);
    return c;
}

bool describe_suspects_section(buffer *out, const cell *suspect)
{
    const str title = text_of(suspect[SUSPECT_SECTION]);
    return title.len && buffer_printf(out, "%s: ", title.ptr);
}

bool next_suspect(suspect_cursor *c, const cell *row, buffer *who, buffer *amount)
{
    const table *t = c->cursor.table;
    if (!c->row || c->row[SUSPECT_BUDGET_LINE].number != row[RULE_BUDGET_LINE].number)
        return false;
    const int64_t base = c->row[SUSPECT_BASE].number;
    who->len = 0;
    c->is_of_build = describe_suspects_section(who, c->row);
    buffer_add_str(who, text_of(c->row[SUSPECT_NAME]));
    if (text_of(c->row[SUSPECT_URL]).len && buffer_add_char(who, ' '))
        add_source_location(who, t, c->row);
    const int64_t value = c->row[SUSPECT_VALUE].number;
    const column_unit *unit = unit_of(&t->columns[SUSPECT_VALUE]);
    buffer_set(amount, value ? str_of(unit->for_people(value).text) : STR("gone"));
    if (base != UNKNOWN)
        buffer_printf(amount, ", was %s", unit->for_people(base).text);
    c->row = table_next(&c->cursor);
    return true;
}

bool next_loss(table_cursor *warnings, buffer *out)
{
    for (const cell *row; (row = table_next(warnings));) {
        if (warning_row_level(row) == LEVEL_LOSS) {
            out->len = 0;
            const str path = text_of(row[WARNING_PATH]);
            return buffer_printf(out, "%s%s%s", path.ptr, path.len ? ": " : "",
                                 text_of(row[WARNING_MESSAGE]).ptr);
        }
    }
    return false;
}
