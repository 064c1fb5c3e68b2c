/* Looks inside the args of the slices that an analysis has asked about. */
#include "collect/slice_args.h"

#include "format/json/node.h"
#include "trace/args.h"

bool slice_detail_is_needed(need_set needs, event_class classes)
{
    return ((classes & (IS_CALL | COMPILES_MODULE)) && (needs & NEED_CALLS)) ||
           ((classes & IS_HANDLER) && (needs & NEED_HANDLERS)) ||
           ((classes & (IS_LAYOUT | IS_STYLE)) && (needs & (NEED_LAYOUT_SIZES | NEED_CULPRITS))) ||
           ((classes & IS_GC_PAUSE) && (needs & NEED_FREED_BYTES));
}

/* Calls and layouts are many, and a walk to the one frame costs far less than tokens for all. */
uint32_t collect_frame(collector *c, json_walk w, frame_use use)
{
    call_frame frame;
    if (!frame_from_event(w, &frame, &c->scratch))
        return NO_ID;
    const used_frame used = {cached_id(&c->frames, trace_frame_key(frame)), use};
    return VEC_PUSH(c->result->records.pool, c->result->frames, used) ? used.frame : NO_ID;
}

static uint32_t function_called(collector *c, const event *e)
{
    json_walk w = json_walk_over(event_text(e, FIELD_ARGS));
    return json_walk_into(&w, "data") ? collect_frame(c, w, FRAME_OF_CALL) : NO_ID;
}

static uint32_t top_of_stack(collector *c, const event *e)
{
    json_walk w = json_walk_over(event_text(e, FIELD_ARGS));
    return json_walk_into(&w, "beginData") && json_walk_into(&w, "stackTrace") && json_walk_item(&w)
               ? collect_frame(c, json_walk_enter(&w), FRAME_OF_CULPRIT)
               : NO_ID;
}

slice_detail collect_slice_detail(collector *c, const event *e, event_class classes)
{
    slice_detail detail = NO_DETAIL;
    if ((classes & (IS_LAYOUT | IS_STYLE)) && (c->needs & NEED_CULPRITS))
        detail.frame = top_of_stack(c, e);
    if (classes & (IS_CALL | COMPILES_MODULE))
        detail.frame = function_called(c, e);
    if (!e->args_dropped &&
        !slice_detail_is_needed(c->needs & ~(need_set)(NEED_CULPRITS | NEED_CALLS), classes))
        return detail;
    json_lookup *args = &c->args;
    const json_node root = collect_args(c, e);
    if ((classes & IS_HANDLER) && json_has(args, root, "data.type"))
        detail.text = collect_text(c, json_str_at(args, root, "data.type"));
    if (classes & (IS_LAYOUT | IS_STYLE))
        detail.elements = json_int_at(
            args, root, classes & IS_LAYOUT ? "beginData.dirtyObjects" : "elementCount");
    if (classes & IS_GC_PAUSE) {
        detail.heap_before = json_int_at(args, root, "usedHeapSizeBefore");
        detail.heap_after = json_int_at(args, root, "usedHeapSizeAfter");
    }
    return detail;
}

text_ref collect_arg(collector *c, const event *e)
{
    const bool is_end = e->phase == 'E' || e->phase == 'e' || e->phase == 'F';
    return args_pack(c->trace, &c->args, collect_args(c, e), is_end, &c->scratch, &c->arg_text)
               ? collect_arg_value(c, buffer_str(&c->arg_text))
               : NO_TEXT;
}
