#include "query/asking.h"

#include "query/rankings.h"

static bool finish(query *q, const options *o, summed_question *out)
{
    question *asked = &out->question;
    asked->selectors = o == &q->options ? NULL : &o->selectors;
    out->callers = o->callers;
    if (!query_single_range(q, &asked->range) || !query_choose_rows(q, o, asked))
        return false;
    if (o->ranges.count)
        asked->range = o->ranges.items[0];
    /* A timeline with holes would mislead. */
    if (asked->analysis->is_series && o->rows == UNKNOWN)
        asked->choice.limit = 0;
    return true;
}

bool summed_top(query *q, const options *o, summed_question *out)
{
    *out = (summed_question){0};
    return ranking_asked(q, o, &out->question) && finish(q, o, out);
}

bool summed_tree(query *q, const options *o, summed_question *out)
{
    *out = (summed_question){0};
    return tree_asked(q, o, &out->question) && finish(q, o, out);
}

bool summed_list(query *q, const options *o, summed_question *out)
{
    *out = (summed_question){{query_find_analysis(q, "list", o->by), &o->analysis}};
    return out->question.analysis && finish(q, o, out);
}

static bool add_selectors_of_query(selectors *own, const query *q)
{
    const selectors *outer = &q->options.selectors;
    if (outer->threads.count)
        own->threads = outer->threads;
    if (outer->processes.count)
        own->processes = outer->processes;
    if (own->categories.count)
        own->outer = outer;
    else
        own->categories = outer->categories;
    own->may_match_nothing = true;
    for (size_t i = 0; i < outer->conditions.count; i++)
        if (!VEC_PUSH(q->pool, own->conditions, outer->conditions.items[i]))
            return false;
    return true;
}

/* NULL on failure. `by` is the word after `list`, or NULL. */
static options *options_from_flags(query *q, const char *by, str flags_typed)
{
    options *o = POOL_NEW(q->pool, options);
    if (!o)
        return NULL;
    options_init(o, q->pool);
    o->room = q->options.room;
    o->selectors.focus = q->options.selectors.focus;
    o->selectors.ignore = q->options.selectors.ignore;
    o->selectors.hide = q->options.selectors.hide;
    o->by = by;
    return options_set_from_line(o, flags_typed) && add_selectors_of_query(&o->selectors, q) ? o
                                                                                             : NULL;
}

bool ranking_from_flags(query *q, str flags_typed, question *out)
{
    const options *o = options_from_flags(q, NULL, flags_typed);
    if (!o || !ranking_asked(q, o, out))
        return false;
    out->selectors = &o->selectors;
    return true;
}

bool summed_from_line(query *q, str line, summed_question *out)
{
    const str name = str_split(&line, ' ');
    const char *kind = str_is(name, "list") ? pool_copy(q->pool, str_split(&line, ' ')) : NULL;
    const options *o = options_from_flags(q, kind, line);
    if (!o)
        return false;
    return str_is(name, "list")   ? summed_list(q, o, out)
           : str_is(name, "tree") ? summed_tree(q, o, out)
                                  : summed_top(q, o, out);
}
