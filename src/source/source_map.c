#include "source/source_map.h"

#include "base/id_map.h"
#include "base/sort.h"
#include "base/utf8.h"
#include "names/url.h"
#include "source/function_name.h"
#include "json/number.h"
#include "json/string.h"
#include "json/tokenizer.h"

enum { READ_BYTES = 256 << 10 };

/* The keys that matter. A map's own are at depth 1, or at depth 4 in a section. */
typedef enum {
    KEY_VERSION,
    KEY_MAPPINGS,
    KEY_SOURCES,
    KEY_NAMES,
    KEY_CONTENTS,
    KEY_ROOT,
    KEY_SECTIONS,
    KEY_OFFSET,
    KEY_MAP,
    KEY_LINE,
    KEY_COLUMN,
    KEY_OTHER
} map_key;

typedef enum { PASS_SECTIONS, PASS_MAPPINGS, PASS_TEXTS } map_pass;

/* A plain map is one section at the start. */
typedef struct {
    text_place offset;
    str source_root;
    size_t first, count; /* its questions */
} map_section;

/* An item of sourcesContent. */
typedef struct {
    bool is_wanted, is_there;
    text_piece copy;
} source_content;

typedef struct {
    const source_map *map;
    pool *pool;
    map_pass pass;
    json_tokenizer tokens;
    map_key keys[6]; /* by depth */
    size_t section;  /* how many have begun; the last is the open one */
    int64_t item;    /* in sources or names */
    bool in_mappings, has_mappings, wrong_version, bad_mappings;

    VEC(map_section) sections;
    map_question *questions;
    mappings_decoder decoder;
    dict wanted;           /* which sources and names the answers chose; see text_key() */
    id_map text_of_wanted; /* ids in `found` */
    dict found;
    VEC(source_content) contents; /* by the id in `wanted` of the source */

    /* The original source that is being read, and the functions to name from it. */
    buffer content;
    bool content_is_too_large;
    uint32_t *by_original; /* the questions, in order of section and original place */
    size_t by_original_count, next_by_original;
    id_map declared_names; /* by question: ids in `found` */
    uint32_t *section_of;  /* by question */
    buffer scratch;
} map_reader;

static map_key key_named(str name)
{
    static const char *const names[] = {
        "version",  "mappings", "sources", "names", "sourcesContent", "sourceRoot",
        "sections", "offset",   "map",     "line",  "column"};
    map_key key = KEY_VERSION;
    while (key < KEY_OTHER && !str_is(name, names[key]))
        key++;
    return key;
}

static dict_key text_key(size_t section, map_key list, int64_t index)
{
    return (dict_key){.tag = (uint64_t)section << 33 | (uint64_t)(list == KEY_NAMES) << 32 |
                             (uint32_t)index};
}

static uint32_t keep_token_text(map_reader *r)
{
    return dict_add_str(&r->found, json_text(json_token_text(&r->tokens), &r->scratch));
}

/* Empty for NO_ID. */
static str text_found(const map_reader *r, uint32_t id)
{
    return id == NO_ID ? STR("") : dict_str(&r->found, id);
}

static void take_mappings(map_reader *r, map_section *section, json_token token)
{
    r->has_mappings |= token == JSON_STRING;
    if (r->pass != PASS_MAPPINGS)
        return;
    if (!r->in_mappings)
        mappings_start(&r->decoder, r->questions + section->first, section->count, section->offset);
    mappings_add(&r->decoder, json_text(json_token_text(&r->tokens), &r->scratch));
    r->in_mappings = token == JSON_PART;
    if (!r->in_mappings)
        r->bad_mappings |= !mappings_finish(&r->decoder);
}

static int compare_sources(const map_reader *r, uint32_t question, size_t section, int64_t source)
{
    return r->section_of[question] != section
               ? ORDER_OF(r->section_of[question], section)
               : ORDER_OF(r->questions[question].answers[0].source, source);
}

/* Whether the next function to name is in the source that is being read. */
static bool wants_content(map_reader *r, size_t section)
{
    for (; r->next_by_original < r->by_original_count; r->next_by_original++) {
        const int order = compare_sources(r, r->by_original[r->next_by_original], section, r->item);
        if (order >= 0)
            return order == 0;
    }
    return false;
}

static void name_functions_in_content(map_reader *r, size_t section)
{
    source_namer namer = namer_of(buffer_str(&r->content));
    for (; wants_content(r, section); r->next_by_original++) {
        const uint32_t question = r->by_original[r->next_by_original];
        const str name = namer_name_at(&namer, r->questions[question].answers[0].original);
        if (name.len)
            id_map_set(&r->declared_names, r->pool, question, dict_add_str(&r->found, name));
    }
}

/* NULL unless some answer is in that source. */
static source_content *content_of(map_reader *r, size_t section, int64_t source)
{
    const uint32_t id = dict_find(&r->wanted, text_key(section, KEY_SOURCES, source));
    return id != NO_ID && VEC_COVER(r->pool, r->contents, id) ? &r->contents.items[id] : NULL;
}

static void copy_content(map_reader *r, size_t section, json_token token)
{
    source_content *content = content_of(r, section, r->item);
    if (!content || content->is_there)
        return;
    content->is_there = token == JSON_STRING && (content->copy.size || r->tokens.text.len);
    if (!content->is_wanted)
        return;
    const str text = json_text(json_token_text(&r->tokens), &r->scratch);
    if (content->copy.size == 0)
        content->copy.start = store_size(r->map->contents);
    if (store_append(r->map->contents, text.ptr, text.len))
        content->copy.size += text.len;
}

static void take_content(map_reader *r, size_t section, json_token token)
{
    copy_content(r, section, token);
    if (!wants_content(r, section))
        return;
    r->content_is_too_large |= r->content.len > LARGEST_SOURCE;
    if (!r->content_is_too_large)
        buffer_add_str(&r->content, json_text(json_token_text(&r->tokens), &r->scratch));
    if (token == JSON_PART)
        return;
    if (!r->content_is_too_large)
        name_functions_in_content(r, section);
    r->content.len = r->content_is_too_large = 0;
}

/* A token in one map; `level` is 0 for its own members. */
static void take_map_token(map_reader *r, size_t index, map_key key, size_t level, json_token token)
{
    if (!VEC_COVER(r->pool, r->sections, index))
        return;
    map_section *section = &r->sections.items[index];
    if (level == 0 && key == KEY_MAPPINGS && (token == JSON_STRING || token == JSON_PART)) {
        take_mappings(r, section, token);
    } else if (level == 0 && key == KEY_VERSION) {
        r->wrong_version |= json_integer(json_token_text(&r->tokens)) != 3;
    } else if (level == 0 && key == KEY_ROOT && token == JSON_STRING && r->pass == PASS_TEXTS) {
        section->source_root = text_found(r, keep_token_text(r));
    } else if (level == 1 && key == KEY_CONTENTS) {
        r->item = token == JSON_ARRAY ? 0 : r->item + (token == JSON_COMMA);
        if (r->pass == PASS_TEXTS && (token == JSON_STRING || token == JSON_PART))
            take_content(r, index, token);
    } else if (level == 1 && (key == KEY_SOURCES || key == KEY_NAMES)) {
        r->item = token == JSON_ARRAY ? 0 : r->item + (token == JSON_COMMA);
        const uint32_t wanted = token == JSON_STRING && r->pass == PASS_TEXTS
                                    ? dict_find(&r->wanted, text_key(index, key, r->item))
                                    : NO_ID;
        if (wanted != NO_ID)
            id_map_set(&r->text_of_wanted, r->pool, wanted, keep_token_text(r));
    }
}

static void take_token(map_reader *r, json_token token)
{
    const size_t depth = r->tokens.depth;
    if (depth == 0 || depth >= COUNT_OF(r->keys) || json_closes(token))
        return;
    if (token == JSON_KEY || json_opens(token))
        r->keys[depth] = token == JSON_KEY ? key_named(json_token_text(&r->tokens)) : KEY_OTHER;
    if (token == JSON_KEY)
        return;
    if (r->keys[1] != KEY_SECTIONS) {
        take_map_token(r, 0, r->keys[1], depth - 1, token);
    } else if (depth == 3 && token == JSON_OBJECT) {
        r->section++;
    } else if (depth >= 4 && r->section && r->keys[3] == KEY_MAP) {
        take_map_token(r, r->section - 1, r->keys[4], depth - 4, token);
    } else if (depth == 4 && r->section && r->keys[3] == KEY_OFFSET && token == JSON_NUMBER &&
               VEC_COVER(r->pool, r->sections, r->section - 1)) {
        text_place *offset = &r->sections.items[r->section - 1].offset;
        const int64_t value = max64(0, min64(json_integer(json_token_text(&r->tokens)), INT32_MAX));
        if (r->keys[4] == KEY_LINE)
            offset->line = value;
        else if (r->keys[4] == KEY_COLUMN)
            offset->column = value;
    }
}

/* Servers put )]}' on a line before a map, so that it cannot be run as a script. */
static size_t length_of_prefix(str head)
{
    str rest = without_byte_order_mark(head);
    const size_t mark = head.len - rest.len;
    return mark + (str_starts(rest, ")]}") ? str_split(&rest, '\n').len : 0);
}

static bool read_pass(map_reader *r, map_pass pass, char *bytes)
{
    warning_set repairs = {0};
    pool_free(r->pool, r->tokens.text.bytes);
    json_tokenizer_init(&r->tokens, r->pool, &repairs);
    r->pass = pass;
    r->section = 0;
    r->keys[1] = KEY_OTHER;
    json_token token = JSON_MORE;
    for (uint64_t offset = 0; token == JSON_MORE && !job_failed(pool_job(r->pool));
         offset += READ_BYTES) {
        const str piece = text_read(&r->map->text, offset, bytes, READ_BYTES);
        json_tokenizer_push(&r->tokens, str_from(piece, offset ? 0 : length_of_prefix(piece)),
                            offset);
        while ((token = json_tokenizer_next(&r->tokens)) > JSON_TOO_DEEP && r->tokens.depth > 0)
            take_token(r, token);
        if (piece.len < READ_BYTES)
            break;
    }
    r->tokens.repairs = NULL;
    return token == JSON_OBJECT_END ||
           (token == JSON_MORE && r->map->may_be_cut_short && r->has_mappings);
}

static void share_out_questions(map_reader *r, size_t count)
{
    size_t at = 0;
    for (size_t i = 0; i < r->sections.count; i++) {
        map_section *section = &r->sections.items[i];
        while (at < count && place_before(r->questions[at].place, section->offset))
            at++;
        section->first = at;
        while (at < count && (i + 1 == r->sections.count ||
                              place_before(r->questions[at].place, section[1].offset)))
            at++;
        section->count = at - section->first;
    }
}

static bool want_texts(map_reader *r)
{
    for (size_t i = 0; i < r->sections.count; i++) {
        const map_question *questions = r->questions + r->sections.items[i].first;
        for (const map_question *q = questions; q < questions + r->sections.items[i].count; q++) {
            dict_add(&r->wanted, text_key(i, KEY_SOURCES, q->answers[0].source));
            for (size_t k = 0; k < SEGMENTS_KEPT; k++)
                dict_add(&r->wanted, text_key(i, KEY_NAMES, q->answers[k].name));
        }
    }
    return !job_failed(pool_job(r->pool));
}

/* V8 calls a function without a name of its own "(anonymous)". */
static str generated_name(const script_position *position)
{
    return str_is(position->generated.name, ANONYMOUS_NAME) ? STR("") : position->generated.name;
}

static int compare_originals(uint32_t a, uint32_t b, const void *context)
{
    const map_reader *r = context;
    const map_segment *x = &r->questions[a].answers[0], *y = &r->questions[b].answers[0];
    const int by_source = compare_sources(r, a, r->section_of[b], y->source);
    return by_source
               ? by_source
               : place_before(y->original, x->original) - place_before(x->original, y->original);
}

static bool want_contents(map_reader *r, const script_position *positions, const uint32_t *order,
                          size_t count)
{
    r->by_original = POOL_ARRAY(r->pool, uint32_t, count);
    r->section_of = POOL_ARRAY(r->pool, uint32_t, count);

    if (job_failed(pool_job(r->pool)))
        return false;
    for (uint32_t i = 0; i < r->sections.count; i++) {
        const map_section *section = &r->sections.items[i];
        for (uint32_t k = section->first; k < section->first + section->count; k++) {
            const script_position *position = &positions[order[k]];
            r->section_of[k] = i;
            source_content *content = content_of(r, i, r->questions[k].answers[0].source);
            if (content)
                content->is_wanted |= position->wants_source;
            if (position->is_definition &&
                segment_locates_function(&r->questions[k], generated_name(position)))
                r->by_original[r->by_original_count++] = k;
        }
    }
    return sort_ids(r->pool, r->by_original, r->by_original_count, compare_originals, r);
}

static str found_text(const map_reader *r, size_t section, map_key list, int64_t index)
{
    return index < 0
               ? STR("")
               : text_found(r, id_map_get(&r->text_of_wanted,
                                          dict_find(&r->wanted, text_key(section, list, index))));
}

/* V8 may have put more in front of the name, as in "get size" or "Cart.add". */
static bool ends_with_name(str generated, str name)
{
    const size_t start = generated.len - name.len;
    return generated.len > name.len && str_equal(str_from(generated, start), name) &&
           strchr(" .", generated.ptr[start - 1]);
}

static str original_name(const map_reader *r, size_t section, const map_question *q,
                         const script_position *position)
{
    const str generated = generated_name(position);

    if (!position->is_definition)
        return position->generated.name;
    str names[SEGMENTS_KEPT];
    for (size_t i = 0; i < SEGMENTS_KEPT; i++)
        names[i] = found_text(r, section, KEY_NAMES, q->answers[i].name);
    str name = name_at_place(q, names, generated);
    if (name.len == 0)
        name = name_from_segments(q, names, generated);
    if (name.len == 0)
        name = text_found(r, id_map_get(&r->declared_names, (size_t)(q - r->questions)));
    return name.len && !ends_with_name(generated, name) ? name : position->generated.name;
}

static str kept(dict *texts, str text)
{
    const uint32_t id = dict_add_str(texts, text);
    return id == NO_ID ? STR("") : dict_str(texts, id);
}

/* Whether another section starts on the question's line. */
static bool shares_line(const map_reader *r, size_t section, const map_question *q)
{
    return section + 1 < r->sections.count &&
           r->sections.items[section + 1].offset.line == q->place.line;
}

static void give_answer(map_reader *r, size_t section, const map_question *q,
                        script_position *position, dict *texts)
{
    const str source = found_text(r, section, KEY_SOURCES, q->answers[0].source);
    if (source.len == 0)
        return;
    const str root = r->sections.items[section].source_root;
    buffer rooted = {.pool = r->pool};
    if (root.len && url_origin(source).len == 0)
        buffer_printf(&rooted, "%s%s", root.ptr, str_ends(root, "/") ? "" : "/");
    r->scratch.len = 0;
    position->mapped = buffer_add_str(&rooted, source) &&
                       url_resolve(&r->scratch, r->map->url, buffer_str(&rooted));
    pool_free(r->pool, rooted.bytes);

    const source_content *content = content_of(r, section, q->answers[0].source);
    position->has_source = content && content->is_there;
    position->source = content ? content->copy : (text_piece){0};
    position->line_is_mixed = q->line_is_mixed || shares_line(r, section, q);
    position->name_is_in_source = position->is_definition && !position->has_source &&
                                  segment_locates_function(q, generated_name(position));
    position->original = (call_frame){
        kept(texts, original_name(r, section, q, position)), kept(texts, buffer_str(&r->scratch)),
        (uint32_t)q->answers[0].original.line + 1, (uint32_t)q->answers[0].original.column + 1};
}

static const char *look_up(map_reader *r, script_position *positions, const uint32_t *order,
                           size_t count, dict *texts)
{
    char *bytes = pool_resize(r->pool, NULL, READ_BYTES);
    r->questions = POOL_ARRAY(r->pool, map_question, count);
    if (!bytes || !r->questions)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const call_frame *at = &positions[order[i]].generated;
        r->questions[i] = (map_question){{(int64_t)at->line - 1, max64((int64_t)at->column - 1, 0)},
                                         at->column == 0};
        for (size_t k = 0; k < SEGMENTS_KEPT; k++)
            r->questions[i].answers[k] = NO_SEGMENT;
    }
    if (!read_pass(r, PASS_SECTIONS, bytes))
        return "it is not a whole JSON object";
    if (!r->has_mappings || r->wrong_version)
        return "it is not a source map of version 3";
    share_out_questions(r, count);
    if (!read_pass(r, PASS_MAPPINGS, bytes) || r->bad_mappings)
        return "its mappings are malformed";
    if (!want_texts(r) || !want_contents(r, positions, order, count) ||
        !read_pass(r, PASS_TEXTS, bytes))
        return "it changed while it was being read";
    for (size_t i = 0; i < r->sections.count; i++)
        for (size_t k = r->sections.items[i].first;
             k < r->sections.items[i].first + r->sections.items[i].count; k++)
            give_answer(r, i, &r->questions[k], &positions[order[k]], texts);
    return NULL;
}

const char *source_map_look_up(const source_map *map, script_position *positions,
                               const uint32_t *order, size_t count, dict *texts)
{
    pool *p = pool_create(map->text.job, "sections of a source map");
    map_reader r = {
        map, p, .wanted.pool = p, .found.pool = p, .content.pool = p, .scratch.pool = p};
    const char *fault = p ? look_up(&r, positions, order, count, texts) : NULL;
    pool_destroy(p);
    return fault;
}
