/* Quoting for commands that are printed to be copied. */
#ifndef BASE_SHELL_H
#define BASE_SHELL_H

#include "base/vec.h"

/* Appends a space and the word, in quotes unless this system's shells would leave it alone. */
bool shell_add_word(buffer *out, str word);

/* Appends a command that is written with single quotes, in the quotes of this system's shells. */
bool shell_add_command(buffer *out, str command);

#endif
