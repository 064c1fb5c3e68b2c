/* Commits what a collector found to the trace. This is the serial part of parsing. */
#include "collect/collector.h"
#include "collect/profile_notes.h"

/* Spans are ranked only where the main thread has no slices, and in a trace with this many tasks it
 * has some. */
enum { TASKS_OF_A_REAL_PAGE = 1000 };

void block_result_init(block_result *result, pool *p)
{
    *result =
        (block_result){.records.pool = p, .notes.pool = p, .scripts.pool = p, .extent = NO_EXTENT};
}

void block_result_clear(block_result *result)
{
    result->records.len = result->notes.len = result->threads.count = result->frames.count = 0;
    result->scripts.len = 0;
    result->extent = NO_EXTENT;
    memset(result->warnings.count, 0, sizeof result->warnings.count);
}

static void take(str *bytes, void *into, size_t size)
{
    memcpy(into, bytes->ptr, size);
    *bytes = str_from(*bytes, size);
}

static profile *profile_at(trace *t, uint32_t id)
{
    while (t->profiles.count <= id)
        if (!VEC_PUSH(t->pool, t->profiles,
                      (profile){.thread = NO_ID, .label = NO_ID, .end = UNKNOWN}))
            return NULL;
    return &t->profiles.items[id];
}

static call_tree *tree_at(trace *t, uint32_t id)
{
    profile *p = id == SHARED_TREE ? NULL : profile_at(t, id);
    call_tree **tree = p ? &p->tree : &t->shared_tree;
    if (!*tree && !job_failed(t->job) && (*tree = POOL_NEW(t->tree_pool, call_tree)))
        (*tree)->is_first = t->profiles.count <= 1;
    return *tree;
}

static bool apply_profile(trace *t, uint32_t id, str *notes)
{
    profile_note note;
    take(notes, &note, sizeof note);
    profile *p = profile_at(t, id);
    if (!p || p->thread != NO_ID)
        return p != NULL;
    p->thread = note.thread;
    p->label = note.label;
    p->rank = note.rank;
    p->offset = note.offset;
    p->start = note.start;
    p->end = note.end;
    return !note.shares_tree || (p->tree = tree_at(t, SHARED_TREE));
}

static bool link_to_parent(trace *t, call_tree *tree, uint32_t child, int64_t parent_id)
{
    const uint32_t parent = call_tree_node(tree, t->tree_pool, parent_id);
    tree->nodes.items[child].parent = parent;
    return parent != NO_ID;
}

static bool link_to_child(trace *t, call_tree *tree, uint32_t parent, int64_t child_id)
{
    const uint32_t child = call_tree_node(tree, t->tree_pool, child_id);
    if (child != NO_ID)
        tree->nodes.items[child].parent = parent;
    return child != NO_ID;
}

static bool apply_node(trace *t, const note_header *header, str *notes)
{
    node_note note;
    take(notes, &note, sizeof note);
    str extra = str_first(*notes, header->extra);
    call_tree *tree = tree_at(t, header->profile);
    const uint32_t index = tree ? call_tree_node(tree, t->tree_pool, note.id) : NO_ID;
    if (index == NO_ID || !trace_note_frame_use(t, note.frame, FRAME_OF_NODE))
        return false;
    tree->nodes.items[index] =
        (tree_node){tree->nodes.items[index].parent, note.frame, note.hits, note.location};
    bool ok = note.parent == UNKNOWN || link_to_parent(t, tree, index, note.parent);
    for (uint32_t i = 0; ok && i < note.children; i++) {
        int64_t child;
        take(&extra, &child, sizeof child);
        ok = link_to_child(t, tree, index, child);
    }
    while (ok && extra.len) {
        line_ticks ticks;
        take(&extra, &ticks, sizeof ticks);
        ticks.node = index;
        ok = VEC_PUSH(t->tree_pool, tree->ticks, ticks);
    }
    return ok;
}

/* A chunk may lack its lines, and the later ones must still meet their samples. */
static bool pad_with_zeros(trace *t, number_list *list, uint64_t count)
{
    static const int64_t zeros[NUMBERS_AT_MOST];
    buffer packed = {.pool = t->pool};
    bool ok = true;
    while (ok && list->count < count) {
        const size_t some = min_size(NUMBERS_AT_MOST, count - list->count);
        packed.len = 0;
        ok = numbers_pack(&packed, zeros, some) &&
             number_list_add(list, &t->spool.store, buffer_str(&packed), some);
    }
    pool_free(t->pool, packed.bytes);
    return ok;
}

static bool apply_numbers(trace *t, const note_header *header, str *notes)
{
    numbers_note note;
    take(notes, &note, sizeof note);
    profile *p = profile_at(t, header->profile);
    if (!p)
        return false;
    number_list *list = note.kind == SERIES_NODES     ? &p->nodes
                        : note.kind == SERIES_LINES   ? &p->lines
                        : note.kind == SERIES_COLUMNS ? &p->columns
                                                      : &p->times;
    if (list == &p->times) {
        /* A file with both deltas and timestamps says the same twice. */
        if (list->count && p->absolute_times != (note.kind == SERIES_TIMES))
            return true;
        p->absolute_times = note.kind == SERIES_TIMES;
        profile_note_times(p, &note.times, t->job->resources->tuning.sample_block);
    }
    return (note.from_end == 0 || pad_with_zeros(t, list, p->nodes.count - note.from_end)) &&
           number_list_add(list, &t->spool.store, str_first(*notes, header->extra), note.count);
}

static bool apply_location(trace *t, str *notes)
{
    location_note note;
    take(notes, &note, sizeof note);
    return id_map_set(&t->locations, t->tree_pool, note.location, note.frame) != NO_ID;
}

static bool apply_notes(trace *t, str notes)
{
    bool ok = true;
    while (ok && notes.len) {
        note_header header;
        take(&notes, &header, sizeof header);
        if (header.kind == NOTE_NODE)
            ok = apply_node(t, &header, &notes);
        else if (header.kind == NOTE_NUMBERS)
            ok = apply_numbers(t, &header, &notes);
        else
            ok = header.kind == NOTE_PROFILE ? apply_profile(t, header.profile, &notes)
                                             : apply_location(t, &notes);
        notes = str_from(notes, header.extra);
    }
    return ok;
}

bool commit_chunks(trace *t)
{
    spool_cursor held = {.pool = pool_create(t->job, "merge buffers")};
    bool ok = held.pool && spool_cursor_open(&held, &t->spool, LANE_CHUNKS);
    for (const record *r; ok && (r = spool_cursor_next(&held));)
        ok = apply_notes(t, chunk_note_unpack(r).note);
    pool_destroy(held.pool);
    spool_empty_lane(&t->spool, LANE_CHUNKS);
    return ok && !job_failed(t->job);
}

static void merge_extent(trace_extent *into, const trace_extent *from)
{
    bounds_include(&into->usual, from->usual.least, from->usual.most);
    bounds_include(&into->generic, from->generic.least, from->generic.most);
    bounds_include(&into->counters, from->counters.least, from->counters.most);
    bounds_include(&into->at_zero, from->at_zero.least, from->at_zero.most);
    into->zero_offset = min_size(into->zero_offset, from->zero_offset);
    into->roles |= from->roles;
}

bool block_result_commit(block_result *result, trace *t)
{
    if (job_failed(t->job))
        return false;
    for (size_t i = 0; i < result->threads.count; i++) {
        const thread_tally *tally = &result->threads.items[i];
        if (!VEC_COVER(t->pool, t->threads, tally->thread))
            return false;
        thread_info *thread = &t->threads.items[tally->thread];
        const bool is_first = thread->events == 0;
        thread->last_moment = max64(is_first ? UNKNOWN : thread->last_moment, tally->last_moment);
        thread->last_whole_task =
            max64(is_first ? UNKNOWN : thread->last_whole_task, tally->last_whole_task);
        thread->events += tally->events;
        thread->clang_totals += tally->clang_totals;
        thread->llvm_totals += tally->llvm_totals;
        thread->torch_spans += tally->torch_spans;
        thread->critical_path_steps += tally->critical_path_steps;
        thread->slice_classes |= tally->slice_classes;
        thread->has_slices |= tally->has_slices;
        t->task_count += tally->tasks;
    }
    if (t->task_count > TASKS_OF_A_REAL_PAGE)
        t->is_full_of_tasks = true;
    for (size_t i = 0; i < result->frames.count; i++)
        trace_note_frame_use(t, result->frames.items[i].frame, result->frames.items[i].use);
    merge_extent(&t->extent, &result->extent);
    warning_move(&t->job->warnings, &result->warnings);
    const bool ok = spool_add_packed(&t->spool, buffer_str(&result->records)) &&
                    store_append(&t->scripts, result->scripts.bytes, result->scripts.len) &&
                    apply_notes(t, buffer_str(&result->notes));
    block_result_clear(result);
    return ok;
}
