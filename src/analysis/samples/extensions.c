/* top --by extension: sampled time by the VS Code or browser extension whose code was running. */
#include "analysis/registry.h"
#include "names/url.h"
#include "replay/stack_times.h"

static const column columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
};

/* Names */

/* Up to the next slash of either kind, since Windows paths have backslashes. */
static str take_folder(str *path)
{
    size_t len = 0;
    while (len < path->len && path->ptr[len] != '/' && path->ptr[len] != '\\')
        len++;
    const str folder = str_first(*path, len);
    *path = str_from(*path, min_size(len + 1, path->len));
    return folder;
}

static bool starts_with_version(str text)
{
    size_t at = 0;
    while (at < text.len && text.ptr[at] >= '0' && text.ptr[at] <= '9')
        at++;
    return at > 0 && at + 1 < text.len && text.ptr[at] == '.' && text.ptr[at + 1] >= '0' &&
           text.ptr[at + 1] <= '9';
}

/* A platform may follow the version, as in ms-python.python-2024.2.1-linux-x64. */
static str without_version(str folder)
{
    for (size_t at = 1; at < folder.len; at++)
        if (folder.ptr[at] == '-' && starts_with_version(str_from(folder, at + 1)))
            return str_first(folder, at);
    return folder;
}

/* VS Code's own sources, and packages, have folders named extensions too. */
static str editor_extension(str path)
{
    for (str before = STR(""); path.len;) {
        const str folder = take_folder(&path);
        if (str_is(folder, "node_modules") || (str_is(before, "out") && str_is(folder, "vs")))
            break;
        if (str_is(before, "extensions") && path.len)
            return without_version(folder);
        before = folder;
    }
    return STR("");
}

/* Empty if the script is in none. */
static str extension_of(str url)
{
    static const char *const browser_schemes[] = {"chrome-extension://", "moz-extension://",
                                                  "safari-web-extension://"};
    for (size_t i = 0; i < COUNT_OF(browser_schemes); i++) {
        if (str_starts(url, browser_schemes[i])) {
            str rest = str_from(url, strlen(browser_schemes[i]));
            return take_folder(&rest);
        }
    }
    return editor_extension(url_without_query(url));
}

/* Times */

typedef struct {
    int64_t self, total;
    uint32_t on_stack; /* so that coming back to it adds to the total once */
    bool seen;
} extension_totals;

/* The key of the time in no extension. */
enum { NONE = 0 };

typedef struct {
    stack_times times;
    dict names;
    id_map key_of_frame;
    VEC(extension_totals) totals;
    VEC(uint32_t) owners; /* by depth: the innermost extension so far */
} extension_state;

/* A source map may put a function anywhere, so it is the script that ran that counts. */
static uint32_t key_of(aggregator *agg, uint32_t frame)
{
    extension_state *state = agg->state;
    const uint32_t known = id_map_get(&state->key_of_frame, frame);
    if (known != NO_ID)
        return known;
    const str name = extension_of(stack_frame(agg->view->selection->stacks, frame).url);
    const uint32_t key = name.len ? dict_add_str(&state->names, name) : NONE;
    return key != NO_ID && VEC_COVER(agg->pool, state->totals, key)
               ? id_map_set(&state->key_of_frame, agg->pool, frame, key)
               : NO_ID;
}

static void enter(aggregator *agg, uint32_t frame, size_t depth, stack_time own, int64_t total)
{
    extension_state *state = agg->state;
    const uint32_t key = key_of(agg, frame);
    if (key == NO_ID || !VEC_COVER(agg->pool, state->owners, depth))
        return;
    extension_totals *totals = state->totals.items;
    const uint32_t owner = key == NONE && depth ? state->owners.items[depth - 1] : key;
    state->owners.items[depth] = owner;
    if (key != NONE && totals[key].on_stack++ == 0)
        totals[key].total = sum_capped(totals[key].total, total);
    if (str_is(shown_frame(agg, frame).name, IDLE_NAME))
        return;
    totals[owner].seen |= owner != NONE || own.self || own.samples;
    totals[owner].self = sum_capped(totals[owner].self, own.self);
}

static void leave(aggregator *agg, uint32_t frame)
{
    extension_state *state = agg->state;
    const uint32_t key = key_of(agg, frame);
    if (key != NO_ID && key != NONE)
        state->totals.items[key].on_stack--;
}

static void finish(aggregator *agg)
{
    extension_state *state = agg->state;
    state->names.pool = agg->pool;
    if (dict_add_str(&state->names, STR("(none)")) != NONE)
        return;
    stack_times_visit(agg, &(stack_visitor){enter, leave});
    for (uint32_t key = 0; key < state->totals.count; key++) {
        const extension_totals *t = &state->totals.items[key];
        if (t->seen)
            table_add(agg->out,
                      (cell[]){cell_text(dict_str(&state->names, key)), cell_number(t->self),
                               cell_number(key == NONE ? t->self : t->total)});
    }
}

const analysis top_extensions = {
    .command = "top",
    .name = "extension",
    .summary = "sampled time by VS Code or browser extension",
    COLUMNS(columns),
    .sort_by = ROLE_SELF,
    .weigh_by = ROLE_SELF,
    .combine = COMBINE_SUM,
    FROM_SAMPLES,
    .takes_native = true,
    .state_size = sizeof(extension_state),
    .reach = LOOKS_IN_RANGE,
    .on_samples = stack_times_add,
    .on_end = finish,
};
