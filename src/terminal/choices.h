/* What --help and the tools of `mcp` both say of a command's keys and kinds. */
#ifndef TERMINAL_CHOICES_H
#define TERMINAL_CHOICES_H

#include "query/command.h"

/* Appends paragraphs, each after a blank line; nothing for a command without --by or kinds. */
void add_keys_and_kinds(buffer *out, const command *c);

#endif
