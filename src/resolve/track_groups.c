#include "resolve/track_groups.h"

#include "trace/track_lanes.h"

/* A file could make tracks each other's parents. */
enum { MOST_ANCESTORS = 256 };

typedef struct {
    int64_t track;
    uint64_t parent, name_at, name_len;
} described_track;

/* Of several descriptions, the last with a name gives that. */
static void read_descriptions(track_groups *g)
{
    g->is_read = true;
    g->group.pool = g->longer.pool = g->pool;
    paged_init(&g->tracks, g->pool, sizeof(described_track));
    store_init(&g->names, g->pool, g->trace->job->resources->tuning.table_bytes);
    spool_cursor parts = {.pool = g->pool};
    spool_cursor_open(&parts, &g->trace->spool, LANE_TRACK_PARTS);
    described_track last = {0};
    for (const record *r; (r = spool_cursor_next(&parts));) {
        if (!is_track_description(r))
            continue;
        const track_description d = track_description_unpack(r);
        if (last.track && last.track != (int64_t)d.track)
            paged_add(&g->tracks, &last);
        if (last.track != (int64_t)d.track || d.named.name.len)
            last = (described_track){(int64_t)d.track, 0, store_size(&g->names), d.named.name.len};
        last.parent = d.parent;
        store_append(&g->names, d.named.name.ptr, d.named.name.len);
    }
    paged_add(&g->tracks, &last);
}

static void put_name_first(track_groups *g, const described_track *ancestor)
{
    g->longer.len = 0;
    char *room = buffer_room(&g->longer, ancestor->name_len);
    if (!room || !store_read(&g->names, ancestor->name_at, room, ancestor->name_len))
        return;
    g->longer.len = ancestor->name_len;
    if (g->group.len && buffer_add_char(&g->longer, '/'))
        buffer_add_str(&g->longer, buffer_str(&g->group));
    buffer_set(&g->group, buffer_str(&g->longer));
}

str group_under(track_groups *g, uint64_t parent)
{
    if (parent == 0)
        return STR("");
    if (!g->is_read)
        read_descriptions(g);
    if (parent == g->parent || job_failed(g->trace->job))
        return buffer_str(&g->group);
    g->parent = parent;
    g->group.len = 0;
    for (int i = 0; parent && i < MOST_ANCESTORS && g->group.len < NAME_MAX_BYTES; i++) {
        const uint64_t place = paged_search(&g->tracks, 0, g->tracks.count,
                                            offsetof(described_track, track), (int64_t)parent);
        const described_track ancestor = *(const described_track *)paged_at(&g->tracks, place);
        if (ancestor.track != (int64_t)parent)
            break;
        if (ancestor.name_len)
            put_name_first(g, &ancestor);
        parent = ancestor.parent;
    }
    return buffer_str(&g->group);
}
