#include "analysis/build/slice_subjects.h"

#include "names/mangled_names.h"
#include "trace/args.h"

enum { CLANG_DETAIL, BAZEL_TARGET };

/* The others are tsc's. */
const row_key subject_keys[SUBJECT_KEY_COUNT] = {
    [CLANG_DETAIL] = {KEY_ARG, "detail"},
    [BAZEL_TARGET] = {KEY_ARG, "target"},
    {KEY_ARG, "path"},
    {KEY_ARG, "fileName"},
    {KEY_ARG, "jsFilePath"},
    {KEY_ARG, "containingFileName"},
};

subject_finder subject_finder_of(const aggregator *agg)
{
    subject_finder f = {agg->trace, .symbol.pool = agg->pool};
    for (size_t i = 0; i < SUBJECT_KEY_COUNT; i++)
        f.places[i] = trace_arg_place(agg->trace, subject_keys[i].path);
    return f;
}

/* The detail of an optimiser's pass only repeats the function that it works on. */
static bool detail_is_subject(str name)
{
    static const char *const starts[] = {"Source", "Parse", "Instantiate", "CodeGen",
                                         "Debug",  "Opt",   "Run",         "Evaluate"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts(name, starts[i]))
            return true;
    return false;
}

call_frame slice_as_frame(subject_finder *f, const slice *s)
{
    const slice_record stored = slice_of(s);
    const str name = trace_label_name(f->trace, stored.label);
    for (size_t i = 0; i < SUBJECT_KEY_COUNT; i++) {
        const str subject = trace_arg(f->trace, stored.arg, f->places[i]);
        if (!subject.len || (i == CLANG_DETAIL && !detail_is_subject(name)))
            continue;
        if (i == BAZEL_TARGET)
            return (call_frame){name, subject};
        return (call_frame){i == CLANG_DETAIL ? readable_symbol(&f->symbol, subject) : subject,
                            name};
    }
    return (call_frame){name, STR("")};
}
