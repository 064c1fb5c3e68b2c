/* Gives each frame the alias that is shown in its place: itself without credentials, or where a
 * source map says that it came from. */
#include "trace/source_maps.h"

#include "names/credentials.h"
#include "resolve/resolve.h"

static bool clean_frames(trace *t)
{
    buffer name = {.pool = t->pool}, url = {.pool = t->pool};
    const size_t count = dict_count(&t->frames);
    for (uint32_t frame = 0; frame < count; frame++) {
        const call_frame written = trace_frame_as_written(t, frame);
        const call_frame clean = {without_credentials(written.name, &name),
                                  without_credentials(written.url, &url), written.line,
                                  written.column};
        if (clean.name.ptr == written.name.ptr && clean.url.ptr == written.url.ptr)
            continue;
        const uint32_t id = dict_add(&t->frames, frame_to_key(clean));
        id_map_set(&t->clean_frames, t->tree_pool, frame, id);
        id_map_set(&t->frame_aliases, t->tree_pool, frame, id);
    }
    return !job_failed(t->job);
}

static void note_url_traits(trace *t, const script_position *position)
{
    if (position->mapped) {
        dict_add(&t->url_traits, (dict_key){position->generated.url, .tag = URL_IS_MAPPED});
        dict_add(&t->url_traits, (dict_key){position->original.url, .tag = URL_IS_MAPPED});
    }
    if (position->has_source)
        dict_add(&t->url_traits, (dict_key){position_shown(position)->url, .tag = URL_HAS_SOURCE});
}

static bool map_frames(trace *t)
{
    const size_t count = t->frame_uses.count;
    script_position *positions = POOL_ARRAY(t->tree_pool, script_position, count);
    for (uint32_t frame = 0; positions && frame < count; frame++) {
        const uint8_t use = t->frame_uses.items[frame];
        positions[frame].generated = use ? trace_frame(t, frame) : (call_frame){STR(""), STR("")};
        positions[frame].is_definition = use & FRAME_DEFINES_FUNCTION;
    }
    if (!positions || !source_maps_look_up(t, positions, count, &t->texts, &t->map_files))
        return false;
    for (uint32_t frame = 0; frame < count; frame++) {
        note_url_traits(t, &positions[frame]);
        if (positions[frame].mapped && t->frame_uses.items[frame])
            id_map_set(&t->frame_aliases, t->tree_pool, frame,
                       dict_add(&t->frames, trace_frame_key(positions[frame].original)));
    }
    pool_free(t->tree_pool, positions);
    return !job_failed(t->job);
}

bool trace_apply_source_maps(trace *t)
{
    return clean_frames(t) && (!source_maps_exist(t) || map_frames(t));
}
