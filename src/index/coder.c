#include "index/coder.h"

#include "index/validation.h"

/* Each block of a section but the last holds this much. */
#define SECTION_BLOCK_BYTES (64 * KIB)

coder coder_for_writing(block_file *f, pool *p)
{
    return (coder){f, false, {f->size, 0}, {.pool = p}};
}

coder coder_for_reading(block_file *f, pool *p, segment_link section)
{
    const coder c = {f, true, section, {.pool = p}};
    coder_expect(&c, section.size <= f->size);
    return c;
}

bool coder_expect(const coder *c, bool holds)
{
    return holds ? coder_is_ok(c) : refuse_index(pool_job(c->block.pool));
}

static void write_block(coder *c)
{
    segment_link added;
    if (c->block.len && block_add(c->file, &c->block, &added))
        c->section.size += added.size;
}

bool coder_finish(coder *c, segment_link *written)
{
    write_block(c);
    *written = c->section;
    return coder_is_ok(c);
}

static void write_bytes(coder *c, str bytes)
{
    while (bytes.len && coder_is_ok(c)) {
        const str piece = str_first(bytes, SECTION_BLOCK_BYTES - c->block.len);
        if (buffer_add_str(&c->block, piece) && c->block.len == SECTION_BLOCK_BYTES)
            write_block(c);
        bytes = str_from(bytes, piece.len);
    }
}

static void read_block(coder *c)
{
    const uint64_t size = min_size(c->section.size, SECTION_BLOCK_BYTES + sizeof(block_seal));
    block_read(c->file, (segment_link){c->section.offset, size}, &c->block);
    c->section = (segment_link){c->section.offset + size, c->section.size - size};
    c->taken = 0;
}

static void read_bytes(coder *c, char *into, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (c->taken == c->block.len)
            read_block(c);
        if (!coder_is_ok(c)) {
            memset(into, 0, size);
            return;
        }
        const size_t piece = min_size(size - done, c->block.len - c->taken);
        memcpy(into + done, c->block.bytes + c->taken, piece);
        c->taken += piece;
        done += piece;
    }
}

void code_bytes(coder *c, void *bytes, size_t size)
{
    if (c->reads)
        read_bytes(c, bytes, size);
    else
        write_bytes(c, (str){bytes, size});
}

bool code_flag(coder *c, bool value)
{
    uint8_t byte = value;
    CODE(c, byte);
    return byte != 0;
}

size_t code_count(coder *c, size_t count, size_t item_size)
{
    uint32_t coded = (uint32_t)count;
    CODE(c, coded);
    const uint64_t left = c->section.size + (c->block.len - c->taken);
    return coder_expect(c, c->reads ? coded <= left / item_size : coded == count) || !c->reads
               ? coded
               : 0;
}

str code_text(coder *c, str text, buffer *room)
{
    const size_t size = code_count(c, text.ptr ? text.len + 1 : 0, 1);
    if (!c->reads) {
        write_bytes(c, text);
        return text;
    }
    room->len = 0;
    char *bytes = size ? buffer_room(room, size) : NULL;
    if (!bytes)
        return (str){NULL, 0};
    read_bytes(c, bytes, room->len = size - 1);
    bytes[room->len] = '\0';
    return coder_expect(c, is_utf8(buffer_str(room))) ? buffer_str(room) : STR("");
}

void code_dict(coder *c, dict *d)
{
    buffer a = {.pool = c->block.pool}, b = {.pool = c->block.pool};
    const size_t count = code_count(c, dict_count(d), sizeof(uint64_t));
    for (uint32_t id = 0; id < count && coder_is_ok(c); id++) {
        dict_key key = c->reads ? (dict_key){0} : dict_get(d, id);
        key.a = code_text(c, key.a, &a);
        key.b = code_text(c, key.b, &b);
        CODE(c, key.tag);
        if (c->reads)
            coder_expect(c, dict_add(d, key) == id);
    }
    pool_free(a.pool, a.bytes);
    pool_free(b.pool, b.bytes);
}

void code_length(coder *c, pool *p, void *items, size_t *count, size_t *capacity,
                 size_t size_in_memory, size_t size_in_file)
{
    const size_t wanted = code_count(c, *count, size_in_file);
    if (c->reads && wanted)
        vec_extend(p, items, count, capacity, wanted, size_in_memory);
}
