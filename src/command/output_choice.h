/* From -f and -o to a command's layout, and from that to its output. */
#ifndef COMMAND_OUTPUT_CHOICE_H
#define COMMAND_OUTPUT_CHOICE_H

#include "query/query.h"

bool format_is_asked_for(const query *q, format_id format);

/* Call it before the run, which then asks for what the format has room for. NULL for a command with
 * a product of its own, which reads -f itself. It fails the job if the command lacks the format. */
const result_layout *choose_layout(query *q);

bool write_result(query *q, const result_layout *layout, output *out);

/* Once the query has run: fails it if it has --strict, and a warning or a loss. */
bool refuse_flawed_if_strict(query *q);

#endif
