#include "analysis/tasks/wake_ups.h"

const char *const cause_names[CAUSES] = {
    [CAUSE_UNKNOWN] = "unknown", [CAUSE_NETWORK] = "network", [CAUSE_COMPILE] = "compile",
    [CAUSE_TIMER] = "timer",     [CAUSE_MESSAGE] = "message", [CAUSE_INPUT] = "input",
    [CAUSE_FRAME] = "frame",     [CAUSE_RUN] = "run",         [CAUSE_QUEUE] = "queue",
};

static void note_next_time(wake_up_reader *r)
{
    const bool has_more = r->next && wake_up_place(r->next).thread_rank == r->thread_rank;
    r->next_time = has_more ? wake_up_place(r->next).time : INT64_MAX;
}

void wake_ups_begin_thread(wake_up_reader *r, aggregator *agg, uint32_t thread)
{
    const trace *t = agg->trace;
    uint32_t rank = r->lane.pool ? r->thread_rank + 1 : (uint32_t)t->thread_order.count;
    while (rank < t->thread_order.count && t->thread_order.items[rank] != thread)
        rank++;
    if (rank >= t->thread_order.count) {
        r->lane.pool = r->url.pool = agg->pool;
        spool_cursor_open_settled(&r->lane, &t->spool, LANE_WAKE_UPS);
        r->next = spool_cursor_next(&r->lane);
        for (rank = 0; rank < t->thread_order.count && t->thread_order.items[rank] != thread;)
            rank++;
    }
    r->thread_rank = rank;
    while (r->next && wake_up_place(r->next).thread_rank < rank)
        r->next = spool_cursor_next(&r->lane);
    note_next_time(r);
}

wake_up wake_ups_take(wake_up_reader *r)
{
    wake_up w = wake_up_unpack(r->next);
    buffer_set(&r->url, w.url);
    w.url = buffer_str(&r->url);
    r->next = spool_cursor_next(&r->lane);
    note_next_time(r);
    return w;
}

str dispatched_type(const trace *t, const slice *s)
{
    const uint32_t text = s->classes & IS_HANDLER ? detail_of(s).text : NO_ID;
    return text == NO_ID ? STR("") : dict_str(&t->texts, text);
}

/* The events of hovering are left out, since a layout causes them too. */
bool is_input_type(str type)
{
    static const char *const types[] = {"keydown",
                                        "keypress",
                                        "keyup",
                                        "beforeinput",
                                        "textInput",
                                        "click",
                                        "auxclick",
                                        "dblclick",
                                        "contextmenu",
                                        "mousedown",
                                        "mousemove",
                                        "mouseup",
                                        "pointerdown",
                                        "pointermove",
                                        "pointerup",
                                        "touchstart",
                                        "touchmove",
                                        "touchend",
                                        "wheel",
                                        "mousewheel",
                                        "compositionstart",
                                        "compositionupdate",
                                        "compositionend"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (str_is(type, types[i]))
            return true;
    return false;
}
