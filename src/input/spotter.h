/* Looks for a trace in bytes that are otherwise thrown away. `cat` makes such files, and the
 * recording that nobody read may be the slow one. */
#ifndef INPUT_SPOTTER_H
#define INPUT_SPOTTER_H

#include "base/str.h"

/* Start from all zero. */
typedef struct {
    char last[16]; /* the bytes before the next piece */
    bool has_started,
        has_opened; /* with any text; with a bracket, there or at the start of a line */
} trace_spotter;

/* Takes the bytes in pieces. True once they show the start of a trace, of a profile or of
 * compressed data. */
bool spot_trace(trace_spotter *s, str piece);

#endif
