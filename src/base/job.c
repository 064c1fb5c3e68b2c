#include "base/job.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/pool.h"

/* The code and data of the program and its libraries, and the first thread's stack. */
#define PROGRAM_BYTES (3328 * KIB)

size_t default_memory_limit(size_t container_bytes)
{
    /* The container also pays for the page cache and for its other processes. */
    return max_size(SMALLEST_MEMORY_LIMIT, min_size(DEFAULT_MEMORY_LIMIT, container_bytes / 4 * 3));
}

void resources_init(resources *shared)
{
    *shared = (resources){0};
    /* A seed that a file cannot know keeps chosen names from colliding. */
    shared->hash_seed = system_random();
    const cgroup_limits container = system_container_limits();
    shared->processor_quota = container.processors;
    resources_limit_memory(shared, default_memory_limit(container.memory));
}

/* Resident memory that no pool sees. Thread stacks and gaps in the heap grow with the limit. */
static size_t memory_outside_pools(size_t limit)
{
    return min_size(PROGRAM_BYTES + min_size(limit / 32, 8 * MIB), limit / 2);
}

void resources_limit_memory(resources *shared, size_t bytes)
{
    const bool tight = bytes < 64 * MIB;
    shared->memory_limit = bytes - memory_outside_pools(bytes);
    shared->tuning = (tuning){
        .block_bytes = tight ? 256 * KIB : MIB,
        .spool_bytes = min_size(16 * MIB, bytes / 16),
        .table_bytes = min_size(512 * KIB, bytes / 128),
        .sort_records = tight ? 2048 : 4096,
        .merge_ways = tight ? max_size(2, bytes / (256 * KIB)) : 512,
        /* V8's samples lie a few places out of order. A small window stays in the cache. */
        .sample_block = 512,
    };
}

void job_init(job *j, resources *shared, const char *path)
{
    *j = (job){.resources = shared, .path = path, .failure_offset = NO_OFFSET};
    j->position = NO_OFFSET;
    pthread_mutex_init(&j->lock, NULL);
}

void job_release(job *j)
{
    while (j->pools)
        pool_destroy(j->pools);
    pthread_mutex_destroy(&j->lock);
}

static bool fail_with(job *j, failure kind, uint64_t offset, const char *message)
{
    pthread_mutex_lock(&j->lock);
    if (!job_failed(j)) {
        snprintf(j->message, sizeof j->message, "%s", message);
        j->failure_offset = offset;
        j->failure = kind;
    }
    pthread_mutex_unlock(&j->lock);
    return false;
}

bool job_fail(job *j, failure kind, const char *format, ...)
{
    char message[MESSAGE_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const bool placed = kind == FAIL_LIMIT || kind == FAIL_READ;
    return fail_with(j, kind, placed ? j->position : NO_OFFSET, message);
}

bool job_fail_at(job *j, failure kind, uint64_t offset, const char *format, ...)
{
    char message[MESSAGE_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return fail_with(j, kind, offset, message);
}

bool job_fail_errno(job *j, failure kind, const char *format, ...)
{
    const int cause = errno;
    char what[MESSAGE_MAX - 128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    return job_fail(j, kind, "%s: %s", what, strerror(cause));
}

void job_warn_at_least(job *j, warning_kind kind, uint64_t offset, uint64_t count)
{
    pthread_mutex_lock(&j->lock);
    warning_raise_to(&j->warnings, kind, offset, count);
    pthread_mutex_unlock(&j->lock);
}

bool job_fail_like(job *j, const job *cause)
{
    char message[MESSAGE_MAX];
    job_describe_failure(cause, message, sizeof message);
    return fail_with(j, cause->failure, NO_OFFSET, message);
}

void describe_at(char *out, size_t size, const char *path, uint64_t offset, const char *cause)
{
    char place[40] = "";
    if (offset != NO_OFFSET)
        snprintf(place, sizeof place, "byte %" PRIu64 ": ", offset);
    if (snprintf(out, size, "%s%s%s%s", path ? path : "", path ? ": " : "", place, cause) < 0)
        out[0] = '\0';
}

void job_describe_failure(const job *j, char *out, size_t size)
{
    describe_at(out, size, j->path, j->failure_offset, j->message);
}

void job_begin_within(job *inner, const job *outer)
{
    job_init(inner, outer->resources, outer->path);
    inner->is_tentative = outer->is_tentative;
}

bool job_end_within(job *inner, job *outer)
{
    if (job_failed(inner))
        job_fail_at(outer, inner->failure, inner->failure_offset, "%s", inner->message);
    job_release(inner);
    return !job_failed(outer);
}
