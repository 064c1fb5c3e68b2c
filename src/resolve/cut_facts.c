#include "resolve/cut_facts.h"

#include "resolve/steps.h"
#include "json/lookup.h"

const cut_word cut_class_words[] = {{"tasks", IS_TASK},
                                    {"activities", HAS_ACTIVITY},
                                    {"gc", IS_GC_PAUSE},
                                    {"timeline", IS_TIMELINE},
                                    {"recorder", IS_PROFILER_START},
                                    {"turns", IS_LOOP_TURN},
                                    {NULL}};

const cut_word cut_role_words[] = {{"shifts", EVENT_LAYOUT_SHIFT}, {"paints", EVENT_LARGEST_PAINT},
                                   {"frames", EVENT_DRAWN_FRAME},  {"drops", EVENT_DROPPED_FRAME},
                                   {"clang", EVENT_COMPILATION},   {NULL}};

const char *const cut_ending_words[RANGE_ENDINGS] = {"other", "mark", "input", "lcp"};

static bool had(json_lookup *json, json_node object, const char *word)
{
    json_node at = json_first(json, json_get(json, object, "had"));
    while (at != JSON_ABSENT && !str_is(json_str(json, at), word))
        at = json_next(json, at);
    return at != JSON_ABSENT;
}

static void read_thread(trace *t, json_lookup *json, json_node at)
{
    const uint32_t id = dict_add(
        &t->thread_ids, (dict_key){json_str_at(json, at, "pid"), json_str_at(json, at, "tid"), 0});
    if (id == NO_ID || !VEC_COVER(t->pool, t->threads, id))
        return;
    thread_info *thread = &t->threads.items[id];
    thread->recorded.events = (uint64_t)max64(0, json_int_at(json, at, "events"));
    thread->recorded.samples = (uint64_t)max64(0, json_int_at(json, at, "samples"));
    thread->script = trace_keep_text(t, json_str_at(json, at, "script"));
    thread->has_slices |= had(json, at, "slices");
    t->cut.range_thread = had(json, at, "range_end") ? id : t->cut.range_thread;
    thread->repeats_work = had(json, at, "repeats");
    for (const cut_word *kind = cut_class_words; kind->word; kind++)
        thread->recorded.lost_classes |= had(json, at, kind->word) ? kind->value : 0;
}

static int64_t time_at(json_lookup *json, json_node object, const char *key)
{
    return json_scaled(json, json_get(json, object, key), 3);
}

bool resolve_cut_facts(trace *t)
{
    cut_facts *cut = &t->cut;
    cut->kept = (time_bounds){-TIME_LIMIT, TIME_LIMIT};
    cut->range_thread = NO_ID;
    if (cut->json.len == 0)
        return true;
    json_lookup json = {.pool = pool_create(t->job, "threads")};
    const json_node root =
        json.pool ? json_lookup_parse(&json, buffer_str(&cut->json)) : JSON_ABSENT;
    cut->zero = time_at(&json, root, "zero");
    cut->end = time_at(&json, root, "end");
    const time_bounds kept = {time_at(&json, root, "from"), time_at(&json, root, "until")};
    if (kept.least != UNKNOWN && kept.most != UNKNOWN)
        cut->kept = kept;
    cut->range_start = time_at(&json, root, "range_start");
    cut->range_end = time_at(&json, root, "range_end");
    if (cut->zero == UNKNOWN || cut->end == UNKNOWN)
        cut->json.len = 0;
    if (cut->range_start != UNKNOWN && cut->range_end >= cut->range_start)
        cut->range = pool_copy(t->pool, json_str_at(&json, root, "range"));
    for (range_ending ending = 0; ending < RANGE_ENDINGS; ending++)
        if (str_is(json_str_at(&json, root, "range_ending"), cut_ending_words[ending]))
            cut->range_ending = ending;
    cut->has_closing_samples = json_true_at(&json, root, "closing_samples");
    for (const cut_word *role = cut_role_words; role->word; role++)
        t->extent.roles |= (uint64_t)had(&json, root, role->word) << role->value;
    for (json_node at = json_first(&json, json_get(&json, root, "threads")); at != JSON_ABSENT;
         at = json_next(&json, at))
        read_thread(t, &json, at);
    pool_destroy(json.pool);
    return !job_failed(t->job);
}
