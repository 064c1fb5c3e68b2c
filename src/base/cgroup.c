#include "base/cgroup.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bits.h"
#include "base/str.h"

/* Version 1 has a hierarchy for each controller, and version 2 has one for all. */
typedef enum { V1_CPU, V1_MEMORY, V2, HIERARCHIES } hierarchy;

/* Version 1 says "no limit" with a number just below 2^63. */
#define LARGEST_LIMIT (INT64_C(1) << 62)

static FILE *open_in(str folder, const char *name)
{
    char path[PATH_MAX];
    const int len = snprintf(path, sizeof path, "%.*s/%s", STR_ARG(folder), name);
    return len > 0 && len < PATH_MAX ? fopen(path, "re") : NULL;
}

/* The file's number at that index; 0 if it is missing or means "no limit". */
static size_t number_in(str folder, const char *name, int index)
{
    char line[64], *at = line;
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    long long number = 0;
    if (fgets(line, sizeof line, file))
        for (int i = 0; i <= index; i++)
            number = strtoll(at, &at, 10);
    fclose(file);
    return number > 0 && number < LARGEST_LIMIT ? (size_t)number : 0;
}

static void apply_memory(cgroup_limits *limits, size_t bytes)
{
    if (bytes)
        limits->memory = min_size(limits->memory, bytes);
}

static void apply_quota(cgroup_limits *limits, size_t quota, size_t period)
{
    if (quota && period)
        limits->processors = min_size(limits->processors, (quota + period - 1) / period);
}

static void apply_group(cgroup_limits *limits, hierarchy kind, str folder)
{
    if (kind == V1_CPU) {
        apply_quota(limits, number_in(folder, "cpu.cfs_quota_us", 0),
                    number_in(folder, "cpu.cfs_period_us", 0));
    } else if (kind == V1_MEMORY) {
        apply_memory(limits, number_in(folder, "memory.limit_in_bytes", 0));
    } else {
        apply_quota(limits, number_in(folder, "cpu.max", 0), number_in(folder, "cpu.max", 1));
        apply_memory(limits, number_in(folder, "memory.max", 0));
        apply_memory(limits, number_in(folder, "memory.high", 0));
    }
}

static bool has_controller(str list, hierarchy kind)
{
    while (list.len)
        if (str_is(str_split(&list, ','), kind == V1_CPU ? "cpu" : "memory"))
            return true;
    return false;
}

/* Each line of /proc/self/cgroup is "id:controllers:path", without controllers for version 2. */
static void find_own_groups(const char *root, char groups[HIERARCHIES][PATH_MAX])
{
    char line[PATH_MAX];
    FILE *file = open_in(str_of(root), "proc/self/cgroup");
    while (file && fgets(line, sizeof line, file)) {
        str path = {line, strcspn(line, "\n")};
        str_split(&path, ':');
        const str controllers = str_split(&path, ':');
        for (hierarchy kind = 0; kind < HIERARCHIES; kind++)
            if (kind == V2 ? controllers.len == 0 : has_controller(controllers, kind))
                snprintf(groups[kind], PATH_MAX, "%.*s", STR_ARG(path));
    }
    if (file)
        fclose(file);
}

/* The list of mounts writes a space or a backslash as a backslash and three octal digits. */
static str unescaped(str field, char *into)
{
    size_t len = 0;
    for (size_t i = 0; i < field.len; i++, len++) {
        const char *c = field.ptr + i;
        into[len] = *c;
        if (*c == '\\' && i + 3 < field.len) {
            into[len] = (char)((c[1] - '0') * 64 + (c[2] - '0') * 8 + (c[3] - '0'));
            i += 3;
        }
    }
    return (str){into, len};
}

/* A container often mounts its own group, `top`, rather than the whole hierarchy. */
static void apply_ancestors(cgroup_limits *limits, hierarchy kind, const char *root,
                            str mount_point, str top, const char *group)
{
    const size_t skip = str_is(top, "/") ? 0 : top.len;
    if (strncmp(group, top.ptr, skip) != 0 || (group[skip] != '/' && group[skip] != '\0'))
        return;
    char folder[PATH_MAX];
    const int len = snprintf(folder, sizeof folder, "%s%.*s%s", root, STR_ARG(mount_point),
                             strcmp(group, "/") == 0 ? "" : group + skip);
    for (size_t end = strlen(root) + mount_point.len; len < PATH_MAX && end <= (size_t)len; end++)
        if (folder[end] == '/' || folder[end] == '\0')
            apply_group(limits, kind, (str){folder, end});
}

/* The line is "id parent device top mount-point ... - type source options". */
static void apply_mount(cgroup_limits *limits, const char *root, const char *line,
                        char groups[HIERARCHIES][PATH_MAX])
{
    const char *separator = strstr(line, " - cgroup");
    if (!separator)
        return;
    str head = str_of(line), options = {separator + 3, strcspn(separator + 3, "\n")};
    const bool is_v2 = str_is(str_split(&options, ' '), "cgroup2");
    str_split(&options, ' ');
    for (int i = 0; i < 3; i++)
        str_split(&head, ' ');
    char paths[PATH_MAX];
    const str top = unescaped(str_split(&head, ' '), paths);
    const str mount_point = unescaped(str_split(&head, ' '), paths + top.len);
    for (hierarchy kind = 0; kind < HIERARCHIES; kind++)
        if (groups[kind][0] && (kind == V2 ? is_v2 : has_controller(options, kind)))
            apply_ancestors(limits, kind, root, mount_point, top, groups[kind]);
}

cgroup_limits cgroup_limits_under(const char *root)
{
    cgroup_limits limits = {SIZE_MAX, SIZE_MAX};
    char groups[HIERARCHIES][PATH_MAX] = {""}, line[PATH_MAX];
    find_own_groups(root, groups);
    FILE *mounts = open_in(str_of(root), "proc/self/mountinfo");
    while (mounts && fgets(line, sizeof line, mounts))
        apply_mount(&limits, root, line, groups);
    if (mounts)
        fclose(mounts);
    return limits;
}
