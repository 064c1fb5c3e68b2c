/* Finds the files beneath a folder. */
#ifndef QUERY_FOLDER_WALK_H
#define QUERY_FOLDER_WALK_H

#include "query/file_list.h"

/* Adds them in name order, but for hidden ones other than Ninja's log. Links to folders are
 * followed, and each folder is read once. What cannot be looked at is added all the same; reading
 * it then says why. */
bool folder_walk(pool *p, input_list *list, const char *root, const file_status *status);

#endif
