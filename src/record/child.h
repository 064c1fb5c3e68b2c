/* Runs a program to its end, with this one's input, output and signals. */
#ifndef RECORD_CHILD_H
#define RECORD_CHILD_H

#include <stdbool.h>

typedef struct {
    int status;       /* as waitpid() gives it */
    bool interrupted; /* it was asked to end, by the terminal or through this process */
} child_end;

/* False means that it could not be started, and sets errno. */
bool child_run(char *const *argv, child_end *end);

#endif
