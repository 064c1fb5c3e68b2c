#include "table/event_group.h"

#include "trace/known_events.h"

/* No known name is longer. */
enum { LONGEST_KNOWN_NAME = 128 };

str event_group(str name)
{
    static const char *const groups[ACTIVITIES] = {
        [ACTIVITY_NONE] = "",
        [ACTIVITY_SCRIPTING] = "scripting",
        [ACTIVITY_GC] = "gc",
        [ACTIVITY_RENDERING] = "rendering",
        [ACTIVITY_PAINTING] = "painting",
        [ACTIVITY_LOADING] = "loading",
        [ACTIVITY_MESSAGING] = "messaging",
        [ACTIVITY_SYSTEM] = "system",
    };
    if (name.len == 0 || name.len > LONGEST_KNOWN_NAME)
        return STR("");
    char padded[LONGEST_KNOWN_NAME + PADDING] = {0};
    memcpy(padded, name.ptr, name.len);
    known_events index;
    known_events_init(&index);
    return str_of(groups[activity_of(classes_of_name(&index, (str){padded, name.len}))]);
}
