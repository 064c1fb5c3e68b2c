/* Gives every frame that a source map covers its alias. */
#include "trace/source_maps.h"

#include "resolve/resolve.h"

bool trace_apply_source_maps(trace *t)
{
    const size_t count = t->frame_uses.count;
    if (!source_maps_exist(t))
        return true;
    script_position *positions = POOL_ARRAY(t->tree_pool, script_position, count);
    for (uint32_t frame = 0; positions && frame < count; frame++) {
        const uint8_t use = t->frame_uses.items[frame];
        positions[frame].generated = use ? trace_frame(t, frame) : (call_frame){STR(""), STR("")};
        positions[frame].is_definition = use & FRAME_DEFINES_FUNCTION;
    }
    if (!positions || !source_maps_look_up(t, positions, count, &t->texts))
        return false;
    for (uint32_t frame = 0; frame < count; frame++)
        if (positions[frame].mapped && t->frame_uses.items[frame])
            id_map_set(&t->frame_aliases, t->tree_pool, frame,
                       dict_add(&t->frames, trace_frame_key(positions[frame].original)));
    pool_free(t->tree_pool, positions);
    return !job_failed(t->job);
}
