/* The commands as tools: their schemas, and the way from a call's arguments to a query. Both come
 * from the tables of commands and flags. */
#ifndef MCP_TOOLS_H
#define MCP_TOOLS_H

#include "mcp/folders.h"

/* NULL if no tool has that name. */
const command *tool_named(str name);

/* Appends the JSON array of all tools. */
void tools_describe(buffer *out);

/* Sets the options of a query whose command is a tool. `arguments` is a valid, padded JSON object,
 * or empty. */
bool tool_take_arguments(query *q, str arguments, const served_folders *folders);

/* How many of its inputs are no traces, as a statement or a budget is not. */
size_t tool_leading_inputs(const command *c);

#endif
