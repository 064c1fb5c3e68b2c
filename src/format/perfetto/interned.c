/* Keeps the texts that a sequence writes once and then names by number. */
#include "base/utf8.h"
#include "format/perfetto/state.h"
#include "json/number.h"
#include "json/string.h"

enum { ENTRY_ID = 1, ENTRY_TEXT = 2 };
enum { MOST_SKIPPED_IDS = 16 };
enum { LOCATION_FILE = 2, LOCATION_FUNCTION = 3, LOCATION_LINE = 4 };

static const unsigned table_fields[INTERNED_TABLES] = {
    [INTERNED_CATEGORIES] = 1,   [INTERNED_NAMES] = 2,     [INTERNED_ARG_NAMES] = 3,
    [INTERNED_ARG_STRINGS] = 29, [INTERNED_LOCATIONS] = 4,
};

bool add_valid_text(buffer *out, str bytes)
{
    bool ok = true;
    while (ok && bytes.len) {
        size_t ascii = 0;
        while (ascii + 8 <= bytes.len &&
               (load64(bytes.ptr + ascii) & UINT64_C(0x8080808080808080)) == 0)
            ascii += 8;
        while (ascii < bytes.len && (unsigned char)bytes.ptr[ascii] < 0x80)
            ascii++;
        ok = buffer_add(out, bytes.ptr, ascii);
        bytes = str_from(bytes, ascii);
        char encoded[4];
        if (ok && bytes.len)
            ok = buffer_add(out, encoded, utf8_encode(utf8_take(&bytes), encoded));
    }
    return ok;
}

static void add_string_member(buffer *out, str key, str value)
{
    if (value.ptr && buffer_add_str(out, key) && json_add_padded_string(out, value))
        buffer_add_char(out, ',');
}

void add_location_members(buffer *out, str source_location)
{
    const uint64_t line = wire_number_in(source_location, LOCATION_LINE);
    add_string_member(out, STR("\"src_file\":"), wire_bytes_in(source_location, LOCATION_FILE));
    add_string_member(out, STR("\"src_func\":"), wire_bytes_in(source_location, LOCATION_FUNCTION));
    if (line && buffer_add_str(out, STR("\"src_line\":")) && json_add_unsigned(out, line))
        buffer_add_char(out, ',');
}

static void add_entry(perfetto_reader *r, interned_table table, str entry)
{
    buffer *texts = &r->sequence->texts;
    const size_t at = texts->len;
    const uint64_t id = wire_number_in(entry, ENTRY_ID);
    uint32_t len = 0;
    if (at > INT32_MAX)
        job_fail_at(r->job, FAIL_LIMIT, r->offset, "one writer interns more than 2 GiB of text");
    if (job_failed(r->job) || !buffer_add(texts, &len, sizeof len))
        return;
    if (table == INTERNED_LOCATIONS)
        add_location_members(texts, entry);
    else
        (table <= INTERNED_NAMES ? add_valid_text
                                 : json_add_padded_string)(texts, wire_bytes_in(entry, ENTRY_TEXT));
    len = (uint32_t)(texts->len - at - sizeof len);
    memcpy(texts->bytes + at, &len, sizeof len);
    text_places *places = &r->sequence->interned[table];
    if (id <= places->by_small_id.count + MOST_SKIPPED_IDS)
        id_map_set(&places->by_small_id, r->tables, id, (uint32_t)at);
    else
        map_set(&places->by_large_id, r->tables, id, (uint32_t)at);
}

bool perfetto_intern(perfetto_reader *r, str interned_data)
{
    wire w = wire_over(interned_data);
    while (wire_next(&w))
        for (interned_table table = 0; table < INTERNED_TABLES; table++)
            if (w.tag == BYTES_FIELD(table_fields[table]))
                add_entry(r, table, wire_bytes(&w));
    return !wire_is_broken(&w);
}

str perfetto_unknown_text(perfetto_reader *r, interned_table table)
{
    static const char quoted[2 * PADDING] = "\"(unknown)\"";
    const str json = str_of(quoted);
    perfetto_warn(r, WARN_UNKNOWN_INTERNED_ID);
    return table == INTERNED_LOCATIONS ? str_first(json, 0)
           : table <= INTERNED_NAMES   ? (str){json.ptr + 1, json.len - 2}
                                       : json;
}
