#include "collect/parallel.h"

#include "base/system.h"
#include "base/threads.h"
#include "collect/collector.h"
#include "format/read.h"

/* Blocks that wait for their turn, beyond one for each thread. */
enum { SPARE_SLOTS = 4 };

enum { OPENING_BYTES = 16 << 10 };

typedef struct {
    source_block block;
    bool parsed;
    item_kind kind;
    size_t start, stop; /* of the items that were read */
    block_result block_result;
    item_tally tally;
} slot;

typedef struct {
    trace *trace;
    source *source;
    pool *pool;
    pool *thread_pool; /* what only the threads need */

    /* The sequential parser; the thread that is committing has it. */
    document *document;
    collector *collector;
    block_result block_result;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    slot *slots;
    size_t slot_count;
    uint64_t blocks_read, blocks_taken, blocks_committed;
    item_kind likely_kind;
    bool committing, read_all, stopped, a_thread_ended;
} parser;

static bool commit_sequential_result(parser *p)
{
    return collector_end(p->collector) && block_result_commit(&p->block_result, p->trace);
}

/* False if nothing more is wanted. */
static bool commit(parser *p, slot *s)
{
    str rest = s->block.text;
    bool more = !job_failed(p->trace->job);
    if (more && s->stop > s->start) {
        more = document_feed(p->document, str_first(rest, s->start));
        const bool guessed_right = more && document_expects(p->document) == s->kind;
        if (guessed_right) {
            more = commit_sequential_result(p) && block_result_commit(&s->block_result, p->trace);
            document_skip(p->document, s->stop - s->start, &s->tally);
        }
        rest = str_from(rest, guessed_right ? s->stop : s->start);
    }
    more = more && document_feed(p->document, rest);
    return commit_sequential_result(p) && more;
}

static void speculate(parser *p, slot *s, collector *own, item_reader *reader)
{
    s->start = s->stop = 0;
    if (!source_load(p->source, &s->block) || s->kind == ITEMS_NONE)
        return;
    block_result_clear(&s->block_result);
    s->tally = (item_tally){0};
    reader->tally = &s->tally;
    collector_begin(own, &s->block_result);
    s->start = items_guess_start(reader, s->kind, s->block.text);
    s->stop = s->start + items_read(reader, s->kind, str_from(s->block.text, s->start),
                                    s->block.offset + s->start);
    collector_end(own);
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

static bool try_to_parse(parser *p, collector *own, item_reader *reader)
{
    if (p->blocks_taken == p->blocks_read)
        return false;
    slot *s = &p->slots[p->blocks_taken++ % p->slot_count];
    s->kind = p->likely_kind;
    pthread_mutex_unlock(&p->lock);
    const int64_t before = system_clock_ns(CLOCK_OF_THREAD);
    speculate(p, s, own, reader);
    p->trace->job->resources->parallel_ns += system_clock_ns(CLOCK_OF_THREAD) - before;
    pthread_mutex_lock(&p->lock);
    s->parsed = true;
    return true;
}

static bool threads_should_end(const parser *p)
{
    return p->stopped || p->a_thread_ended ||
           (p->read_all && p->blocks_committed == p->blocks_read) ||
           resources_are_tight(p->trace->job->resources);
}

/* The first thread alone inflates, or reads a pipe. It does other work only when it is ahead. */
static void work(void *state, size_t index)
{
    parser *p = state;
    collector *own = collector_create(p->thread_pool, p->trace);
    item_reader reader = {.sink = own ? collector_sink(own) : (sink){0},
                          .scratch.pool = p->thread_pool};
    const bool is_serial = source_is_serial(p->source);
    pthread_mutex_lock(&p->lock);
    p->stopped |= !own;
    while (!threads_should_end(p)) {
        if ((is_serial && index == 0 && try_to_read(p)) || try_to_commit(p) ||
            try_to_parse(p, own, &reader) || (!is_serial && try_to_read(p)))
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
    p->thread_pool = pool_create(p->trace->job, "parsing threads");
    p->slots = POOL_ARRAY(p->pool, slot, p->slot_count);
    if (!p->slots || !p->thread_pool)
        return false;
    p->slots[0] = *first;
    *first = (slot){0};
    p->blocks_read = p->blocks_taken = 1;
    for (size_t i = 0; i < p->slot_count; i++)
        block_result_init(&p->slots[i].block_result, p->thread_pool);
    p->likely_kind = document_current_items(p->document);
    pthread_mutex_init(&p->lock, NULL);
    pthread_cond_init(&p->changed, NULL);
    run_on_threads(threads, work, p);
    pthread_cond_destroy(&p->changed);
    pthread_mutex_destroy(&p->lock);
    pool_destroy(p->thread_pool);
    return empty_slots(p);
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
            !resources_are_tight(p->trace->job->resources)) {
            more = read_opening(p, &next.block) && parse_in_parallel(p, threads, &next);
            threads = 1;
        } else {
            more = commit(p, &next);
        }
    }
    source_drop(p->source, &next.block);
}

bool parse_source(trace *t, source *from, size_t threads)
{
    parser p = {
        .trace = t, .source = from, .pool = pool_create(t->job, "threads, or bytes in one event,")};
    document_facts facts;
    p.collector = collector_create(p.pool, t);
    p.document = p.collector ? document_create(p.pool, collector_sink(p.collector)) : NULL;
    if (!p.document)
        return false;
    block_result_init(&p.block_result, p.pool);
    collector_begin(p.collector, &p.block_result);
    parse_blocks(&p, threads);

    const bool ok = read_finish(p.document, from, t->job, &facts) && commit_sequential_result(&p) &&
                    trace_keep_facts(t, &facts);
    t->left_open = ok && facts.left_open;
    pool_destroy(p.pool);
    return ok;
}
