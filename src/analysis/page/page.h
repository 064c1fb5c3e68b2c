/* What the analyses of a web page share. */
#ifndef ANALYSIS_PAGE_PAGE_H
#define ANALYSIS_PAGE_PAGE_H

#include "replay/analysis.h"

/* Null unless both ends are known. */
static inline cell length_cell(int64_t from, int64_t to)
{
    return cell_number(from == UNKNOWN || to == UNKNOWN ? UNKNOWN : to - from);
}

static inline cell text_or_null(str text)
{
    return text.len ? cell_text(text) : NULL_CELL;
}

/* Whether a metric takes what happened at that time: it is in the range or, without -r, not before
 * time zero. */
static inline bool moment_counts(const aggregator *agg, int64_t time)
{
    return range_contains(agg->view->range, time) &&
           (agg->view->range_text || time >= agg->trace->zero);
}

/* Whether --cat and --hide leave an event that belongs to the page, and not to one thread. */
static inline bool label_is_shown(const aggregator *agg, uint32_t label)
{
    selection *chosen = agg->view->selection;
    return selection_passes_label(chosen, label) &&
           !(chosen->selectors->hide &&
             (selection_match_label(chosen, interned(label)) & MATCHES_HIDE));
}

#endif
