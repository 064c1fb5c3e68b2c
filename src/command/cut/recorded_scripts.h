/* V8 writes a script into the trace when it compiles it, which is seldom within a cut's range. So a
 * cut writes the scripts that it names anew, as metadata events, which take no time. */
#ifndef COMMAND_CUT_RECORDED_SCRIPTS_H
#define COMMAND_CUT_RECORDED_SCRIPTS_H

#include "command/cut/trace_writer.h"
#include "filter/view.h"

/* Leaves out the events that `copied` has the offsets of, as tags. */
bool put_recorded_scripts(trace_writer *w, const view *v, const dict *copied);

#endif
