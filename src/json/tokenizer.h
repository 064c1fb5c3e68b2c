/* The resumable tokenizer: takes bytes split anywhere, checks the grammar, and mends what careless
 * writers get wrong, counting each repair. Its memory is bounded whatever the input. */
#ifndef JSON_TOKENIZER_H
#define JSON_TOKENIZER_H

#include "base/vec.h"
#include "json/strict.h"

typedef enum {
    JSON_MORE,     /* all bytes are used up */
    JSON_INVALID,  /* nothing more comes until json_tokenizer_restart() */
    JSON_TOO_DEEP, /* likewise */
    JSON_OBJECT,
    JSON_OBJECT_END,
    JSON_ARRAY,
    JSON_ARRAY_END,
    JSON_COMMA, /* between the items of an array */
    JSON_KEY,
    JSON_STRING,
    JSON_PART, /* a piece of a key or string of over 1 MiB; the rest follows */
    JSON_NUMBER,
    JSON_LITERAL,
} json_token;

typedef enum {
    EXPECT_VALUE,
    EXPECT_FIRST_ITEM,
    EXPECT_ITEM,
    EXPECT_FIRST_KEY,
    EXPECT_KEY,
    EXPECT_COLON,
    EXPECT_COMMA,
    EXPECT_NOTHING,
} json_expectation;

typedef enum { INSIDE_NOTHING, INSIDE_KEY, INSIDE_STRING, INSIDE_WORD } json_inside;

typedef struct {
    /* The last token. Strings keep their escapes and lose their quotes; repairs are applied, so
     * the text is valid JSON. It is padded. */
    buffer text;
    uint64_t token_offset;
    size_t depth; /* after the token */

    const char *at, *end;
    uint64_t end_offset;
    warning_set *repairs;

    json_expectation expect;
    json_inside inside;
    bool text_delivered;
    size_t loose_depth;       /* the depth of an array whose commas are optional, or 0 */
    unsigned char pending[6]; /* an escape or a UTF-8 sequence that is not yet whole */
    size_t pending_len;
    uint64_t in_object[JSON_MAX_DEPTH / 64 + 1];
} json_tokenizer;

void json_tokenizer_init(json_tokenizer *t, pool *p, warning_set *repairs);

/* Borrows the bytes until JSON_MORE comes back. */
void json_tokenizer_push(json_tokenizer *t, str bytes, uint64_t offset);

json_token json_tokenizer_next(json_tokenizer *t);

/* Forgets the token in progress, and goes on as if before an item of an array at that depth whose
 * surroundings are objects. */
void json_tokenizer_restart(json_tokenizer *t, size_t depth);

/* Of the object or array that has just opened, which must have a parent. */
static inline bool json_tokenizer_parent_is_array(const json_tokenizer *t)
{
    return !(t->in_object[(t->depth - 1) / 64] >> ((t->depth - 1) % 64) & 1);
}

/* For a tree that may be deeper than JSON_MAX_DEPTH. Once an object has opened in an array in an
 * object, the first takes those two from `depth`. The second puts them back when it has closed. */
void json_tokenizer_forget_parent(json_tokenizer *t);
void json_tokenizer_recall_parent(json_tokenizer *t);

/* Whether the next thing may be an item of the innermost array, with no token in progress. */
bool json_tokenizer_between_items(const json_tokenizer *t);

static inline uint64_t json_tokenizer_offset(const json_tokenizer *t)
{
    return t->end_offset - (uint64_t)(t->end - t->at);
}

static inline str json_token_text(const json_tokenizer *t)
{
    return buffer_str(&t->text);
}

static inline bool json_opens(json_token token)
{
    return token == JSON_OBJECT || token == JSON_ARRAY;
}

static inline bool json_closes(json_token token)
{
    return token == JSON_OBJECT_END || token == JSON_ARRAY_END;
}

#endif
