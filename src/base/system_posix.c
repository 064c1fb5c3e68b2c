/* The system module for POSIX. Each of Linux's extras has a plain twin beside it, which other
 * systems use and HOTSPAN_PORTABLE forces. */
#include "base/system_posix.h"
#include "base/confinement.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/system.h"

#define HUGE_PAGE_BYTES ((size_t)2 << 20)

#ifdef LINUX_EXTRAS
#include <malloc.h>
#include <sched.h>
#include <sys/random.h>
#endif

#ifdef __APPLE__
#include <xlocale.h>
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
enum { MAXRSS_UNIT = 1 };
#else
enum { MAXRSS_UNIT = 1024 };
#endif

_Static_assert(sizeof(path_text) >= PATH_MAX, "realpath() fills up to PATH_MAX bytes");

static int64_t nanoseconds(struct timespec time)
{
    /* A file may claim any date, so this wraps round rather than overflow. */
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

/* Takes what snprintf() returned for a path_text. */
static bool path_fits(int len)
{
    if ((size_t)len < sizeof(path_text))
        return true;
    errno = ENAMETOOLONG;
    return false;
}

int system_open(const char *path, open_purpose purpose)
{
    static const int flags[] = {[OPEN_TO_READ] = O_RDONLY,
                                [OPEN_TO_PEEK] = O_RDONLY | O_NONBLOCK,
                                [OPEN_TO_WRITE] = O_WRONLY | O_NOCTTY,
                                [OPEN_TO_APPEND] = O_WRONLY | O_APPEND};
    return confinement_allows_opening(path) ? open(path, flags[purpose] | O_CLOEXEC) : -1;
}

bool system_close(int fd)
{
    return close(fd) == 0;
}

int system_create_unique(char *pattern)
{
    return mkostemp(pattern, O_CLOEXEC);
}

int system_create_nameless(const char *folder)
{
#ifdef LINUX_EXTRAS
    const int nameless = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (nameless >= 0 || (errno != EOPNOTSUPP && errno != EISDIR))
        return nameless;
#endif
    path_text name;
    if (!path_fits(snprintf(name.text, sizeof name, "%s/hotspan-XXXXXX", folder)))
        return -1;
    const int fd = system_create_unique(name.text);
    if (fd >= 0)
        unlink(name.text);
    return fd;
}

#ifdef LINUX_EXTRAS
static bool path_of_descriptor(int fd, path_text *out)
{
    return path_fits(snprintf(out->text, sizeof *out, "/proc/self/fd/%d", fd));
}

int system_create_nameable(const char *folder)
{
    path_text link;
    const int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0 && errno != EISDIR)
        return -1;
    /* A build's sandbox may have no /proc. */
    if (fd >= 0 && path_of_descriptor(fd, &link) && access(link.text, F_OK) == 0)
        return fd;
    if (fd >= 0)
        close(fd);
    errno = EOPNOTSUPP;
    return -1;
}

bool system_give_name(int fd, const char *path)
{
    path_text link;
    return path_of_descriptor(fd, &link) &&
           linkat(AT_FDCWD, link.text, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}
#else
int system_create_nameable(const char *folder)
{
    (void)folder;
    errno = EOPNOTSUPP;
    return -1;
}

bool system_give_name(int fd, const char *path)
{
    (void)fd, (void)path;
    errno = EOPNOTSUPP;
    return false;
}
#endif

int system_share_output(int fd)
{
    const int flags = fcntl(fd, F_GETFL);
    if (flags >= 0 && (flags & O_ACCMODE) != O_RDONLY)
        return fcntl(fd, F_DUPFD_CLOEXEC, 0);
    errno = EBADF;
    return -1;
}

/* After a call has failed: whether to try it again. Another process that shares a descriptor may
 * have made it non-blocking, and relies on that, so this waits and leaves the flag alone. */
static bool may_retry(int fd, short event)
{
    return errno == EINTR ||
           (errno == EAGAIN && (poll(&(struct pollfd){fd, event, 0}, 1, -1) > 0 || errno == EINTR));
}

/* macOS refuses to move more than INT_MAX bytes at once. */
enum { MOST_AT_ONCE = 1 << 30 };

ssize_t system_read(int fd, void *into, size_t size, uint64_t offset)
{
    size = min_size(size, MOST_AT_ONCE);
    for (;;) {
        const ssize_t got = offset == CURRENT_POSITION ? read(fd, into, size)
                                                       : pread(fd, into, size, (off_t)offset);
        if (got >= 0 || !may_retry(fd, POLLIN))
            return got;
    }
}

ssize_t system_write(int fd, const void *bytes, size_t size, uint64_t offset)
{
    size = min_size(size, MOST_AT_ONCE);
    for (;;) {
        const ssize_t put = offset == CURRENT_POSITION ? write(fd, bytes, size)
                                                       : pwrite(fd, bytes, size, (off_t)offset);
        if (put >= 0 || !may_retry(fd, POLLOUT))
            return put;
    }
}

bool system_is_at_start(int fd)
{
    return lseek(fd, 0, SEEK_CUR) == 0;
}

bool system_truncate(int fd, uint64_t size)
{
    return ftruncate(fd, (off_t)size) == 0;
}

bool system_sync(int fd)
{
    return fsync(fd) == 0 || errno == EINVAL || errno == ENOTSUP;
}

void system_discard(int fd, uint64_t offset, size_t size)
{
#ifdef LINUX_EXTRAS
    fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)size);
#else
    (void)fd, (void)offset, (void)size;
#endif
}

void system_widen_pipe(int fd, int size)
{
#ifdef LINUX_EXTRAS
    fcntl(fd, F_SETPIPE_SZ, size);
#else
    (void)fd, (void)size;
#endif
}

static bool take_status(int outcome, const struct stat *s, file_status *out)
{
    *out = (file_status){0};
    if (outcome != 0)
        return false;
    *out = (file_status){
        .type = S_ISREG(s->st_mode)    ? FILE_IS_REGULAR
                : S_ISDIR(s->st_mode)  ? FILE_IS_FOLDER
                : S_ISFIFO(s->st_mode) ? FILE_IS_PIPE
                : S_ISLNK(s->st_mode)  ? FILE_IS_LINK
                                       : FILE_IS_OTHER,
        .size = S_ISREG(s->st_mode) ? (uint64_t)s->st_size : 0,
        .device = (uint64_t)s->st_dev,
        .inode = s->st_ino,
        .modified_ns = nanoseconds(s->st_mtim),
        .changed_ns = nanoseconds(s->st_ctim),
        .mode = s->st_mode & 07777,
        .owner = s->st_uid,
        .group = s->st_gid,
    };
    return true;
}

bool system_status(const char *path, file_status *out)
{
    *out = (file_status){0};
    if (!confinement_allows(path))
        return false;
    struct stat s;
    return take_status(stat(path, &s), &s, out);
}

bool system_link_status(const char *path, file_status *out)
{
    struct stat s;
    return take_status(lstat(path, &s), &s, out);
}

bool system_open_status(int fd, file_status *out)
{
    struct stat s;
    return take_status(fstat(fd, &s), &s, out);
}

bool system_may_read(const char *path)
{
    return faccessat(AT_FDCWD, path, R_OK, AT_EACCESS) == 0;
}

bool system_may_write(const char *path)
{
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0;
}

/* Only root can give a file away, but a member of its group can keep that. Some file systems have
 * neither owners nor modes, so none of this is an error. */
void system_set_permissions(int fd, const file_status *like, file_readers readers)
{
    const mode_t mask = umask(0);
    umask(mask);
    mode_t mode = 0666 & ~mask;
    if (like) {
        const bool same_group = fchown(fd, (uid_t)-1, like->group) == 0;
        const bool same_owner = fchown(fd, like->owner, (gid_t)-1) == 0;
        mode = like->mode & (same_owner && same_group ? 07777 : 0777);
    }
    struct stat own;
    const bool is_in_group =
        readers.circle == READ_BY_GROUP && fstat(fd, &own) == 0 && own.st_gid == readers.group;
    if (readers.circle != READ_BY_ALL)
        mode &= is_in_group ? ~(mode_t)S_IRWXO : ~(mode_t)(S_IRWXG | S_IRWXO);
    fchmod(fd, mode);
}

bool system_replace(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool system_remove(const char *path)
{
    return unlink(path) == 0;
}

bool system_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

listing_end system_list_folder(const char *path, name_visitor visit, void *state)
{
    DIR *folder = confinement_allows(path) ? opendir(path) : NULL;
    if (!folder)
        return LISTING_REFUSED;
    const struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(folder);
    } while (entry && visit(state, entry->d_name));
    const int error = entry ? 0 : errno;
    closedir(folder);
    errno = error;
    return error ? LISTING_BROKE_OFF : LISTING_DONE;
}

bool system_real_path(const char *path, path_text *out)
{
    return realpath(path, out->text) != NULL;
}

bool system_follow_link(const char *path, path_text *out)
{
    char target[PATH_MAX];
    const ssize_t len = readlink(path, target, sizeof target);
    return len > 0 && path_fits(snprintf(out->text, sizeof *out, "%.*s%.*s",
                                         target[0] == '/' ? 0 : (int)system_folder_length(path),
                                         path, (int)len, target));
}

size_t system_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

void system_unify_separators(char *path)
{
    (void)path;
}

void system_expand_wildcards(const char *word, name_visitor visit, void *state)
{
    (void)word, (void)visit, (void)state;
}

const char *system_path_variable(const char *name, path_text *room)
{
    (void)room;
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Not /tmp, which is often RAM. */
const char *system_temp_folder(path_text *room)
{
    const char *chosen = system_path_variable("TMPDIR", room);
    return chosen ? chosen : "/var/tmp";
}

size_t system_page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void *prefer_huge_pages(void *pages, size_t size)
{
    if (pages == MAP_FAILED)
        return NULL;
#ifdef LINUX_EXTRAS
    /* Touching a large block page by page costs more than filling it does. */
    if (size >= HUGE_PAGE_BYTES)
        madvise(pages, size, MADV_HUGEPAGE);
#else
    (void)size;
#endif
    return pages;
}

/* A huge page must start at a multiple of its size, so a large block is cut from a wider one. */
void *system_pages_map(size_t size)
{
    size_t slack = 0;
#ifdef LINUX_EXTRAS
    slack = size >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : 0;
#endif
    char *pages =
        mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (slack && pages != MAP_FAILED) {
        const size_t lead = (0 - (uintptr_t)pages) % slack;
        if (lead)
            munmap(pages, lead);
        pages += lead;
        munmap(pages + size, slack - lead);
    }
    return prefer_huge_pages(pages, size);
}

void *system_pages_grow(void *pages, size_t old_size, size_t size)
{
#ifdef LINUX_EXTRAS
    return prefer_huge_pages(mremap(pages, old_size, size, MREMAP_MAYMOVE), size);
#else
    /* Each piece is let go as soon as it is copied, so the two are never resident at once. */
    enum { PIECE = 256 << 10 };
    char *grown = system_pages_map(size);
    for (size_t at = 0; grown && at < old_size; at += PIECE) {
        const size_t len = min_size(PIECE, old_size - at);
        memcpy(grown + at, (char *)pages + at, len);
        munmap((char *)pages + at, len);
    }
    return grown;
#endif
}

void system_pages_unmap(void *pages, size_t size)
{
    munmap(pages, size);
}

void *system_map_file(int fd, uint64_t offset, size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, (off_t)offset);
    return pages == MAP_FAILED ? NULL : pages;
}

/* A heap that cannot be trimmed must be kept small. */
size_t system_least_mapped(void)
{
#if defined(LINUX_EXTRAS) && defined(__GLIBC__)
    return HUGE_PAGE_BYTES;
#else
    return 64 << 10;
#endif
}

void system_trim_heap(void)
{
#if defined(LINUX_EXTRAS) && defined(__GLIBC__)
    malloc_trim(0);
#endif
}

void system_tune_heap(size_t memory_limit)
{
#if defined(LINUX_EXTRAS) && defined(__GLIBC__)
    /* Each arena reserves 64 MiB of address space, which counts against ulimit -v. */
    mallopt(M_ARENA_MAX, 2);
    /* With these, each file of a batch uses the pages of the last. The free end of the second
     * arena stays resident even after malloc_trim(), so it is kept to a small part of --mem. */
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, (int)min_size(memory_limit / 48, 5 << 20));
#else
    (void)memory_limit;
#endif
}

size_t system_processor_count(void)
{
#ifdef LINUX_EXTRAS
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
#else
    return (size_t)max64(1, sysconf(_SC_NPROCESSORS_ONLN));
#endif
}

cgroup_limits system_container_limits(void)
{
    return cgroup_limits_under("");
}

size_t system_address_space_left(void)
{
    struct rlimit all, data;
    if (getrlimit(RLIMIT_AS, &all) != 0 || getrlimit(RLIMIT_DATA, &data) != 0 ||
        (all.rlim_cur == RLIM_INFINITY && data.rlim_cur == RLIM_INFINITY))
        return SIZE_MAX;
    char pages[32];
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return 0;
    const size_t used =
        fgets(pages, sizeof pages, file) ? strtoul(pages, NULL, 10) * system_page_size() : SIZE_MAX;
    fclose(file);
    const size_t limit = min_size(all.rlim_cur, data.rlim_cur);
    return limit - min_size(used, limit);
}

size_t system_descriptors_left(size_t enough)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return 0;
    size_t unused = 0;
    for (int fd = 0; (rlim_t)fd < limit.rlim_cur && unused < enough; fd++)
        unused += fcntl(fd, F_GETFD) < 0;
    return unused;
}

int64_t system_clock_ns(clock_kind kind)
{
    static const clockid_t clocks[] = {[CLOCK_SINCE_1970] = CLOCK_REALTIME,
                                       [CLOCK_STEADY] = CLOCK_MONOTONIC,
                                       [CLOCK_OF_THREAD] = CLOCK_THREAD_CPUTIME_ID,
                                       [CLOCK_OF_PROCESS] = CLOCK_PROCESS_CPUTIME_ID};
    struct timespec time = {0};
    clock_gettime(clocks[kind], &time);
    return nanoseconds(time);
}

size_t system_peak_memory(void)
{
#ifdef __linux__
    /* There, getrusage() also counts what the process held before exec, as a copy of its parent. */
    char line[256];
    size_t kib = 0;
    FILE *file = fopen("/proc/self/status", "re");
    while (file && !kib && fgets(line, sizeof line, file))
        if (str_starts(str_of(line), "VmHWM:"))
            kib = strtoul(line + strlen("VmHWM:"), NULL, 10);
    if (file)
        fclose(file);
    if (kib)
        return kib << 10;
#endif
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss * MAXRSS_UNIT;
}

uint64_t system_random(void)
{
    /* This stands if the system has no better. */
    uint64_t number = (uint64_t)system_clock_ns(CLOCK_STEADY) * UINT64_C(0x9e3779b97f4a7c15);
#ifdef LINUX_EXTRAS
    if (getrandom(&number, sizeof number, GRND_NONBLOCK) > 0)
        return number;
#endif
    const int fd = open("/dev/urandom", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd >= 0) {
        system_read(fd, &number, sizeof number, CURRENT_POSITION);
        close(fd);
    }
    return number;
}

/* The next file to be opened would take the number of a closed descriptor, and get what is meant
 * for it. The substitute is open the wrong way round, so that using it fails as it would have. */
bool system_start_program(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    for (int fd = STANDARD_INPUT; fd <= STANDARD_ERROR; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            system_open("/dev/null", fd == STANDARD_INPUT ? OPEN_TO_WRITE : OPEN_TO_READ) < 0)
            return false;
    return true;
}

terminal_traits system_terminal(int fd)
{
    struct winsize size;
    if (!isatty(fd))
        return (terminal_traits){0};
    return (terminal_traits){true, true, ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0};
}

shell_kind system_shell(void)
{
    return SHELL_POSIX;
}

const char *system_find_bytes(str text, str part)
{
    return text.len ? memmem(text.ptr, text.len, part.ptr, part.len) : NULL;
}

double system_parse_double(const char *text, char **end)
{
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    *end = (char *)text;
    if (!plain)
        return 0;
    const double value = strtod_l(text, end, plain);
    freelocale(plain);
    return value;
}
