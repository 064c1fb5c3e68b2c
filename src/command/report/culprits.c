/* The findings on what moved a page's layout, and on what made its styles slow. */
#include <inttypes.h>

#include "analysis/page/shifts.h"
#include "analysis/page/styles.h"
#include "command/report/report.h"
#include "names/url.h"

/* A shorter restyling costs no frame, even on a fast screen. */
#define NOTABLE_RESTYLE (4 * MS)

static const cell *only_row(report *r, report_section which)
{
    table *rows = r->summed[which].rows;
    return table_row_count(rows) ? table_first_row(rows) : NULL;
}

void say_shift(report *r)
{
    const cell *shift = only_row(r, REPORT_SHIFT);
    if (!shift || cell_is_null(shift[SHIFT_CAUSE]))
        return;
    const str cause = text_of(shift[SHIFT_CAUSE]), detail = text_of(shift[SHIFT_DETAIL]);
    const bool is_script = str_is(cause, "script");
    buffer_printf(r->words, "the largest, %.3f at %s, came %s ", real_of(shift[SHIFT_SCORE]),
                  format_moment(shift[SHIFT_START].number).text,
                  is_script               ? "after a change by"
                  : str_is(cause, "font") ? "with the font"
                                          : "with the unsized image");
    findings_add_name(r->findings, is_script ? detail : url_short(detail), 40);
    if (cell_is_null(shift[SHIFT_OTHERS_SINCE]))
        buffer_add_str(r->words, STR(" (list shifts)"));
    else
        buffer_printf(r->words, " or by a script after it (tree -r %" PRId64 "us..%" PRId64 "us)",
                      shift[SHIFT_OTHERS_SINCE].number / US, shift[SHIFT_START].number / US);
    findings_end(r->findings, "Shift", FINDING_PLAIN, KIND_CULPRIT);
}

static void say_restyle(report *r, const cell *restyle)
{
    buffer_printf(r->words, "%s at %s, after ", format_time(restyle[RESTYLE_DUR].number).text,
                  format_moment(restyle[RESTYLE_START].number).text);
    if (cell_is_null(restyle[RESTYLE_FUNCTION]))
        buffer_add_str(r->words, STR("the browser"));
    else
        report_add_function(r, table_frame(r->summed[REPORT_RESTYLE].rows, restyle), STR(""));
    buffer_add_str(r->words, STR(" changed "));
    findings_add_name(r->findings, text_of(restyle[RESTYLE_CHANGE]), 40);
    buffer_printf(r->words, "%s (list invalidations)",
                  restyle[RESTYLE_HAS_OTHER_CHANGES].number ? ", among other changes" : "");
    findings_end(r->findings, "Style", FINDING_PLAIN, KIND_CULPRIT);
}

/* Selectors are timed only for someone who asks about styles, so then the least is worth a word. */
void say_style(report *r)
{
    const cell *restyle = only_row(r, REPORT_RESTYLE), *selector = only_row(r, REPORT_SELECTORS);
    const bool has_selector = selector && selector[SELECTOR_TIME].number > 0;
    if (restyle && (has_selector || restyle[RESTYLE_DUR].number >= NOTABLE_RESTYLE))
        say_restyle(r, restyle);
    if (!has_selector)
        return;
    buffer_add_str(r->words, STR("the slowest selector is "));
    findings_add_name(r->findings, text_of(selector[SELECTOR_TEXT]), 40);
    buffer_printf(r->words, ", %s (list selectors)",
                  format_time(selector[SELECTOR_TIME].number).text);
    findings_end(r->findings, restyle ? NULL : "Style", FINDING_PLAIN, KIND_CULPRIT);
}
