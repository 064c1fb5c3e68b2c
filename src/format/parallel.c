#include "format/parallel.h"

#include "base/system.h"
#include "base/threads.h"
#include "format/json/items.h"
#include "format/read.h"

/* Blocks that wait for their turn, beyond one for each thread. */
enum { SPARE_SLOTS = 4 };

enum { OPENING_BYTES = 16 << 10 };

typedef struct {
    source_block block;
    bool parsed;
    item_kind kind;
    size_t start, stop; /* of the items that were read */
    void *result;
    item_tally tally;
} slot;

typedef struct {
    job *job;
    const block_work *work;
    source *source;
    pool *pool;
    pool *thread_pool; /* what only the threads need */

    /* The sequential parser; the thread that is committing has it. */
    document *document;
    void *handler, *result;
    bool is_unwanted;
    bool is_relayed; /* another thread has the handler, which commits at each end_of_block */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    slot *slots;
    size_t slot_count;
    void **spare_results; /* the last one used is used next, since its memory is warm */
    size_t spare_count;
    uint64_t blocks_read, blocks_taken, blocks_committed;
    item_kind likely_kind;
    bool committing, read_all, stopped, a_thread_ended;
} parser;

static bool commit_result(parser *p, void *result)
{
    p->is_unwanted = p->is_unwanted || !p->work->commit(p->work->target, result);
    return !p->is_unwanted;
}

static bool commit_sequential_result(parser *p)
{
    if (p->work->has_had_enough && p->work->has_had_enough(p->work->target)) {
        p->is_unwanted = true;
        return false;
    }
    return p->is_relayed || (p->work->end(p->handler) && commit_result(p, p->result));
}

/* False if nothing more is wanted. */
static bool commit(parser *p, slot *s)
{
    str rest = s->block.text;
    bool more = !job_failed(p->job);
    if (more && s->stop > s->start) {
        more = document_feed(p->document, str_first(rest, s->start));
        const bool guessed_right = more && document_expects(p->document) == s->kind;
        if (guessed_right) {
            more = commit_sequential_result(p) && commit_result(p, s->result);
            document_skip(p->document, s->stop - s->start, &s->tally);
        }
        rest = str_from(rest, guessed_right ? s->stop : s->start);
    }
    more = more && document_feed(p->document, rest);
    return commit_sequential_result(p) && more;
}

static void speculate(parser *p, slot *s, item_reader *reader)
{
    s->start = s->stop = 0;
    if (!source_load(p->source, &s->block) || s->kind == ITEMS_NONE)
        return;
    s->tally = (item_tally){0};
    reader->tally = &s->tally;
    p->work->begin(reader->sink.target, s->result);
    s->start = items_guess_start(reader, s->kind, s->block.text);
    s->stop = s->start + items_read(reader, s->kind, str_from(s->block.text, s->start),
                                    s->block.offset + s->start);
    if (!p->work->end(reader->sink.target))
        s->start = s->stop = 0;
}

/* Each of these three is called with the lock, lets go of it while it works, and says whether
 * there was anything to do. */

static bool try_to_commit(parser *p)
{
    slot *s = &p->slots[p->blocks_committed % p->slot_count];
    if (p->committing || !s->parsed)
        return false;
    p->committing = true;
    pthread_mutex_unlock(&p->lock);
    const bool more = commit(p, s);
    pthread_mutex_lock(&p->lock);
    p->likely_kind = document_current_items(p->document);
    p->stopped |= !more;
    if (s->result)
        p->spare_results[p->spare_count++] = s->result;
    p->committing = s->parsed = false;
    p->blocks_committed++;
    return true;
}

static bool try_to_read(parser *p)
{
    if (p->read_all || p->blocks_read == p->blocks_committed + p->slot_count)
        return false;
    slot *s = &p->slots[p->blocks_read % p->slot_count];
    const bool is_slow = source_is_serial(p->source);
    if (is_slow)
        pthread_mutex_unlock(&p->lock);
    const bool got = source_next(p->source, &s->block);
    if (is_slow)
        pthread_mutex_lock(&p->lock);
    p->read_all = !got;
    p->blocks_read += got;
    return true;
}

static bool try_to_parse(parser *p, item_reader *reader)
{
    if (p->blocks_taken == p->blocks_read)
        return false;
    slot *s = &p->slots[p->blocks_taken++ % p->slot_count];
    s->kind = p->likely_kind;
    s->result = p->spare_results[--p->spare_count];
    pthread_mutex_unlock(&p->lock);
    const int64_t before = system_clock_ns(CLOCK_OF_THREAD);
    speculate(p, s, reader);
    p->job->resources->parallel_ns += system_clock_ns(CLOCK_OF_THREAD) - before;
    pthread_mutex_lock(&p->lock);
    s->parsed = true;
    return true;
}

static bool threads_should_end(const parser *p)
{
    return p->stopped || p->a_thread_ended ||
           (p->read_all && p->blocks_committed == p->blocks_read) ||
           resources_are_tight(p->job->resources);
}

/* The first thread alone inflates, or reads a pipe. It does other work only when it is ahead. */
static void take_turns(void *state, size_t index)
{
    parser *p = state;
    item_reader reader = {.sink = p->work->create_handler(p->work->target, p->thread_pool, false),
                          .scratch.pool = p->thread_pool};
    const bool is_serial = source_is_serial(p->source);
    pthread_mutex_lock(&p->lock);
    p->stopped |= !reader.sink.target;
    while (!threads_should_end(p)) {
        if ((is_serial && index == 0 && try_to_read(p)) || try_to_commit(p) ||
            try_to_parse(p, &reader) || (!is_serial && try_to_read(p)))
            pthread_cond_broadcast(&p->changed);
        else
            pthread_cond_wait(&p->changed, &p->lock);
    }
    p->a_thread_ended = true;
    pthread_cond_broadcast(&p->changed);
    pthread_mutex_unlock(&p->lock);
}

/* Blocks still wait if memory got tight. The sequential parser reads them, since what the threads
 * made of them is gone. False if nothing more is wanted. */
static bool empty_slots(parser *p)
{
    for (uint64_t i = p->blocks_read; i < p->blocks_committed + p->slot_count; i++)
        source_drop(p->source, &p->slots[i % p->slot_count].block);
    bool more = !p->stopped;
    for (uint64_t i = p->blocks_committed; i < p->blocks_read; i++) {
        slot *s = &p->slots[i % p->slot_count];
        s->start = s->stop = 0;
        more = more && (i < p->blocks_taken || source_load(p->source, &s->block)) && commit(p, s);
        source_drop(p->source, &s->block);
    }
    pool_free(p->pool, p->slots);
    return more;
}

/* Takes `first` over, as the next block to commit. False if nothing more is wanted. */
static bool parse_in_parallel(parser *p, size_t threads, slot *first)
{
    p->slot_count = threads + SPARE_SLOTS;
    p->thread_pool = pool_create(p->job, "parsing threads");
    p->slots = POOL_ARRAY(p->pool, slot, p->slot_count);
    p->spare_results = POOL_ARRAY(p->thread_pool, void *, p->slot_count);
    if (!p->slots || !p->spare_results)
        return false;
    p->slots[0] = *first;
    *first = (slot){0};
    p->blocks_read = p->blocks_taken = 1;
    for (p->spare_count = 0; p->spare_count < p->slot_count; p->spare_count++)
        p->stopped |= !(p->spare_results[p->spare_count] =
                            p->work->create_result(p->work->target, p->thread_pool));
    p->likely_kind = document_current_items(p->document);
    pthread_mutex_init(&p->lock, NULL);
    pthread_cond_init(&p->changed, NULL);
    run_on_threads(threads, take_turns, p);
    pthread_cond_destroy(&p->changed);
    pthread_mutex_destroy(&p->lock);
    pool_destroy(p->thread_pool);
    return empty_slots(p);
}

typedef struct {
    parser *parser;
    size_t threads;
    slot *first;
    bool wants_more;
} decoding;

static void decode_into_relay(void *state, relay *to)
{
    decoding *d = state;
    parser *p = d->parser;
    document_use_relay(p->document, to);
    p->is_relayed = true;
    d->wants_more = parse_in_parallel(p, d->threads, d->first);
    p->is_relayed = false;
    document_use_relay(p->document, NULL);
}

/* As parse_in_parallel(). A binary trace has no items to guess at, so one thread decodes it and a
 * second runs the handler, unless that is needed to inflate. */
static bool share_out(parser *p, size_t threads, slot *first)
{
    const size_t decoding_threads = source_is_serial(p->source) ? 2 : 1;
    if (threads <= decoding_threads || !document_can_relay(p->document))
        return parse_in_parallel(p, threads, first);
    decoding d = {p, decoding_threads, first};
    return relay_run(p->job, p->job->resources->tuning.block_bytes / 4, decode_into_relay, &d) &&
           d.wants_more;
}

/* Reads just far enough to know what the file holds, and leaves the rest in the block. */
static bool read_opening(parser *p, source_block *block)
{
    bool more = true;
    while (more && block->text.len && document_current_items(p->document) == ITEMS_NONE) {
        const str piece = str_first(block->text, OPENING_BYTES);
        more = document_feed(p->document, piece);
        block->text = str_from(block->text, piece.len);
    }
    return more;
}

/* A small file starts no threads. When memory gets tight they end, and this one reads the rest, so
 * that their buffers are not what makes a run fail. */
static void parse_blocks(parser *p, size_t threads)
{
    slot next = {.parsed = true};
    bool more = true;
    while (more && source_next(p->source, &next.block) && source_load(p->source, &next.block)) {
        if (threads > 1 && !source_has_ended(p->source) &&
            !resources_are_tight(p->job->resources)) {
            more = read_opening(p, &next.block) && share_out(p, threads, &next);
            threads = 1;
        } else {
            more = commit(p, &next);
        }
    }
    source_drop(p->source, &next.block);
}

static bool read_blocks(pool *p, source *from, const block_work *work, size_t threads,
                        document_facts *facts, bool is_second_pass)
{
    sink to = work->create_handler(work->target, p, true);
    to.is_second_pass = is_second_pass;
    to.whole_slices = source_notes(from);
    parser state = {pool_job(p),
                    work,
                    from,
                    p,
                    .handler = to.target,
                    .result = work->create_result(work->target, p)};
    if (!state.handler || !state.result || !(state.document = document_create(p, to)))
        return false;
    work->begin(state.handler, state.result);
    parse_blocks(&state, threads);
    if (!state.is_unwanted && read_finish(state.document, from, state.job, facts))
        commit_sequential_result(&state);
    return !job_failed(state.job);
}

bool read_in_parallel(pool *p, source *from, const block_work *work, size_t threads,
                      document_facts *facts)
{
    return read_blocks(p, from, work, threads, facts, false);
}

bool read_again_in_parallel(job *j, source *from, const block_work *work, size_t threads)
{
    pool *p = second_pass_begin(j, from);
    if (p)
        read_blocks(p, from, work, threads, &(document_facts){0}, true);
    return second_pass_end(j, p);
}
