/* The system module's files and paths, for Windows 10 and later. Descriptors are those of the C
 * runtime, but all bytes go through their handles, so no stream is ever in text mode. */
#include "base/system_windows.h"

#include <fcntl.h>

#include "base/bits.h"
#include "base/confinement.h"

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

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
