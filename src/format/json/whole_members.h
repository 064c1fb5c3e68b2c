/* Gathers the members of the outermost object for a sink that wants each whole. */
#ifndef FORMAT_JSON_WHOLE_MEMBERS_H
#define FORMAT_JSON_WHOLE_MEMBERS_H

#include "format/model.h"
#include "json/capture.h"

typedef struct {
    buffer key;
    json_writer value;
    bool is_too_large;
    buffer held; /* a key and a value for each, both with a NUL; one too large is empty */
} whole_members;

void whole_members_init(whole_members *m, pool *p);

/* The tokenizer is at a member's key, and then at each token of its value. */
void whole_members_start(whole_members *m, const json_tokenizer *t);
void whole_members_add(whole_members *m, const json_tokenizer *t, json_token token, bool is_last);

/* Members are held until this, since the object may yet prove to be an event of JSON Lines. */
void whole_members_push(whole_members *m, sink to);

#endif
