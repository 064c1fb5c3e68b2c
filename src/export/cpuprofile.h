/* An excerpt in V8's two forms: a .cpuprofile, and the events of a trace. */
#ifndef EXPORT_CPUPROFILE_H
#define EXPORT_CPUPROFILE_H

#include "export/json_printer.h"
#include "export/profile_builder.h"

/* A whole file. */
/* Each of `more_members` is led by a comma. */
bool render_cpuprofile(json_printer *to, const profile_builder *x, str more_members);

/* These append to `text` what the `data` of a ProfileChunk holds, and return how many nodes or
 * samples from `first` on went into it: none at the end. Times count from the excerpt's start. */
size_t add_chunk_of_nodes(buffer *text, const profile_builder *x, size_t first, size_t *ticks);
size_t add_chunk_of_samples(buffer *text, const profile_builder *x, uint64_t first, int64_t *clock);

#endif
