#include "server/browser.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS does not declare it */

/* It gets a process group of its own, so that Ctrl-C leaves the browser running, and no terminal.
 */
static bool start(const char *program, const char *address)
{
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t files;
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_init(&files);
    for (int fd = 0; fd < 3; fd++)
        posix_spawn_file_actions_addopen(&files, fd, "/dev/null", O_RDWR, 0);
    pid_t child;
    const int error = posix_spawnp(&child, program, &files, &attributes,
                                   (char *[]){(char *)program, (char *)address, NULL}, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return error == 0;
}

bool browser_open(const char *address)
{
    const char *chosen = getenv("BROWSER");
    if (chosen && *chosen)
        return start(chosen, address);
#ifdef __APPLE__
    return start("open", address);
#else
    return start("xdg-open", address);
#endif
}
