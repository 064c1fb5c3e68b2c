/* What the name of an event means. known_events.c lists the names that have a class. Names of
 * threads, of metadata and of profile events are known to the code that handles them. */
#ifndef TRACE_KNOWN_EVENTS_H
#define TRACE_KNOWN_EVENTS_H

#include "base/dict_cache.h"
#include "base/units.h"

/* The classes of an event: these flags, an activity and a role, in one word. Bit 31 is the
 * replay's, and bit 63 marks a label's tag. Those between are free; since an enum holds only an
 * int, they take macros. */
typedef uint64_t event_class;

enum {
    IS_TASK = 1 << 0,
    IS_CALL = 1 << 1,
    IS_HANDLER = 1 << 2,
    IS_LAYOUT = 1 << 3,
    IS_STYLE = 1 << 4,
    IS_PAINT = 1 << 5,
    IS_GC = 1 << 6,
    IS_GC_PAUSE = 1 << 7,
    RUNS_SCRIPT = 1 << 8,
    IS_PROFILER_START = 1 << 9,
    IS_CLANG_TOTAL = 1 << 10, /* it is named as clang names its sums, whoever wrote it */
    IS_ANY = 1 << 11,         /* every label has this */
    IS_TIMELINE = 1 << 12,    /* it has an activity, and the category devtools.timeline */
    IS_INCLUDE = 1 << 13,     /* clang's Source, which may overlap other slices */
    IS_TORCH_SPAN = 1 << 14,
    IS_CRITICAL_PATH = 1 << 15,
    ACTIVITY_SHIFT = 16,
    HAS_ACTIVITY = 15 << ACTIVITY_SHIFT,
    ROLE_SHIFT = 20,
    HAS_ROLE = 63 << ROLE_SHIFT,
    IS_LISTED = 1 << 26,     /* by its whole name, and not only by a prefix */
    HOSTS_SCRIPT = 1 << 27,  /* with --native, the samples inside it name JavaScript functions */
    IS_WAIT_EVENT = 1 << 28, /* it may say why a thread woke up */
    COMMITS_NAVIGATION = 1 << 29,
    COMPILES_MODULE = 1 << 30, /* its args name the script, as those of a call do */
};

#define IS_SCRIPT ((event_class)1 << 32) /* the page's own code runs all through it */
#define PARSES_HTML ((event_class)1 << 33)
#define DRAWS_FRAME ((event_class)1 << 34)
#define MAY_OVERLAP ((event_class)1 << 35)   /* other slices, without a warning */
#define IS_LOOP_PHASE ((event_class)1 << 36) /* Node's loop goes to other work at both its ends */
#define IS_LOOP_TURN ((event_class)1 << 37)  /* that phase comes once in every turn */

/* No label has these. The replay gives them to the tasks that are made of samples. */
#define IS_SAMPLED_TASK ((event_class)1 << 38)
#define IS_GUESSED_TASK ((event_class)1 << 39)

#define SERVED_REQUEST "http.server.request"

/* A task that takes more than this is a long one. */
#define LONG_TASK (50 * MS)

/* DevTools' groups. It counts GC as scripting; here that is left to whoever adds them up. */
typedef enum {
    ACTIVITY_NONE,
    ACTIVITY_SCRIPTING,
    ACTIVITY_GC,
    ACTIVITY_RENDERING,
    ACTIVITY_PAINTING,
    ACTIVITY_LOADING,
    ACTIVITY_MESSAGING,
    ACTIVITY_SYSTEM,
    ACTIVITIES
} activity;

/* Events that say something about the page, the network, the user or the program that wrote them.
 */
typedef enum {
    EVENT_NONE,
    EVENT_STARTED_IN_BROWSER,
    EVENT_STARTED_IN_PAGE,
    EVENT_WORKER,
    EVENT_FRAME_COMMITTED,
    EVENT_PROCESS_READY,
    EVENT_COMMIT_LOAD,
    EVENT_SOFT_NAVIGATION,
    EVENT_NAVIGATION,
    EVENT_FIRST_PAINT,
    EVENT_LARGEST_PAINT,
    EVENT_SOFT_LARGEST_PAINT,
    EVENT_FIRST_PIXELS, /* the first paint of any kind; EVENT_FIRST_PAINT is the first with content
                         */
    EVENT_LAYER_TREE,

    EVENT_DRAWN_FRAME,
    EVENT_DROPPED_FRAME,
    EVENT_LAYOUT_SHIFT,
    EVENT_REQUEST_PLANNED,
    EVENT_REQUEST_SENT,
    EVENT_BLOCKING_CHANGED,
    EVENT_RESPONSE,
    EVENT_REQUEST_FINISHED,
    EVENT_TIME_STAMP,
    EVENT_MILESTONE,
    EVENT_SCRIPT,
    EVENT_EVENT_TIMING,
    EVENT_WHOLE_PROFILE,
    EVENT_COMPILATION,
    EVENT_COMPILED_MODULE,
    EVENT_PROJECT,
    EVENT_COUNTERS,
    EVENT_STYLE_INVALIDATION,
    EVENT_LAYOUT_INVALIDATION,
    EVENT_LARGEST_IMAGE,
    EVENT_PRIORITY_CHANGED,
    EVENT_STYLE_CHANGE,  /* a class, an id or the like changed, and some selector has it */
    EVENT_STYLE_REACHED, /* such a change reached an element */
    EVENT_SELECTOR_STATS,
    EVENT_MADE_STALE, /* the first change since the last style or layout */
    EVENT_UNSIZED_IMAGE,
    EVENT_IMAGE_PAINTED,
} event_role;

static inline activity activity_of(event_class classes)
{
    return (activity)(classes >> ACTIVITY_SHIFT & 15);
}

static inline event_role role_of(event_class classes)
{
    return (event_role)(classes >> ROLE_SHIFT & 63);
}

/* These say which frame, process and thread are the page's, so every query and every cut keeps
 * them. */
static inline bool role_identifies_page(event_role role)
{
    const uint64_t roles = 1u << EVENT_STARTED_IN_BROWSER | 1u << EVENT_STARTED_IN_PAGE |
                           1u << EVENT_WORKER | 1u << EVENT_FRAME_COMMITTED |
                           1u << EVENT_PROCESS_READY | 1u << EVENT_COMMIT_LOAD |
                           1u << EVENT_SOFT_NAVIGATION | 1u << EVENT_NAVIGATION;
    return roles >> role & 1;
}

/* A cut keeps these wherever in time they lie. */
static inline bool role_is_timeless(event_role role)
{
    return role_identifies_page(role) || role == EVENT_LAYER_TREE;
}

/* A hash table of the known names. Each thread that looks names up makes its own. */
typedef struct {
    uint8_t slots[1024]; /* the place of a name in the list, counted from 1; 0 is empty */
} known_events;

void known_events_init(known_events *index);

/* The name must be padded. An unknown name gives 0. */
event_class classes_of_name(const known_events *index, str name);

/* Whether such a slice only holds others, or script, so that its own time is work without a name.
 */
bool name_only_wraps(str name);

/* The same as classes_of_name(), with what the categories add. */
event_class classes_of_label(const known_events *index, str name, str categories);

/* Whether the event is one that a profiler or build tool adds to repeat other work: 0,
 * IS_TORCH_SPAN or IS_CRITICAL_PATH. */
static inline event_class repeating_category(str categories)
{
    return str_is(categories, "Trace")                     ? IS_TORCH_SPAN
           : str_is(categories, "critical path component") ? IS_CRITICAL_PATH
                                                           : 0;
}

static inline bool is_include(str name, str categories)
{
    return str_is(name, "Source") && str_is(categories, "Source");
}

/* A quick test that rules out most categories as those of marks, measures and console timers. */
static inline bool may_be_timing(str categories)
{
    return categories.len && (categories.ptr[0] == 'b' || categories.ptr[0] == 'n');
}

/* Whether the categories are those of performance.mark and performance.measure. */
bool is_user_timing(str categories);

/* Whether a comma-separated `cat` has that category. */
bool has_category(str categories, const char *category);

#endif
