/* The part of the system module that only code for POSIX uses. */
#ifndef BASE_SYSTEM_POSIX_H
#define BASE_SYSTEM_POSIX_H

#include <signal.h>
#include <stdbool.h>

#if defined(__linux__) && !defined(HOTSPAN_PORTABLE)
#define LINUX_EXTRAS
#endif

/* Waits for one of the signals, which the caller has blocked, and returns its number or -1.
 * *from_keys tells whether a key of the terminal sent it, and so to the whole process group. */
int system_await_signal(const sigset_t *awaited, bool *from_keys);

#endif
