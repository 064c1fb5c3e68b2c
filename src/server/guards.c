#include "server/guards.h"

#include <stdio.h>
#include <strings.h>

#include "base/file.h"

bool secret_make(secret *out)
{
    unsigned char bytes[SECRET_DIGITS / 2];
    const int fd = system_open("/dev/urandom", OPEN_TO_READ);
    const bool ok = fd >= 0 && file_read(fd, bytes, sizeof bytes) == sizeof bytes;
    if (fd >= 0)
        system_close(fd);
    for (size_t i = 0; ok && i < sizeof bytes; i++)
        snprintf(out->text + 2 * i, 3, "%02x", bytes[i]);
    return ok;
}

bool secret_is(const secret *known, str guess)
{
    volatile unsigned differences = guess.len != SECRET_DIGITS;
    for (size_t i = 0; i < SECRET_DIGITS && i < guess.len; i++)
        differences |= (unsigned char)(known->text[i] ^ guess.ptr[i]);
    return differences == 0;
}

bool host_is_loopback(const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < COUNT_OF(names); i++) {
        const size_t len = strlen(names[i]);
        if (strncasecmp(host, names[i], len) == 0)
            return !host[len] ||
                   (host[len] == ':' && !host[len + 1 + strspn(host + len + 1, "0123456789")]);
    }
    return false;
}

bool origin_is_loopback(const char *origin)
{
    return origin && str_starts(str_of(origin), "http://") &&
           host_is_loopback(origin + strlen("http://"));
}
