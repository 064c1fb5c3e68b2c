/* `mcp`: a Model Context Protocol server, through which a coding assistant asks the commands. */
#ifndef MCP_MCP_H
#define MCP_MCP_H

#include "query/query.h"

/* It has no run(). Its inputs are the folders that may be read. */
extern const command mcp_command;

/* Answers every request that comes from one descriptor on the other, until the first ends. */
bool mcp_serve(query *command_line, int input, int output_fd);

#endif
