#include "query/runs/held_files.h"

/* A record's `time` is the group, and its key orders the files of the group. Its `label` is one of
 * these, and a row's `value` is its question. */
enum { RECORD_OF_FILE, RECORD_OF_ROW };

/* Stands before the two paths in the record of a file. */
typedef struct {
    node_profile_name node;
    uint64_t folder, is_node_profile, has_summary;
} packed_file;

bool held_files_init(held_files *h, pool *p, const plan *asked)
{
    *h = (held_files){.pool = p,
                      .asked = asked,
                      .used = pool_array(p, asked->question_count, sizeof(const analysis *)),
                      .like = pool_array(p, asked->question_count, sizeof(table *)),
                      .dropped = POOL_ARRAY(p, uint64_t, asked->question_count),
                      .packed.pool = p,
                      .cursor.pool = p,
                      .paths.pool = p};
    spool_init(&h->records, p, pool_job(p)->resources->tuning.table_bytes);
    return h->used && h->like && h->dropped;
}

static bool pack_key(buffer *out, const held_file *file)
{
    const node_profile_name *name = &file->node;
    const uint64_t parts[] = {file->folder, name->pid, name->date, name->time, name->sequence};
    bool ok = buffer_set(out, STR(""));
    for (size_t i = 0; ok && file->is_node_profile && i < COUNT_OF(parts); i++) {
        const uint64_t big_endian = __builtin_bswap64(parts[i]);
        ok = buffer_add(out, &big_endian, sizeof big_endian);
    }
    return ok;
}

/* Stores what was packed, and leaves only the key, for the next record of the file. */
static bool store_packed(held_files *h, record r)
{
    r.order = h->record_count++;
    r.blob = h->packed.bytes;
    r.blob_len = (uint32_t)h->packed.len;
    h->packed.len = r.key_len;
    return spool_add(&h->records, 0, &r);
}

/* An answer without rows may be of any analysis, so it decides only until one has rows. */
static bool note_analysis(held_files *h, size_t index, const analysis *used, const table *rows)
{
    h->dropped[index] += rows->dropped.count;
    if (h->used[index] == used || (h->used[index] && table_row_count(rows) == 0))
        return true;
    h->used[index] = used;
    h->like[index] = table_give(
        table_create(pool_job(h->pool), rows->columns, rows->column_count, NULL), h->pool);
    return h->like[index] && VEC_COVER(h->pool, h->row, rows->column_count);
}

static bool add_rows(held_files *h, record r, table *rows)
{
    bool ok = true;
    table_cursor c = table_open(rows);
    for (const cell *row; ok && (row = table_next(&c));)
        ok = table_encode_row(rows, row, &h->packed) && store_packed(h, r);
    table_close(&c);
    return ok;
}

bool held_files_add(held_files *h, const held_file *file, const file_answers *answered)
{
    if (!pack_key(&h->packed, file))
        return false;
    record r = {
        .time = (int64_t)file->group, .label = RECORD_OF_FILE, .key_len = (uint32_t)h->packed.len};
    const packed_file head = {file->node, file->folder, file->is_node_profile,
                              file->summary_path != NULL};
    bool ok = buffer_add(&h->packed, &head, sizeof head) &&
              buffer_add(&h->packed, file->path, strlen(file->path) + 1) &&
              (!file->summary_path || buffer_add_str(&h->packed, str_of(file->summary_path))) &&
              store_packed(h, r);
    r.label = RECORD_OF_ROW;
    for (size_t i = 0; ok && i < h->asked->question_count; i++) {
        const analysis *used = analysis_used(&h->asked->questions[i], answered);
        r.value = (int64_t)i;
        ok = used->combine == COMBINE_TREE || (note_analysis(h, i, used, answered->answers[i]) &&
                                               add_rows(h, r, answered->answers[i]));
    }
    return ok;
}

bool held_files_open(held_files *h)
{
    if (!spool_cursor_open(&h->cursor, &h->records, 0))
        return false;
    h->next = spool_cursor_next(&h->cursor);
    return true;
}

bool held_files_next(held_files *h, held_file *file)
{
    if (!h->next)
        return false;
    const str packed = str_from(record_blob(h->next), h->next->key_len);
    packed_file head;
    memcpy(&head, packed.ptr, sizeof head);
    if (!buffer_set(&h->paths, str_from(packed, sizeof head)))
        return false;
    const char *path = h->paths.bytes;
    *file = (held_file){.group = (uint64_t)h->next->time,
                        .folder = (uint32_t)head.folder,
                        .is_node_profile = head.is_node_profile,
                        .node = head.node,
                        .path = path,
                        .summary_path = head.has_summary ? path + strlen(path) + 1 : NULL};
    return true;
}

const cell *held_files_next_row(held_files *h, size_t *question_index)
{
    const record *r = h->next = spool_cursor_next(&h->cursor);
    if (!r || r->label != RECORD_OF_ROW)
        return NULL;
    *question_index = (size_t)r->value;
    table_decode_row(h->like[*question_index], r->blob + r->key_len, h->row.items);
    return h->row.items;
}
