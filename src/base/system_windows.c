/* The system module for Windows 10 and later. Descriptors are those of the C runtime, but all bytes
 * go through their handles, so no stream is ever in text mode. */
#define _CRT_RAND_S
#define WIN32_LEAN_AND_MEAN

#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#include <psapi.h> /* after windows.h, which it needs */

#include "base/bits.h"
#include "base/confinement.h"

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

static bool fail_with(int error)
{
    errno = error;
    return false;
}

/* Turns the outcome of a Windows call into that of a POSIX one. */
static bool succeeded(BOOL outcome)
{
    static const struct {
        DWORD windows;
        int posix;
    } errors[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_NAME, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_SHARING_VIOLATION, EACCES},
        {ERROR_LOCK_VIOLATION, EACCES},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_NO_DATA, EPIPE},
        {ERROR_PIPE_NOT_CONNECTED, EPIPE},
        {ERROR_INVALID_HANDLE, EBADF},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
        {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
    };
    if (outcome)
        return true;
    const DWORD error = GetLastError();
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (errors[i].windows == error)
            return fail_with(errors[i].posix);
    return fail_with(EIO);
}

typedef struct {
    wchar_t text[sizeof(path_text)];
} wide_text;

static bool to_wide(const char *text, wide_text *out)
{
    return succeeded(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, out->text,
                                         COUNT_OF(out->text)));
}

static bool from_wide(const wchar_t *text, path_text *out)
{
    if (!succeeded(WideCharToMultiByte(CP_UTF8, 0, text, -1, out->text, sizeof *out, NULL, NULL)))
        return false;
    system_unify_separators(out->text);
    return true;
}

/* Takes what a call returned that fills a wide_text and gives the length. */
static bool was_filled(DWORD len)
{
    return succeeded(len > 0) && (len < COUNT_OF((wide_text){0}.text) || fail_with(ENAMETOOLONG));
}

static bool starts_with(const wchar_t *text, const wchar_t *prefix)
{
    return wcsncmp(text, prefix, wcslen(prefix)) == 0;
}

/* Such as NUL, which is \\.\NUL in full, or a named pipe. */
static bool is_device(const wide_text *full)
{
    return starts_with(full->text, L"\\\\.\\");
}

/* The absolute path, with the prefix that lifts the limit of 260 characters. */
static bool to_full_path(const char *path, wide_text *out)
{
    wide_text full;
    if (!to_wide(path, out) ||
        !was_filled(GetFullPathNameW(out->text, COUNT_OF(full.text), full.text, NULL)))
        return false;
    const bool is_ready = is_device(&full) || starts_with(full.text, L"\\\\?\\");
    const bool is_shared = !is_ready && starts_with(full.text, L"\\\\");
    const wchar_t *prefix = is_ready ? L"" : is_shared ? L"\\\\?\\UNC" : L"\\\\?\\";
    if (wcslen(prefix) + wcslen(full.text) >= COUNT_OF(out->text))
        return fail_with(ENAMETOOLONG);
    wcscat(wcscpy(out->text, prefix), full.text + is_shared);
    return true;
}

/* NULL if it fails. */
static HANDLE open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
    wide_text full;
    if (!to_full_path(path, &full))
        return NULL;
    HANDLE file = CreateFileW(full.text, access, SHARE_ALL, NULL, disposition, flags, NULL);
    return succeeded(file != INVALID_HANDLE_VALUE) ? file : NULL;
}

static int descriptor_for(HANDLE file)
{
    const int fd = file ? _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT) : -1;
    if (file && fd < 0)
        CloseHandle(file);
    return fd;
}

static HANDLE handle_of(int fd)
{
    return (HANDLE)_get_osfhandle(fd);
}

int system_open(const char *path, open_purpose purpose)
{
    static const DWORD access[] = {[OPEN_TO_READ] = GENERIC_READ,
                                   [OPEN_TO_PEEK] = GENERIC_READ,
                                   [OPEN_TO_WRITE] = GENERIC_WRITE,
                                   [OPEN_TO_APPEND] = FILE_APPEND_DATA};
    file_status status;
    if (!confinement_allows_opening(path))
        return -1;
    if (purpose == OPEN_TO_PEEK && system_status(path, &status) && status.type == FILE_IS_OTHER) {
        errno = ENXIO;
        return -1;
    }
    return descriptor_for(open_handle(path, access[purpose], OPEN_EXISTING, 0));
}

bool system_close(int fd)
{
    return _close(fd) == 0;
}

static int create_unique(char *pattern, DWORD flags)
{
    enum { TRIES = 100 };
    for (int i = 0; i < TRIES; i++) {
        snprintf(pattern + strlen(pattern) - 6, 7, "%06x", (unsigned)(system_random() & 0xFFFFFF));
        HANDLE file = open_handle(pattern, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, flags);
        if (file || errno != EEXIST)
            return descriptor_for(file);
    }
    return -1;
}

int system_create_unique(char *pattern)
{
    return create_unique(pattern, 0);
}

/* Takes what snprintf() returned for a path_text. */
static bool path_fits(int len)
{
    return (size_t)len < sizeof(path_text) || fail_with(ENAMETOOLONG);
}

int system_create_nameless(const char *folder)
{
    path_text name;
    return path_fits(snprintf(name.text, sizeof name, "%s/.hotspan-XXXXXX", folder))
               ? create_unique(name.text, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE)
               : -1;
}

int system_create_nameable(const char *folder)
{
    (void)folder;
    fail_with(EOPNOTSUPP);
    return -1;
}

bool system_give_name(int fd, const char *path)
{
    (void)fd, (void)path;
    return fail_with(EOPNOTSUPP);
}

int system_share_output(int fd)
{
    return _dup(fd);
}

enum { MOST_AT_ONCE = 1 << 30 };

static OVERLAPPED *place_of(uint64_t offset, OVERLAPPED *room)
{
    *room = (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    return offset == CURRENT_POSITION ? NULL : room;
}

ssize_t system_read(int fd, void *into, size_t size, uint64_t offset)
{
    OVERLAPPED place;
    DWORD got = 0;
    const BOOL read = ReadFile(handle_of(fd), into, (DWORD)min_size(size, MOST_AT_ONCE), &got,
                               place_of(offset, &place));
    if (!succeeded(read || GetLastError() == ERROR_HANDLE_EOF ||
                   GetLastError() == ERROR_BROKEN_PIPE))
        return -1;
    /* This read has moved the position, by which a second pass tells if standard input is whole. */
    if (fd == STANDARD_INPUT && offset != CURRENT_POSITION)
        SetFilePointerEx(handle_of(fd), (LARGE_INTEGER){0}, NULL, FILE_BEGIN);
    return got;
}

ssize_t system_write(int fd, const void *bytes, size_t size, uint64_t offset)
{
    OVERLAPPED place;
    DWORD put;
    return succeeded(WriteFile(handle_of(fd), bytes, (DWORD)min_size(size, MOST_AT_ONCE), &put,
                               place_of(offset, &place)))
               ? (ssize_t)put
               : -1;
}

bool system_is_at_start(int fd)
{
    LARGE_INTEGER position;
    return SetFilePointerEx(handle_of(fd), (LARGE_INTEGER){0}, &position, FILE_CURRENT) &&
           position.QuadPart == 0;
}

bool system_truncate(int fd, uint64_t size)
{
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return succeeded(
        SetFileInformationByHandle(handle_of(fd), FileEndOfFileInfo, &end, sizeof end));
}

bool system_sync(int fd)
{
    return succeeded(FlushFileBuffers(handle_of(fd)));
}

void system_discard(int fd, uint64_t offset, size_t size)
{
    (void)fd, (void)offset, (void)size;
}

void system_widen_pipe(int fd, int size)
{
    (void)fd, (void)size;
}

static uint64_t joined(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

/* Windows counts steps of 100 ns, from 1601. */
static int64_t since_1970(uint64_t steps)
{
    return (int64_t)((steps - UINT64_C(116444736000000000)) * 100);
}

/* A file that lives in the cloud has a reparse point too, but one that names no other file. */
static bool is_link(HANDLE file)
{
    FILE_ATTRIBUTE_TAG_INFO tag;
    return GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
           (tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
           IsReparseTagNameSurrogate(tag.ReparseTag);
}

/* ReFS needs all 128 bits of its ids, and FAT has only 64. */
static void find_identity(HANDLE file, file_status *status)
{
    FILE_ID_INFO id;
    BY_HANDLE_FILE_INFORMATION about;
    if (GetFileInformationByHandleEx(file, FileIdInfo, &id, sizeof id)) {
        status->device = id.VolumeSerialNumber ^ load64(id.FileId.Identifier + 8);
        status->inode = load64(id.FileId.Identifier);
    } else if (GetFileInformationByHandle(file, &about)) {
        status->device = about.dwVolumeSerialNumber;
        status->inode = joined(about.nFileIndexHigh, about.nFileIndexLow);
    }
}

static bool handle_status(HANDLE file, file_status *out)
{
    const DWORD type = GetFileType(file);
    *out = (file_status){.type = type == FILE_TYPE_PIPE ? FILE_IS_PIPE : FILE_IS_OTHER};
    if (type != FILE_TYPE_DISK)
        return succeeded(type != FILE_TYPE_UNKNOWN);
    FILE_STANDARD_INFO sizes;
    FILE_BASIC_INFO basics;
    if (!succeeded(GetFileInformationByHandleEx(file, FileStandardInfo, &sizes, sizeof sizes) &&
                   GetFileInformationByHandleEx(file, FileBasicInfo, &basics, sizeof basics)))
        return false;
    *out = (file_status){
        .type = sizes.Directory ? FILE_IS_FOLDER : FILE_IS_REGULAR,
        .size = sizes.Directory ? 0 : (uint64_t)sizes.EndOfFile.QuadPart,
        .modified_ns = since_1970((uint64_t)basics.LastWriteTime.QuadPart),
        .changed_ns = since_1970((uint64_t)basics.ChangeTime.QuadPart),
        .mode = basics.FileAttributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0666,
    };
    find_identity(file, out);
    return true;
}

static bool path_status(const char *path, DWORD flags, file_status *out)
{
    wide_text full;
    *out = (file_status){0};
    /* Opening a named pipe, even to look at it, would use up its writer. */
    if (to_full_path(path, &full) && is_device(&full))
        return true;
    HANDLE file =
        open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags);
    if (!file)
        return false;
    const bool known = handle_status(file, out);
    if (known && flags && is_link(file))
        *out = (file_status){FILE_IS_LINK, 0, out->device, out->inode};
    CloseHandle(file);
    return known;
}

bool system_status(const char *path, file_status *out)
{
    *out = (file_status){0};
    if (!confinement_allows(path))
        return false;
    return path_status(path, 0, out);
}

bool system_link_status(const char *path, file_status *out)
{
    return path_status(path, FILE_FLAG_OPEN_REPARSE_POINT, out);
}

bool system_open_status(int fd, file_status *out)
{
    return handle_status(handle_of(fd), out);
}

static bool may_open(const char *path, DWORD access)
{
    HANDLE file = open_handle(path, access, OPEN_EXISTING, 0);
    return file && CloseHandle(file);
}

bool system_may_read(const char *path)
{
    return may_open(path, GENERIC_READ);
}

bool system_may_write(const char *path)
{
    return may_open(path, GENERIC_WRITE);
}

/* A new file gets its permissions from its folder. */
void system_set_permissions(int fd, const file_status *like, file_readers readers)
{
    (void)fd, (void)like, (void)readers;
}

bool system_replace(const char *from, const char *to)
{
    enum { TRIES = 10, PAUSE_MS = 50 };
    wide_text source, target;
    if (!to_full_path(from, &source) || !to_full_path(to, &target))
        return false;
    /* A virus scanner holds a new file open for a moment. */
    for (int i = 1; !succeeded(MoveFileExW(source.text, target.text, MOVEFILE_REPLACE_EXISTING));
         i++) {
        if (errno != EACCES || i == TRIES)
            return false;
        Sleep(PAUSE_MS);
    }
    return true;
}

bool system_remove(const char *path)
{
    wide_text full;
    return to_full_path(path, &full) && succeeded(DeleteFileW(full.text));
}

bool system_make_folder(const char *path)
{
    wide_text full;
    file_status status;
    /* The root of a drive would be refused for another reason. */
    if (system_status(path, &status))
        return fail_with(EEXIST);
    return to_full_path(path, &full) && succeeded(CreateDirectoryW(full.text, NULL));
}

listing_end system_list_folder(const char *path, name_visitor visit, void *state)
{
    path_text name;
    wide_text everything;
    WIN32_FIND_DATAW entry;
    if (!confinement_allows(path) || !path_fits(snprintf(name.text, sizeof name, "%s/*", path)) ||
        !to_full_path(name.text, &everything))
        return LISTING_REFUSED;
    HANDLE search = FindFirstFileW(everything.text, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return succeeded(GetLastError() == ERROR_FILE_NOT_FOUND) ? LISTING_DONE : LISTING_REFUSED;
    bool whole = true;
    while ((whole = from_wide(entry.cFileName, &name)) && visit(state, name.text)) {
        if (!FindNextFileW(search, &entry)) {
            whole = succeeded(GetLastError() == ERROR_NO_MORE_FILES);
            break;
        }
    }
    FindClose(search);
    return whole ? LISTING_DONE : LISTING_BROKE_OFF;
}

bool system_real_path(const char *path, path_text *out)
{
    wide_text real;
    HANDLE file =
        open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file)
        return false;
    const bool known =
        was_filled(GetFinalPathNameByHandleW(file, real.text, COUNT_OF(real.text), 0));
    CloseHandle(file);
    if (!known)
        return false;
    /* \\?\C:\a becomes C:/a, and \\?\UNC\server\a becomes //server/a. */
    if (!starts_with(real.text, L"\\\\?\\UNC\\"))
        return from_wide(real.text + wcslen(L"\\\\?\\"), out);
    wchar_t *start = real.text + wcslen(L"\\\\?\\UN");
    *start = L'\\';
    return from_wide(start, out);
}

bool system_follow_link(const char *path, path_text *out)
{
    file_status status;
    return system_link_status(path, &status) &&
           (status.type == FILE_IS_LINK || fail_with(EINVAL)) && system_real_path(path, out);
}

size_t system_folder_length(const char *path)
{
    const size_t drive = path[0] && path[1] == ':' ? 2 : 0;
    size_t len = strlen(path);
    while (len > drive && path[len - 1] != '/' && path[len - 1] != '\\')
        len--;
    return len;
}

void system_unify_separators(char *path)
{
    while ((path = strchr(path, '\\')))
        *path = '/';
}

/* Not the matching of FindFirstFile(), which also tries each file's hidden short name. */
static bool name_matches(const wchar_t *pattern, const wchar_t *name)
{
    const wchar_t *after_star = NULL, *star_end = NULL;
    while (*name) {
        if (*pattern == L'*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == L'?' ||
                   CompareStringOrdinal(pattern, 1, name, 1, TRUE) == CSTR_EQUAL) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_end;
        } else {
            return false;
        }
    }
    return pattern[wcsspn(pattern, L"*")] == L'\0';
}

typedef struct {
    name_visitor visit;
    void *state;
    path_text folder;
    wide_text pattern;
    const char *rest; /* of the word, after the part with the pattern */
} wildcard_part;

static bool try_name(void *state, const char *name)
{
    const wildcard_part *part = state;
    wide_text wide;
    path_text path;
    file_status status;
    const bool is_hidden =
        name[0] == '.' && (part->pattern.text[0] != L'.' || !name[strspn(name, ".")]);
    if (is_hidden || !to_wide(name, &wide) || !name_matches(part->pattern.text, wide.text) ||
        !path_fits(snprintf(path.text, sizeof path, "%s%s%s", part->folder.text, name, part->rest)))
        return true;
    if (!strpbrk(part->rest, "*?"))
        return !system_link_status(path.text, &status) || part->visit(part->state, path.text);
    system_expand_wildcards(path.text, part->visit, part->state);
    return true;
}

/* No name can hold * or ?, so the first part that has one is expanded, and try_name() comes back
 * here for the next. */
void system_expand_wildcards(const char *word, name_visitor visit, void *state)
{
    const char *wildcard = strpbrk(word + (str_starts(str_of(word), "\\\\?\\") ? 4 : 0), "*?");
    wildcard_part *part = wildcard ? malloc(sizeof *part) : NULL;
    if (!part)
        return;
    *part = (wildcard_part){visit, state, .rest = wildcard + strcspn(wildcard, "/\\")};
    char *folder = part->folder.text;
    if (path_fits(snprintf(folder, sizeof part->folder, "%.*s", (int)(part->rest - word), word)) &&
        to_wide(folder + system_folder_length(folder), &part->pattern)) {
        folder[system_folder_length(folder)] = '\0';
        path_text listed;
        if (path_fits(snprintf(listed.text, sizeof listed, "%s.", folder)))
            system_list_folder(listed.text, try_name, part);
    }
    free(part);
}

const char *system_path_variable(const char *name, path_text *room)
{
    wide_text key, value;
    return to_wide(name, &key) &&
                   was_filled(
                       GetEnvironmentVariableW(key.text, value.text, COUNT_OF(value.text))) &&
                   from_wide(value.text, room)
               ? room->text
               : NULL;
}

const char *system_temp_folder(path_text *room)
{
    const int before = errno;
    wide_text usual;
    const bool known =
        system_path_variable("TMPDIR", room) ||
        (was_filled(GetTempPathW(COUNT_OF(usual.text), usual.text)) && from_wide(usual.text, room));
    errno = before;
    return known ? room->text : ".";
}

size_t system_page_size(void)
{
    return 4096;
}

void *system_pages_map(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void *system_pages_grow(void *pages, size_t old_size, size_t size)
{
    /* Each piece is let go as soon as it is copied, so the two are never resident at once. */
    enum { PIECE = 256 << 10 };
    char *grown = system_pages_map(size);
    for (size_t at = 0; grown && at < old_size; at += PIECE) {
        const size_t len = min_size(PIECE, old_size - at);
        memcpy(grown + at, (char *)pages + at, len);
        VirtualFree((char *)pages + at, len, MEM_DECOMMIT);
    }
    if (grown)
        system_pages_unmap(pages, old_size);
    return grown;
}

void system_pages_unmap(void *pages, size_t size)
{
    (void)size;
    VirtualFree(pages, 0, MEM_RELEASE);
}

/* A mapped file could not be replaced by its writer, and a failing disk would crash the reader. */
void *system_map_file(int fd, uint64_t offset, size_t size)
{
    (void)fd, (void)offset, (void)size;
    return NULL;
}

size_t system_least_mapped(void)
{
    return 256 << 10;
}

void system_trim_heap(void)
{
    _heapmin();
}

void system_tune_heap(size_t memory_limit)
{
    (void)memory_limit;
}

size_t system_processor_count(void)
{
    DWORD_PTR allowed, all;
    /* The mask is empty for a process that spans several groups of 64. */
    return GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed
               ? (size_t)__builtin_popcountll(allowed)
               : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

cgroup_limits system_container_limits(void)
{
    return (cgroup_limits){SIZE_MAX, SIZE_MAX};
}

size_t system_address_space_left(void)
{
    return SIZE_MAX;
}

size_t system_descriptors_left(size_t enough)
{
    enum { MOST_OF_THE_C_RUNTIME = 2048, ALREADY_OPEN = 48 };
    return min_size(enough, MOST_OF_THE_C_RUNTIME - ALREADY_OPEN);
}

static uint64_t steps_of(FILETIME time)
{
    return joined(time.dwHighDateTime, time.dwLowDateTime);
}

int64_t system_clock_ns(clock_kind kind)
{
    FILETIME start, end, kernel = {0}, user = {0};
    LARGE_INTEGER ticks, per_second;
    switch (kind) {
    case CLOCK_SINCE_1970:
        GetSystemTimeAsFileTime(&start);
        return since_1970(steps_of(start));
    case CLOCK_STEADY:
        QueryPerformanceCounter(&ticks);
        QueryPerformanceFrequency(&per_second);
        return (int64_t)((__int128)ticks.QuadPart * 1000000000 / per_second.QuadPart);
    case CLOCK_OF_THREAD:
        GetThreadTimes(GetCurrentThread(), &start, &end, &kernel, &user);
        break;
    case CLOCK_OF_PROCESS:
        GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user);
        break;
    }
    return (int64_t)(steps_of(kernel) + steps_of(user)) * 100;
}

size_t system_peak_memory(void)
{
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.PeakWorkingSetSize;
}

uint64_t system_random(void)
{
    unsigned high = 0, low = 0;
    rand_s(&high);
    rand_s(&low);
    return joined(high, low);
}

/* Takes the word at *line, in place, by the rules of today's C runtimes. The one that MinGW links
 * is older, and reads "" differently. */
static char *take_word(char **line)
{
    char *from = *line, *word = from, *to = from;
    for (bool quoted = false; *from && (quoted || !strchr(" \t", *from));) {
        const size_t slashes = strspn(from, "\\");
        const bool before_quote = from[slashes] == '"';
        for (size_t i = 0; i < (before_quote ? slashes / 2 : slashes); i++)
            *to++ = '\\';
        from += slashes;
        if (before_quote && slashes % 2 == 0 && !(quoted && from[1] == '"')) {
            quoted = !quoted;
            from++;
        } else if (before_quote || !slashes) {
            from += before_quote && slashes % 2 == 0;
            *to++ = *from++;
        }
    }
    *line = from + strspn(from, " \t");
    *to = '\0';
    return word;
}

/* They last as long as the process. */
static bool take_arguments(int *argc, char ***argv)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, GetCommandLineW(), -1, NULL, 0, NULL, NULL);
    const size_t most_words = (size_t)size / 2 + 2;
    char **words = calloc(1, most_words * sizeof *words + (size_t)size);
    if (!words)
        return false;
    char *line = (char *)(words + most_words);
    WideCharToMultiByte(CP_UTF8, 0, GetCommandLineW(), -1, line, size, NULL, NULL);
    for (*argc = 0; *line;)
        words[(*argc)++] = take_word(&line);
    *argv = words;
    return true;
}

/* The console outlives this process, so what was changed in it is put back. */
static struct {
    HANDLE handle;
    DWORD mode;
    UINT code_page;
} console;

static void restore_console(void)
{
    if (!console.handle)
        return;
    SetConsoleMode(console.handle, console.mode);
    SetConsoleOutputCP(console.code_page);
}

bool system_start_program(int *argc, char ***argv)
{
    for (int fd = STANDARD_OUTPUT; fd <= STANDARD_ERROR && !console.handle; fd++) {
        if (!GetConsoleMode(handle_of(fd), &console.mode))
            continue;
        console.handle = handle_of(fd);
        console.code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        SetConsoleMode(console.handle,
                       console.mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        atexit(restore_console);
    }
    return take_arguments(argc, argv);
}

/* Not isatty(), which takes NUL for a terminal. */
terminal_traits system_terminal(int fd)
{
    DWORD mode;
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleMode(handle_of(fd), &mode))
        return (terminal_traits){0};
    return (terminal_traits){true, mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING,
                             GetConsoleScreenBufferInfo(handle_of(fd), &screen)
                                 ? (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1)
                                 : 0};
}

static void (*_Atomic before_the_end)(sudden_end why);

/* Leaving the event unhandled ends the process with the status that shells know as Ctrl-C. */
static BOOL WINAPI on_console_event(DWORD event)
{
    (void)event;
    before_the_end(ENDED_BY_INTERRUPT);
    restore_console();
    return FALSE;
}

void system_catch_sudden_ends(void (*last_words)(sudden_end why))
{
    if (!before_the_end) {
        before_the_end = last_words;
        SetConsoleCtrlHandler(on_console_event, TRUE);
    }
}

shell_kind system_shell(void)
{
    return SHELL_WINDOWS;
}

const char *system_find_bytes(str text, str part)
{
    for (size_t at = 0; at + part.len <= text.len && text.len; at++)
        if (part.len == 0 ||
            (text.ptr[at] == part.ptr[0] && memcmp(text.ptr + at, part.ptr, part.len) == 0))
            return text.ptr + at;
    return NULL;
}

/* Only the command is built for Windows, and it never leaves the C locale. */
double system_parse_double(const char *text, char **end)
{
    return strtod(text, end);
}
