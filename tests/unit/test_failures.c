/* Fails the Nth allocation or I/O call of a run, once or from then on, for every N.
 * The linker sends those calls to the wrappers here. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/cli.h"
#include "unit.h"

typedef enum { NO_CALLS, MEMORY_CALLS, IO_CALLS } call_kind;

enum { ERRORS_BYTES = 4 << 10 };

static struct {
    call_kind kind;
    long first;
    bool lasting;
    atomic_long calls, blocks;
    char *errors;
} plan;

static bool fails_now(call_kind kind)
{
    if (kind != plan.kind)
        return false;
    const long call = plan.calls++;
    if (call != plan.first && !(plan.lasting && call > plan.first))
        return false;
    errno = kind == MEMORY_CALLS ? ENOMEM : EIO;
    return true;
}

static void *counted(void *block, bool is_new)
{
    plan.blocks += block && is_new;
    return block;
}

static int mode_of(int flags, va_list rest)
{
    return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, int) : 0;
}

#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

#define WRAP_CALL(type, name, parameters, kind, failed, call)                                      \
    WRAP(type, name, parameters)                                                                   \
    {                                                                                              \
        return fails_now(kind) ? (failed) : (call);                                                \
    }

/* clang-format off */
WRAP_CALL(void *, malloc, (size_t n), MEMORY_CALLS, NULL, counted(__real_malloc(n), true))
WRAP_CALL(void *, calloc, (size_t n, size_t m), MEMORY_CALLS, NULL, counted(__real_calloc(n, m), true))
WRAP_CALL(void *, realloc, (void *p, size_t n), MEMORY_CALLS, NULL, counted(__real_realloc(p, n), !p))
WRAP_CALL(int, pthread_create, (pthread_t *t, const pthread_attr_t *a, void *(*f)(void *), void *p),
          MEMORY_CALLS, EAGAIN, __real_pthread_create(t, a, f, p))
WRAP_CALL(char *, realpath, (const char *s, char *to), IO_CALLS, NULL, counted(__real_realpath(s, to), !to))
WRAP_CALL(ssize_t, read, (int fd, void *p, size_t n), IO_CALLS, -1, __real_read(fd, p, n))
WRAP_CALL(ssize_t, pread, (int fd, void *p, size_t n, off_t at), IO_CALLS, -1, __real_pread(fd, p, n, at))
WRAP_CALL(ssize_t, pwrite, (int fd, const void *p, size_t n, off_t at), IO_CALLS, -1, __real_pwrite(fd, p, n, at))
WRAP_CALL(void *, mmap, (void *p, size_t n, int access, int f, int fd, off_t at),
          IO_CALLS, MAP_FAILED, __real_mmap(p, n, access, f, fd, at))
WRAP_CALL(int, fstat, (int fd, struct stat *s), IO_CALLS, -1, __real_fstat(fd, s))
WRAP_CALL(int, mkostemp, (char *s, int f), IO_CALLS, -1, __real_mkostemp(s, f))
WRAP_CALL(int, rename, (const char *a, const char *b), IO_CALLS, -1, __real_rename(a, b))
WRAP_CALL(DIR *, opendir, (const char *s), IO_CALLS, NULL, __real_opendir(s))
WRAP_CALL(struct dirent *, readdir, (DIR *d), IO_CALLS, NULL, __real_readdir(d))
WRAP_CALL(int, fsync, (int fd), IO_CALLS, -1, fd < 0 ? -1 : 0) /* a real one would only wait */
/* clang-format on */

WRAP(void, free, (void *block))
{
    plan.blocks -= block != NULL;
    __real_free(block);
}

/* Messages are kept for the test to read, and never fail. */
WRAP(ssize_t, write, (int fd, const void *bytes, size_t size))
{
    if (fd != STDERR_FILENO || !plan.errors)
        return fails_now(IO_CALLS) ? -1 : __real_write(fd, bytes, size);
    strncat(plan.errors, bytes, min_size(size, ERRORS_BYTES - 1 - strlen(plan.errors)));
    return (ssize_t)size;
}

WRAP(int, open, (const char *path, int flags, ...))
{
    va_list rest;
    va_start(rest, flags);
    const int mode = mode_of(flags, rest);
    va_end(rest);
    return fails_now(IO_CALLS) ? -1 : __real_open(path, flags, mode);
}

#define TASKS " tests/fuzz/corpus/trace/tasks.json"
#define PAGE " tests/fuzz/corpus/trace/page.json"
#define PROFILE " tests/fuzz/corpus/profile/ticks.cpuprofile"
#define AWKWARD " testdata/awkward/"
#define SHORTENED " testdata/summaries/version-2.json"
#define ROOMY "block=4096"
#define TINY "block=512,spool=64,table=64,sort=2,ways=2,samples=2"

static const struct {
    const char *tune, *words;
} runs[] = {
    {ROOMY, "report" TASKS},
    {ROOMY, "report -f json" PAGE},
    {TINY, "top --by event -j3" AWKWARD "unsorted_pairs.json"},
    {TINY, "top --by line --focus a --hide b -f csv" PROFILE},
    {ROOMY, "top -f md" AWKWARD "gzip_members.json.gz" AWKWARD "utf16_bom.json"},
    {ROOMY, "top -j2 tests/fuzz/corpus/profile"},
    {ROOMY, "tree --callers" AWKWARD "legacy_head.cpuprofile"},
    {TINY, "tree -r fn:a..fn:b" TASKS},
    {ROOMY, "list events -f jsonl" AWKWARD "unescaped_quote.json"},
    {TINY, "list spans -r a..b" PAGE},
    {ROOMY, "list stacks" PROFILE},
    {ROOMY, "top --name (?i)(.)\\1|[a-c]+?" PROFILE},
    {ROOMY, "stat -m self(a) -r task@1" TASKS},
    {TINY, "diff" PROFILE AWKWARD "recursion.cpuprofile"},
    {ROOMY, "check testdata/budgets/generous.txt -f junit" PROFILE},
    {TINY, "save" PROFILE},
    {ROOMY, "diff --runs all testdata/awkward/recursion.cpuprofile" PROFILE " -f md"},
    {TINY, "top --by timing" PAGE PAGE},
    {TINY, "list waits tests/fuzz/corpus/trace/wait-compile.json"},
    {TINY, "list counters tests/fuzz/corpus/trace/counters.json"},
    {ROOMY, "tree --native" TASKS},
    {ROOMY, "list navigations" PAGE},
    {TINY, "trend -f html" PROFILE PROFILE},
    {ROOMY, "export -f svg" PROFILE},
    {ROOMY, "export -f folded" PROFILE},
    {ROOMY, "export -f pprof" PROFILE},
    {ROOMY, "export -f cpuprofile" PROFILE},
    {ROOMY, "stat -m self(a) testdata/summaries/version-1.json"},
    {TINY, "top --min 61us" SHORTENED SHORTENED},
    {TINY, "diff --min 31us" SHORTENED SHORTENED},
    {ROOMY, "cut -r task@1" TASKS},
    {TINY, "cut --max-size 3K --pretty" PAGE},
    {ROOMY, "cut -r 1ms.." PROFILE},
    {ROOMY, "report -f html" PROFILE},
    {ROOMY, "diff -f html" PROFILE AWKWARD "recursion.cpuprofile"},
    {ROOMY, "top --maps testdata/recorded testdata/recorded/node-minified.cpuprofile"},
};

typedef struct {
    int status;
    str output;
    char *errors;
    size_t files, descriptors;
} outcome;

static char folder[] = "/tmp/hotspan-test-XXXXXX";

static size_t entries_in(const char *path)
{
    DIR *dir = opendir(path);
    size_t count = 0;
    while (readdir(dir))
        count++;
    closedir(dir);
    return count - 2;
}

static outcome run_failing(pool *p, const char *words, call_kind kind)
{
    char *target = pool_printf(p, "%s/out", folder), *argv[32] = {"hotspan"};
    int argc = 1;
    for (str rest = str_of(pool_printf(p, "-j1 -o %s --temp-dir %s %s", target, folder, words));
         rest.len;)
        argv[argc++] = pool_copy(p, str_split(&rest, ' '));

    outcome o = {.errors = pool_alloc(p, ERRORS_BYTES)};
    plan.errors = o.errors;
    plan.calls = plan.blocks = 0;
    plan.kind = kind;
    o.status = cli_run(argc, argv);
    plan.kind = NO_CALLS;
    const long leaked = plan.blocks;
    plan.errors = NULL;
    EXPECT(leaked == 0, "%s, call %ld", words, plan.first);

    buffer written = {.pool = p};
    o.files = entries_in(folder);
    o.descriptors = entries_in("/proc/self/fd");
    if (access(target, F_OK) == 0 && file_read_whole(target, &written))
        unlink(target);
    o.output = buffer_str(&written);
    return o;
}

/* A run may shrug a failure off, as when it reads a file that it cannot map, but never hide it. */
static bool is_honest(const outcome *got, const outcome *clean)
{
    const bool shows_error = strstr(got->output.ptr, "<error type=\"error\"");
    if (got->descriptors != clean->descriptors || got->files != (got->status != 2 || shows_error))
        return false;
    if (got->status == 2)
        return str_starts(str_of(got->errors), "hotspan: ");
    if (got->status == 3 ? strstr(got->errors, "left out") : strstr(got->errors, "source map"))
        return true;
    return got->status == clean->status && str_equal(got->output, clean->output) &&
           strcmp(got->errors, clean->errors) == 0;
}

static void fail_every_call(size_t row, call_kind kind)
{
    const char *words = runs[row].words, *every = getenv("FAIL_EVERY");
    const long stride = every ? strtol(every, NULL, 10) : 1;
    ck_assert(mkdtemp(folder) && setenv("HOTSPAN_TUNE", runs[row].tune, true) == 0);
    const outcome clean = run_failing(memory, words, NO_CALLS);
    ck_assert_msg(clean.status != 2 && clean.output.len, "%s: %s", words, clean.errors);
    for (int lasting = 0; lasting < 2; lasting++) {
        plan.lasting = lasting;
        plan.first = (long)row % stride - stride;
        do {
            plan.first += stride;
            pool *p = pool_create(&test_job, "one run");
            const outcome got = run_failing(p, words, kind);
            EXPECT(is_honest(&got, &clean), "%s, call %ld%s: exit %d, %zu files: %s%.300s", words,
                   plan.first, lasting ? " onward" : "", got.status, got.files, got.errors,
                   got.output.ptr);
            pool_destroy(p);
        } while (plan.calls > plan.first);
        ck_assert_int_gt(plan.first, 3);
    }
    ck_assert_int_eq(rmdir(folder), 0);
}

START_TEST(any_allocation_may_fail)
{
    fail_every_call((size_t)_i, MEMORY_CALLS);
}

START_TEST(any_io_call_may_fail)
{
    fail_every_call((size_t)_i, IO_CALLS);
}

UNIT_MAIN("failures", {any_allocation_may_fail, COUNT_OF(runs)},
          {any_io_call_may_fail, COUNT_OF(runs)})
