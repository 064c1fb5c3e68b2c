/* Where the output goes. A file appears whole or not at all. Descriptors, devices and FIFOs are
 * written in place. */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

#include "base/file.h"
#include "options/options.h"
#include "render/output.h"

/* All zero is one that is not open. */
typedef struct {
    output out;
    bool is_open;
    staged_file file; /* all zero when writing in place */
} destination;

/* Opens -o, or standard output, before the work starts, so that a bad path fails early. Its memory
 * and its failures are those of `p`. */
bool destination_open(destination *d, pool *p, const options *o);

/* Starts again with an empty output, in another pool. False if part of the first output has gone
 * where it cannot be taken back. */
bool destination_restart(destination *d, pool *p, const options *o);

/* Puts the file in place if `keep` and all was written; else removes it. */
bool destination_close(destination *d, bool keep);

#endif
