#include "record/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "record/scripts.h"
#include "terminal/messages.h"
#include "json/string.h"

/* Tools that measure coverage leave out whatever is under node_modules. */
#define HIDDEN ".preload"
#define SCRIPTS HIDDEN "/node_modules"
#define TRACE "trace.json.gz"

enum { MOST_LISTED = 20, COMMAND_SHOWN_BYTES = 100, MOST_OPEN_FOLDERS = 8 };

static bool is_entry(void *found, const char *name)
{
    return !(*(bool *)found = strcmp(name, ".") != 0 && strcmp(name, "..") != 0);
}

/* Earlier recordings in it would be taken for repeats of the new one. */
static bool take_chosen(record_folder *f, query *q, const char *chosen)
{
    char *name = pool_copy(q->pool, str_of(chosen));
    if (!name)
        return false;
    for (char *slash = name; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        *f = (record_folder){q, name, 1, .was_there = mkdir(name, 0777) != 0};
        /* A lone "-" would be standard input. */
        if (slash[strspn(slash + 1, "/") + 1] == '\0' && strcmp(name, "-") != 0)
            break;
        *slash = '/';
    }
    bool has_entries = false;
    if (system_list_folder(name, is_entry, &has_entries) != LISTING_DONE || access(name, W_OK) != 0)
        return job_fail_errno(&q->job, FAIL_WRITE, "cannot record into %s", chosen);
    return !has_entries ||
           job_fail(&q->job, FAIL_USAGE,
                    "%s is not empty; record into a new folder, or remove this one first", chosen);
}

bool record_folder_create(record_folder *f, query *q, const char *chosen)
{
    if (chosen)
        return take_chosen(f, q, chosen);
    char stem[64];
    struct tm local;
    strftime(stem, sizeof stem, "hotspan-%Y%m%d-%H%M%S",
             localtime_r(&(time_t){time(NULL)}, &local));
    *f = (record_folder){q, pool_copy(q->pool, str_of(stem)), 1};
    for (int number = 2; f->name && mkdir(f->name, 0777) != 0; number++) {
        if (errno != EEXIST)
            return job_fail_errno(&q->job, FAIL_WRITE,
                                  "cannot make the folder ./%s for the profiles", f->name);
        f->name = pool_printf(q->pool, "%s-%d", stem, number);
    }
    return f->name != NULL;
}

bool record_folder_create_repeat(record_folder *f, const record_folder *all, int64_t run)
{
    query *q = all->query;
    *f = (record_folder){q, pool_printf(q->pool, "%s/%lld", all->name, (long long)run), run};
    return f->name && (mkdir(f->name, 0777) == 0 ||
                       job_fail_errno(&q->job, FAIL_WRITE, "cannot make the folder %s", f->name));
}

/* Empty if memory ran out, so that whatever uses it fails. */
static const char *path_in(const record_folder *f, const char *name)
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

static const char *script_path(const record_folder *f, const char *name)
{
    const char *path = pool_printf(f->query->pool, "%s/" SCRIPTS "/%s", f->name, name);
    return path ? path : "";
}

static void add_time(buffer *json, const char *key, int64_t time, int64_t unit)
{
    if (time == UNKNOWN)
        buffer_printf(json, "\"%s\":null,", key);
    else
        buffer_printf(json, "\"%s\":%lld,", key, (long long)(time / unit));
}

static void add_text(buffer *json, const char *key, const char *text)
{
    buffer_printf(json, "\"%s\":", key);
    json_add_string(json, str_of(text));
    buffer_add_char(json, ',');
}

/* A file reaches even a process whose environment has nothing but NODE_OPTIONS. */
static bool write_settings(const record_folder *f)
{
    const options *o = &f->query->options;
    buffer json = {.pool = f->query->pool};
    buffer_add_char(&json, '{');
    add_time(&json, "intervalUs", o->interval, US);
    add_time(&json, "durationMs", o->duration, MS);
    buffer_printf(&json, "\"runId\":\"%016llx\",", (unsigned long long)system_random());
    path_text here;
    add_text(&json, "workingFolder", system_real_path(".", &here) ? here.text : ".");
    add_text(&json, "categories", o->more_categories ? o->more_categories : "");
    return buffer_printf(&json, "\"heap\":%s,\"quiet\":%s,\"run\":%lld}\n",
                         o->heap ? "true" : "false", o->quiet ? "true" : "false",
                         (long long)f->run) &&
           write_new_file(script_path(f, "settings.json"), json.bytes);
}

const char *record_folder_add_scripts(const record_folder *f, const char *entry)
{
    bool ok = mkdir(path_in(f, HIDDEN), 0777) == 0 && mkdir(path_in(f, SCRIPTS), 0777) == 0 &&
              write_settings(f);
    for (const record_script *script = record_scripts; ok && script->name; script++)
        ok = write_new_file(script_path(f, script->name), script->text);
    char *absolute = ok ? realpath(script_path(f, entry), NULL) : NULL;
    if (!absolute) {
        job_fail_errno(&f->query->job, FAIL_WRITE, "cannot write into %s", f->name);
        return NULL;
    }
    const char *path = pool_copy(f->query->pool, str_of(absolute));
    free(absolute);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void record_folder_remove_scripts(const record_folder *f)
{
    remove_tree(path_in(f, HIDDEN));
}

void record_folder_retire_scripts(const record_folder *f, const char *entry)
{
    const char *draft = script_path(f, "retired");
    if (!write_new_file(draft, "// `hotspan record` has ended. Remove .preload once all that it "
                               "started has, too.\n") ||
        rename(draft, script_path(f, entry)) != 0)
        return;
    for (const record_script *script = record_scripts; script->name; script++)
        if (strcmp(script->name, entry) != 0)
            unlink(script_path(f, script->name));
    unlink(script_path(f, "settings.json"));
}

void record_folder_remove(const record_folder *f)
{
    /* The last part, ".", cannot be removed, and leads through a link to the folder. */
    remove_tree(path_in(f, "."));
    if (!f->was_there)
        rmdir(f->name);
}

/* Counts the files that match, and calls `visit`, if there is one, with each. */
static size_t each_file(const record_folder *f, const char *wildcard,
                        int (*visit)(const char *path))
{
    buffer wanted = {.pool = f->query->pool};
    for (const char *c = f->name; *c; c++)
        buffer_printf(&wanted, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    buffer_printf(&wanted, "/%s", wildcard);
    glob_t found;
    const size_t count = glob(buffer_str(&wanted).ptr, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    for (size_t i = 0; visit && i < count; i++)
        visit(found.gl_pathv[i]);
    globfree(&found);
    pool_free(wanted.pool, wanted.bytes);
    return count;
}

static bool has_trace(const record_folder *f)
{
    return each_file(f, TRACE, NULL) > 0;
}

size_t record_folder_recordings(const record_folder *f)
{
    return each_file(f, "*.cpuprofile", NULL) + has_trace(f);
}

size_t record_folder_unsaved(const record_folder *f)
{
    return each_file(f, ".[0-9]*", NULL);
}

bool record_folder_saw_restricted(const record_folder *f)
{
    return each_file(f, ".restricted", NULL) > 0;
}

str record_folder_lines(const record_folder *f, const char *name)
{
    buffer text = {.pool = f->query->pool};
    const char *path = pool_printf(text.pool, "%s/.%s", f->name, name);
    if (path && access(path, F_OK) == 0)
        file_read_whole(path, &text);
    return buffer_str(&text);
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
        if (!name || (access(path_in(f, name), F_OK) == 0) != saved || ++count > MOST_LISTED)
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
    const str started = record_folder_lines(f, "started");
    if (lost) {
        say("loss", pool_printf(p,
                                "%zu of %zu threads were killed, or are still running, and left "
                                "no profile",
                                lost, kept + lost));
        list_profiles(f, started, false);
    }
    if (record_folder_saw_restricted(f))
        say("loss", "a process ran under --permission, which turns Node's profiler off");
    if (f->query->options.quiet)
        return;
    if (has_trace(f))
        say("", pool_printf(p, "kept %s/" TRACE, f->name));
    else
        say("", pool_printf(p, "kept %zu profile%s%s in %s", kept, kept == 1 ? "" : "s",
                            !f->query->options.heap ? ""
                            : kept == 1             ? " and its heap profile"
                                                    : " and their heap profiles",
                            f->name));
    if (f->run == 1)
        list_profiles(f, started, true);
}

bool record_folder_close(const record_folder *f)
{
    const size_t kept = record_folder_recordings(f), lost = record_folder_unsaved(f);
    const bool whole = lost == 0 && !record_folder_saw_restricted(f);
    if (kept)
        announce(f, kept, lost);
    each_file(f, ".[!.]*", unlink);
    return whole;
}
