/* Notes which times each stretch of the text is about, so that a part of it can be read again. */
#include "collect/collector.h"

void collect_end_text_block(collector *c)
{
    if (c->has_text_block)
        collect(c, LANE_TEXT_BLOCKS, text_block_pack(&c->text_block));
    c->has_text_block = false;
}

static bool is_timeless(const collector *c, const event *e)
{
    const event_role role = role_of(classes_of_name(&c->known, event_text(e, FIELD_NAME)));
    return e->phase == 'M' || e->phase == 'P' || role_is_timeless(role) ||
           role == EVENT_WHOLE_PROFILE;
}

/* Some timeless events come with every frame, so they get blocks of their own. */
void collect_into_text_block(collector *c, const event *e)
{
    text_block *block = &c->text_block;
    const bool timeless = is_timeless(c, e);
    if (timeless != block->is_timeless ||
        e->offset - block->offset >= c->trace->job->resources->tuning.block_bytes / 64)
        collect_end_text_block(c);
    if (!c->has_text_block)
        *block = (text_block){e->offset, NO_TIME, timeless};
    c->has_text_block = true;
    block->lost_args |= e->args_dropped;
    if (e->phase != 'M') {
        block->threads |= UINT64_C(1) << text_block_bit(event_tid(e));
        const int64_t end = e->ts + (e->phase == 'X' ? max64(e->dur, 0) : 0);
        block->times = window_around(block->times, (time_window){e->ts, end});
    }
}
