/* Every call that differs between systems. The files that end in _posix.c have them for Linux,
 * macOS and their kin, and those that end in _windows.c for Windows.
 *
 * Paths are UTF-8, and files are descriptors. Where a call fails, with -1, false or NULL, it sets
 * errno and fails no job. base/file.h has whole reads and writes, and files that clean up. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include <sys/types.h>

#include "base/cgroup.h"
#include "base/str.h"

/* For MinGW, plain "printf" means Microsoft's old dialect, and not the one that it links. */
#ifdef __MINGW32__
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#endif

/* Files */

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

typedef enum {
    OPEN_TO_READ,
    OPEN_TO_PEEK,  /* to read, without waiting for the writer of a pipe */
    OPEN_TO_WRITE, /* something that exists, such as a device */
    OPEN_TO_APPEND,
} open_purpose;

int system_open(const char *path, open_purpose purpose);
bool system_close(int fd);

/* Replaces the XXXXXX that ends `pattern`, and opens that new file to read and write. */
int system_create_unique(char *pattern);

/* A file in the folder that vanishes when it is closed, however the process ends. */
int system_create_nameless(const char *folder);

/* The same, but system_give_name() can keep it. Where the system cannot do that, it fails with
 * EOPNOTSUPP. The path must not exist, and must be in the same folder. */
int system_create_nameable(const char *folder);
bool system_give_name(int fd, const char *path);

/* A second descriptor with the same position and flags. It fails unless `fd` can be written to. */
int system_share_output(int fd);

#define CURRENT_POSITION UINT64_MAX

/* One read or write, at an offset or at CURRENT_POSITION. It waits until some bytes can move.
 * Threads may use offsets at once; the position is of no use afterwards. */
ssize_t system_read(int fd, void *into, size_t size, uint64_t offset);
ssize_t system_write(int fd, const void *bytes, size_t size, uint64_t offset);

bool system_is_at_start(int fd);
bool system_truncate(int fd, uint64_t size);

/* Waits until the file is on its disk. */
bool system_sync(int fd);

/* These two are hints, which a system may ignore. */
void system_discard(int fd, uint64_t offset, size_t size);
void system_widen_pipe(int fd, int size);

typedef enum {
    FILE_IS_OTHER,
    FILE_IS_REGULAR,
    FILE_IS_FOLDER,
    FILE_IS_PIPE,
    FILE_IS_LINK
} file_type;

typedef struct {
    file_type type;
    uint64_t size;                   /* 0 unless it is regular */
    uint64_t device, inode;          /* together, its identity */
    int64_t modified_ns, changed_ns; /* since 1970; no program can set the second back */
    uint32_t mode, owner, group;     /* as POSIX has them */
} file_status;

/* These follow a link, stop at a link, and look at an open file. Failure leaves zeros. */
bool system_status(const char *path, file_status *out);
bool system_link_status(const char *path, file_status *out);
bool system_open_status(int fd, file_status *out);

bool system_may_read(const char *path);
bool system_may_write(const char *path);

/* Who may read some files. All zero is everyone. */
typedef struct {
    enum { READ_BY_ALL, READ_BY_GROUP, READ_BY_OWNER } circle;
    uint32_t group;
} file_readers;

/* Gives a new file the owner and mode of `like`, as far as that is allowed; or for NULL, the mode
 * that any new file gets. Whoever is not among `readers` loses all access. */
void system_set_permissions(int fd, const file_status *like, file_readers readers);

/* Renames over `to`, in one step. On Windows neither file may be open. */
bool system_replace(const char *from, const char *to);

/* Safe in a signal handler. */
bool system_remove(const char *path);

/* Folders and paths. A path that these give has "/" between its parts on every system. */

typedef struct {
    char text[4096];
} path_text;

bool system_make_folder(const char *path);

/* Returns false to hear no more names. */
typedef bool (*name_visitor)(void *state, const char *name);

typedef enum { LISTING_DONE, LISTING_REFUSED, LISTING_BROKE_OFF } listing_end;

/* The names in a folder, in any order, with "." and ".." or without. */
listing_end system_list_folder(const char *path, name_visitor visit, void *state);

/* The absolute path, without links, of something that exists. */
bool system_real_path(const char *path, path_text *out);

/* The path that a link leads to. EINVAL means that `path` is no link. */
bool system_follow_link(const char *path, path_text *out);

/* The length of the path without its last part. */
size_t system_folder_length(const char *path);

/* Turns the system's other separator, if it has one, into "/". */
void system_unify_separators(char *path);

/* Visits, in any order, the paths that a word of the command line stands for, on a system whose
 * shells leave wildcards to the program. */
void system_expand_wildcards(const char *word, name_visitor visit, void *state);

/* An environment variable that holds a path, or NULL if it is unset or empty. */
const char *system_path_variable(const char *name, path_text *room);

/* Where large temporary files belong. */
const char *system_temp_folder(path_text *room);

/* Memory. Sizes and offsets of pages are multiples of system_page_size(). */

size_t system_page_size(void);

/* Zeroed pages. Growing may move them, and never holds much more than the new size. */
void *system_pages_map(size_t size);
void *system_pages_grow(void *pages, size_t old_size, size_t size);
void system_pages_unmap(void *pages, size_t size);

/* Read-only pages of a file, for system_pages_unmap(). NULL means that it must be read instead. */
void *system_map_file(int fd, uint64_t offset, size_t size);

/* From this size on, a block is better off as pages of its own than in the heap. */
size_t system_least_mapped(void);

/* Has malloc() give back the freed memory that it keeps resident. */
void system_trim_heap(void);

/* Suits malloc() to a memory limit. It holds for the whole process, so the library leaves it to its
 * host. Call it before any thread starts. */
void system_tune_heap(size_t memory_limit);

/* The process */

size_t system_processor_count(void);
cgroup_limits system_container_limits(void);

/* How much more this process may map under ulimit -v and -d; SIZE_MAX if they set no limit. */
size_t system_address_space_left(void);

/* How many more files this process may open. It stops counting at `enough`. */
size_t system_descriptors_left(size_t enough);

typedef enum { CLOCK_SINCE_1970, CLOCK_STEADY, CLOCK_OF_THREAD, CLOCK_OF_PROCESS } clock_kind;

/* The last two kinds count processor time. */
int64_t system_clock_ns(clock_kind kind);

size_t system_peak_memory(void);

/* A number that the author of a file cannot know. */
uint64_t system_random(void);

/* The command line's surroundings */

/* Readies the standard streams and the terminal, and gives the arguments as UTF-8. */
bool system_start_program(int *argc, char ***argv);

typedef struct {
    bool is_terminal;
    bool takes_escapes; /* for colour, and to wipe a line */
    unsigned width;     /* or 0 */
} terminal_traits;

terminal_traits system_terminal(int fd);

typedef enum { ENDED_BY_INTERRUPT, ENDED_BY_LOST_MAPPING } sudden_end;

/* Has `last_words` called before the process ends in one of these ways. It runs as a signal handler
 * or on a thread of its own. A closed pipe or a full quota becomes an error of the write. */
void system_catch_sudden_ends(void (*last_words)(sudden_end why));

typedef enum { SHELL_POSIX, SHELL_WINDOWS } shell_kind;

/* Whose rules a command that is printed to be copied must follow. */
shell_kind system_shell(void);

/* What C libraries name differently, or lack */

/* The first place where `part` stands in `text`, or NULL. */
const char *system_find_bytes(str text, str part);

/* strtod() with a point for decimals, whatever the host's locale. On failure *end is `text`. */
double system_parse_double(const char *text, char **end);

#endif
