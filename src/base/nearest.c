#include "base/nearest.h"

#include <stdio.h>

#include "base/bits.h"
#include "base/system.h"

static bool same_letter(char a, char b)
{
    return a == b || ((a | 0x20) == (b | 0x20) && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

/* Edit distance without regard to case, where swapping two neighbours is one edit. */
static size_t edit_distance(str a, str b)
{
    size_t rows[3][NEAREST_NAME_MAX + 1] = {{0}};
    for (size_t i = 0; i <= a.len; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b.len; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = min_size(min_size(above[j], row[j - 1]) + 1,
                              above[j - 1] + !same_letter(a.ptr[i - 1], b.ptr[j - 1]));
            if (i > 1 && j > 1 && same_letter(a.ptr[i - 1], b.ptr[j - 2]) &&
                same_letter(a.ptr[i - 2], b.ptr[j - 1]))
                row[j] = min_size(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.len % 3][b.len];
}

void nearest_offer(nearest *n, str name)
{
    name = str_first(name, NEAREST_NAME_MAX);
    const str wanted = str_first(n->wanted, NEAREST_NAME_MAX);
    if (name.len == 0)
        return;
    /* People leave out prefixes, such as the "code/" of a mark. */
    const bool contained = wanted.len > 2 && system_find_bytes(name, wanted);
    const size_t distance = min_size(edit_distance(wanted, name), contained ? 2 : SIZE_MAX);

    size_t place = 0;
    for (; place < n->count; place++) {
        const int order = str_compare(name, str_of(n->best[place].name));
        if (order == 0)
            return;
        if (distance < n->best[place].distance ||
            (distance == n->best[place].distance && order < 0))
            break;
    }
    if (place == NEAREST_KEPT)
        return;
    n->count += n->count < NEAREST_KEPT;
    for (size_t i = n->count - 1; i > place; i--)
        n->best[i] = n->best[i - 1];
    n->best[place].distance = distance;
    memcpy(n->best[place].name, name.ptr, name.len);
    n->best[place].name[name.len] = '\0';
}

const char *nearest_typo(const nearest *n)
{
    return n->count && n->best[0].distance <= (n->wanted.len > 3 ? 2u : 1u) ? n->best[0].name
                                                                            : NULL;
}

const char *nearest_phrase(nearest *n)
{
    size_t len = 0;
    n->phrase[0] = '\0';
    for (size_t i = 0; i < n->count; i++) {
        const char *name = n->best[i].name;
        len += (size_t)snprintf(n->phrase + len, sizeof n->phrase - len, "%s",
                                i ? ", " : "; nearest: ");
        memcpy(n->phrase + len, name, strlen(name) + 1);
        len += strlen(name);
    }
    return n->phrase;
}
