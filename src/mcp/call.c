#include "mcp/call.h"

#include "command/commands.h"
#include "command/output_choice.h"
#include "mcp/tools.h"
#include "terminal/messages.h"

enum {
    MOST_WARNING_BYTES = 5000,
    NOTICE_BYTES = 400,
    /* Output is counted up to here, to say how much was left out, and is then stopped. */
    MOST_COUNTED_BYTES = 4 * MIB,
};

/* The start of a command's output, and the size of the whole. */
typedef struct {
    buffer start;
    uint64_t bytes, lines;
} captured;

static uint64_t count_lines(str text)
{
    uint64_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += text.ptr[i] == '\n';
    return count;
}

static bool capture(void *state, str bytes)
{
    captured *c = state;
    buffer_add_str(&c->start, str_first(bytes, MOST_ANSWER_BYTES - c->start.len));
    c->bytes += bytes.len;
    c->lines += count_lines(bytes);
    return c->bytes < MOST_COUNTED_BYTES;
}

/* Ends after a line, unless that would waste half of the room; then before a character. */
static str cut_to(str text, size_t room)
{
    const char *line_end = str_find_last(str_first(text, room), "\n");
    if (line_end && (size_t)(line_end - text.ptr) > room / 2)
        return str_between(text.ptr, line_end + 1);
    while (room && (text.ptr[room] & 0xC0) == 0x80)
        room--;
    return str_first(text, room);
}

static void add_output(buffer *answer, const query *q, const captured *c, size_t room)
{
    if (c->bytes <= room) {
        buffer_add_str(answer, buffer_str(&c->start));
        return;
    }
    const str shown = cut_to(buffer_str(&c->start), room - NOTICE_BYTES);
    buffer_printf(
        answer,
        "%.*s%s[Cut to fit an answer of %s bytes: %s%s more lines (%s bytes) were left out. "
        "To narrow the question, %s.]\n",
        STR_ARG(shown), str_ends(shown, "\n") ? "" : "\n", format_count(MOST_ANSWER_BYTES).text,
        c->bytes < MOST_COUNTED_BYTES ? "" : "at least ",
        format_count((int64_t)(c->lines - count_lines(shown))).text,
        format_count((int64_t)(c->bytes - shown.len)).text,
        q->command == &sql_command ? "select fewer columns, or add WHERE, GROUP BY or LIMIT"
                                   : "ask for fewer 'rows', or choose with 'range', 'thread', "
                                     "'name', 'min', 'focus' or 'where'");
}

static bool begin(query *q, call_context *context, const command *c, str arguments)
{
    const resources *limits = context->traces.resources;
    if (!query_init(q))
        return false;
    q->resources.memory_limit = limits->memory_limit;
    q->resources.tuning = limits->tuning;
    q->resources.temp_dir = limits->temp_dir;
    q->resources.is_unwanted = limits->is_unwanted;
    q->command = c;
    q->options.threads = context->defaults->threads;
    q->options.index_dir = context->defaults->index_dir;
    q->options.no_index = context->defaults->no_index;
    q->options.output = "-";
    return tool_take_arguments(q, arguments, &context->folders);
}

/* Whether it failed, or left a file out, in a way that more memory might mend. */
static bool may_have_lacked_memory(query *q)
{
    if (job_failed(&q->job))
        return q->job.failure == FAIL_LIMIT || q->job.failure == FAIL_MEMORY;
    bool found = false;
    table_cursor c = table_open(q->result.warnings);
    for (const cell *row; !found && (row = table_next(&c));)
        found = str_is(text_of(row[WARNING_CODE]), warning_describe(WARN_FILE_FAILED)->code) &&
                str_find(text_of(row[WARNING_MESSAGE]), "--mem");
    table_close(&c);
    return found;
}

typedef enum { CALL_ANSWERED, CALL_FAILED, CALL_NEEDS_ALL_MEMORY } call_end;

static call_end run(query *q, open_traces *lender, buffer *answer)
{
    captured printed = {.start.pool = answer->pool};
    buffer messages = {.pool = answer->pool};
    output out;
    output_init_with_function(q->out = &out, q->pool, capture, &printed);
    const result_layout *layout = job_failed(&q->job) ? NULL : choose_layout(q);
    if (!job_failed(&q->job) &&
        (!lender || open_traces_lend(lender, q, tool_leading_inputs(q->command))) && query_run(q)) {
        add_warnings(&messages, q, MOST_WARNING_BYTES);
        if (refuse_flawed_if_strict(q) && write_result(q, layout, &out))
            output_finish(&out);
    }
    if (lender && lender->resources->memory_used && may_have_lacked_memory(q))
        return CALL_NEEDS_ALL_MEMORY;
    add_last_words(&messages, q, (size_t)2 * MOST_WARNING_BYTES);
    if (!job_failed(&q->job))
        add_output(answer, q, &printed, MOST_ANSWER_BYTES - messages.len);
    buffer_add_str(answer, buffer_str(&messages));
    return job_failed(&q->job) ? CALL_FAILED : CALL_ANSWERED;
}

static call_end attempt(call_context *context, const command *c, str arguments, open_traces *lender,
                        buffer *answer)
{
    query q;
    begin(&q, context, c, arguments);
    const call_end end = run(&q, lender, answer);
    if (q.job.failure == FAIL_READ)
        folders_name_recordings(&context->folders, answer);
    query_release(&q);
    return end;
}

bool call_tool(call_context *context, const command *c, str arguments, buffer *answer)
{
    call_end end = attempt(context, c, arguments, &context->traces, answer);
    if (end == CALL_NEEDS_ALL_MEMORY) {
        open_traces_close(&context->traces);
        end = attempt(context, c, arguments, NULL, answer);
    }
    return end == CALL_ANSWERED;
}
