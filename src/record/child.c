#include "record/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "base/system.h"
#include "base/system_posix.h"
#include "base/units.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

/* A program that is stuck outside JavaScript answers to no gentler signal. */
enum { INTERRUPTS_BEFORE_KILL = 3 };

/* A launcher such as npx gets each Ctrl-C too, and passes it on within this time. */
#define ECHO_TIME (500 * MS)

/* The settings of standard input, output and error, which the child shares with this process. */
typedef struct {
    int flags[3];
    bool is_terminal;
    struct termios terminal;
} stream_settings;

static bool asks_to_end(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP;
}

static sigset_t signals_to_wait_for(void)
{
    static const int passed[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(passed); i++) {
        struct sigaction now;
        if (sigaction(passed[i], NULL, &now) == 0 && now.sa_handler != SIG_IGN)
            sigaddset(&set, passed[i]);
    }
    return set;
}

static int spawn(pid_t *child, char *const *argv, const sigset_t *mask)
{
    posix_spawnattr_t attributes;
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    const int error = posix_spawnp(child, argv[0], NULL, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static stream_settings note_streams(void)
{
    stream_settings s = {0};
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        s.flags[fd] = fcntl(fd, F_GETFL);
    s.is_terminal = tcgetattr(STDIN_FILENO, &s.terminal) == 0;
    return s;
}

/* Node undoes raw and non-blocking modes when a signal ends it, but not once that signal has been
 * caught, as it must be to save a profile. */
static void restore_streams(const stream_settings *s)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (s->flags[fd] >= 0)
            fcntl(fd, F_SETFL, s->flags[fd]);
    if (s->is_terminal && tcgetpgrp(STDIN_FILENO) == getpgrp())
        tcsetattr(STDIN_FILENO, TCSANOW, &s->terminal);
}

static void pass_signals(pid_t child, const sigset_t *awaited, child_end *end)
{
    int64_t echoes_end = 0;
    for (int interrupts = 0; waitpid(child, &end->status, WNOHANG) == 0;) {
        bool from_keys;
        const int number = system_await_signal(awaited, &from_keys);
        if (number < 0 || number == SIGCHLD)
            continue;
        const int64_t now = system_clock_ns(CLOCK_STEADY);
        if (from_keys)
            echoes_end = now + ECHO_TIME;
        else if ((number == SIGINT || number == SIGQUIT) && now < echoes_end)
            continue;
        /* The terminal's keys signal the whole group, so the child has theirs already. */
        if (number == SIGINT && ++interrupts == INTERRUPTS_BEFORE_KILL)
            kill(child, SIGKILL);
        else if (!from_keys)
            kill(child, number);
        end->interrupted |= asks_to_end(number);
    }
}

static void take_late_signals(const sigset_t *awaited, child_end *end)
{
    sigset_t pending;
    sigpending(&pending);
    for (int number = 1, taken; number < NSIG; number++) {
        if (sigismember(awaited, number) != 1 || sigismember(&pending, number) != 1)
            continue;
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, number);
        end->interrupted |= sigwait(&one, &taken) == 0 && asks_to_end(taken);
    }
}

bool child_run(char *const *argv, child_end *end)
{
    const sigset_t awaited = signals_to_wait_for();
    const stream_settings streams = note_streams();
    sigset_t before;
    pid_t child;
    *end = (child_end){0};
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    const int error = spawn(&child, argv, &before);
    if (!error)
        pass_signals(child, &awaited, end);
    /* The child may have ended of a Ctrl-C before this process took its own. */
    take_late_signals(&awaited, end);
    if (end->interrupted || WIFSIGNALED(end->status))
        restore_streams(&streams);
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return !error;
}
