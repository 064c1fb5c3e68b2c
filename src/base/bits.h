/* Word-at-a-time access to bytes, and hints for the hot paths. */
#ifndef BASE_BITS_H
#define BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "hotspan needs a little-endian machine"
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* "Padded" text has at least this many readable bytes after its end. */
enum { PADDING = 128 };

/* Takes a cache line from the core that read it last. On x86 the builtin does that only with
 * -march, though every processor has the instruction or ignores it. */
ALWAYS_INLINE void prefetch_to_write(uintptr_t address)
{
#ifdef __x86_64__
    __asm__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch((const void *)address, 1);
#endif
}

ALWAYS_INLINE uint64_t load64(const void *from)
{
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

ALWAYS_INLINE void store64(void *to, uint64_t word)
{
    memcpy(to, &word, sizeof word);
}

/* Ones in the lowest `count` bytes, 0 to 8. */
ALWAYS_INLINE uint64_t low_bytes(size_t count)
{
    static const uint64_t masks[16] = {0,          0xFF,         0xFFFF,         0xFFFFFF,
                                       0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF, 0xFFFFFFFFFFFFFF,
                                       UINT64_MAX};
    return masks[count];
}

/* For a literal of 4 to 12 bytes. Overlapping words take fewer steps than memcmp() does. */
ALWAYS_INLINE bool bytes_match(const char *p, const char *literal, size_t len)
{
    const size_t middle = len > 8 ? 4 : 0;
    return memcmp(p, literal, 4) == 0 && memcmp(p + middle, literal + middle, 4) == 0 &&
           memcmp(p + len - 4, literal + len - 4, 4) == 0;
}

ALWAYS_INLINE int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

ALWAYS_INLINE size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* -1, 0 or 1, for comparison functions. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

#endif
