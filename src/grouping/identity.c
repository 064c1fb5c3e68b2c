#include "grouping/identity.h"

#include <inttypes.h>

#include "grouping/numbering.h"

const char *part_of_clang(pool *p, str compiled, str path)
{
    return pool_copy(p, compiled.len ? compiled : name_uncompressed(path_file_name(path)));
}

static const char *part_of(pool *p, const trace *t)
{
    if (t->producer == PRODUCER_CLANG)
        return part_of_clang(p, t->compiled, str_of(t->path));
    if (t->producer == PRODUCER_TSC && t->project.len)
        return pool_copy(p, t->project);
    return t->facts.rank == UNKNOWN ? NULL : pool_printf(p, "rank %" PRId64, t->facts.rank);
}

static bool starts_processes(const trace *t)
{
    for (uint32_t frame = 0; frame < t->frame_uses.count; frame++)
        if (t->frame_uses.items[frame] && str_find(trace_frame(t, frame).url, "child_process"))
            return true;
    return false;
}

static bool is_empty(const trace *t)
{
    /* A profile's marks are no measurement without its samples. */
    for (size_t id = 0; !format_is_profile(t->facts.format) && id < t->threads.count; id++)
        if (t->threads.items[id].events)
            return false;
    return t->samples == 0 &&
           (t->facts.format == FORMAT_HEAPPROFILE || !trace_has_only_hit_counts(t));
}

file_identity identity_of_trace(pool *p, const trace *t)
{
    const bool is_profile = t->facts.format == FORMAT_CPUPROFILE;
    const str run_id = t->facts.metadata[METADATA_RUN];
    return (file_identity){.part = part_of(p, t),
                           .start = is_profile ? t->zero : UNKNOWN,
                           .end = is_profile ? t->end : UNKNOWN,
                           .starts_processes = is_profile && starts_processes(t),
                           .is_empty = is_empty(t),
                           .run_id = run_id.len ? pool_copy(p, run_id) : NULL};
}
