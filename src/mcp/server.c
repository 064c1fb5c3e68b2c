/* Reads lines, and gives each its turn. Tools run one at a time, in order. A second thread reads on
 * meanwhile, so that a call can be cancelled, and a ping is answered. */
#include <errno.h>

#include "base/confinement.h"
#include "base/threads.h"
#include "mcp/mcp.h"
#include "mcp/protocol.h"

enum {
    READ_BYTES = 64 * KIB,
    MOST_LINE_BYTES = 256 * KIB,
    /* Past either of these, further lines wait in the pipe. */
    MOST_WAITING = 256,
    MOST_WAITING_BYTES = MOST_LINE_BYTES,
    /* For those lines, their tokens and their replies, on top of what the calls have. */
    MEMORY_OF_MESSAGES = 16 * MIB,
};

typedef struct {
    buffer line, id;
    bool is_cancelled;
} waiting_call;

typedef struct {
    int input, output;
    call_context calls;
    resources of_messages;
    job job; /* has what lasts; its failure ends the server */
    pool *pool;

    /* Only the thread that reads has these. */
    buffer unread;
    size_t taken;   /* of `unread` */
    bool overflows; /* the line that is being read is too long, and is dropped */

    pthread_mutex_t lock, writing;
    pthread_cond_t changed;
    bool is_reading, is_calling, has_ended;
    waiting_call waiting[MOST_WAITING]; /* a ring; while is_calling, its first is running */
    size_t first, count, waiting_bytes;
    atomic_bool is_unwanted;
} server;

/* Once the client has gone, its input ends too. */
static void send_line(server *s, buffer *reply)
{
    if (reply->len == 0 || !buffer_add_char(reply, '\n'))
        return;
    pthread_mutex_lock(&s->writing);
    if (!file_write(s->output, reply->bytes, reply->len) && errno != EPIPE)
        job_fail_errno(&s->job, FAIL_WRITE, "cannot write the output");
    pthread_mutex_unlock(&s->writing);
}

static void send_error(server *s, str id, rpc_error code, const char *text)
{
    buffer reply = {.pool = s->pool};
    protocol_add_error(&reply, id, code, text);
    send_line(s, &reply);
    pool_free(s->pool, reply.bytes);
}

static void answer(server *s, str line, str id, bool may_be_cancelled)
{
    job own;
    job_init(&own, &s->of_messages, NULL);
    buffer reply = {.pool = pool_create(&own, "requests")};
    protocol_reply(&s->calls, line, &reply);
    if (job_failed(&own))
        send_error(s, id, RPC_INTERNAL_ERROR, "the request needs too much memory");
    else if (!may_be_cancelled || !s->is_unwanted)
        send_line(s, &reply);
    job_release(&own);
}

/* Reading */

/* False at the end of the input. The line is padded, and lasts until the next call. */
static bool read_line(server *s, str *line)
{
    for (size_t searched = s->taken;;) {
        const str all = buffer_str(&s->unread);
        const char *end = memchr(all.ptr + searched, '\n', all.len - searched);
        if (end) {
            *line = str_between(all.ptr + s->taken, end);
            s->taken = (size_t)(end + 1 - all.ptr);
            return true;
        }
        s->overflows |= all.len - s->taken > MOST_LINE_BYTES;
        searched = s->unread.len = s->overflows ? 0 : all.len - s->taken;
        if (searched)
            memmove(s->unread.bytes, all.ptr + s->taken, searched);
        s->taken = 0;
        char *room = buffer_room(&s->unread, READ_BYTES);
        const ssize_t got = room ? system_read(s->input, room, READ_BYTES, CURRENT_POSITION) : 0;
        if (got < 0)
            return job_fail_errno(&s->job, FAIL_READ, "cannot read the requests");
        if (got == 0) {
            *line = buffer_str(&s->unread);
            return false;
        }
        s->unread.len += (size_t)got;
    }
}

static waiting_call *waiting_at(server *s, size_t place)
{
    return &s->waiting[(s->first + place) % MOST_WAITING];
}

static void enqueue(server *s, str line, str id)
{
    waiting_call call = {{.pool = s->pool}, {.pool = s->pool}};
    if (!buffer_add_str(&call.line, line) || !buffer_add_str(&call.id, id))
        return;
    pthread_mutex_lock(&s->lock);
    *waiting_at(s, s->count++) = call;
    s->waiting_bytes += line.len;
    pthread_mutex_unlock(&s->lock);
}

static void cancel(server *s, str id)
{
    pthread_mutex_lock(&s->lock);
    for (size_t i = 0; id.len && i < s->count; i++)
        waiting_at(s, i)->is_cancelled |= str_equal(buffer_str(&waiting_at(s, i)->id), id);
    s->is_unwanted = s->is_calling && waiting_at(s, 0)->is_cancelled;
    pthread_mutex_unlock(&s->lock);
}

static void take_line(server *s, str line)
{
    if (s->overflows || line.len > MOST_LINE_BYTES) {
        s->overflows = false;
        send_error(s, STR(""), RPC_INVALID_REQUEST, "a message may have at most 256 KiB");
        return;
    }
    if (str_trim(line).len == 0 || str_is(line, "\r"))
        return;
    job own;
    job_init(&own, &s->of_messages, NULL);
    const line_summary found = protocol_summarise(pool_create(&own, "requests"), line);
    if (found.kind == LINE_CANCELS)
        cancel(s, found.id);
    else if (found.kind == LINE_TAKES_TIME || job_failed(&own))
        enqueue(s, line, found.id);
    else
        answer(s, line, found.id, false);
    job_release(&own);
}

/* Taking turns. These three are called with the lock held. */

static bool try_to_read(server *s)
{
    if (s->is_reading || s->has_ended || s->count == MOST_WAITING ||
        s->waiting_bytes > MOST_WAITING_BYTES)
        return false;
    s->is_reading = true;
    pthread_mutex_unlock(&s->lock);
    str line = STR("");
    const bool has_more = read_line(s, &line);
    take_line(s, line);
    pthread_mutex_lock(&s->lock);
    s->is_reading = false;
    s->has_ended = !has_more || job_failed(&s->job);
    return true;
}

static bool try_to_call(server *s)
{
    if (s->is_calling || s->count == 0)
        return false;
    const waiting_call call = *waiting_at(s, 0);
    s->is_calling = true;
    s->is_unwanted = false;
    pthread_mutex_unlock(&s->lock);
    if (!call.is_cancelled)
        answer(s, buffer_str(&call.line), buffer_str(&call.id), true);
    pthread_mutex_lock(&s->lock);
    s->is_calling = false;
    s->first = (s->first + 1) % MOST_WAITING;
    s->count--;
    s->waiting_bytes -= call.line.len;
    pool_free(s->pool, call.line.bytes);
    pool_free(s->pool, call.id.bytes);
    return true;
}

/* One thread alone does it all too, but cannot cancel. */
static void work(void *state, size_t index)
{
    server *s = state;
    (void)index;
    pthread_mutex_lock(&s->lock);
    while (!s->has_ended || s->count) {
        if (try_to_call(s) || try_to_read(s))
            pthread_cond_broadcast(&s->changed);
        else
            pthread_cond_wait(&s->changed, &s->lock);
    }
    pthread_mutex_unlock(&s->lock);
}

bool mcp_serve(query *command_line, int input, int output_fd)
{
    query *q = command_line;
    served_folders folders;
    server *s = POOL_NEW(q->pool, server);
    if (!s || !folders_find(&folders, q))
        return false;
    s->input = input;
    s->output = output_fd;
    s->calls = (call_context){&q->options, folders, {&q->resources}};
    resources_init(&s->of_messages);
    s->of_messages.memory_limit = MEMORY_OF_MESSAGES;
    job_init(&s->job, &s->of_messages, NULL);
    s->unread.pool = s->pool = pool_create(&s->job, "requests");
    pthread_mutex_init(&s->lock, NULL);
    pthread_mutex_init(&s->writing, NULL);
    pthread_cond_init(&s->changed, NULL);

    q->resources.is_unwanted = &s->is_unwanted;
    confine_to(folders.paths);
    run_on_threads(2, work, s);
    confine_to(NULL);
    q->resources.is_unwanted = NULL;

    open_traces_close(&s->calls.traces);
    pthread_cond_destroy(&s->changed);
    pthread_mutex_destroy(&s->writing);
    pthread_mutex_destroy(&s->lock);
    return job_end_within(&s->job, &q->job);
}

const command mcp_command = {
    .name = "mcp",
    .usage = "[FOLDER]...",
    .summary = "let a coding assistant ask these commands, over the Model Context Protocol",
    .examples = "hotspan mcp\n"
                "hotspan mcp --mem 1G traces build\n",
    .more_help =
        "The assistant starts it, and speaks to it on standard input and output. It reads only\n"
        "beneath the folders, by default the working one, and keeps the last few traces open.\n",
    .only_flags = (const char *const[]){"jobs", "mem", "temp-dir", "index-dir", "no-index", "help",
                                        "version", NULL},
};
