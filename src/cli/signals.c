#include "cli/signals.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static _Atomic(const resources *) watched;
static _Atomic(const char *) unfinished;

static void say(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        return;
}

static void clean_up(void)
{
    const resources *shared = watched;
    const char *path = shared && shared->unfinished_path ? shared->unfinished_path : unfinished;
    if (path)
        unlink(path);
    say(isatty(STDERR_FILENO) ? "\r\x1b[Khotspan: " : "hotspan: ");
}

/* Dying of the signal, rather than exiting, lets a shell stop the script around this. */
static void on_interrupt(int number)
{
    const int before = errno;
    clean_up();
    say("interrupted\n");
    signal(number, SIG_DFL);
    raise(number);
    errno = before;
}

static void on_bus_error(int number)
{
    const resources *shared = watched;
    const char *path = shared ? shared->mapped_path : NULL;
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    (void)number;
    /* Every parsing thread may come here at once; the first ends them all. */
    while (atomic_flag_test_and_set(&reported))
        pause();
    clean_up();
    say(path ? path : "input");
    say(": the file shrank, or its disk failed, while it was being read\n");
    _exit(2);
}

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler}, before;
    /* What nohup or a shell chose to ignore stays ignored. */
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

void signals_watch(const resources *shared)
{
    watched = shared;
    handle(SIGINT, on_interrupt);
    handle(SIGTERM, on_interrupt);
    handle(SIGHUP, on_interrupt);
    handle(SIGBUS, on_bus_error);
    /* These become errors of write(), which are handled there. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void signals_protect(const char *path)
{
    unfinished = path;
}
