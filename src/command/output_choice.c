#include "command/output_choice.h"

#include "command/export.h"
#include "grouping/numbering.h"

enum { LONGEST_EXTENSION = 7, ROWS_OF_A_SCREEN = 20 };

bool format_is_asked_for(const query *q, format_id format)
{
    const options *o = &q->options;
    const output_format *f = &output_formats[format];
    return command_layout(q->command, format) &&
           (o->format ? strcmp(o->format, f->name) == 0
                      : str_ends(name_without_compression(o->output), f->extension));
}

/* Whoever names the output m.prom or m.xlsx has a program waiting that cannot read a text table. */
static bool suggests_other_format(const char *path)
{
    static const char *const plain[] = {".txt", ".text", ".log", ".out", ".tmp"};
    file_status status;
    const str name = path_file_name(name_without_compression(path));
    const char *dot = str_find_last(name, ".");
    if (!dot || dot == name.ptr || (system_status(path, &status) && status.type != FILE_IS_REGULAR))
        return false;
    const str extension = str_between(dot, str_end(name));
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (str_is(extension, plain[i]))
            return false;
    /* Dates, versions and the names that mktemp makes are no extensions. */
    const size_t letters = strspn(dot + 1, "abcdefghijklmnopqrstuvwxyz");
    return letters + 1 == extension.len && letters <= LONGEST_EXTENSION;
}

/* Text, unless -f or -o asks for another. Fails the job if the command lacks that one. */
static format_id choose_format(query *q)
{
    const options *o = &q->options;
    buffer names = {.pool = q->pool};
    for (format_id format = 0; format < FORMAT_COUNT; format++) {
        if (format_is_asked_for(q, format))
            return format;
        if (command_layout(q->command, format))
            buffer_printf(&names, "%s%s", names.len ? ", " : "", output_formats[format].name);
    }
    if (export_is_asked_for(o))
        job_fail(&q->job, FAIL_USAGE, "%s cannot write %s; use: hotspan export", q->command->name,
                 o->format ? o->format : o->output);
    else if (o->format)
        job_fail(&q->job, FAIL_USAGE, "-f: '%s' is no format of %s; there are: %s", o->format,
                 q->command->name, buffer_str(&names).ptr);
    else if (suggests_other_format(o->output))
        job_fail(&q->job, FAIL_USAGE,
                 "-o %s: %s has no format with that extension; choose one with -f: %s", o->output,
                 q->command->name, buffer_str(&names).ptr);
    return FORMAT_TEXT;
}

const result_layout *choose_layout(query *q)
{
    if (q->command->write)
        return NULL;
    const format_id format = choose_format(q);
    q->options.room =
        format == FORMAT_TEXT
            ? (output_room){ROWS_OF_A_SCREEN, ROOM_FOR_HINTS}
            : (output_room){0, ROOM_FOR_DATA | (format == FORMAT_HTML ? ROOM_FOR_CHARTS : 0)};
    q->row_format = output_formats[format].rows;
    return command_layout(q->command, format);
}

bool refuse_flawed_if_strict(query *q)
{
    return !q->options.strict || q->result.worst == LEVEL_NOTE ||
           job_fail(&q->job, FAIL_DAMAGED, "--strict refuses input with a warning or a loss");
}

bool write_result(query *q, const result_layout *layout, output *out)
{
    if (!layout)
        return q->command->write(q, out);
    if (has_room_for(&q->options, ROOM_FOR_DATA))
        result_drop_text_only_columns(&q->result);
    layout->write(out, &q->result);
    return !job_failed(&q->job);
}
