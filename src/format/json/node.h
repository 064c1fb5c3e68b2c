/* Parses one node of a V8 call tree, or one of Hermes's stack frames. */
#ifndef FORMAT_JSON_NODE_H
#define FORMAT_JSON_NODE_H

#include "format/model.h"
#include "json/walk.h"

/* As the functions of json/strict.h. An object that is no node gets the id UNKNOWN. */
const char *node_parse(const char *p, const char *limit, size_t max_depth, profile_node *node,
                       buffer *scratch);

/* One entry of `stackFrames`, from its key and its valid, padded JSON. */
void node_from_stack_frame(str key, str json, profile_node *node, buffer *scratch);

/* Hermes names frames by numbers, but the format allows any string. */
int64_t node_id_of_name(str name);

/* Line and column numbers from the two bases that V8 writes; 0 for unknown. */
uint32_t position_from_zero(int64_t position);
uint32_t position_from_one(int64_t position);

/* A call frame in the args of an event, where positions count from 1. False if `w` is no object. */
bool frame_from_event(json_walk w, call_frame *frame, buffer *scratch);

#endif
