#include "runs/sections.h"

#include "query/asking.h"

const build_section build_sections[BUILD_SECTIONS] = {
    {PRODUCER_NINJA, "Steps", "step", STEPS_FLAGS, .is_saved = true},
    {PRODUCER_CLANG, "Sources", "source", "--by source", .is_saved = true},
    {PRODUCER_CLANG, "Includes", "includer / header",
     "--where name=Source --by includer,arg:detail"},
    {PRODUCER_CLANG, "Templates", "template", TEMPLATES_FLAGS, .names_may_be_cut = true},
    {PRODUCER_TSC, "Slowest to check", "file", CHECKED_FILES_FLAGS, .is_saved = true},
    {PRODUCER_BAZEL, "Mnemonics", "mnemonic", MNEMONICS_FLAGS, .is_saved = true},
    {PRODUCER_PYTORCH, "Kernels", "kernel", KERNELS_FLAGS, .is_saved = true,
     .names_may_be_cut = true},
};

bool sections_ask(query *q, const range_spec *within, question out[BUILD_SECTIONS])
{
    for (size_t i = 0; i < BUILD_SECTIONS; i++) {
        if (!ranking_from_flags(q, str_of(build_sections[i].flags), &out[i]))
            return false;
        out[i].range = within;
        out[i].fallback = NO_FALLBACK;
        out[i].only_for = build_sections[i].producer;
        out[i].argument = (void *)&build_sections[i];
    }
    return true;
}

const build_section *section_asked(const question *q)
{
    for (size_t i = 0; i < BUILD_SECTIONS; i++)
        if (q->argument == &build_sections[i])
            return &build_sections[i];
    return NULL;
}

static bool start_comparison(section_changes *s, size_t index)
{
    comparison *c = &s->of[index];
    if (!comparison_init(c, pool_job(s->pool), &s->questions[index]))
        return false;
    comparison_suit_producer(c, build_sections[index].producer);
    return pool_adopt(s->pool, c->pool) && table_give((table *)c->like, s->pool) &&
           table_give(c->matcher.keys, s->pool);
}

bool sections_add(section_changes *s, side to, table *const *answers)
{
    for (size_t i = 0; i < BUILD_SECTIONS; i++) {
        comparison *c = &s->of[i];
        if (!answers[i] || !(table_row_count(answers[i]) || answers[i]->dropped.count))
            continue;
        if (!c->pool && !start_comparison(s, i))
            return false;
        s->has_rows[i][to] = true;
        c->runs[to] = s->runs[to];
        if (!comparison_add(c, to, answers[i]))
            return false;
    }
    s->runs[to]++;
    return true;
}

comparison *section_comparison(section_changes *s, size_t index)
{
    comparison *c = &s->of[index];
    const bool *has_rows = s->has_rows[index];
    const bool lacks_a_log = build_sections[index].producer == PRODUCER_NINJA &&
                             s->runs[SIDE_BASE] && has_rows[SIDE_BASE] != has_rows[SIDE_NEW];
    if (!c->pool || lacks_a_log)
        return NULL;
    for (side own = SIDE_BASE; own < SIDES; own++)
        c->runs[own] = max_size(s->runs[own], 1);
    return c;
}

table *sections_compare(section_changes *s, size_t index)
{
    comparison *c = s->compared[index] ? NULL : section_comparison(s, index);
    const char *delta;
    table *rows = c ? table_give(comparison_table(c, NULL, &delta), s->pool) : NULL;
    if (rows && comparison_finish_with_bounds(c, rows))
        s->compared[index] = rows;
    return s->compared[index];
}
