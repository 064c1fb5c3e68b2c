/* Finds the file that a URL stands for in the folder of --maps. URLs come from the trace, so
 * neither
 * ".." nor a link may lead out of the folder. */
#ifndef SOURCE_MAPS_FOLDER_H
#define SOURCE_MAPS_FOLDER_H

#include "base/dict.h"
#include "source/stored_text.h"

typedef struct {
    pool *pool;
    const char *name;   /* as it was given; NULL for no folder, in which nothing is found */
    const char *real;   /* without links */
    dict claimed_names; /* of the files at its top that some URL has by its path */
    buffer path;
    buffer opened;     /* the path of the file that was found last */
    bool met_link_out; /* for the caller to clear */
} maps_folder;

void maps_folder_init(maps_folder *f, pool *p, const char *name);

/* Tell it of every URL in the recording. A file at the top of the folder that one of them has by
 * its path then serves no other by its name alone. */
void maps_folder_claim(maps_folder *f, str url);

/* The longest end of the URL's path that is there once `suffix` is added. The text lasts as long as
 * `owner`. */
bool maps_folder_open(maps_folder *f, str url, const char *suffix, pool *owner, stored_text *out);

/* The runtime's own scripts have nothing in the user's folder, even if a file there has their name.
 */
bool url_may_be_users(str url);

#endif
