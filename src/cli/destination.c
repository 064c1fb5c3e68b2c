#include "cli/destination.h"

#include <errno.h>
#include <stdlib.h>

#include "cli/output_path.h"
#include "query/overwrite.h"

static bool choose_color(output *out, const options *o)
{
    const char *when = o->color ? o->color : "auto", *no_color = getenv("NO_COLOR"),
               *terminal = getenv("TERM");
    const terminal_traits traits = system_terminal(out->fd);
    out->width = traits.width;
    out->color = strcmp(when, "always") == 0 ||
                 (strcmp(when, "auto") == 0 && traits.takes_escapes && !(no_color && *no_color) &&
                  !(terminal && strcmp(terminal, "dumb") == 0));
    return out->color || strcmp(when, "auto") == 0 || strcmp(when, "never") == 0 ||
           job_fail(pool_job(out->text.pool), FAIL_USAGE,
                    "--color: '%s' is not auto, always or never", when);
}

static bool is_same_file(const char *path, const file_status *other)
{
    file_status status;
    return path && file_status_of(path, &status) && file_is_same(&status, other);
}

/* The files of folders and lists are checked when those have been read. */
static bool is_named_input(const options *o, const file_status *target)
{
    bool found = is_same_file(o->files_from, target) || is_same_file(o->budget, target) ||
                 is_same_file(o->base, target);
    for (size_t i = 0; i < o->inputs.count; i++)
        found |= is_same_file(o->inputs.items[i], target);
    return found;
}

/* Any script, source or map may be among those that --maps reads, and no output has such a name. */
static bool may_be_read_for_maps(const options *o, const output_path *target)
{
    static const char *const endings[] = {".map", ".js",  ".mjs", ".cjs", ".jsx",   ".ts",
                                          ".mts", ".cts", ".tsx", ".vue", ".svelte"};
    for (size_t i = 0; (o->maps_dir || o->base_maps) && i < COUNT_OF(endings); i++)
        if (str_ends(str_of(o->output), endings[i]) || str_ends(str_of(target->path), endings[i]))
            return true;
    return false;
}

static bool spare_inputs(job *j, const options *o, const output_path *target,
                         const file_status *existing)
{
    if (is_named_input(o, existing))
        return job_fail(j, FAIL_USAGE, "-o %s would overwrite an input", o->output);
    return !may_be_read_for_maps(o, target) ||
           job_fail(j, FAIL_USAGE,
                    "-o %s would overwrite an input: --maps reads source maps and sources",
                    o->output);
}

/* A rename asks only for the folder's permission, and root has every permission. */
static bool spare_read_only(job *j, const char *path, const file_status *existing)
{
    enum { ANYONE_MAY_WRITE = 0222 };
    if (!(existing->mode & ANYONE_MAY_WRITE))
        return job_fail(j, FAIL_WRITE, "cannot write %s: the file is read-only", path);
    return system_may_write(path) || job_fail_errno(j, FAIL_WRITE, "cannot write %s", path);
}

/* A shell makes -o runs/NAME* into an output and its inputs, if the output's name is forgotten. */
static bool spare_recording(job *j, const options *o)
{
    const file_content held = o->force ? HOLDS_OTHER : look_into(o->output);
    return !(held == HOLDS_RECORDING || (held == HOLDS_SUMMARY && !o->may_replace_summary)) ||
           job_fail(j, FAIL_USAGE, "-o %s would overwrite a %s; name a new file, or give --force",
                    o->output, held == HOLDS_SUMMARY ? "summary" : "recording");
}

/* -1 means that the job has failed, or else that errno says why. */
static int open_path(destination *d, pool *p, const options *o)
{
    output_path target;
    file_status status;
    if (!output_path_resolve(p, o->output, &target))
        return -1;
    const bool exists = system_status(o->output, &status), is_file = status.type == FILE_IS_REGULAR;
    if (!exists && errno != ENOENT)
        return -1;
    if (is_file && !spare_inputs(pool_job(p), o, &target, &status))
        return -1;
    if (target.descriptor >= 0)
        return system_share_output(target.descriptor);
    if (target.is_held_open || (exists && !is_file))
        return system_open(o->output, is_file ? OPEN_TO_APPEND : OPEN_TO_WRITE);
    if (exists &&
        !(spare_read_only(pool_job(p), o->output, &status) && spare_recording(pool_job(p), o)))
        return -1;
    return staged_file_open(&d->file, p, target.path, exists ? &status : NULL) ? d->file.fd : -1;
}

static bool names_a_path(const options *o)
{
    return o->output && strcmp(o->output, "-") != 0;
}

static bool start_output(destination *d, pool *p, int fd, const options *o)
{
    output_init(&d->out, p, fd, names_a_path(o) ? o->output : "the output");
    d->is_open = fd >= 0;
    if (!d->is_open)
        return job_fail_errno(pool_job(p), FAIL_WRITE, "cannot write %s", d->out.name);
    return !names_a_path(o) || output_compress(&d->out, compression_of_name(o->output));
}

static bool open_output(destination *d, pool *p, const options *o)
{
    *d = (destination){0};
    return start_output(
        d, p, names_a_path(o) ? open_path(d, p, o) : system_share_output(STANDARD_OUTPUT), o);
}

bool destination_open(destination *d, pool *p, const options *o)
{
    return open_output(d, p, o) && choose_color(&d->out, o);
}

bool destination_restart(destination *d, pool *p, const options *o)
{
    /* A FIFO stays open, since its reader would take a close for the end. */
    if (d->is_open && !d->file.path)
        return d->out.written == 0 && start_output(d, p, d->out.fd, o);
    destination_close(d, false);
    return open_output(d, p, o);
}

bool destination_close(destination *d, bool keep)
{
    if (!d->is_open)
        return false;
    d->is_open = false;
    const bool whole = keep && output_finish(&d->out);
    if (!whole && d->file.path) {
        staged_file_drop(&d->file);
        return false;
    }
    const bool closed = d->file.path ? staged_file_keep(&d->file) : system_close(d->out.fd);
    return whole && (closed || job_fail_errno(pool_job(d->out.text.pool), FAIL_WRITE,
                                              "cannot write %s", d->out.name));
}
