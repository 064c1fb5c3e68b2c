/* The messages of the Model Context Protocol, which are JSON-RPC 2.0. It serves both the versions
 * that begin with `initialize` and those in which each request names its own. Neither needs state.
 */
#ifndef MCP_PROTOCOL_H
#define MCP_PROTOCOL_H

#include "mcp/call.h"

/* What must be known of a line to give it its turn. An id is in JSON, and is spelt one way. */
typedef struct {
    enum { LINE_IS_QUICK, LINE_TAKES_TIME, LINE_CANCELS } kind;
    str id; /* its own, or that of the request that it cancels; or empty */
} line_summary;

/* A line is padded. The id lies in the pool. */
line_summary protocol_summarise(pool *p, str line);

/* Fills the empty `reply`, without a line's end, unless none is due. Only for a line that takes
 * time does it use the open traces. */
void protocol_reply(call_context *context, str line, buffer *reply);

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_UNSUPPORTED_VERSION = -32022,
} rpc_error;

/* Appends a whole reply. `id` may be empty. */
void protocol_add_error(buffer *reply, str id, rpc_error code, const char *message);

#endif
