/* Everything that a flag, or hotspan_query_set(), can say. */
#ifndef OPTIONS_OPTIONS_H
#define OPTIONS_OPTIONS_H

#include "filter/range_spec.h"
#include "replay/analysis.h"

/* The values of --runs. Without that flag, stat has a row for each file, and the other commands
 * group as for RUNS_AUTO. */
typedef enum { RUNS_UNSAID, RUNS_AUTO, RUNS_FILE, RUNS_FOLDER, RUNS_ALL } run_grouping;

/* What the output has room for, beyond its main rows. */
typedef enum {
    ROOM_FOR_DATA = 1 << 0,     /* rows and columns that people have no use for */
    ROOM_FOR_CHARTS = 1 << 1,   /* trees, timelines and longer lists */
    ROOM_FOR_HINTS = 1 << 2,    /* on where rows are, if there are none */
    ROOM_FOR_REQUESTS = 1 << 3, /* the page of `view` asks for its charts and trees later */
} room_for;

typedef struct {
    size_t rows;       /* without -n: how many, the longest rather than the first; or 0 for all */
    unsigned sections; /* room_for bits */
} output_room;

/* Texts are NULL, and numbers UNKNOWN, where nothing was said. */
typedef struct {
    pool *pool;
    uint64_t given;      /* a bit for each of `flags` that was given */
    uint64_t overridden; /* a bit for each whose value was replaced by a later one */
    string_list inputs;
    const char *files_from;

    selectors selectors;
    VEC(const range_spec *) ranges;
    string_list category_flags; /* each --cat, as typed */
    const char *maps_dir, *base_maps;
    buffer selector_words; /* the selectors as typed, without -r, to repeat in suggested commands */

    const char *by; /* --by, or what to list */
    const char *sort;
    const pattern *name;
    int64_t rows;
    bool callers, native, fold, percentiles;
    analysis_options analysis;
    bool min_is_size; /* for a heap profile */

    string_list metric_names; /* each -m, as typed */
    const char *base, *budget, *label;
    run_grouping runs;
    bool fail_unsure, allow_fewer;

    const char *order;
    size_t max_size; /* or 0 */
    bool pretty;

    const char *attach, *more_categories;
    int64_t interval, duration, repeats;
    bool heap;

    int64_t port;
    bool no_open;

    int64_t threads;
    const char *index_dir;
    bool no_index, strict, map_files;

    output_room room;

    /* Only the command line has these. */
    const char *format, *output, *color;
    bool may_replace_summary; /* as the output */
    bool force, quiet, verbose, help, version;
} options;

typedef enum {
    FLAG_TEXT,
    FLAG_SWITCH,
    FLAG_LIST, /* repeatable */
    FLAG_COUNT,
    FLAG_TIME,
    FLAG_PATTERN,
    FLAG_OTHER,
} flag_kind;

/* The flags that only some commands take. */
typedef enum {
    TAKES_BY = 1 << 0,
    TAKES_SORT = 1 << 1,
    TAKES_CALLERS = 1 << 2,
    TAKES_METRIC = 1 << 3,
    TAKES_RUNS = 1 << 4,
    TAKES_BASE = 1 << 5,
    TAKES_FAIL_UNSURE = 1 << 6,
    TAKES_BUDGET = 1 << 7,
    TAKES_ORDER = 1 << 8,
    TAKES_MAX_SIZE = 1 << 9,
    TAKES_PRETTY = 1 << 10,
    TAKES_INTERVAL = 1 << 11,
    TAKES_ATTACH = 1 << 12,
    TAKES_FOR = 1 << 13,
    TAKES_NATIVE = 1 << 14,
    TAKES_LABEL = 1 << 15,
    TAKES_BASE_MAPS = 1 << 16,
    TAKES_ALLOW_FEWER = 1 << 17,
    TAKES_REPEAT = 1 << 18,
    TAKES_CATEGORIES = 1 << 19,
    TAKES_FOLD = 1 << 20,
    TAKES_PERCENTILES = 1 << 21,
    TAKES_SERVING = 1 << 25, /* --port and --no-open */
} own_flag;

typedef struct {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* what --help calls it; NULL for a switch */
    const char *help;
    flag_kind kind;
    size_t offset;                                /* of its field in `options` */
    bool (*parse)(options *o, const char *value); /* for FLAG_OTHER */
    own_flag own;                                 /* or 0 if every command takes it */
    row_feature acts_on;                          /* it has no effect on rows without this; or 0 */
    const char *if_unused;                        /* what to say then */
    bool is_selector, command_line_only;
    bool may_repeat; /* without a warning: its values add up, or no result depends on them */
} flag;

/* The one table that parsing, --help, the man page and the completions come from. The last has no
 * name. */
extern const flag flags[];

void options_init(options *o, pool *p);

/* Adds the globs of one --cat. */
bool categories_add(pool *p, string_list *globs, const char *value);

/* NULL if there is none. */
const flag *flag_named(str name);

/* The library has the flags that are not about output, and "mmap". */
const flag *flag_for_library(str name);

/* Copies the value. A switch takes NULL, "true" or "false". */
bool options_set(options *o, const flag *f, const char *value);

/* As --maps, but without a look at the folder, or a warning if it has no effect. */
bool options_imply_maps(options *o, const char *folder);

/* NULL means "true". */
bool parse_switch(job *j, const char *flag_name, const char *value, bool *is_on);

/* Sets the flags of a line such as "-t all --fold", whose words may stand in single quotes. */
bool options_set_from_line(options *o, str line);

/* Whether the flag was given. */
bool options_has(const options *o, const char *flag_name);

static inline bool has_room_for(const options *o, room_for what)
{
    return o->room.sections & what;
}

static inline uint64_t flag_bit(const flag *f)
{
    return UINT64_C(1) << (f - flags);
}

/* As --runs spells it, and back; RUNS_UNSAID for any other word. */
const char *grouping_name(run_grouping grouping);
run_grouping grouping_named(str name);

#endif
