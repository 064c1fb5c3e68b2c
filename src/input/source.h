/* The text of one input, in blocks, whatever it is stored as. Offsets count bytes of that text. */
#ifndef INPUT_SOURCE_H
#define INPUT_SOURCE_H

#include "input/stream.h"

typedef struct source source;

typedef enum {
    SOURCE_MAP = 1,    /* map a plain file; the caller must be ready for SIGBUS */
    SOURCE_REREAD = 2, /* allow source_rewind(), by copying a pipe to a temporary file */
    SOURCE_WIDE = 4,   /* map two blocks at a time, which the kernel does faster */
} source_flag;

/* All zero before its first use. Its text lasts until it is used for the next block. */
typedef struct {
    str text;
    uint64_t offset;
    char *buffer;
    void *mapping;
    size_t mapped_bytes;
} source_block;

/* About how much text a regular file holds, without reading it through. */
uint64_t source_guess_text_size(const char *path, uint64_t stored_size);

/* Opens the job's path; "-" is standard input. The source lives in `p`. */
source *source_open(pool *p, unsigned flags);

/* Another source for the same bytes, with the same notes, for the job of `p`. `first` must have
 * been opened with SOURCE_REREAD, and outlast it. Threads may do this at once. */
source *source_open_again(pool *p, const source *first, unsigned flags);

/* Takes the next block, and returns false at the end or on failure. One thread at a time. */
bool source_next(source *s, source_block *block);

/* Makes the block's text readable. Any number of threads may load blocks at once. */
bool source_load(source *s, source_block *block);

/* Frees what the block holds. */
void source_drop(source *s, source_block *block);

bool source_has_ended(const source *s);

/* Whether source_next() does the real work, and so deserves a thread of its own. */
bool source_is_serial(const source *s);

/* If it is not serial: the open file, which holds the text as it is. */
int source_plain_file(const source *s);

/* Once all is read: how compressed data ended. */
stream_damage source_damage(const source *s);

bool source_can_rewind(const source *s);
bool source_rewind(source *s);

/* Holds what a pass has learnt about the text for the passes after it. At first that is NULL. */
void source_keep_notes(source *s, const void *notes);
const void *source_notes(const source *s);

/* Frees the decoders before the job ends. The rest goes with the pool. */
void source_close(source *s);

#endif
