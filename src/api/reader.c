/* The public SAX reader. */
#include <stdlib.h>

#include "api/status.h"
#include "api/texts.h"
#include "format/read.h"
#include "options/options.h"
#include "json/string.h"

struct hotspan_event {
    const event *event;
    buffer texts[HOTSPAN_FIELD_JSON + 1];
    arg_finder args;
};

struct hotspan_reader {
    resources resources;
    job job;
    options options;
    string_list pids, tids;
    event_tester tester;
    const char *phases;

    hotspan_event_callback *callback;
    hotspan_member_callback *member_callback;
    void *context, *member_context;
    sink_calls calls;
    hotspan_event current;
    document *document; /* once feeding has begun */
    bool finished;
    char error[2 * MESSAGE_MAX];
};

static str text_if_present(const event *e, event_field field)
{
    return event_has(e, field) ? e->fields[field] : (str){0};
}

const char *hotspan_event_text(hotspan_event *handle, hotspan_field field, size_t *length)
{
    const event *e = handle->event;
    bool local;
    const str texts[] = {
        [HOTSPAN_FIELD_NAME] = text_if_present(e, FIELD_NAME),
        [HOTSPAN_FIELD_CAT] = text_if_present(e, FIELD_CAT),
        [HOTSPAN_FIELD_PH] = text_if_present(e, FIELD_PH),
        [HOTSPAN_FIELD_PID] = event_pid(e),
        [HOTSPAN_FIELD_TID] = event_tid(e),
        [HOTSPAN_FIELD_ID] =
            field == HOTSPAN_FIELD_ID && (event_has(e, FIELD_ID) || event_has(e, FIELD_ID2))
                ? event_id(e, &local)
                : (str){0},
        [HOTSPAN_FIELD_ARGS] = text_if_present(e, FIELD_ARGS),
        [HOTSPAN_FIELD_JSON] = e->json,
    };
    return (size_t)field < COUNT_OF(texts)
               ? hand_out(&handle->texts[field], texts[field], field >= HOTSPAN_FIELD_ARGS, length)
               : NULL;
}

const char *hotspan_event_arg(hotspan_event *handle, const char *path, size_t *length)
{
    return hand_out_arg(&handle->args, event_text(handle->event, FIELD_ARGS), path, length);
}

int64_t hotspan_event_ts_ns(const hotspan_event *handle)
{
    return handle->event->ts;
}

int64_t hotspan_event_dur_ns(const hotspan_event *handle)
{
    return handle->event->dur;
}

uint64_t hotspan_event_offset(const hotspan_event *handle)
{
    return handle->event->offset;
}

static bool is_listed(const string_list *list, str id)
{
    for (size_t i = 0; i < list->count; i++)
        if (str_is(id, list->items[i]))
            return true;
    return list->count == 0;
}

static void pass_event(void *target, const event *e)
{
    hotspan_reader *r = target;
    const selectors *wanted = &r->options.selectors;
    if (job_failed(&r->job) || !is_listed(&r->pids, event_pid(e)) ||
        !is_listed(&r->tids, event_tid(e)) ||
        (r->phases && (!e->phase || !strchr(r->phases, e->phase))) ||
        (wanted->categories.count &&
         !categories_pass(wanted, event_text(e, FIELD_CAT), &r->current.args.value)))
        return;
    if (wanted->conditions.count && !event_meets_conditions(wanted, e, &r->tester))
        return;
    r->current.event = e;
    if (r->callback(&r->current, r->context) != 0)
        job_fail(&r->job, FAIL_CANCELLED, "cancelled");
}

static void pass_member(void *target, str key, str json)
{
    hotspan_reader *r = target;
    if (r->member_callback(key.ptr, json.ptr, json.len, r->member_context) != 0)
        job_fail(&r->job, FAIL_CANCELLED, "cancelled");
}

static sink sink_of(hotspan_reader *r)
{
    r->calls = (sink_calls){.event = r->callback ? pass_event : NULL,
                            .member = r->member_callback ? pass_member : NULL,
                            .reads_json = r->callback != NULL};
    return (sink){&r->calls, r};
}

hotspan_status hotspan_reader_create(hotspan_event_callback *callback, void *context,
                                     hotspan_reader **out)
{
    hotspan_reader *r = *out = calloc(1, sizeof *r);
    if (!r)
        return HOTSPAN_ERR_MEMORY;
    resources_init(&r->resources);
    job_init(&r->job, &r->resources, NULL);
    pool *p = pool_create(&r->job, "bytes in one event");
    if (!p) {
        hotspan_reader_destroy(r);
        *out = NULL;
        return HOTSPAN_ERR_MEMORY;
    }
    options_init(&r->options, p);
    r->tester = event_tester_in(p);
    r->callback = callback;
    r->context = context;
    r->current.args = arg_finder_in(p);
    for (size_t i = 0; i < COUNT_OF(r->current.texts); i++)
        r->current.texts[i].pool = p;
    return HOTSPAN_OK;
}

static bool can_start(hotspan_reader *r)
{
    return !job_failed(&r->job) &&
           ((!r->document && !r->finished) ||
            job_fail(&r->job, FAIL_USAGE, "the reader has already begun to read"));
}

hotspan_status hotspan_reader_on_member(hotspan_reader *r, hotspan_member_callback *callback,
                                        void *context)
{
    if (can_start(r)) {
        r->member_callback = callback;
        r->member_context = context;
    }
    return status_of(&r->job);
}

hotspan_status hotspan_reader_set(hotspan_reader *r, const char *key, const char *value)
{
    pool *p = r->options.pool;
    const str name = str_of(key);
    const char *copy = can_start(r) ? pool_copy(p, str_of(value ? value : "true")) : NULL;
    if (!copy)
        return status_of(&r->job);
    if (str_is(name, "pid") || str_is(name, "tid"))
        (void)VEC_PUSH(p, *(key[0] == 'p' ? &r->pids : &r->tids), copy);
    else if (str_is(name, "ph"))
        r->phases = copy;
    else if (str_is(name, "cat") || str_is(name, "where") || str_is(name, "mem") ||
             str_is(name, "strict") || str_is(name, "mmap"))
        options_set(&r->options, flag_for_library(name), copy);
    else
        job_fail(&r->job, FAIL_USAGE, "a reader has no option '%s'", key);
    return status_of(&r->job);
}

static hotspan_status conclude(hotspan_reader *r)
{
    const warning_set *warnings = &r->job.warnings;
    r->finished = true;
    for (warning_kind kind = 0; kind < WARNING_KINDS && r->options.strict; kind++) {
        const warning_info *info = warning_describe(kind);
        if (warnings->count[kind] && info->level > LEVEL_NOTE)
            job_fail_at(&r->job, FAIL_DAMAGED, warnings->first_offset[kind], "%s", info->message);
    }
    return !job_failed(&r->job) && describe_loss(&r->job, r->error, sizeof r->error)
               ? HOTSPAN_PARTIAL
               : status_of(&r->job);
}

hotspan_status hotspan_reader_read_file(hotspan_reader *r, const char *path)
{
    pool *p = r->options.pool;
    document_facts facts;
    if (!can_start(r) || !(r->job.path = pool_copy(p, str_of(path))))
        return status_of(&r->job);
    source *from = source_open(p, r->options.map_files ? SOURCE_MAP : 0);
    if (from)
        read_all(p, from, sink_of(r), &facts);
    return conclude(r);
}

static bool can_feed(hotspan_reader *r)
{
    if ((r->finished || !r->document) && can_start(r))
        r->document = document_create(r->options.pool, sink_of(r));
    return !job_failed(&r->job);
}

hotspan_status hotspan_reader_feed(hotspan_reader *r, const void *bytes, size_t length)
{
    if (can_feed(r))
        document_feed(r->document, (str){bytes, length});
    return status_of(&r->job);
}

hotspan_status hotspan_reader_finish(hotspan_reader *r)
{
    document_facts facts;
    if (!r->finished && can_feed(r))
        document_finish(r->document, false, &facts);
    return conclude(r);
}

const char *hotspan_reader_error(hotspan_reader *r)
{
    if (job_failed(&r->job))
        job_describe_failure(&r->job, r->error, sizeof r->error);
    return r->error;
}

void hotspan_reader_destroy(hotspan_reader *r)
{
    if (r)
        job_release(&r->job);
    free(r);
}
