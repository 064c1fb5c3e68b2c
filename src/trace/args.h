/* The values that a slice or a span has at the trace's arg_paths, packed into one text_ref.
 *
 * Each value is four bytes with its length plus 1 and some marks, its text, and a NUL; a missing
 * one has only the four bytes. A string is its text, and anything else its compact JSON. If all are
 * missing, the whole is NO_TEXT. */
#ifndef TRACE_ARGS_H
#define TRACE_ARGS_H

#include "trace/trace.h"
#include "json/lookup.h"

/* The path whose value is all of the args. */
#define WHOLE_ARGS ""

/* Adds a path unless the list has it. */
bool arg_paths_add(pool *p, string_list *paths, const char *path);

/* The place of a path among the trace's. It must be one that the plan asked for. */
size_t trace_arg_place(const trace *t, const char *path);

/* Packs the values that lie under `root`. False if all are missing, and on failure. */
bool args_pack(const trace *t, json_lookup *args, json_node root, bool is_end, buffer *scratch,
               buffer *packed);

/* The value at that place, which ends in NUL. It has no pointer if it is missing. */
str trace_arg(const trace *t, text_ref args, size_t place);

/* The args of a pair, by the rule of json/merge.h. They may lie in `scratch`. */
text_ref trace_merge_args(const trace *t, text_ref begin, text_ref end, buffer *scratch);

#endif
