#include "query/rankings.h"

#include "analysis/registry.h"
#include "replay/includers.h"

static const char *const key_words[] = {
    [KEY_EVENT] = "event",     [KEY_CATEGORY] = "category", [KEY_THREAD] = "thread",
    [KEY_PROCESS] = "process", [KEY_SOURCE] = "source",     [KEY_INCLUDER] = "includer"};

static bool names_key(str word, key_kind *kind)
{
    for (*kind = 0; *kind < KEY_ARG; ++*kind)
        if (str_is(word, key_words[*kind]))
            return true;
    return str_starts(word, "arg:") && word.len > strlen("arg:");
}

/* A path may hold commas, so only one that a key follows ends it. */
static str take_key_word(str *rest)
{
    str word = str_split(rest, ',');
    key_kind kind;
    for (str ahead = *rest; str_starts(word, "arg:") && ahead.len; *rest = ahead) {
        const str next = str_split(&ahead, ',');
        if (names_key(str_trim(next), &kind))
            break;
        word = str_between(word.ptr, str_end(next));
    }
    return word;
}

/* The keys that `subject` lists. */
static bool take_keys(query *q, const char *subject, question *into)
{
    VEC(row_key) keys = {0};
    str rest = str_of(subject);
    do {
        while (str_starts(rest, " "))
            rest = str_from(rest, 1);
        const str word = take_key_word(&rest);
        row_key key = {0};
        const bool is_span = into->analysis == &top_spans_by_keys && keys.count == 0;
        if (!is_span && !names_key(word, &key.kind))
            job_fail(&q->job, FAIL_USAGE,
                     "--by: slices have no key '%.*s'; there are: event, category, thread, "
                     "process, source, includer, arg:PATH",
                     STR_ARG(word));
        else if (key.kind == KEY_ARG)
            key.path = pool_copy(q->pool, str_from(word, strlen("arg:")));
        else if (key.kind == KEY_INCLUDER)
            key.path = HEADER_ARG;
        if (job_failed(&q->job) || !VEC_PUSH(q->pool, keys, key))
            return false;
    } while (rest.len);
    into->by = subject;
    into->keys = (key_list){keys.items, keys.count};
    return true;
}

static bool take_ranking_named(query *q, const char *subject, question *into)
{
    const bool has_commas = strchr(subject, ',') != NULL;
    into->analysis = str_starts(str_of(subject), "span,") ? &top_spans_by_keys
                     : has_commas                         ? &top_events
                                                          : query_find_analysis(q, "top", subject);
    if (!has_commas && into->analysis != &top_args)
        return into->analysis != NULL;
    if (!take_keys(q, subject, into))
        return false;
    if (into->keys.count == 1 && into->keys.items->kind == KEY_ARG)
        into->analysis = &top_args;
    return true;
}

static bool take_native(query *q, const options *o, question *into)
{
    into->native = o->native ? NATIVE_EVERYWHERE : NATIVE_NOWHERE;
    return !o->native || into->analysis->takes_native ||
           job_fail(&q->job, FAIL_USAGE, "--native does not apply to --by %s%s", o->by,
                    into->analysis->combine == COMBINE_TREE
                        ? ""
                        : "; it takes function, file, package or extension");
}

bool ranking_asked(query *q, const options *o, question *out)
{
    const bool wants_percentiles = o->percentiles || names_percentile(o->sort);
    *out = (question){&top_functions, &o->analysis, .folds = o->fold};
    if (o->by && !take_ranking_named(q, o->by, out))
        return false;
    if (!o->by && !o->native) {
        out->fallback = FALL_TO_SPANS;
        if (o->selectors.conditions.count || wants_percentiles)
            out->analysis = &top_events;
    }
    out->has_percentiles = wants_percentiles && (out->analysis->features & HAS_EVENT_NAMES);
    return take_native(q, o, out);
}

bool tree_asked(query *q, const options *o, question *out)
{
    const bool has_keys = o->by && strcmp(o->by, sample_tree.name) != 0,
               is_usual = !o->by && !o->native;
    *out = (question){
        has_keys || (is_usual && o->selectors.conditions.count) ? &slice_tree : &sample_tree,
        &o->analysis, .folds = o->fold, .fallback = is_usual ? FALL_TO_SLICES : NO_FALLBACK};
    return (!has_keys || take_keys(q, o->by, out)) && take_native(q, o, out);
}
