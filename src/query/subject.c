#include "query/subject.h"

#include "analysis/registry.h"

static const char *const key_words[] = {[KEY_EVENT] = "event",
                                        [KEY_CATEGORY] = "category",
                                        [KEY_THREAD] = "thread",
                                        [KEY_PROCESS] = "process"};

static const column percentile_columns[] = {
    {"mean_us", COLUMN_TIME, MERGE_MEAN},
    {"p50_us", COLUMN_TIME, MERGE_P50},
    {"p95_us", COLUMN_TIME, MERGE_P95},
    {"p99_us", COLUMN_TIME, MERGE_P99},
};

/* Whether --percentiles was given, or --sort names one of its columns. */
static bool wants_percentiles(const options *o)
{
    bool wanted = o->percentiles;
    for (size_t i = 0; o->sort && i < COUNT_OF(percentile_columns); i++) {
        const str name = str_of(percentile_columns[i].name);
        wanted |= str_is(name, o->sort) || str_is(str_first(name, name.len - 3), o->sort);
    }
    return wanted;
}

const char *subject_of(const analysis *a)
{
    return a->key_count == 1 && a->keys->kind == KEY_ARG ? a->keys->path : a->name;
}

static analysis *copy_of(query *q, const analysis *a)
{
    analysis *copy = a ? POOL_NEW(q->pool, analysis) : NULL;
    if (copy)
        *copy = *a;
    return copy;
}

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

/* A copy of the model with the keys that `subject` lists. */
static analysis *with_keys(query *q, const analysis *model, const char *subject)
{
    VEC(row_key) keys = {0};
    analysis *a = copy_of(q, model);
    str rest = str_of(subject);
    do {
        while (str_starts(rest, " "))
            rest = str_from(rest, 1);
        const str word = take_key_word(&rest);
        row_key key = {0};
        if (!names_key(word, &key.kind))
            job_fail(&q->job, FAIL_USAGE,
                     "--by: slices have no key '%.*s'; there are: event, category, thread, "
                     "process, arg:PATH",
                     STR_ARG(word));
        else if (key.kind == KEY_ARG)
            key.path = pool_copy(q->pool, str_from(word, strlen("arg:")));
        if (!a || job_failed(&q->job) || !VEC_PUSH(q->pool, keys, key))
            return NULL;
    } while (rest.len);
    a->name = subject;
    a->keys = keys.items;
    a->key_count = keys.count;
    for (size_t i = 0; i < keys.count; i++) {
        a->all_threads |= keys.items[i].kind == KEY_THREAD || keys.items[i].kind == KEY_PROCESS;
        if (keys.items[i].kind == KEY_ARG)
            a->recorded_by = top_args.recorded_by;
    }
    a->skips_repeated_work = a->all_threads;
    return a;
}

static const analysis *ranking_named(query *q, const char *subject)
{
    if (!strchr(subject, ',')) {
        const analysis *found = query_find_analysis(q, "top", subject);
        return found == &top_args ? with_keys(q, found, subject) : found;
    }
    const analysis *a = with_keys(q, &top_keys, subject);
    return a && a->key_count == 1 && a->keys->path ? with_keys(q, &top_args, subject) : a;
}

static bool add_percentiles(query *q, analysis *a)
{
    column *columns = POOL_ARRAY(q->pool, column, a->column_count + COUNT_OF(percentile_columns));
    analysis *lengths = copy_of(q, !a->keys            ? &span_lengths
                                   : a->key_count == 1 ? &slice_lengths
                                                       : &slice_lengths_by_keys);
    if (!columns || !lengths)
        return false;
    memcpy(columns, a->columns, a->column_count * sizeof *columns);
    memcpy(columns + a->column_count, percentile_columns, sizeof percentile_columns);
    a->columns = columns;
    a->column_count += COUNT_OF(percentile_columns);
    a->has_percentiles = true;
    a->lengths = lengths;
    lengths->name = a->name;
    lengths->keys = a->keys;
    lengths->key_count = a->key_count;
    lengths->folds = a->folds;
    lengths->needs = a->needs;
    lengths->all_threads = a->all_threads;
    lengths->skips_repeated_work = a->skips_repeated_work;
    return true;
}

/* The analysis itself, if it cannot heed --fold and --percentiles or they were not given. */
static const analysis *tailored(query *q, const options *o, const analysis *a)
{
    if (!a || !(a->heeds & HEEDS_FOLD) || !(o->fold || wants_percentiles(o)))
        return a;
    analysis *own = copy_of(q, a);
    if (!own)
        return NULL;
    own->folds = o->fold;
    return a->combine != COMBINE_SUM || !wants_percentiles(o) || add_percentiles(q, own) ? own
                                                                                         : NULL;
}

/* For an analysis of samples: --fold acts on those that stand in for it. */
static const analysis *with_tailored_stand_ins(query *q, const options *o, const analysis *a)
{
    analysis *own = o->fold ? copy_of(q, a) : NULL;
    if (!own)
        return a;
    own->without_samples = tailored(q, o, a->without_samples);
    own->without_slices = tailored(q, o, a->without_slices);
    return own;
}

/* Slices by name, whether there are samples or not; or spans where there is nothing else. */
static const analysis *slices_or_else_spans(query *q, const options *o)
{
    analysis *slices = copy_of(q, tailored(q, o, &top_events));
    analysis *lengths = slices ? copy_of(q, slices->lengths) : NULL;
    const analysis *spans = tailored(q, o, &top_spans);
    if (!slices || !spans)
        return NULL;
    slices->without_samples = slices;
    slices->without_slices = spans;
    if (lengths) {
        slices->lengths = lengths->without_samples = lengths;
        lengths->without_slices = spans->lengths;
    }
    return slices;
}

static const analysis *natively(query *q, const options *o, const analysis *a)
{
    if (!a || !o->native)
        return a;
    if (!a->natively)
        job_fail(&q->job, FAIL_USAGE, "--native does not apply to --by %s%s", o->subject,
                 a->combine == COMBINE_TREE ? ""
                                            : "; it takes function, file, package or extension");
    return a->natively;
}

const analysis *ranking_asked(query *q, const options *o)
{
    const analysis *a;
    if (o->subject)
        a = natively(q, o, tailored(q, o, ranking_named(q, o->subject)));
    else if (o->native)
        a = top_functions.natively;
    else if (o->selectors.conditions.count || wants_percentiles(o))
        a = slices_or_else_spans(q, o);
    else
        a = with_tailored_stand_ins(q, o, &top_functions);
    return job_failed(&q->job) ? NULL : a;
}

const analysis *tree_asked(query *q, const options *o)
{
    const analysis *a;
    if (o->subject && strcmp(o->subject, sample_tree.name) != 0)
        a = natively(q, o, tailored(q, o, with_keys(q, &slice_tree, o->subject)));
    else if (o->subject || o->native)
        a = natively(q, o, &sample_tree);
    else if (o->selectors.conditions.count)
        a = tailored(q, o, &slice_tree);
    else
        a = with_tailored_stand_ins(q, o, &sample_tree);
    return job_failed(&q->job) ? NULL : a;
}
