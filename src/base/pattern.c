/* PCRE2 does the matching. Its automaton reads a name once, so that an expression such as
 * (a|aa)+$ cannot take exponential time. Only back-references and
 * lookaround need its backtracking matcher. */
#include "base/pattern.h"

#include <math.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/utf8.h"
#include "base/vec.h"

/* The limits for one name. Each stands for a few tenths of a second. */
#define MOST_BACKTRACKING_STEPS 10000000u
#define MOST_STATE_COMPARISONS 1e9

enum {
    INTS_PER_STATE = 6, /* PCRE2 keeps two lists of states, with three ints to a state */
    USUAL_STATES = 64,
    SHORT_NAME_BYTES = 256,
    SHOWN_BYTES = 200, /* of an expression or a name, so that the cause fits in the message */
};

typedef struct pattern_program {
    pool *pool;
    const char *flag;
    /* PCRE2 skips quickly to where a match could start, but reads on from each such place, and
     * counts its limits afresh there. That suits only short names. The other form has the skipping
     * inside the expression, so that the search is one attempt. */
    pcre2_code *from_each_start, *in_one_pass;
    pcre2_match_context *limits;
    bool backtracks;
} pattern_program;

static void *allocate_in_pool(size_t size, void *p)
{
    return pool_resize(p, NULL, size);
}

static void free_in_pool(void *block, void *p)
{
    pool_free(p, block);
}

static const char *ellipsis_for(str text)
{
    return text.len > SHOWN_BYTES ? "..." : "";
}

static bool refuse_source(const pattern_program *program, str source, const char *verdict,
                          const char *reason)
{
    return job_fail(pool_job(program->pool), FAIL_USAGE, "%s: '%.*s%s' is %s: %s", program->flag,
                    STR_ARG(str_first(source, SHOWN_BYTES)), ellipsis_for(source), verdict, reason);
}

static pcre2_code *compile_code(const pattern_program *program, str source, const char *text,
                                uint32_t options, pcre2_compile_context *context)
{
    const uint32_t as_javascript =
        PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_DOLLAR_ENDONLY | PCRE2_MATCH_UNSET_BACKREF;
    int error;
    size_t error_offset;
    /* The limit does not count what a possessive repeat reads, so none is made. */
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                      options | as_javascript | PCRE2_UTF | PCRE2_DOTALL | PCRE2_DUPNAMES |
                          PCRE2_NEVER_BACKSLASH_C | PCRE2_NO_AUTO_POSSESS,
                      &error, &error_offset, context);
    if (!code) {
        PCRE2_UCHAR reason[128];
        pcre2_get_error_message(error, reason, sizeof reason);
        refuse_source(program, source, "no regular expression", (const char *)reason);
    }
    return code;
}

static bool needs_backtracking(const pcre2_code *code, str source)
{
    uint32_t references = 0;
    pcre2_pattern_info(code, PCRE2_INFO_BACKREFMAX, &references);
    return references || str_find(source, "(?=") || str_find(source, "(?!") ||
           str_find(source, "(?<=") || str_find(source, "(?<!");
}

/* The first part of the text: a set in brackets, an escape or one byte. */
static str first_item(str text)
{
    size_t len = text.ptr[0] == '\\' ? 2 : 1;
    for (bool is_open = text.ptr[0] == '['; is_open && len < text.len; len++) {
        const char *class_end =
            str_starts(str_from(text, len), "[:") ? str_find(str_from(text, len), ":]") : NULL;
        is_open = text.ptr[len] != ']';
        len = class_end ? (size_t)(class_end + 1 - text.ptr) : len + (text.ptr[len] == '\\');
    }
    return str_first(text, len);
}

/* For \w+ the automaton keeps a state for each length, which a long name makes too many. For
 * (?:\w)+ it keeps one. */
static const char *as_one_pass(pool *p, str source)
{
    buffer out = {.pool = p};
    buffer_add_str(&out, STR(".*?(?:"));
    const bool has_quoting = str_find(source, "\\Q");
    while (source.len) {
        const str item = first_item(source);
        source = str_from(source, item.len);
        const bool is_set = item.ptr[0] == '[' || item.ptr[0] == '.' ||
                            (item.len == 2 && strchr("dwsDWS", item.ptr[1]));
        const bool is_counted = is_set && !has_quoting &&
                                (str_starts(source, "+") ||
                                 str_starts(str_from(source, min_size(2, source.len)), ",}"));
        buffer_printf(&out, is_counted ? "(?:%.*s)" : "%.*s", STR_ARG(item));
    }
    return buffer_add_char(&out, ')') ? out.bytes : NULL;
}

static bool compile_program(pattern_program *program, str source)
{
    pool *p = program->pool;
    const char *text = pool_copy(p, source), *search = as_one_pass(p, source);
    pcre2_general_context *memory = pcre2_general_context_create(allocate_in_pool, free_in_pool, p);
    pcre2_compile_context *context = memory ? pcre2_compile_context_create(memory) : NULL;
    if (!text || !search || !context || !(program->limits = pcre2_match_context_create(memory)) ||
        !(program->from_each_start = compile_code(program, source, text, 0, context)))
        return false;
    program->backtracks = needs_backtracking(program->from_each_start, source);
    pcre2_set_match_limit(program->limits,
                          program->backtracks ? MOST_BACKTRACKING_STEPS : UINT32_MAX);
    program->in_one_pass = compile_code(program, source, search, PCRE2_ANCHORED, context);
    return program->in_one_pass != NULL;
}

pattern *pattern_compile(pool *p, str source, const char *flag)
{
    pool *own = pool_create(pool_job(p), "states of regular expressions");
    pattern *made = POOL_NEW(own, pattern);
    pattern_program *program = POOL_NEW(own, pattern_program);
    if (!made || !program || !(program->flag = pool_copy(own, str_of(flag))))
        return NULL;
    program->pool = own;
    *made = (pattern){str_starts(source, "(?i)")
                          ? pool_printf(own, "(?i:%.*s)", STR_ARG(str_from(source, strlen("(?i)"))))
                          : pool_copy(own, source),
                      program};
    if (memchr(source.ptr, '\0', source.len))
        refuse_source(program, source, "no regular expression", "it has a NUL byte");
    return !job_failed(pool_job(p)) && compile_program(program, source) ? made : NULL;
}

/* The memory of one match. The usual one fits on the stack, so threads do not meet at the pool. */
typedef struct {
    pool *pool;
    size_t used;
    max_align_t room[32];
} match_memory;

static void *allocate_for_match(size_t size, void *memory)
{
    match_memory *m = memory;
    const size_t units = size / sizeof m->room[0] + 1;
    if (units > COUNT_OF(m->room) - m->used)
        return allocate_in_pool(size, m->pool);
    m->used += units;
    return m->room + m->used - units;
}

static void free_for_match(void *block, void *memory)
{
    match_memory *m = memory;
    if ((uintptr_t)block - (uintptr_t)m->room >= sizeof m->room)
        pool_free(m->pool, block);
}

/* At each character every live state is compared with the others, so limiting them limits time. */
static int run_automaton(const pattern_program *program, str text, pcre2_match_data *data)
{
    int usual[USUAL_STATES * INTS_PER_STATE];
    int status = pcre2_dfa_match(text.len <= SHORT_NAME_BYTES ? program->from_each_start
                                                              : program->in_one_pass,
                                 (PCRE2_SPTR)text.ptr, text.len, 0, PCRE2_DFA_SHORTEST, data,
                                 program->limits, usual, COUNT_OF(usual));
    if (status != PCRE2_ERROR_DFA_WSSIZE)
        return status;
    const size_t states = (size_t)sqrt(MOST_STATE_COMPARISONS / (double)(text.len + 1));
    int *large = allocate_in_pool(states * INTS_PER_STATE * sizeof(int), program->pool);
    if (!large)
        return PCRE2_ERROR_NOMEMORY;
    status =
        pcre2_dfa_match(program->in_one_pass, (PCRE2_SPTR)text.ptr, text.len, 0, PCRE2_DFA_SHORTEST,
                        data, program->limits, large, states * INTS_PER_STATE);
    pool_free(program->pool, large);
    return status;
}

/* Gives PCRE2's status, which is not negative for a match. */
static int run_program(const pattern_program *program, str text)
{
    match_memory memory;
    memory.pool = program->pool;
    memory.used = 0;
    pcre2_general_context *context =
        pcre2_general_context_create(allocate_for_match, free_for_match, &memory);
    pcre2_match_data *data = context ? pcre2_match_data_create(1, context) : NULL;
    int status = !data                 ? PCRE2_ERROR_NOMEMORY
                 : program->backtracks ? PCRE2_ERROR_DFA_UITEM
                                       : run_automaton(program, text, data);
    if (status == PCRE2_ERROR_DFA_UITEM || status == PCRE2_ERROR_DFA_UCOND)
        status = pcre2_match(program->in_one_pass, (PCRE2_SPTR)text.ptr, text.len, 0, 0, data,
                             program->limits);
    pcre2_match_data_free(data);
    pcre2_general_context_free(context);
    return status;
}

/* Bytes that are no UTF-8 match as the replacement character, which output shows them as. */
static int run_on_repaired(const pattern_program *program, str text)
{
    buffer repaired = {.pool = program->pool};
    bool ok = true;
    for (char bytes[4]; ok && text.len;)
        ok = buffer_add(&repaired, bytes, utf8_encode(utf8_take(&text), bytes));
    const int status = ok ? run_program(program, buffer_str(&repaired)) : PCRE2_ERROR_NOMEMORY;
    pool_free(program->pool, repaired.bytes);
    return status;
}

bool pattern_matches(const pattern *p, str text)
{
    if (!p || job_failed(pool_job(p->program->pool)))
        return false;
    text = text.len ? text : STR("");
    int status = run_program(p->program, text);
    if (status <= PCRE2_ERROR_UTF8_ERR1 && status >= PCRE2_ERROR_UTF8_ERR21)
        status = run_on_repaired(p->program, text);
    if (status >= 0 || status == PCRE2_ERROR_NOMATCH)
        return status >= 0;
    const str source = str_of(p->source);
    return job_fail(pool_job(p->program->pool), FAIL_LIMIT,
                    "%s: '%.*s%s' takes too many steps on '%.*s%s'; simplify the expression",
                    p->program->flag, STR_ARG(str_first(source, SHOWN_BYTES)), ellipsis_for(source),
                    STR_ARG(str_first(text, SHOWN_BYTES)), ellipsis_for(text));
}

str pattern_core(const pattern *p)
{
    str core = str_of(p->source);
    if (str_starts(core, "(?i:") && str_ends(core, ")"))
        core = str_between(core.ptr + strlen("(?i:"), str_end(core) - 1);
    core = str_from(core, str_starts(core, "^"));
    core.len -= str_ends(core, "$");
    return core;
}
