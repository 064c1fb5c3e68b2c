/* What Debian's archives call in glibc and musl lacks, for .ci/steps/musl.sh. */
#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

void *__memcpy_chk(void *to, const void *from, size_t size)
{
    return memcpy(to, from, size);
}

void *__memset_chk(void *to, int byte, size_t size)
{
    return memset(to, byte, size);
}

int __vfprintf_chk(FILE *file, int flag, const char *format, va_list rest)
{
    return vfprintf(file, format, rest);
}

int __vsnprintf_chk(char *to, size_t size, int flag, size_t room, const char *format, va_list rest)
{
    return vsnprintf(to, size, format, rest);
}

#define WITH_THE_REST(last, call)                                                                  \
    va_list rest;                                                                                  \
    va_start(rest, last);                                                                          \
    const int result = call;                                                                       \
    va_end(rest);                                                                                  \
    return result

int __printf_chk(int flag, const char *format, ...)
{
    WITH_THE_REST(format, vprintf(format, rest));
}

int __fprintf_chk(FILE *file, int flag, const char *format, ...)
{
    WITH_THE_REST(format, vfprintf(file, format, rest));
}

int __snprintf_chk(char *to, size_t size, int flag, size_t room, const char *format, ...)
{
    WITH_THE_REST(format, vsnprintf(to, size, format, rest));
}

int fcntl64(int fd, int command, ...)
{
    WITH_THE_REST(command, fcntl(fd, command, va_arg(rest, void *)));
}

void __longjmp_chk(jmp_buf place, int value)
{
    longjmp(place, value);
}

long __fdelt_chk(long fd)
{
    return fd / (8 * (long)sizeof(long));
}

void arc4random_buf(void *bytes, size_t size)
{
    getrandom(bytes, size, 0);
}

unsigned arc4random(void)
{
    unsigned number;
    arc4random_buf(&number, sizeof number);
    return number;
}

/* No thread is ever cancelled. */
void __pthread_register_cancel(void)
{
}

void __pthread_unregister_cancel(void)
{
}

void __pthread_unwind_next(void)
{
}
