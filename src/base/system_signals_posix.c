/* The system module's signals. Only the command links this file, since the library handles none. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/system.h"
#include "base/system_posix.h"

static void (*_Atomic before_the_end)(sudden_end why);

/* Dying of the signal, rather than exiting, lets a shell stop the script around this. */
static void on_interrupt(int number)
{
    const int before = errno;
    before_the_end(ENDED_BY_INTERRUPT);
    signal(number, SIG_DFL);
    raise(number);
    errno = before;
}

static void on_bus_error(int number)
{
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    (void)number;
    /* Every parsing thread may come here at once; the first ends them all. */
    while (atomic_flag_test_and_set(&reported))
        pause();
    before_the_end(ENDED_BY_LOST_MAPPING);
    _exit(2);
}

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler}, before;
    /* What nohup or a shell chose to ignore stays ignored. */
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

void system_catch_sudden_ends(void (*last_words)(sudden_end why))
{
    before_the_end = last_words;
    handle(SIGINT, on_interrupt);
    handle(SIGTERM, on_interrupt);
    handle(SIGHUP, on_interrupt);
    handle(SIGBUS, on_bus_error);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

#ifdef LINUX_EXTRAS

int system_await_signal(const sigset_t *awaited, bool *from_keys)
{
    siginfo_t info;
    const int number = sigwaitinfo(awaited, &info);
    *from_keys = (number == SIGINT || number == SIGQUIT) && info.si_code == SI_KERNEL;
    return number;
}

#else

static volatile sig_atomic_t caught_number, caught_code;

static void note_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    caught_number = number;
    caught_code = info->si_code;
}

static bool has_the_keyboard(void)
{
    const int terminal = system_open("/dev/tty", OPEN_TO_PEEK);
    const bool is_in_front = terminal >= 0 && tcgetpgrp(terminal) == getpgrp();
    if (terminal >= 0)
        close(terminal);
    return is_in_front;
}

/* macOS gives a signal the code 0 and a sender, whether it comes from kill() or from the keys. But
 * the keys signal the whole group, so an idle second process in it can tell the two apart. */

enum { WITNESS_WAITS_MS = 20 };

static bool take_if_pending(int number)
{
    sigset_t signals;
    if (sigpending(&signals) != 0 || sigismember(&signals, number) != 1)
        return false;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    return sigwait(&signals, &number) == 0;
}

/* The signals stay blocked, as they were in the parent. It ends when the parent does. */
static void act_as_witness(int parent)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fd != parent)
            close(fd);
    for (char number; read(parent, &number, 1) == 1;) {
        bool got_it = take_if_pending(number);
        /* The members of a group get their signals one after another. */
        for (int waited = 0; !got_it && waited < WITNESS_WAITS_MS; waited++)
            got_it = poll(NULL, 0, 1) >= 0 && take_if_pending(number);
        if (write(parent, &got_it, 1) != 1)
            break;
    }
    _exit(0);
}

/* Returns the socket to it, or -1. */
static int start_witness(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return -1;
    if (fork() == 0) {
        close(ends[0]);
        act_as_witness(ends[1]);
    }
    close(ends[1]);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    return ends[0];
}

/* Without an answer it is taken to have. */
static bool reached_the_group(int witness, char number)
{
    bool got_it = true;
    return write(witness, &number, 1) != 1 || read(witness, &got_it, 1) != 1 || got_it;
}

int system_await_signal(const sigset_t *awaited, bool *from_keys)
{
    static int witness = -1;
    if (witness < 0 && has_the_keyboard())
        witness = start_witness();
    const struct sigaction noting = {
        .sa_sigaction = note_signal, .sa_mask = *awaited, .sa_flags = SA_SIGINFO};
    struct sigaction before[NSIG];
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    for (int number = 1; number < NSIG; number++)
        if (sigismember(awaited, number) == 1 && sigaction(number, &noting, &before[number]) == 0)
            sigdelset(&mask, number);
    caught_number = -1;
    sigsuspend(&mask);
    /* SIGCHLD keeps its handler, since going back to the default would drop one that is pending. */
    for (int number = 1; number < NSIG; number++)
        if (sigismember(awaited, number) == 1 && number != SIGCHLD)
            sigaction(number, &before[number], NULL);
    *from_keys = (caught_number == SIGINT || caught_number == SIGQUIT) &&
                 reached_the_group(witness, (char)caught_number) && caught_code != SI_USER &&
                 has_the_keyboard();
    return caught_number;
}

#endif
