#include "command/sql/temp_files.h"

enum { BYTES_IN_MEMORY = 256 * KIB };

typedef struct {
    sqlite3_file base;
    pool *pool;
    store bytes;
    uint64_t size; /* the store is longer once the file has been truncated */
} temp_file;

static int close_file(sqlite3_file *file)
{
    pool_destroy(((temp_file *)file)->pool);
    return SQLITE_OK;
}

static size_t part_below(uint64_t end, int64_t offset, int amount)
{
    return (size_t)max64(0, min64(amount, (int64_t)end - offset));
}

static int read_file(sqlite3_file *file, void *into, int amount, sqlite3_int64 offset)
{
    const temp_file *f = (temp_file *)file;
    const size_t there = part_below(f->size, offset, amount);
    if (there && !store_read(&f->bytes, (uint64_t)offset, into, there))
        return SQLITE_IOERR_READ;
    memset((char *)into + there, 0, (size_t)amount - there);
    return there < (size_t)amount ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static bool pad_to(store *s, int64_t size)
{
    static const char zeros[4 * KIB];
    for (int64_t gap; (gap = size - (int64_t)store_size(s)) > 0;)
        if (!store_append(s, zeros, min_size((size_t)gap, sizeof zeros)))
            return false;
    return true;
}

static int write_file(sqlite3_file *file, const void *bytes, int amount, sqlite3_int64 offset)
{
    temp_file *f = (temp_file *)file;
    const size_t old = part_below(store_size(&f->bytes), offset, amount),
                 added = (size_t)amount - old;
    if (!pad_to(&f->bytes, offset) ||
        (old && !store_overwrite(&f->bytes, (uint64_t)offset, bytes, old)) ||
        (added && !store_append(&f->bytes, (const char *)bytes + old, added)))
        return SQLITE_IOERR_WRITE;
    f->size = (uint64_t)max64((int64_t)f->size, offset + amount);
    return SQLITE_OK;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size)
{
    temp_file *f = (temp_file *)file;
    f->size = (uint64_t)min64((int64_t)f->size, size);
    return SQLITE_OK;
}

static int tell_size(sqlite3_file *file, sqlite3_int64 *size)
{
    *size = (sqlite3_int64)((temp_file *)file)->size;
    return SQLITE_OK;
}

/* No one else sees these files and they outlive nothing, so there is nothing to lock or sync. */
static int do_nothing(sqlite3_file *file, int how)
{
    (void)file, (void)how;
    return SQLITE_OK;
}

static int tell_if_reserved(sqlite3_file *file, int *reserved)
{
    (void)file;
    *reserved = 0;
    return SQLITE_OK;
}

static int control_file(sqlite3_file *file, int operation, void *argument)
{
    (void)file, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

static int tell_no_trait(sqlite3_file *file)
{
    (void)file;
    return 0;
}

static const sqlite3_io_methods methods = {
    .iVersion = 1,
    .xClose = close_file,
    .xRead = read_file,
    .xWrite = write_file,
    .xTruncate = truncate_file,
    .xSync = do_nothing,
    .xFileSize = tell_size,
    .xLock = do_nothing,
    .xUnlock = do_nothing,
    .xCheckReservedLock = tell_if_reserved,
    .xFileControl = control_file,
    .xSectorSize = tell_no_trait,
    .xDeviceCharacteristics = tell_no_trait,
};

typedef struct {
    sqlite3_vfs base;
    job *job;
} file_system;

/* Whatever its name, a file starts empty. */
static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int how, int *granted)
{
    (void)name;
    job *j = ((file_system *)vfs)->job;
    temp_file *f = (temp_file *)file;
    *f = (temp_file){.pool = pool_create(j, "SQLite's temporary files")};
    if (!f->pool)
        return SQLITE_NOMEM;
    store_init(&f->bytes, f->pool, min_size(j->resources->tuning.table_bytes, BYTES_IN_MEMORY));
    f->base.pMethods = &methods;
    if (granted)
        *granted = how;
    return SQLITE_OK;
}

static int delete_file(sqlite3_vfs *vfs, const char *name, int sync)
{
    (void)vfs, (void)name, (void)sync;
    return SQLITE_OK;
}

static int tell_if_there(sqlite3_vfs *vfs, const char *name, int how, int *there)
{
    (void)vfs, (void)name, (void)how;
    *there = 0;
    return SQLITE_OK;
}

static int tell_full_name(sqlite3_vfs *vfs, const char *name, int size, char *full)
{
    (void)vfs;
    sqlite3_snprintf(size, full, "%s", name);
    return SQLITE_OK;
}

const store *temp_files_keep_database(sqlite3 *connection)
{
    temp_file *f;
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&f);
    store *kept = POOL_NEW(f->pool, store);
    if (kept) {
        *kept = f->bytes;
        f->pool = NULL;
    }
    return kept;
}

static void unregister(void *vfs)
{
    sqlite3_vfs_unregister(vfs);
}

const char *temp_files_register(pool *p)
{
    file_system *own = POOL_NEW(p, file_system);
    const char *name = pool_printf(p, "hotspan-%p", (void *)own);
    const sqlite3_vfs *usual = sqlite3_vfs_find(NULL);
    if (!own || !name || !usual) {
        job_fail(pool_job(p), FAIL_MEMORY, "cannot start SQLite");
        return NULL;
    }
    /* The clock and the random numbers stay those of the usual file system. */
    *own = (file_system){*usual, pool_job(p)};
    own->base.zName = name;
    own->base.szOsFile = sizeof(temp_file);
    own->base.xOpen = open_file;
    own->base.xDelete = delete_file;
    own->base.xAccess = tell_if_there;
    own->base.xFullPathname = tell_full_name;
    sqlite3_vfs_register(&own->base, false);
    return pool_defer(p, unregister, &own->base) ? name : NULL;
}
