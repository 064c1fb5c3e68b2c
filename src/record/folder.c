#include "record/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "terminal/messages.h"

/* Tools that measure coverage leave out whatever is under node_modules. */
#define HIDDEN ".preload"
#define SCRIPTS HIDDEN "/node_modules"

enum { MOST_LISTED = 20, COMMAND_SHOWN_BYTES = 100 };

static const char preload_script[] = {
#include "src/record/record_preload.js.inc"
};

static const char hooks_script[] = {
#include "src/record/record_hooks.js.inc"
};

static const char permission_script[] = {
#include "src/record/record_permission.js.inc"
};

static const char profiler_script[] = {
#include "src/record/record_profiler.js.inc"
};

static const char signals_script[] = {
#include "src/record/record_signals.js.inc"
};

bool record_folder_create(record_folder *f, query *q)
{
    char stem[64];
    struct tm local;
    strftime(stem, sizeof stem, "hotspan-%Y%m%d-%H%M%S",
             localtime_r(&(time_t){time(NULL)}, &local));
    *f = (record_folder){q, pool_copy(q->pool, str_of(stem))};
    for (int number = 2; f->name && mkdir(f->name, 0777) != 0; number++) {
        if (errno != EEXIST)
            return job_fail_errno(&q->job, FAIL_WRITE,
                                  "cannot make the folder ./%s for the profiles", f->name);
        f->name = pool_printf(q->pool, "%s-%d", stem, number);
    }
    return f->name != NULL;
}

const char *record_folder_path(const record_folder *f, const char *name)
{
    const char *path = pool_printf(f->query->pool, "%s/%s", f->name, name);
    return path ? path : "";
}

static bool write_new_file(const char *path, const char *text)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    const bool written = fd >= 0 && file_write(fd, text, strlen(text));
    return fd >= 0 && close(fd) == 0 && written;
}

const char *record_folder_add_scripts(const record_folder *f)
{
    static const struct {
        const char *name, *text;
    } files[] = {
        {SCRIPTS "/record_preload.js", preload_script},
        {SCRIPTS "/record_hooks.js", hooks_script},
        {SCRIPTS "/record_permission.js", permission_script},
        {SCRIPTS "/record_profiler.js", profiler_script},
        {SCRIPTS "/record_signals.js", signals_script},
        /* Else the package.json of the user's project could make them ES modules. */
        {SCRIPTS "/package.json", "{\"type\":\"commonjs\"}\n"},
    };
    bool ok = mkdir(record_folder_path(f, HIDDEN), 0777) == 0 &&
              mkdir(record_folder_path(f, SCRIPTS), 0777) == 0;
    for (size_t i = 0; ok && i < COUNT_OF(files); i++)
        ok = write_new_file(record_folder_path(f, files[i].name), files[i].text);
    char *absolute = ok ? realpath(record_folder_path(f, files[0].name), NULL) : NULL;
    if (!absolute) {
        job_fail_errno(&f->query->job, FAIL_WRITE, "cannot write into ./%s", f->name);
        return NULL;
    }
    const char *path = pool_copy(f->query->pool, str_of(absolute));
    free(absolute);
    return path;
}

/* Counts the files that match, and calls `visit`, if there is one, with each. */
static size_t each_file(const record_folder *f, const char *wildcard,
                        int (*visit)(const char *path))
{
    glob_t found;
    const size_t count =
        glob(record_folder_path(f, wildcard), 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    for (size_t i = 0; visit && i < count; i++)
        visit(found.gl_pathv[i]);
    globfree(&found);
    return count;
}

size_t record_folder_profiles(const record_folder *f)
{
    return each_file(f, "*.cpuprofile", NULL);
}

size_t record_folder_unsaved(const record_folder *f)
{
    return each_file(f, ".[0-9]*", NULL);
}

bool record_folder_saw_restricted(const record_folder *f)
{
    return each_file(f, ".restricted", NULL) > 0;
}

/* Ends before a character, not inside one. */
static str shortened(str text)
{
    size_t len = min_size(text.len, COMMAND_SHOWN_BYTES);
    while (len && len < text.len && (text.ptr[len] & 0xC0) == 0x80)
        len--;
    return str_first(text, len);
}

static void say(const char *label, const char *text)
{
    if (text)
        print_message(label, text);
}

/* Each line of `started` has the name of a profile, a space and its command. */
static void list_profiles(const record_folder *f, str started, bool saved)
{
    pool *p = f->query->pool;
    size_t count = 0;
    while (started.len) {
        str command_line = str_split(&started, '\n');
        const char *name = pool_copy(p, str_split(&command_line, ' '));
        if (!name || (access(record_folder_path(f, name), F_OK) == 0) != saved ||
            ++count > MOST_LISTED)
            continue;
        const str shown = shortened(command_line);
        say("", pool_printf(p, "  %s  %.*s%s", name, STR_ARG(shown),
                            shown.len < command_line.len ? "..." : ""));
    }
    if (count > MOST_LISTED)
        say("", pool_printf(p, "  and %zu more", count - MOST_LISTED));
}

static void announce(const record_folder *f, size_t kept, size_t lost)
{
    pool *p = f->query->pool;
    buffer started = {.pool = p};
    if (each_file(f, ".started", NULL))
        file_read_whole(record_folder_path(f, ".started"), &started);
    if (lost) {
        say("loss", pool_printf(p,
                                "%zu of %zu threads were killed, or are still running, and left "
                                "no profile",
                                lost, kept + lost));
        list_profiles(f, buffer_str(&started), false);
    }
    if (record_folder_saw_restricted(f))
        say("loss", "a process ran under --permission, which turns Node's profiler off");
    if (f->query->options.quiet)
        return;
    say("", pool_printf(p, "kept %zu profile%s in %s", kept, kept == 1 ? "" : "s", f->name));
    list_profiles(f, buffer_str(&started), true);
}

bool record_folder_close(const record_folder *f)
{
    const size_t kept = record_folder_profiles(f), lost = record_folder_unsaved(f);
    const bool whole = lost == 0 && !record_folder_saw_restricted(f);
    if (kept)
        announce(f, kept, lost);
    /* The scripts stay with the profiles: a process that lives on needs them to start others. */
    if (!kept) {
        each_file(f, SCRIPTS "/*", unlink);
        each_file(f, SCRIPTS, rmdir);
    }
    each_file(f, ".[!.]*", kept ? unlink : remove);
    if (!kept)
        rmdir(f->name);
    return whole;
}
