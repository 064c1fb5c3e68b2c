/* The formats of `export`, for `record`, --help and the completions. */
#ifndef COMMAND_EXPORT_H
#define COMMAND_EXPORT_H

#include "options/options.h"

/* NULL past the last. */
const char *export_format_name(size_t index);

/* Whether -f, or else the extension of -o, names a format that only `export` has. */
bool export_is_asked_for(const options *o);

#endif
