/* The compression that a file's name implies. Input is told from its content instead. */
#ifndef BASE_COMPRESSION_H
#define BASE_COMPRESSION_H

#include "base/str.h"

typedef enum { COMPRESSION_NONE, COMPRESSION_GZIP, COMPRESSION_ZSTD } compression;

compression compression_of_name(const char *path);

/* "a.json" for "a.json.gz". A NULL path gives the empty text. */
str name_without_compression(const char *path);

#endif
