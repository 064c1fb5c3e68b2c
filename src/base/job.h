/* A job is one piece of work that can fail, such as reading one file.
 *
 * The first failure sticks. Code that cannot go on calls job_fail() and returns false or NULL;
 * callbacks just return, and the loop that drives them asks job_failed(). */
#ifndef BASE_JOB_H
#define BASE_JOB_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/bits.h"
#include "base/str.h"
#include "base/system.h"
#include "base/warning.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* Sizes that change speed and memory but never a result. Tests shrink them. */
typedef struct {
    size_t block_bytes;  /* text that one thread parses at a time */
    size_t spool_bytes;  /* packed records held before they go to disk */
    size_t table_bytes;  /* the same, for each table and range */
    size_t sort_records; /* records sorted in memory at a time, until a spool proves large */
    size_t merge_ways;   /* sorted runs merged at a time */
    size_t sample_block; /* samples reordered in memory at a time */
} tuning;

/* What all the jobs of one run share. */
typedef struct {
    size_t memory_limit; /* for pools: --mem, less what the process holds besides */
    atomic_size_t memory_used;
    atomic_size_t heap_freed; /* since the heap was last trimmed, so perhaps still resident */
    size_t processor_quota;   /* the container's, or SIZE_MAX */
    const char *temp_dir;     /* NULL: the system's */
    uint64_t hash_seed;
    tuning tuning;
    struct pipe_copies *pipe_copies; /* or NULL; see input/pipe_copies.h */

    /* NULL, or what another thread sets once the work is no longer wanted. */
    const atomic_bool *is_unwanted;

    /* For a progress display. */
    _Atomic uint64_t bytes_read, bytes_expected, bytes_spilled;
    /* Processor time in work that any number of threads can share, for -v. */
    _Atomic int64_t parallel_ns;
    /* For signal handlers: the file that is mapped now, and the one that is half written. */
    _Atomic(const char *) mapped_path, unfinished_path;
} resources;

typedef enum {
    FAIL_NONE,
    FAIL_USAGE,     /* an option or selector is wrong in itself */
    FAIL_NO_MATCH,  /* a selector matches nothing in this file */
    FAIL_NOT_TRACE, /* the file is of another kind */
    FAIL_NOT_JSON,  /* the same, and it does not even start as JSON does */
    FAIL_DAMAGED,   /* the file is a trace, but nothing of it can be used */
    FAIL_LIMIT,
    FAIL_READ,
    FAIL_MEMORY,
    FAIL_WRITE,
    FAIL_CANCELLED,
} failure;

enum { MESSAGE_MAX = 1024 };

typedef struct job {
    resources *resources;
    const char *path; /* borrowed; NULL for a job about no one file */
    _Atomic failure failure;
    uint64_t failure_offset;
    char message[MESSAGE_MAX]; /* the cause alone, without path and offset */

    /* It runs beside others and can be done again alone, so it gets only part of the memory. */
    bool is_tentative;

    /* How far the text has been read, for failures that know no offset of their own. */
    _Atomic uint64_t position;

    /* Only the thread that drives the job may touch these, but see job_warn_at_least(). */
    warning_set warnings;
    const char *warning_detail[WARNING_KINDS];

    pthread_mutex_t lock;
    struct pool *pools;
} job;

#define DEFAULT_MEMORY_LIMIT (256 * MIB)
#define SMALLEST_MEMORY_LIMIT (16 * MIB)

/* What --mem is unless it is given, in a container with that much memory. */
size_t default_memory_limit(size_t container_bytes);

void resources_init(resources *shared);

/* Sets the limit on resident memory, and sizes the buffers to suit it. */
void resources_limit_memory(resources *shared, size_t bytes);

/* Past this much memory, work goes on with one thread. The rest is room for a table that doubles
 * before the other threads have let go of their buffers. */
static inline size_t resources_parallel_limit(const resources *shared)
{
    return shared->memory_limit / 8 * 5;
}

static inline bool resources_are_tight(const resources *shared)
{
    return shared->memory_used > resources_parallel_limit(shared);
}

void job_init(job *j, resources *shared, const char *path);

/* Frees every pool of the job. */
void job_release(job *j);

/* A job within another has warnings of its own. Ending it frees it, and passes on its failure. */
void job_begin_within(job *inner, const job *outer);
bool job_end_within(job *inner, job *outer);

/* These return false, so that a caller can return their result. */
PRINTF_LIKE(3) bool job_fail(job *j, failure kind, const char *format, ...);
PRINTF_LIKE(4) bool job_fail_at(job *j, failure kind, uint64_t offset, const char *format, ...);

/* Fails with "<what>: <the text of errno>". */
PRINTF_LIKE(3) bool job_fail_errno(job *j, failure kind, const char *format, ...);

/* As warning_raise_to(), for a replay, which may run beside another. */
void job_warn_at_least(job *j, warning_kind kind, uint64_t offset, uint64_t count);

/* Fails `j` as `cause` failed, with the path and offset put into the message. */
bool job_fail_like(job *j, const job *cause);

static inline bool job_failed(const job *j)
{
    return atomic_load_explicit(&j->failure, memory_order_relaxed) != FAIL_NONE;
}

/* Fails the job if it is no longer wanted. Whoever reads a block of a file asks first. */
static inline bool job_is_wanted(job *j)
{
    const atomic_bool *is_unwanted = j->resources->is_unwanted;
    return !is_unwanted || !*is_unwanted || job_fail(j, FAIL_CANCELLED, "cancelled");
}

/* These write "path: byte N: cause", less the parts that are unknown. */
void describe_at(char *out, size_t size, const char *path, uint64_t offset, const char *cause);
void job_describe_failure(const job *j, char *out, size_t size);

#endif
