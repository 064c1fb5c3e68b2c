/* Memory, processors, clocks and what the C runtime lacks, on Windows. */
#include "base/system_windows.h"

#include <malloc.h>
#include <psapi.h>

#include "base/bits.h"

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
