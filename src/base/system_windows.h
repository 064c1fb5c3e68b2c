/* What the system module's files for Windows share. */
#ifndef BASE_SYSTEM_WINDOWS_H
#define BASE_SYSTEM_WINDOWS_H

#define _CRT_RAND_S
#define WIN32_LEAN_AND_MEAN

#include <errno.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#include "base/system.h"

static inline bool fail_with(int error)
{
    errno = error;
    return false;
}

/* Turns the outcome of a Windows call into that of a POSIX one. */
static inline bool succeeded(BOOL outcome)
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

static inline bool to_wide(const char *text, wide_text *out)
{
    return succeeded(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, out->text,
                                         COUNT_OF(out->text)));
}

/* Takes what snprintf() returned for a path_text. */
static inline bool path_fits(int len)
{
    return (size_t)len < sizeof(path_text) || fail_with(ENAMETOOLONG);
}

static inline HANDLE handle_of(int fd)
{
    return (HANDLE)_get_osfhandle(fd);
}

static inline uint64_t joined(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

/* Windows counts steps of 100 ns, from 1601. */
static inline int64_t since_1970(uint64_t steps)
{
    return (int64_t)((steps - UINT64_C(116444736000000000)) * 100);
}

#endif
