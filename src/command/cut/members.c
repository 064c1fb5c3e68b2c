/* Writes what a cut says about the recording that it came from. */
#include <inttypes.h>

#include "command/cut/rewrite.h"
#include "resolve/cut_facts.h"
#include "json/string.h"

static void add_word(buffer *out, bool applies, const char *word)
{
    if (applies)
        buffer_printf(out, "%s\"%s\"", str_ends(buffer_str(out), "[") ? "" : ",", word);
}

/* Events that were dropped for their kind count as never recorded. */
static bool keeps_every_kind(const options *o)
{
    return !o->selectors.categories.count && !o->selectors.conditions.count && !o->selectors.hide &&
           !o->name;
}

/* The numbered range that the cut says where to find: its own, or else that of an earlier cut. */
static cut_facts numbered_range(const cutter *c)
{
    const view *v = c->view;
    if (!v->range_text)
        return c->trace->cut;
    if (!v->occurrences.is_numbered || v->range->count == 0)
        return (cut_facts){.range_thread = NO_ID};
    return (cut_facts){.range = v->range_text,
                       .range_start = v->range->last.start,
                       .range_end = v->range->last.end,
                       .range_ending = v->occurrences.ending,
                       .range_thread = v->occurrences.last.thread};
}

static void add_thread(const cutter *c, uint32_t id, buffer *out)
{
    const thread_info *thread = &c->trace->threads.items[id];
    const event_class classes =
        keeps_every_kind(c->options) ? thread->slice_classes | thread->recorded.lost_classes : 0;
    buffer_printf(out, "%s{\"pid\":", str_ends(buffer_str(out), "[") ? "" : ",");
    json_add_string(out, trace_pid(c->trace, id));
    buffer_add_str(out, STR(",\"tid\":"));
    json_add_string(out, trace_tid(c->trace, id));
    if (thread->script.len && str_equal(thread->url, thread->script)) {
        buffer_add_str(out, STR(",\"script\":"));
        json_add_string(out, thread->script);
    }
    buffer_printf(out, ",\"events\":%" PRIu64 ",\"samples\":%" PRIu64 ",\"had\":[",
                  thread->recorded.events,
                  selection_has_samples(c->view->selection, id) ? thread->recorded.samples : 0);
    add_word(out, thread->has_slices, "slices");
    add_word(out, thread->repeats_work, "repeats");
    add_word(out, numbered_range(c).range_thread == id, "range_end");
    for (const cut_word *kind = cut_class_words; kind->word; kind++)
        add_word(out, classes & kind->value, kind->word);
    buffer_add_str(out, STR("]}"));
}

static void add_extent(const cutter *c, buffer *out)
{
    time_bounds kept = c->trace->cut.kept;
    range *chosen = c->view->range;
    if (c->view->range_text && chosen->count)
        kept = (time_bounds){max64(kept.least, range_stretch(chosen, 0).start),
                             min64(kept.most, chosen->last.end)};
    buffer_printf(out, ",\"from\":%s,\"until\":%s", format_micros(time_clamp(kept.least)).text,
                  format_micros(time_clamp(kept.most)).text);
}

static void add_numbered_range(const cutter *c, buffer *out)
{
    const cut_facts where = numbered_range(c);
    if (!where.range)
        return;
    buffer_add_str(out, STR(",\"range\":"));
    json_add_string(out, str_of(where.range));
    buffer_printf(out, ",\"range_start\":%s,\"range_end\":%s,\"range_ending\":\"%s\"",
                  format_micros(where.range_start).text, format_micros(where.range_end).text,
                  cut_ending_words[where.range_ending]);
}

bool cutter_add_members(const cutter *c, buffer *out)
{
    const trace *t = c->trace;
    if (!cutter_writes_facts(c))
        return !job_failed(c->view->job);
    buffer_printf(out, ",\"" CUT_FACTS_KEY "\":{\"zero\":%s,\"end\":%s,\"closing_samples\":%s",
                  format_micros(t->zero).text, format_micros(t->end).text,
                  c->view->range_text || t->cut.has_closing_samples ? "true" : "false");
    if (c->view->range_text || t->cut.json.len)
        add_extent(c, out);
    add_numbered_range(c, out);
    buffer_add_str(out, STR(",\"had\":["));
    for (const cut_word *role = cut_role_words; role->word; role++)
        add_word(out, keeps_every_kind(c->options) && trace_saw(t, (event_role)role->value),
                 role->word);
    buffer_add_str(out, STR("],\"threads\":["));
    for (size_t i = 0; i < t->thread_order.count; i++)
        if (event_choice_has_thread(c->choice, t->thread_order.items[i]))
            add_thread(c, t->thread_order.items[i], out);
    return buffer_add_str(out, STR("]}"));
}
