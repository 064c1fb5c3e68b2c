#include "grouping/recordings.h"

void recordings_init(recording_list *list, pool *p)
{
    *list = (recording_list){p, .texts.pool = p, .counts.pool = p, .scratch.pool = p};
}

/* NULL stays NULL. Most texts recur, and the tidy path is usually the path itself. */
static const char *kept(recording_list *list, const char *text)
{
    const uint32_t id = text ? dict_add_str(&list->texts, str_of(text)) : NO_ID;
    return id == NO_ID ? NULL : dict_str(&list->texts, id).ptr;
}

static recording *find_known(recording_list *list, const recording *r)
{
    for (uint32_t id = r->earlier_alike; id != NO_ID; id = list->all.items[id].earlier_alike) {
        recording *other = &list->all.items[id];
        if (id < list->from_earlier_inputs && (r->summary_path || other->summary_path) &&
            paths_end_alike(r->place, other->place))
            return other;
    }
    return NULL;
}

static uint32_t id_of_counts(recording_list *list, str place, const cell *input)
{
    const int64_t counts[] = {input[INPUT_EVENTS].number, input[INPUT_SAMPLES].number,
                              input[INPUT_DURATION].number};
    const uint64_t hash = hash_key(0, (dict_key){.a = {(const char *)counts, sizeof counts}});
    return dict_add(&list->counts, (dict_key){path_file_name(place), .tag = hash});
}

recording_news recordings_add(recording_list *list, const recording *found, const cell *input)
{
    recording r = {.path = kept(list, found->path),
                   .summary_path = kept(list, found->summary_path),
                   .identity = found->identity,
                   .producer = producer_named(text_of(input[INPUT_PRODUCER])),
                   .is_profile =
                       str_is(text_of(input[INPUT_FORMAT]), format_name(FORMAT_CPUPROFILE)) ||
                       str_is(text_of(input[INPUT_FORMAT]), format_name(FORMAT_HEAPPROFILE))};
    r.identity.part = kept(list, r.identity.part);
    r.identity.run_id = kept(list, r.identity.run_id);
    path_tidy(str_of(found->path), &list->scratch);
    const char *place = kept(list, buffer_str(&list->scratch).ptr);
    const uint32_t alike = place ? id_of_counts(list, r.place = str_of(place), input) : NO_ID;
    if (job_failed(pool_job(list->pool)))
        return RECORDING_FAILED;
    list->has_parts |= r.identity.part != NULL;
    r.earlier_alike = id_map_get(&list->last_alike, alike);
    recording *known = find_known(list, &r);
    if (known && !r.summary_path) {
        /* The file itself lies among the others of its run, wherever the summary was saved. */
        r.earlier_alike = known->earlier_alike;
        *known = r;
    }
    if (known)
        return RECORDING_IS_KNOWN;
    id_map_set(&list->last_alike, list->pool, alike, (uint32_t)list->all.count);
    return VEC_PUSH(list->pool, list->all, r) ? RECORDING_IS_NEW : RECORDING_FAILED;
}
