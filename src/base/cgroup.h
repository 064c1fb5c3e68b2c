/* The limits that a container sets through control groups, of version 1 or 2. */
#ifndef BASE_CGROUP_H
#define BASE_CGROUP_H

#include <stddef.h>

/* Each is SIZE_MAX where there is no limit, or none can be read. */
typedef struct {
    size_t processors; /* the quota, rounded up */
    size_t memory;
} cgroup_limits;

/* The tightest limits of this process's groups and of those above them. `root` goes before every
 * path that is read; it is "" for the real ones. */
cgroup_limits cgroup_limits_under(const char *root);

#endif
