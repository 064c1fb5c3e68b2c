/* Quoting for commands that are printed to be copied. */
#ifndef BASE_SHELL_H
#define BASE_SHELL_H

#include "base/vec.h"

/* Appends a space and the word, in quotes unless this system's shells would leave it alone. */
bool shell_add_word(buffer *out, str word);

/* The same in the quotes of a POSIX shell on every system, for text that is stored. */
bool shell_add_posix_word(buffer *out, str word);

/* Replaces `word` with the next of those that any system has added. False at the end. */
bool shell_take_word(str *rest, buffer *word);

/* Appends a command that is written with single quotes, in the quotes of this system's shells. */
bool shell_add_command(buffer *out, str command);

#endif
