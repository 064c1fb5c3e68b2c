#include "table/findings.h"

static void add_part(findings *f, str text, bool is_name, size_t widest)
{
    pool *p = f->words.pool;
    const char *copy = text.len ? pool_copy(p, text) : NULL;
    if (copy)
        (void)VEC_PUSH(p, f->next.parts, (finding_part){{copy, text.len}, is_name, widest});
}

static void end_words(findings *f)
{
    add_part(f, buffer_str(&f->words), false, 0);
    f->words.len = 0;
}

void findings_add_name(findings *f, str name, size_t widest)
{
    end_words(f);
    add_part(f, name, true, widest);
}

void findings_add_function(findings *f, call_frame function)
{
    pool *p = f->words.pool;
    findings_add_name(f, function.name, 0);
    call_frame *copy = function.name.len ? POOL_NEW(p, call_frame) : NULL;
    const char *url = copy ? pool_copy(p, function.url) : NULL;
    if (!url || job_failed(pool_job(p)))
        return;
    finding_part *part = &VEC_LAST(f->next.parts);
    *copy = (call_frame){part->text, {url, function.url.len}, function.line, function.column};
    part->function = copy;
}

static bool is_current_label(const findings *f, const char *label)
{
    for (size_t i = f->all.count; i-- > 0;)
        if (f->all.items[i].label)
            return strcmp(f->all.items[i].label, label) == 0;
    return false;
}

void findings_end(findings *f, const char *label, finding_style style, const char *kind)
{
    end_words(f);
    f->next.label = label && !is_current_label(f, label) ? label : NULL;
    f->next.style = style;
    f->next.kind = kind;
    if (f->next.parts.count)
        (void)VEC_PUSH(f->words.pool, f->all, f->next);
    f->next = (finding){0};
}

bool finding_add_text(buffer *out, const finding *f)
{
    bool ok = true;
    for (size_t i = 0; ok && i < f->parts.count; i++)
        ok = buffer_add_str(out, f->parts.items[i].text);
    return ok;
}
