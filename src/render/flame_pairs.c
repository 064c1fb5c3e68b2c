#include "render/flame_pairs.h"

#include "names/url.h"

/* What counts of a function in each round. An edit further up in the file moves a line but not a
 * column. */
enum { BY_LINE_AND_COLUMN, BY_COLUMN, BY_FILE, BY_NAME, ROUNDS };

typedef struct {
    uint32_t count[FLAME_SIDES], frame[FLAME_SIDES];
} candidates;

static str last_parts(str path, int parts)
{
    size_t start = path.len;
    while (start && ((path.ptr[start - 1] != '/' && path.ptr[start - 1] != '\\') || --parts))
        start--;
    return str_from(path, start);
}

static dict_key place_of(call_frame frame, bool is_slice, int round)
{
    if (is_slice)
        return (dict_key){last_parts(frame.name, ROUNDS - round), frame.url};
    return frame_to_key(
        (call_frame){frame.name, round < BY_NAME ? url_file_name(frame.url) : STR(""),
                     round < BY_COLUMN ? frame.line : 0, round < BY_FILE ? frame.column : 0});
}

static void pair_in_round(pool *p, const dict *frames, frame_pairings *pairings, int round)
{
    frame_pairing *all = pairings->items;
    dict places = {.pool = p};
    VEC(candidates) found = {0};
    for (uint32_t id = 0; id < pairings->count; id++) {
        if (!all[id].sides || is_on_both_sides(all[id]))
            continue;
        const flame_side side = all[id].sides == 1u << FLAME_NEW ? FLAME_NEW : FLAME_BASE;
        const uint32_t place = dict_add(
            &places, place_of(frame_from_key(dict_get(frames, id)), all[id].is_slice, round));
        if (place == NO_ID || !VEC_COVER(p, found, place))
            return;
        found.items[place].count[side]++;
        found.items[place].frame[side] = id;
    }
    for (size_t i = 0; i < found.count; i++) {
        const candidates *own = &found.items[i];
        if (own->count[FLAME_NEW] != 1 || own->count[FLAME_BASE] != 1)
            continue;
        all[own->frame[FLAME_NEW]].sides |= 1u << FLAME_BASE;
        all[own->frame[FLAME_BASE]] = all[own->frame[FLAME_NEW]];
    }
}

bool pair_moved_frames(pool *p, const dict *frames, frame_pairings *pairings)
{
    for (int round = 0; round < ROUNDS; round++) {
        pool *passing = pool_create(pool_job(p), "frames of the graph");
        if (passing)
            pair_in_round(passing, frames, pairings, round);
        pool_destroy(passing);
    }
    return !job_failed(pool_job(p));
}
