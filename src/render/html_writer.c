#include "render/html_writer.h"

#include <inttypes.h>
#include <stdio.h>

#include "names/url.h"
#include "render/cells.h"
#include "render/labels.h"
#include "json/string.h"

enum { PACKED_AT_ONCE = 32 << 10 };

/* Names and URLs may be long and all different, and they are held until the end. */
enum { MOST_BYTES_OF_FRAMES = 6 << 20 };

data_writer writer_of_answer(draft *d)
{
    pool *p = d->pool;
    return (data_writer){d,           {.text.pool = p}, NULL,        {.pool = p},
                         {.pool = p}, {.pool = p},      {.pool = p}, {.pool = p}};
}

bool writer_begin(data_writer *w, draft *d)
{
    *w = writer_of_answer(d);
    return (w->compressor = compressor_create(d->pool, COMPRESSION_GZIP, "the HTML")) != NULL;
}

/* One to three bytes. */
static void add_base64(buffer *out, const unsigned char *bytes, size_t len)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char group[4] = {'=', '=', '=', '='};
    uint32_t bits = 0;
    for (size_t i = 0; i < len; i++)
        bits |= (uint32_t)bytes[i] << (16 - 8 * i);
    for (size_t i = 0; i <= len; i++)
        group[i] = digits[bits >> (18 - 6 * i) & 63];
    buffer_add(out, group, sizeof group);
}

static void pack(data_writer *w, bool last)
{
    str text = buffer_str(&w->json.text);
    for (size_t made = PACKED_AT_ONCE; text.len || made == PACKED_AT_ONCE;) {
        char *room = buffer_room(&w->packed, PACKED_AT_ONCE);
        if (!room)
            return;
        made = w->compressor->pack(w->compressor, &text, last, room, PACKED_AT_ONCE);
        w->packed.len += made;
    }
    w->json.text.len = 0;
    const size_t ready = w->packed.len - (last ? 0 : w->packed.len % 3);
    for (size_t at = 0; at < ready; at += 3)
        add_base64(&w->draft->out.text, (const unsigned char *)w->packed.bytes + at,
                   min_size(ready - at, 3));
    w->packed.len -= ready;
    memmove(w->packed.bytes, w->packed.bytes + ready, w->packed.len);
}

bool writer_flow(data_writer *w)
{
    if (w->compressor && w->json.text.len >= PACKED_AT_ONCE)
        pack(w, false);
    w->draft->is_abandoned |= w->frames.bytes > MOST_BYTES_OF_FRAMES;
    return !draft_overflows(w->draft);
}

void writer_end(data_writer *w)
{
    pack(w, true);
}

void writer_put_string(data_writer *w, str text)
{
    w->scratch.len = 0;
    add_visible(&w->scratch, text);
    json_add_string(&w->json.text, buffer_str(&w->scratch));
}

/* Only a function has a line and a column, so the others have their kind in that place. */
static uint64_t tag_of(flame_kind kind)
{
    return UINT64_MAX - kind;
}

static dict_key key_of(call_frame frame, flame_kind kind)
{
    dict_key key = frame_to_key(frame);
    if (kind != FLAME_FUNCTION)
        key.tag = tag_of(kind);
    return key;
}

uint32_t writer_frame_number(data_writer *w, call_frame frame, flame_kind kind)
{
    return dict_add(&w->frames, key_of(frame, kind));
}

uint32_t writer_find_frame(const data_writer *w, call_frame frame)
{
    uint32_t number = NO_ID;
    for (flame_kind kind = FLAME_FUNCTION; kind <= FLAME_EVENT; kind++)
        number = (uint32_t)min_size(number, dict_find(&w->frames, key_of(frame, kind)));
    return number;
}

uint32_t writer_frame_of_row(data_writer *w, const table *t, const cell *row)
{
    return writer_frame_number(w, flame_frame_of(t, row, &w->name, &w->url), flame_kind_of(t, row));
}

short_text frame_identity(call_frame frame, flame_kind kind)
{
    short_text identity;
    snprintf(identity.text, sizeof identity.text, "%016" PRIx64, hash_key(0, key_of(frame, kind)));
    return identity;
}

void writer_put_frames(data_writer *w)
{
    put(&w->json, "[");
    for (uint32_t i = 0; i < dict_count(&w->frames) && writer_flow(w); i++) {
        const dict_key key = dict_get(&w->frames, i);
        const call_frame frame = frame_from_key(key);
        const flame_kind kind = key.tag == tag_of(FLAME_SLICE)   ? FLAME_SLICE
                                : key.tag == tag_of(FLAME_EVENT) ? FLAME_EVENT
                                                                 : FLAME_FUNCTION;
        buffer_set(&w->url, kind == FLAME_EVENT   ? STR("(browser)")
                            : kind == FLAME_SLICE ? frame.url
                                                  : STR(""));
        if (kind == FLAME_FUNCTION)
            add_frame_location(&w->url, frame);
        put(&w->json, i ? ",[" : "[");
        writer_put_string(w, frame.name);
        put(&w->json, ",");
        writer_put_string(w, buffer_str(&w->url));
        put(&w->json, ",");
        writer_put_string(w, flame_group(frame, kind));
        putf(&w->json, ",\"#%06x\",%d", flame_frame_color(frame, kind),
             url_is_of_module_loader(frame.url));
        const str folder = kind == FLAME_SLICE ? folder_in_name(frame.name) : STR("");
        if (folder.len || w->draft->result->is_live) {
            put(&w->json, ",");
            writer_put_string(w, folder);
        }
        if (w->draft->result->is_live)
            putf(&w->json, ",\"%s\"", frame_identity(frame, kind).text);
        put(&w->json, "]");
    }
    put(&w->json, "]");
}
