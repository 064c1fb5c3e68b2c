#include "terminal/signals.h"

#include "base/file.h"
#include "terminal/progress.h"

static _Atomic(const resources *) watched;
static atomic_bool may_wipe_line;

static void say(const char *text)
{
    file_write(STANDARD_ERROR, text, strlen(text));
}

static void say_last_words(sudden_end why)
{
    const resources *shared = watched;
    const char *unfinished = shared ? shared->unfinished_path : NULL;
    const char *mapped = shared ? shared->mapped_path : NULL;
    if (unfinished)
        system_remove(unfinished);
    say(may_wipe_line ? WIPE_LINE "hotspan: " : "hotspan: ");
    if (why == ENDED_BY_INTERRUPT) {
        say("interrupted\n");
        return;
    }
    say(mapped ? mapped : "input");
    say(": the file shrank, or its disk failed, while it was being read\n");
}

void signals_watch(const resources *shared)
{
    watched = shared;
    may_wipe_line = system_terminal(STANDARD_ERROR).takes_escapes;
    system_catch_sudden_ends(say_last_words);
}
