#include "options/selector_flags.h"

#include "base/shell.h"
#include "base/sort.h"

bool add_portable_flag(buffer *out, const char *name, const char *value)
{
    return !value || (buffer_printf(out, "%s--%s", out->len ? " " : "", name) &&
                      shell_add_posix_word(out, str_of(value)));
}

static int compare_words(uint32_t a, uint32_t b, const void *context)
{
    const string_list *words = context;
    return strcmp(words->items[a], words->items[b]);
}

static void add_repeated_flag(buffer *out, const char *name, const string_list *values)
{
    uint32_t *order =
        values->count ? sorted_ids(out->pool, values->count, compare_words, values) : NULL;
    for (size_t i = 0; order && i < values->count; i++)
        if (i == 0 || compare_words(order[i - 1], order[i], values) != 0)
            add_portable_flag(out, name, values->items[order[i]]);
    pool_free(out->pool, order);
}

const char *selectors_as_flags(pool *p, const options *o)
{
    const selectors *s = &o->selectors;
    buffer out = {.pool = p};
    if (s->threads.count != 1 || s->processes.count || strcmp(s->threads.items[0], "auto") != 0)
        add_repeated_flag(&out, "thread", &s->threads);
    add_repeated_flag(&out, "process", &s->processes);
    add_repeated_flag(&out, "track", &s->tracks);
    add_repeated_flag(&out, "cat", &s->categories);
    string_list tests = {0};
    for (size_t i = 0; i < s->conditions.count; i++)
        (void)VEC_PUSH(p, tests, s->conditions.items[i].text);
    add_repeated_flag(&out, "where", &tests);
    add_portable_flag(&out, "focus", s->focus ? s->focus->source : NULL);
    add_portable_flag(&out, "ignore", s->ignore ? s->ignore->source : NULL);
    add_portable_flag(&out, "hide", s->hide ? s->hide->source : NULL);
    add_portable_flag(&out, "maps", o->maps_dir);

    /* These two decide what a range such as region@2 is. */
    options usual;
    options_init(&usual, p);
    if (o->analysis.bucket != usual.analysis.bucket)
        add_portable_flag(&out, "bucket",
                          pool_printf(p, "%sus", format_micros(o->analysis.bucket).text));
    if (o->analysis.gap != usual.analysis.gap)
        add_portable_flag(&out, "gap", pool_printf(p, "%lld", (long long)o->analysis.gap));
    return job_failed(pool_job(p)) ? NULL : buffer_str(&out).ptr;
}

const char *selectors_rewritten(pool *p, const char *as_flags, maps_flag maps)
{
    buffer out = {.pool = p}, name = {.pool = p}, value = {.pool = p};
    for (str rest = str_of(as_flags);
         shell_take_word(&rest, &name) && shell_take_word(&rest, &value);)
        if (maps == WITH_MAPS || !str_is(buffer_str(&name), "--maps"))
            add_portable_flag(&out, buffer_str(&name).ptr + min_size(name.len, strlen("--")),
                              buffer_str(&value).ptr);
    return job_failed(pool_job(p)) ? NULL : buffer_str(&out).ptr;
}

bool selectors_are_same(pool *p, const options *o, const char *a, const char *b)
{
    if (o->base_maps) {
        a = selectors_rewritten(p, a, WITHOUT_MAPS);
        b = selectors_rewritten(p, b, WITHOUT_MAPS);
    }
    return a && b && strcmp(a, b) == 0;
}

/* They come first, so the value of another flag is never taken for one. */
bool selectors_choose_threads(const char *as_flags)
{
    return str_starts(str_of(as_flags), "--thread ") ||
           str_starts(str_of(as_flags), "--process ") || str_starts(str_of(as_flags), "--track ");
}

const char *selectors_in_words(const char *as_flags)
{
    return *as_flags ? as_flags : "no selectors";
}
