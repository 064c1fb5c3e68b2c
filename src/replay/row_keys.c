#include "replay/row_keys.h"

#include "names/credentials.h"
#include "names/fold.h"
#include "trace/args.h"
#include "json/string.h"

void row_namer_init(row_namer *n, const aggregator *agg)
{
    const key_list by = question_keys(agg->question);
    *n = (row_namer){agg,
                     by,
                     POOL_ARRAY(agg->pool, size_t, by.count),
                     includer_finder_of(agg),
                     .name.pool = agg->pool,
                     .part.pool = agg->pool,
                     .keys.pool = agg->pool,
                     .value.pool = agg->pool};
    for (size_t i = 0; n->arg_places && i < by.count; i++)
        if (by.items[i].kind == KEY_ARG)
            n->arg_places[i] = trace_arg_place(agg->trace, by.items[i].path);
}

static bool add_folded(row_namer *n, str text)
{
    return n->agg->question->folds ? fold_add(&n->part, text) : buffer_add_str(&n->part, text);
}

/* A thread or process without a name goes by its id. */
static bool take_part(row_namer *n, size_t index, const slice *whole)
{
    const slice_record stored = slice_of(whole), *s = &stored;
    const trace *t = n->agg->trace;
    const uint32_t thread = n->agg->thread;
    str text;
    n->part.len = 0;
    switch (n->by.items[index].kind) {
    case KEY_EVENT:
        return add_folded(n, trace_label_name(t, s->label));
    case KEY_CATEGORY:
        return buffer_add_str(&n->part, trace_label_category(t, s->label.id));
    case KEY_THREAD:
        text = t->threads.items[thread].name;
        return buffer_add_str(&n->part, text.len ? text : trace_tid(t, thread));
    case KEY_PROCESS:
        text = trace_process_of(t, thread)->name;
        return buffer_add_str(&n->part, text.len ? text : trace_pid(t, thread));
    case KEY_SOURCE:
        return t->producer == PRODUCER_CLANG && buffer_add_str(&n->part, trace_source(t));
    case KEY_INCLUDER:
        return t->producer == PRODUCER_CLANG &&
               buffer_add_str(&n->part,
                              without_credentials(includer_of(&n->includers, whole), &n->value));
    default:
        text = trace_arg(t, s->arg, n->arg_places[index]);
        return text.ptr && add_folded(n, without_credentials(text, &n->value));
    }
}

bool row_namer_take(row_namer *n, const slice *s)
{
    const size_t count = n->by.count;
    n->name.len = n->keys.len = 0;
    for (size_t i = 0; i < count; i++) {
        if (!take_part(n, i, s) || (i && !buffer_add_str(&n->name, STR(" / "))) ||
            !buffer_add_str(&n->name, buffer_str(&n->part)))
            return false;
        if (count > 1 && !(buffer_add_char(&n->keys, i ? ',' : '[') &&
                           json_add_string(&n->keys, buffer_str(&n->part))))
            return false;
    }
    return count == 1 || buffer_add_char(&n->keys, ']');
}
