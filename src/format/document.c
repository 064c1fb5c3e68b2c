#include "base/utf8.h"
#include "format/reader.h"
#include "format/sniff.h"

/* The first that recognises a file reads it. */
static const format_reader *const formats[] = {&perfetto_format, &ninja_format, &json_format};

struct document {
    reading reading;
    job *job;
    char head[SNIFF_BYTES];
    const format_reader *format; /* NULL until enough bytes have come */
    void *reader;
    bool wants_more;
};

const char *format_name(input_format format)
{
    static const char *const names[] = {"trace", "cpuprofile", "heapprofile", "hermes",
                                        "ninja", "summary",    "perfetto"};
    return names[format];
}

document *document_create(pool *p, sink to)
{
    document *d = POOL_NEW(p, document);
    if (d)
        *d = (document){{p, to, .head = {d->head, 0}}, pool_job(p), .wants_more = true};
    return d;
}

static void choose_reader(document *d, bool is_whole)
{
    const str head = d->reading.head, text = without_byte_order_mark(head);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i]->recognises(head, is_whole)) {
            d->reader = formats[i]->create(&d->reading);
            d->format = d->reader ? formats[i] : NULL;
            d->wants_more = d->reader && d->format->feed(d->reader, head);
            return;
        }
    }
    if (is_whole)
        job_fail(d->job, sniff_opens_comment(text) ? FAIL_NOT_TRACE : FAIL_NOT_JSON, "%s",
                 sniff_head(text));
}

bool document_feed(document *d, str bytes)
{
    str *head = &d->reading.head;
    const size_t taken = min_size(bytes.len, SNIFF_BYTES - head->len);
    if (taken)
        memcpy(d->head + head->len, bytes.ptr, taken);
    head->len += taken;
    if (!d->format && taken && !job_failed(d->job)) {
        bytes = str_from(bytes, taken);
        choose_reader(d, head->len == SNIFF_BYTES);
    }
    if (d->format && d->wants_more && bytes.len)
        d->wants_more = d->format->feed(d->reader, bytes);
    return d->wants_more && !job_failed(d->job);
}

item_kind document_expects(const document *d)
{
    return d->format && d->format->items ? d->format->items(d->reader, true) : ITEMS_NONE;
}

item_kind document_current_items(const document *d)
{
    return d->format && d->format->items ? d->format->items(d->reader, false) : ITEMS_NONE;
}

static void item_tally_move(item_tally *into, item_tally *from)
{
    into->events += from->events;
    into->nodes += from->nodes;
    into->samples += from->samples;
    into->strangers += from->strangers;
    from->events = from->nodes = from->samples = from->strangers = 0;
    warning_move(&into->warnings, &from->warnings);
}

void document_skip(document *d, size_t bytes, item_tally *tally)
{
    d->format->skip(d->reader, bytes);
    item_tally_move(&d->reading.tally, tally);
}

bool document_can_relay(const document *d)
{
    return d->format && d->format->use_relay && d->reading.sink.calls->end_of_block;
}

void document_use_relay(document *d, relay *to)
{
    d->format->use_relay(d->reader, to);
}

bool document_warns(const document *d)
{
    return !d->reading.sink.is_second_pass;
}

bool document_finish(document *d, bool cut, document_facts *facts)
{
    if (!d->format && !job_failed(d->job))
        choose_reader(d, true);
    if (!d->format || job_failed(d->job))
        return false;
    *facts = (document_facts){.start_time = UNKNOWN, .end_time = UNKNOWN, .rank = UNKNOWN};
    for (int field = 0; field < METADATA_FIELDS; field++)
        facts->metadata[field] = (str){empty_padded, 0};
    if (!d->format->finish(d->reader, cut, facts))
        return false;
    facts->events = d->reading.tally.events;
    if (document_warns(d))
        warning_move(&d->job->warnings, &d->reading.tally.warnings);
    return true;
}

bool document_is_recording(const document *d)
{
    return d->format && d->format->is_recording ? d->format->is_recording(d->reader)
                                                : d->reading.tally.events > 0;
}

bool document_is_derived(const document *d)
{
    return str_find(d->reading.head, "\"" DERIVED_KEY "\"") != NULL;
}
