#include "base/pool.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/system.h"

/* What malloc() may add to a block, for its own header and for alignment. */
enum { HEAP_OVERHEAD = 24 };

/* Less freed memory than this is not worth a walk through the heap. */
enum { LEAST_TO_TRIM = 256 << 10 };

/* Sanitizers watch the heap, and cannot follow a mapping that moves. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HEAP_ONLY
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define HEAP_ONLY
#endif
#endif

typedef struct header {
    _Alignas(max_align_t) struct header *previous;
    struct header *next;
    size_t size; /* as charged, with this header */
    bool mapped;
} header;

typedef struct deferred {
    struct deferred *next;
    void (*cleanup)(void *);
    void *argument;
} deferred;

struct pool {
    job *job;
    const char *purpose;
    pool *previous, *next;
    header blocks; /* the head of a ring */
    deferred *cleanups;
    deferred *in_owner; /* the clean-up by which another pool destroys it; or NULL */
    atomic_size_t size;
};

static void *out_of_memory(job *j)
{
    job_fail(j, FAIL_MEMORY, "out of memory");
    return NULL;
}

pool *pool_create(job *j, const char *purpose)
{
    pool *p = calloc(1, sizeof *p);
    if (!p)
        return out_of_memory(j);
    p->job = j;
    p->purpose = purpose;
    p->blocks.previous = p->blocks.next = &p->blocks;
    pthread_mutex_lock(&j->lock);
    p->next = j->pools;
    if (p->next)
        p->next->previous = p;
    j->pools = p;
    pthread_mutex_unlock(&j->lock);
    return p;
}

void pool_refund(pool *p, size_t size)
{
    p->size -= size;
    p->job->resources->memory_used -= size;
}

static void release(pool *p, header *block)
{
    const size_t size = block->size;
    if (block->mapped) {
        system_pages_unmap(block, size);
    } else {
        free(block);
        p->job->resources->heap_freed += size;
    }
    pool_refund(p, size);
}

void pool_destroy(pool *p)
{
    if (!p)
        return;
    if (p->in_owner)
        p->in_owner->argument = NULL;
    for (const deferred *d = p->cleanups; d; d = d->next)
        d->cleanup(d->argument);
    for (header *block = p->blocks.next, *next; block != &p->blocks; block = next) {
        next = block->next;
        release(p, block);
    }
    pool_refund(p, p->size);
    pthread_mutex_lock(&p->job->lock);
    *(p->previous ? &p->previous->next : &p->job->pools) = p->next;
    if (p->next)
        p->next->previous = p->previous;
    pthread_mutex_unlock(&p->job->lock);
    free(p);
}

job *pool_job(const pool *p)
{
    return p->job;
}

/* The request that crosses the limit may be small; the cause is whatever holds the most. */
static const char *largest_purpose(pool *asking, size_t request)
{
    const char *purpose = asking->purpose;
    size_t most = asking->size + request;
    pthread_mutex_lock(&asking->job->lock);
    for (const pool *p = asking->job->pools; p; p = p->next) {
        if (p->size > most) {
            most = p->size;
            purpose = p->purpose;
        }
    }
    pthread_mutex_unlock(&asking->job->lock);
    return purpose;
}

/* malloc() keeps freed memory resident. It is told to let go once that could pass the limit. */
static void trim_heap(resources *shared)
{
    const size_t freed = shared->heap_freed;
    if (freed < LEAST_TO_TRIM || shared->memory_used + freed <= shared->memory_limit)
        return;
    system_trim_heap();
    shared->heap_freed = 0;
}

bool pool_charge(pool *p, size_t size)
{
    resources *shared = p->job->resources;
    const size_t limit =
        p->job->is_tentative ? resources_parallel_limit(shared) : shared->memory_limit;
    /* A request that is refused must never count, or it could fail another thread's. */
    for (size_t used = shared->memory_used; size <= limit && used <= limit - size;) {
        if (atomic_compare_exchange_weak(&shared->memory_used, &used, used + size)) {
            p->size += size;
            trim_heap(shared);
            return true;
        }
    }
    return job_fail(p->job, FAIL_LIMIT, "too many %s for the memory limit; raise it with --mem",
                    largest_purpose(p, min_size(size, limit)));
}

static void *adopt(pool *p, header *block)
{
    pthread_mutex_lock(&p->job->lock);
    block->previous = &p->blocks;
    block->next = p->blocks.next;
    block->previous->next = block->next->previous = block;
    pthread_mutex_unlock(&p->job->lock);
    return block + 1;
}

static header *disown(pool *p, void *bytes)
{
    header *block = (header *)bytes - 1;
    pthread_mutex_lock(&p->job->lock);
    block->previous->next = block->next;
    block->next->previous = block->previous;
    pthread_mutex_unlock(&p->job->lock);
    return block;
}

/* A large block is a mapping of its own, which grows without a second copy and leaves nothing
 * resident when it is freed. The heap is quicker for the rest, since it uses the same pages again.
 */
static header header_for(const pool *p, size_t bytes)
{
    const size_t size = min_size(bytes, SIZE_MAX / 2) + sizeof(header);
#ifndef HEAP_ONLY
    const size_t least_mapped = p->job->resources->memory_limit / 32;
    if (size >= min_size(least_mapped, system_least_mapped())) {
        const size_t page = system_page_size();
        return (header){.size = (size + page - 1) / page * page, .mapped = true};
    }
#endif
    (void)p;
    return (header){.size = size + HEAP_OVERHEAD};
}

static size_t room_in(const header *block)
{
    return block->size - sizeof(header) - (block->mapped ? 0 : HEAP_OVERHEAD);
}

static void *allocate(pool *p, size_t size, bool zeroed)
{
    if (!p)
        return NULL;
    const header wanted = header_for(p, size);
    if (!pool_charge(p, wanted.size))
        return NULL;
    header *block = wanted.mapped ? system_pages_map(wanted.size)
                    : zeroed      ? calloc(1, wanted.size - HEAP_OVERHEAD)
                                  : malloc(wanted.size - HEAP_OVERHEAD);
    if (!block) {
        pool_refund(p, wanted.size);
        return out_of_memory(p->job);
    }
    *block = wanted;
    return adopt(p, block);
}

void *pool_alloc(pool *p, size_t size)
{
    return allocate(p, size, true);
}

void *pool_array(pool *p, size_t count, size_t size)
{
    size_t total;
    return pool_alloc(p, __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total);
}

void *pool_table(pool *p, size_t count, size_t size)
{
    size_t total;
    void *slots =
        allocate(p, __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total, false);
    return slots ? memset(slots, 0, total) : NULL;
}

static void *grow_mapping(pool *p, void *block, size_t size)
{
    const size_t extra = size - ((header *)block - 1)->size;
    if (!pool_charge(p, extra))
        return NULL;
    header *old = disown(p, block), *grown = system_pages_grow(old, old->size, size);
    if (!grown) {
        adopt(p, old);
        pool_refund(p, extra);
        return out_of_memory(p->job);
    }
    grown->size = size;
    return adopt(p, grown);
}

void *pool_resize(pool *p, void *block, size_t size)
{
    if (!block)
        return allocate(p, size, false);
    const header *old = (header *)block - 1;
    if (size <= room_in(old))
        return block;
    const header wanted = header_for(p, size);
    if (old->mapped && wanted.mapped)
        return grow_mapping(p, block, wanted.size);
    /* Not realloc(), so that both copies count while they exist. */
    void *grown = allocate(p, size, false);
    if (grown) {
        memcpy(grown, block, room_in(old));
        pool_free(p, block);
    }
    return grown;
}

void pool_free(pool *p, void *block)
{
    if (block)
        release(p, disown(p, block));
}

char *pool_copy(pool *p, str text)
{
    char *copy = pool_alloc(p, text.len + 1);
    if (copy && text.len)
        memcpy(copy, text.ptr, text.len);
    return copy;
}

char *pool_printf(pool *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int len = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = pool_alloc(p, len < 0 ? SIZE_MAX : (size_t)len + 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)len + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

bool pool_defer(pool *p, void (*cleanup)(void *), void *argument)
{
    deferred *d = POOL_NEW(p, deferred);
    if (!d) {
        cleanup(argument);
        return false;
    }
    pthread_mutex_lock(&p->job->lock);
    *d = (deferred){p->cleanups, cleanup, argument};
    p->cleanups = d;
    pthread_mutex_unlock(&p->job->lock);
    return true;
}

void job_warn_detail(job *j, warning_kind kind, uint64_t offset, const char *format, ...)
{
    warning_add(&j->warnings, kind, offset);
    if (j->warning_detail[kind])
        return;
    char detail[MESSAGE_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    j->warning_detail[kind] = pool_copy(pool_create(j, "warnings"), str_of(detail));
}

static void destroy_untyped(void *p)
{
    pool_destroy(p);
}

bool pool_adopt(pool *owner, pool *p)
{
    if (!pool_defer(owner, destroy_untyped, p))
        return false;
    p->in_owner = owner->cleanups;
    return true;
}
