/* --fold: takes the detail out of a name, so that vector<int> and vector<char> become one. */
#ifndef NAMES_FOLD_H
#define NAMES_FOLD_H

#include "base/vec.h"

/* Appends the folded text, in time proportional to its length. */
bool fold_add(buffer *out, str text);

#endif
