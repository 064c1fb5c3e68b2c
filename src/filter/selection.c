#include "filter/selection.h"

#include "base/glob.h"
#include "filter/tracks.h"

need_set selectors_need(const selectors *s)
{
    const need_set for_tracks =
        NEED_TRACKS | NEED_TIMINGS | (s->takes_spare_tracks ? NEED_SPARE_SPANS : NEED_ASYNC);
    return (s->tracks.count ? for_tracks : 0) |
           (s->categories.count || s->conditions.count ? NEED_NAMES : 0) |
           (s->focus || s->ignore || s->hide ? NEED_SLICES | NEED_NAMES | NEED_SAMPLES : 0);
}

static bool globs_pass(const selectors *wanted, str categories, buffer *scratch)
{
    bool any_including = false, included = false;
    do {
        if (!buffer_set(scratch, str_split(&categories, ',')))
            return false;
        for (size_t i = 0; i < wanted->categories.count; i++) {
            const char *glob = wanted->categories.items[i];
            const bool excludes = glob[0] == '-';
            const bool matches = glob_matches(glob + excludes, buffer_str(scratch));
            if (excludes && matches)
                return false;
            any_including |= !excludes;
            included |= matches;
        }
    } while (categories.len);
    return included || !any_including;
}

bool categories_pass(const selectors *wanted, str categories, buffer *scratch)
{
    return globs_pass(wanted, categories, scratch) &&
           (!wanted->outer || globs_pass(wanted->outer, categories, scratch));
}

bool selectors_pass_event(const selectors *wanted, str name, str categories, buffer *scratch)
{
    return (wanted->categories.count == 0 || categories_pass(wanted, categories, scratch)) &&
           (!wanted->hide ||
            (buffer_set(scratch, name) && !pattern_matches(wanted->hide, buffer_str(scratch))));
}

static bool filter_categories(selection *s)
{
    const size_t count = dict_count(&s->trace->labels);
    buffer scratch = {.pool = s->pool};
    if (s->selectors->categories.count == 0)
        return true;
    s->label_passes = POOL_ARRAY(s->pool, bool, count);
    for (uint32_t label = 0; s->label_passes && label < count; label++)
        s->label_passes[label] =
            categories_pass(s->selectors, trace_label_category(s->trace, label), &scratch);
    return s->label_passes != NULL;
}

bool selection_has_samples(const selection *s, uint32_t thread)
{
    return s->trace->threads.items[thread].samples &&
           selection_passes_label(s, trace_profile_of(s->trace, thread)->label);
}

bool selection_has_any_samples(const selection *s)
{
    for (uint32_t thread = 0; thread < s->trace->threads.count; thread++)
        if (s->chosen[thread] && selection_has_samples(s, thread))
            return true;
    return false;
}

event_class selection_native_classes(const selection *s)
{
    for (uint32_t thread = 0; thread < s->trace->threads.count; thread++) {
        const thread_info *own = &s->trace->threads.items[thread];
        if (s->chosen[thread] &&
            (selection_has_samples(s, thread) ||
             ((own->slice_classes | own->recorded.lost_classes) & HAS_ACTIVITY)))
            return HAS_ACTIVITY;
    }
    return IS_ANY;
}

selection *selection_create(pool *p, const trace *t, const selectors *wanted)
{
    if (wanted->tracks.count &&
        !(t = trace_of_tracks(p, t, wanted->tracks, wanted->may_match_nothing)))
        return NULL;
    selection *s = POOL_NEW(p, selection);
    bool *chosen = POOL_ARRAY(p, bool, t->threads.count);
    stack_table *stacks = POOL_NEW(p, stack_table);
    selection_memo *memo = POOL_NEW(p, selection_memo);
    if (!s || !chosen || !stacks || !memo)
        return NULL;
    memo->scratch.pool = p;
    *stacks = (stack_table){t, p};
    *s = (selection){p, memo, .trace = t, .selectors = wanted, .stacks = stacks, .chosen = chosen};
    return selection_choose_threads(s) && filter_categories(s) && selection_prepare_conditions(s) &&
                   selection_prepare_stacks(s)
               ? s
               : NULL;
}

selection *selection_of_threads_alone(pool *p, const selection *s)
{
    selection *plain = POOL_NEW(p, selection);
    selectors *wanted = POOL_NEW(p, selectors);
    if (!plain || !wanted)
        return NULL;
    *wanted = (selectors){.threads = s->selectors->threads,
                          .processes = s->selectors->processes,
                          .may_match_nothing = true};
    *plain = (selection){p,
                         POOL_NEW(p, selection_memo),
                         .trace = s->trace,
                         .selectors = wanted,
                         .stacks = s->stacks,
                         .chosen = s->chosen,
                         .chosen_count = s->chosen_count,
                         .by_user = s->by_user,
                         .names_threads = s->names_threads,
                         .main_thread = s->main_thread};
    return plain->memo ? plain : NULL;
}

selection *selection_of_threads(pool *p, const selection *s, const uint32_t *threads, size_t count)
{
    selection *own = POOL_NEW(p, selection);
    bool *chosen = POOL_ARRAY(p, bool, s->trace->threads.count);
    if (!own || !chosen)
        return NULL;
    for (size_t i = 0; i < count; i++)
        chosen[threads[i]] = true;
    *own = *s;
    own->chosen = chosen;
    own->chosen_count = count;
    own->by_user = own->names_threads = true;
    return own;
}

selection *selection_for_other_thread(pool *p, const selection *s)
{
    selection *own = selection_of_threads_alone(p, s);
    if (!own || !(own->stacks = POOL_NEW(p, stack_table)))
        return NULL;
    *own->stacks = (stack_table){s->trace, p};
    return own;
}
