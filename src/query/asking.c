#include "query/asking.h"

#include "query/subject.h"

static bool fill(query *q, const options *o, const analysis *a, bool may_fall_back, total *out)
{
    if (!a)
        return false;
    *out = (total){.question = {.analysis = a,
                                .may_fall_back = may_fall_back,
                                .may_rank_spans = a->without_slices != NULL,
                                .options = o == &q->options ? NULL : o},
                   .callers = o->callers};
    if (!query_single_range(q, &out->question.range) ||
        !query_choose_rows_by(q, o, a, &out->question.choice))
        return false;
    if (o->ranges.count)
        out->question.range = o->ranges.items[0];
    /* A timeline with holes would mislead. */
    if (a->is_series && o->rows == UNKNOWN)
        out->question.choice.limit = 0;
    return true;
}

bool total_of_top(query *q, const options *o, total *out)
{
    return fill(q, o, ranking_asked(q, o), !o->subject, out);
}

bool total_of_tree(query *q, const options *o, total *out)
{
    return fill(q, o, tree_asked(q, o), !o->subject, out);
}

bool total_of_list(query *q, const options *o, total *out)
{
    return fill(q, o, query_find_analysis(q, "list", o->subject), false, out);
}

static const flag *flag_typed(const char *word)
{
    if (str_starts(str_of(word), "--"))
        return flag_named(str_of(word + 2));
    for (const flag *f = flags; f->name; f++)
        if (f->letter && word[0] == '-' && word[1] == f->letter && !word[2])
            return f;
    return NULL;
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

bool total_from_words(query *q, const char *const *words, total *out)
{
    const char *name = *words++;
    options *o = POOL_NEW(q->pool, options);
    if (!o)
        return false;
    options_init(o, q->pool);
    o->for_people = q->options.for_people;
    o->selectors.focus = q->options.selectors.focus;
    o->selectors.ignore = q->options.selectors.ignore;
    o->selectors.hide = q->options.selectors.hide;
    if (strcmp(name, "list") == 0 && *words)
        o->subject = *words++;
    while (*words) {
        const flag *f = flag_typed(*words);
        if (!f)
            return job_fail(&q->job, FAIL_USAGE, "%s has no flag %s", name, *words);
        words++;
        if (!options_set(o, f, f->kind != FLAG_SWITCH && *words ? *words++ : NULL))
            return false;
    }
    if (!add_selectors_of_query(&o->selectors, q))
        return false;
    return strcmp(name, "list") == 0   ? total_of_list(q, o, out)
           : strcmp(name, "tree") == 0 ? total_of_tree(q, o, out)
                                       : total_of_top(q, o, out);
}
