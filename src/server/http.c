#include "server/http.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <event2/listener.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "server/browser.h"
#include "server/guards.h"
#include "server/workers.h"
#include "terminal/messages.h"

enum {
    MOST_HEADER_BYTES = 16 << 10, /* with the address */
    MOST_WAITING = 16,            /* requests, quick ones and slow ones apart */
    IDLE_SECONDS = 60,
    HTTP_SEE_OTHER = 303,
    HTTP_REFUSED = 403,
};

typedef struct {
    task *task; /* NULL while the place is free */
    struct evhttp_request *request;
    struct event *hang_up;
} waiting_request;

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

struct http_server {
    const served_trace *served;
    job *job;
    struct event_base *base;
    struct evhttp *http;
    unsigned port;
    secret token;

    /* Other users can read a browser's command line, so that has a ticket, which leads to the
     * address once. */
    secret ticket;
    bool has_ticket;
    const char *first_page;

    worker_crew crew;
    waiting_request waiting[2][MOST_WAITING]; /* by is_quick */
};

/* Replies */

static void add_header(struct evhttp_request *request, const char *name, const char *value)
{
    evhttp_add_header(evhttp_request_get_output_headers(request), name, value);
}

/* The body is in the request's output buffer. */
static void reply(struct evhttp_request *request, int status, const char *type)
{
    add_header(request, "Content-Type", type);
    add_header(request, "Cache-Control", "no-store");
    add_header(request, "Referrer-Policy", "no-referrer");
    add_header(request, "X-Content-Type-Options", "nosniff");
    add_header(request, "Cross-Origin-Resource-Policy", "same-origin");
    add_header(request, "Content-Security-Policy", "frame-ancestors 'none'");
    evhttp_send_reply(request, status, NULL, NULL);
}

static void reply_in_words(struct evhttp_request *request, int status, const char *words)
{
    evbuffer_add_printf(evhttp_request_get_output_buffer(request), "%s\n", words);
    reply(request, status, "text/plain; charset=utf-8");
}

static void refuse(struct evhttp_request *request, const char *why)
{
    add_header(request, "Connection", "close");
    reply_in_words(request, HTTP_REFUSED, why);
}

/* What lies on disk is sent from there, however large it is. */
static bool add_body(struct evbuffer *to, const store *body)
{
    evbuffer_set_flags(to, EVBUFFER_FLAG_DRAINS_TO_FD);
    const int fd = body->flushed ? fcntl(body->fd, F_DUPFD_CLOEXEC, 0) : -1;
    return (!body->flushed ||
            (fd >= 0 && evbuffer_add_file(to, fd, 0, (ev_off_t)body->flushed) == 0)) &&
           evbuffer_add(to, buffer_str(&body->tail).ptr, body->tail.len) == 0;
}

static void reply_with_answer(struct evhttp_request *request, task *t)
{
    struct evbuffer *body = evhttp_request_get_output_buffer(request);
    const char *disposition = pool_printf(t->request.pool, "attachment; filename=\"%s\"",
                                          t->request.served->name_for_cut);
    if (!job_failed(&t->job) && !add_body(body, &t->body))
        job_fail_errno(&t->job, FAIL_WRITE, "cannot send the answer");
    if (job_failed(&t->job)) {
        const bool is_mistake = t->job.failure == FAIL_USAGE || t->job.failure == FAIL_NO_MATCH;
        evbuffer_drain(body, evbuffer_get_length(body));
        reply_in_words(request, is_mistake ? HTTP_BADREQUEST : HTTP_INTERNAL, t->job.message);
        return;
    }
    if (t->kind->is_download)
        add_header(request, "Content-Disposition", disposition);
    reply(request, HTTP_OK, t->kind->is_download ? "application/octet-stream" : "application/json");
}

static void reply_to_done(evutil_socket_t fd, short what, void *state)
{
    http_server *server = state;
    (void)fd, (void)what;
    for (task *t; (t = crew_take(&server->crew));) {
        waiting_request *waiting = t->owner;
        if (waiting->hang_up)
            event_free(waiting->hang_up);
        reply_with_answer(waiting->request, t);
        task_destroy(t);
        *waiting = (waiting_request){0};
    }
}

/* Requests */

/* libevent does not read while a request waits, and so would not see that its asker has gone. */
static void notice_hang_up(evutil_socket_t fd, short what, void *state)
{
    char byte;
    (void)what;
    if (recv(fd, &byte, 1, MSG_PEEK) <= 0)
        ((task *)state)->is_unwanted = true;
}

static void read_parameters(task *t, const char *text)
{
    struct evkeyvalq found;
    if (evhttp_parse_query_str(text ? text : "", &found) != 0) {
        job_fail(&t->job, FAIL_USAGE, "the parameters cannot be read");
        return;
    }
    for (parameter which = 0; which < PARAMETERS; which++) {
        const char *value = evhttp_find_header(&found, parameter_names[which]);
        t->request.values[which] = value ? pool_copy(t->request.pool, str_of(value)) : NULL;
    }
    evhttp_clear_headers(&found);
}

static evutil_socket_t socket_of(struct evhttp_request *request)
{
    return bufferevent_getfd(
        evhttp_connection_get_bufferevent(evhttp_request_get_connection(request)));
}

static void start_task(http_server *server, struct evhttp_request *request,
                       const request_kind *kind, const char *parameters)
{
    waiting_request *waiting = server->waiting[kind->is_quick], *const end = waiting + MOST_WAITING;
    while (waiting < end && waiting->task)
        waiting++;
    task *t = waiting < end ? task_create(server->served, kind) : NULL;
    if (!t) {
        reply_in_words(request, HTTP_SERVUNAVAIL, "too many requests are waiting");
        return;
    }
    read_parameters(t, parameters);
    t->owner = waiting;
    *waiting = (waiting_request){
        t, request, event_new(server->base, socket_of(request), EV_READ, notice_hang_up, t)};
    if (waiting->hang_up)
        event_add(waiting->hang_up, NULL);
    crew_add(&server->crew, t);
}

static bool comes_from_this_machine(struct evhttp_request *request)
{
    const struct evkeyvalq *headers = evhttp_request_get_input_headers(request);
    const char *origin = evhttp_find_header(headers, "Origin");
    return evhttp_request_get_uri(request)[0] == '/' &&
           host_is_loopback(evhttp_find_header(headers, "Host")) &&
           (!origin || origin_is_loopback(origin));
}

/* An address is /TOKEN/KIND?PARAMETERS. */
static void take_request(struct evhttp_request *request, void *state)
{
    http_server *server = state;
    if (!comes_from_this_machine(request)) {
        refuse(request, "the Host or the Origin is not this machine");
        return;
    }
    /* The end of an answer must not wait for the page to acknowledge the rest. */
    setsockopt(socket_of(request), IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    str parameters = str_of(evhttp_request_get_uri(request) + 1),
        rest = str_split(&parameters, '?');
    const bool has_slash = str_find(rest, "/");
    const str token = str_split(&rest, '/');
    const request_kind *kind = request_kind_named(rest);
    const bool uses_ticket = server->has_ticket && secret_is(&server->ticket, token);
    if (!uses_ticket && !secret_is(&server->token, token)) {
        refuse(request, "use the address that hotspan view has printed");
    } else if (uses_ticket || !has_slash) {
        server->has_ticket &= !uses_ticket;
        add_header(request, "Location", server->first_page);
        reply_in_words(request, HTTP_SEE_OTHER, server->first_page);
    } else if (rest.len == 0) {
        const buffer *page = &server->served->page;
        evbuffer_add_reference(evhttp_request_get_output_buffer(request), page->bytes, page->len,
                               NULL, NULL);
        reply(request, HTTP_OK, "text/html; charset=utf-8");
    } else if (kind) {
        start_task(server, request, kind, parameters.len ? parameters.ptr : NULL);
    } else {
        reply_in_words(request, HTTP_NOTFOUND, "there is no such request");
    }
}

/* Listening */

/* A client that sends without reading fills no more than this. */
static struct bufferevent *create_connection(struct event_base *base, void *state)
{
    struct bufferevent *connection = bufferevent_socket_new(base, -1, 0);
    (void)state;
    if (connection)
        bufferevent_setwatermark(connection, EV_READ, 0, 4 * (size_t)MOST_HEADER_BYTES);
    return connection;
}

static void accept_again(evutil_socket_t fd, short what, void *listener)
{
    (void)fd, (void)what;
    evconnlistener_enable(listener);
}

/* With no descriptor left, it would try again at once, and without end. */
static void pause_accepting(struct evconnlistener *listener, void *state)
{
    (void)state;
    if (event_base_once(evconnlistener_get_base(listener), -1, EV_TIMEOUT, accept_again, listener,
                        &(struct timeval){.tv_usec = 100000}) == 0)
        evconnlistener_disable(listener);
}

static bool take_port(http_server *server, unsigned port)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    struct evconnlistener *listener = evconnlistener_new_bind(
        server->base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
        -1, (struct sockaddr *)&address, sizeof address);
    if (!listener || !evhttp_bind_listener(server->http, listener) ||
        getsockname(evconnlistener_get_fd(listener), (struct sockaddr *)&address, &size) != 0)
        return job_fail_errno(server->job, FAIL_USAGE, "cannot listen on 127.0.0.1:%u", port);
    evconnlistener_set_error_cb(listener, pause_accepting);
    server->port = ntohs(address.sin_port);
    return true;
}

http_server *http_listen(const served_trace *s)
{
    query *q = s->command_line;
    http_server *server = POOL_NEW(q->pool, http_server);
    if (!server)
        return NULL;
    *server = (http_server){s, &q->job, event_base_new()};
    if (!server->base || !(server->http = evhttp_new(server->base)) ||
        !secret_make(&server->token) || !secret_make(&server->ticket))
        job_fail_errno(&q->job, FAIL_LIMIT, "cannot start the server");
    if (job_failed(&q->job) || !take_port(server, (unsigned)q->options.port)) {
        http_close(server);
        return NULL;
    }
    evhttp_set_allowed_methods(server->http, EVHTTP_REQ_GET);
    evhttp_set_max_headers_size(server->http, MOST_HEADER_BYTES);
    evhttp_set_max_body_size(server->http, 0);
    evhttp_set_timeout(server->http, IDLE_SECONDS);
    evhttp_set_bevcb(server->http, create_connection, NULL);
    evhttp_set_gencb(server->http, take_request, server);
    return server;
}

void http_close(http_server *server)
{
    if (server && server->http)
        evhttp_free(server->http);
    if (server && server->base)
        event_base_free(server->base);
}

/* Serving */

static bool announce(http_server *server)
{
    query *q = server->served->command_line;
    const options *o = &q->options;
    char *encoded = evhttp_uriencode(o->ranges.count ? o->ranges.items[0]->text : "", -1, false);
    if (encoded)
        server->first_page = pool_printf(q->pool, "/%s/%s%s", server->token.text,
                                         *encoded ? "#range=" : "", encoded);
    free(encoded);
    const char *with_ticket =
        pool_printf(q->pool, "http://127.0.0.1:%u/%s", server->port, server->ticket.text);
    if (!server->first_page || !with_ticket)
        return job_fail(server->job, FAIL_MEMORY, "out of memory");
    output out;
    output_init(&out, q->pool, STANDARD_OUTPUT, "the output");
    putf(&out, "http://127.0.0.1:%u%s\n", server->port, server->first_page);
    if (!output_finish(&out))
        return false;
    server->has_ticket = !o->no_open && browser_open(with_ticket);
    if (!o->quiet)
        print_message("note", o->no_open || server->has_ticket
                                  ? "serving until Ctrl-C"
                                  : "no browser could be started, so open that address yourself; "
                                    "serving until Ctrl-C");
    return true;
}

static void stop(evutil_socket_t number, short what, void *base)
{
    (void)number, (void)what;
    event_base_loopbreak(base);
}

static void call_off_tasks(http_server *server)
{
    for (size_t i = 0; i < COUNT_OF(server->waiting); i++)
        for (size_t k = 0; k < MOST_WAITING; k++)
            if (server->waiting[i][k].task)
                server->waiting[i][k].task->is_unwanted = true;
    crew_stop(&server->crew);
    reply_to_done(-1, 0, server);
}

bool http_serve(http_server *server)
{
    struct event *events[1 + COUNT_OF(ending_signals)] = {0};
    bool ok = crew_start(&server->crew);
    for (size_t i = 0; ok && i < COUNT_OF(events); i++) {
        events[i] = i ? evsignal_new(server->base, ending_signals[i - 1], stop, server->base)
                      : event_new(server->base, server->crew.wake_up[0], EV_READ | EV_PERSIST,
                                  reply_to_done, server);
        /* Under nohup the end of the terminal is not the server's. */
        struct sigaction usual;
        const bool is_ignored =
            i && sigaction(ending_signals[i - 1], NULL, &usual) == 0 && usual.sa_handler == SIG_IGN;
        ok = events[i] && (is_ignored || event_add(events[i], NULL) == 0);
    }
    ok = (ok || job_fail_errno(server->job, FAIL_LIMIT, "cannot start the server")) &&
         announce(server) &&
         (event_base_dispatch(server->base) == 0 ||
          job_fail_errno(server->job, FAIL_READ, "the server failed"));
    /* With the usual handlers back, a second Ctrl-C ends it at once. */
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (events[i])
            event_free(events[i]);
    call_off_tasks(server);
    return ok;
}
