/* Applies the conditions of --where to slices, spans and events as written. */
#include "filter/selection.h"
#include "trace/args.h"

enum { UNDECIDED, MEETS, FAILS };

bool selection_prepare_conditions(selection *s)
{
    const selectors *wanted = s->selectors;
    s->memo->scratch.pool = s->pool;
    if (wanted->conditions.count == 0)
        return true;
    s->label_verdicts = POOL_ARRAY(s->pool, uint8_t, dict_count(&s->trace->labels));
    s->arg_places = POOL_ARRAY(s->pool, size_t, wanted->conditions.count);
    for (size_t i = 0; s->arg_places && i < wanted->conditions.count; i++)
        if (wanted->conditions.items[i].path)
            s->arg_places[i] = trace_arg_place(s->trace, wanted->conditions.items[i].path);
    return s->label_verdicts && s->arg_places;
}

static bool names_meet(const selectors *wanted, str name, str categories, str source,
                       buffer *scratch)
{
    for (size_t i = 0; i < wanted->conditions.count; i++) {
        const condition *c = &wanted->conditions.items[i];
        if ((c->key == TESTS_NAME || c->key == TESTS_CATEGORY) &&
            !condition_holds_for_text(c, c->key == TESTS_NAME ? name : categories, scratch))
            return false;
        if (c->key == TESTS_SOURCE && !condition_holds_for_text(c, source, scratch))
            return false;
    }
    return true;
}

static bool label_meets(selection *s, text_ref label)
{
    uint8_t unshared = UNDECIDED,
            *verdict = label.text.len ? &unshared : &s->label_verdicts[label.id];
    if (*verdict == UNDECIDED)
        *verdict = names_meet(s->selectors, trace_label_name(s->trace, label),
                              trace_label_category(s->trace, label.id), trace_source(s->trace),
                              &s->memo->scratch)
                       ? MEETS
                       : FAILS;
    return *verdict == MEETS;
}

bool selection_tests_conditions(selection *s, text_ref label, int64_t dur, text_ref args)
{
    if (!label_meets(s, label))
        return false;
    for (size_t i = 0; i < s->selectors->conditions.count; i++) {
        const condition *c = &s->selectors->conditions.items[i];
        if (c->key == TESTS_DURATION && !condition_holds_for_duration(c, dur))
            return false;
        if (c->key == TESTS_ARG &&
            !condition_holds_for_text(c, trace_arg(s->trace, args, s->arg_places[i]),
                                      &s->memo->scratch))
            return false;
    }
    return true;
}

bool event_meets_conditions(const selectors *wanted, const event *e, event_tester *tester)
{
    if (!names_meet(wanted, event_text(e, FIELD_NAME), event_text(e, FIELD_CAT), tester->source,
                    &tester->scratch))
        return false;
    json_node root = JSON_ABSENT;
    for (size_t i = 0; i < wanted->conditions.count; i++) {
        const condition *c = &wanted->conditions.items[i];
        if (c->key == TESTS_DURATION &&
            !condition_holds_for_duration(c, e->phase == 'X' ? max64(e->dur, 0) : e->dur))
            return false;
        if (c->key != TESTS_ARG)
            continue;
        if (root == JSON_ABSENT)
            root = json_lookup_parse(&tester->args, event_text(e, FIELD_ARGS));
        const str value = json_text_at(&tester->args, root, c->path, &tester->value);
        if (!condition_holds_for_text(c, value, &tester->scratch))
            return false;
    }
    return true;
}

bool selectors_test_args(const selectors *wanted)
{
    for (size_t i = 0; i < wanted->conditions.count; i++)
        if (wanted->conditions.items[i].path)
            return true;
    return false;
}

bool selectors_test_source(const selectors *wanted)
{
    for (size_t i = 0; i < wanted->conditions.count; i++)
        if (wanted->conditions.items[i].key == TESTS_SOURCE)
            return true;
    return false;
}
