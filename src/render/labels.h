/* Long names in little room, cut so that they keep what tells them apart. */
#ifndef RENDER_LABELS_H
#define RENDER_LABELS_H

#include "base/vec.h"

/* The folder of the path in a name such as "src/a/b.h" or "Compiling src/a/b.cc", with its last
 * slash; or empty. It lies within `name`. */
str folder_in_name(str name);

/* Appends the name without that folder. */
bool add_without_folder(buffer *out, str name);

/* The end of a path, in about `most` bytes. It may lie in `scratch`. */
str end_of_path(buffer *scratch, str path, size_t most);

/* Cuts each of the texts to about `most` bytes, into `labels`, which live in `p`. A path keeps its
 * end, and texts that would look alike keep the place where they differ. */
bool cut_to_labels(pool *p, const str *texts, str *labels, size_t count, size_t most);

#endif
