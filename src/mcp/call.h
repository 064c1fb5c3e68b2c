/* One call of a tool: runs its command as the command line would, and gives what that prints. */
#ifndef MCP_CALL_H
#define MCP_CALL_H

#include "mcp/folders.h"
#include "mcp/open_traces.h"

enum { MOST_ANSWER_BYTES = 25000 };

/* What the calls of one server share. They run one at a time. */
typedef struct {
    const options *defaults; /* the server's command line */
    served_folders folders;
    open_traces traces;
} call_context;

/* Appends the answer. False means that it is an error's message. */
bool call_tool(call_context *context, const command *c, str arguments, buffer *answer);

#endif
