#include "format/json/whole_members.h"

#include "json/string.h"

void whole_members_init(whole_members *m, pool *p)
{
    *m = (whole_members){.key.pool = p, .value.text.pool = p, .held.pool = p};
}

void whole_members_start(whole_members *m, const json_tokenizer *t)
{
    const str key = json_text(json_token_text(t), &m->value.text);
    const char *nul = key.len ? memchr(key.ptr, '\0', key.len) : NULL;
    buffer_set(&m->key, nul ? str_between(key.ptr, nul) : key);
    m->value.text.len = 0;
    m->value.needs_comma = m->value.in_string = m->is_too_large = false;
}

void whole_members_add(whole_members *m, const json_tokenizer *t, json_token token, bool is_last)
{
    json_write_token(&m->value, t, token);
    m->is_too_large |= m->value.text.len > CAPTURE_MEMBER_MAX;
    if (m->is_too_large)
        m->value.text.len = 0;
    if (is_last && buffer_add_str(&m->held, buffer_str(&m->key)) &&
        buffer_add_char(&m->held, '\0') && buffer_add_str(&m->held, buffer_str(&m->value.text)))
        buffer_add_char(&m->held, '\0');
}

void whole_members_push(whole_members *m, sink to)
{
    for (str rest = buffer_str(&m->held); rest.len && !job_failed(pool_job(m->held.pool));) {
        const str key = str_of(rest.ptr), json = str_of(str_end(key) + 1);
        to.calls->member(to.target, key, json.len ? json : (str){0});
        rest = str_from(rest, key.len + json.len + 2);
    }
    m->held.len = 0;
}
