/* The names of C++ functions, from the symbols that clang's back end records. */
#ifndef NAMES_MANGLED_NAMES_H
#define NAMES_MANGLED_NAMES_H

#include "base/vec.h"

/* The qualified name without its parameters, and with template arguments as --fold writes them:
 * "std::vector<$>::push_back". It lies in `scratch`. A symbol that takes more than this to read,
 * such as a lambda's, is returned as it is. */
str readable_symbol(buffer *scratch, str symbol);

#endif
