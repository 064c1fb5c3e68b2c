/* The one gateway to memory. Every block counts against --mem and belongs to a pool, and every
 * pool to a job, so an error path has nothing to free.
 *
 * A call that cannot get memory fails the job and returns NULL or false. So does an allocation from
 * the NULL that a failed pool_create() returned. Threads may share a pool. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include "base/job.h"

typedef struct pool pool;

/* `purpose` is what the memory holds, in words for the user: "distinct names". */
pool *pool_create(job *j, const char *purpose);

/* Runs the clean-ups and frees every block. Accepts NULL. */
void pool_destroy(pool *p);

job *pool_job(const pool *p);

/* Zeroed. */
void *pool_alloc(pool *p, size_t size);
void *pool_array(pool *p, size_t count, size_t size);
#define POOL_NEW(p, type) ((type *)pool_alloc(p, sizeof(type)))
#define POOL_ARRAY(p, type, count) ((type *)pool_array(p, count, sizeof(type)))

/* The same for a hash table. Fresh pages that are read before they are written fault twice, so this
 * writes them all first. */
void *pool_table(pool *p, size_t count, size_t size);

/* Like realloc: new bytes are not zeroed, and on failure `block` stays as it was. */
void *pool_resize(pool *p, void *block, size_t size);

/* Accepts a NULL block. */
void pool_free(pool *p, void *block);

/* NUL-terminated copies. */
char *pool_copy(pool *p, str text);
PRINTF_LIKE(2) char *pool_printf(pool *p, const char *format, ...);

/* Calls cleanup(argument) when the pool is destroyed, newest first; or at once, if this fails. */
bool pool_defer(pool *p, void (*cleanup)(void *), void *argument);

/* Destroys `p` with `owner`, unless it is gone by then; or at once, if this fails. One thread at a
 * time may do so for one owner. */
bool pool_adopt(pool *owner, pool *p);

/* Counts memory that comes from elsewhere, such as a mapping, until it is refunded or the pool is
 * destroyed. */
bool pool_charge(pool *p, size_t size);
void pool_refund(pool *p, size_t size);

/* Counts a warning, and keeps `detail` if it is the first of its kind. */
PRINTF_LIKE(4)
void job_warn_detail(job *j, warning_kind kind, uint64_t offset, const char *format, ...);

#endif
