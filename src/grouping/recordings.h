/* The traces and profiles that one side was found to hold, whether read or taken from summaries. */
#ifndef GROUPING_RECORDINGS_H
#define GROUPING_RECORDINGS_H

#include "grouping/identity.h"
#include "grouping/numbering.h"
#include "table/result.h"

typedef struct {
    const char *path;         /* as it was given */
    str place;                /* the same, tidy; it ends in NUL */
    const char *summary_path; /* or NULL */
    file_identity identity;
    producer_id producer;
    bool is_profile;
    uint32_t earlier_alike; /* the last before it with the same name and counts, or NO_ID */
} recording;

typedef struct {
    pool *pool;
    VEC(recording) all;
    size_t
        from_earlier_inputs; /* what one summary holds is taken whole, even if it repeats itself */
    bool has_parts;
    dict texts;
    dict counts;       /* a file's name, and as the tag a hash of its counts */
    id_map last_alike; /* for each of those */
    buffer scratch;
} recording_list;

void recordings_init(recording_list *list, pool *p);

typedef enum { RECORDING_FAILED, RECORDING_IS_NEW, RECORDING_IS_KNOWN } recording_news;

/* Adds a copy of the path, summary and identity of `found`; `input` is its row among the inputs. A
 * recording is known if an earlier input had it, and either of the two came from a summary. */
recording_news recordings_add(recording_list *list, const recording *found, const cell *input);

static inline bool recording_is_nodes(const recording *r, node_profile_name *name)
{
    return node_profile_name_parse(r->place, name);
}

#endif
