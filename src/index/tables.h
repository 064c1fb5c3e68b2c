/* All of a resolved trace but its lanes, and the warnings of its job. */
#ifndef INDEX_TABLES_H
#define INDEX_TABLES_H

#include "index/coder.h"
#include "trace/trace.h"

/* To be read into, the trace must be new. */
void code_tables(coder *c, trace *t);

/* The maps in the trace's metadata, or its scripts. */
void code_source_maps(coder *c, store *maps);

#endif
