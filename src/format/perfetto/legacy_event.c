/* An event as Chrome's JSON would have it, inside a track event. */
#include "format/perfetto/decoded.h"

enum {
    LEGACY_NAME_ID = 1,
    LEGACY_PHASE = 2,
    LEGACY_DURATION_US = 3,
    LEGACY_CPU_DURATION_US = 4,
    LEGACY_UNSCOPED_ID = 6,
    LEGACY_ID_SCOPE = 7,
    LEGACY_BIND_ID = 8,
    LEGACY_LOCAL_ID = 10,
    LEGACY_GLOBAL_ID = 11,
    LEGACY_FLOW_DIRECTION = 13,
    LEGACY_INSTANT_SCOPE = 14,
    LEGACY_PID = 18,
    LEGACY_TID = 19,
};
enum { FLOW_IN = 1 };

bool perfetto_decode_legacy(perfetto_reader *r, decoded *d)
{
    track_event *e = &d->event;
    wire w = wire_over(d->legacy);
    while (wire_next(&w)) {
        switch (w.tag) {
        case NUMBER_FIELD(LEGACY_NAME_ID):
            e->name = perfetto_interned(r, INTERNED_NAMES, w.number);
            break;
        case NUMBER_FIELD(LEGACY_PHASE):
            e->phase = (char)(w.number > ' ' && w.number < 0x7F ? w.number : '?');
            break;
        case NUMBER_FIELD(LEGACY_DURATION_US):
            e->dur = time_scaled((int64_t)w.number, US);
            break;
        case NUMBER_FIELD(LEGACY_CPU_DURATION_US):
            e->cpu_dur = time_scaled((int64_t)w.number, US);
            break;
        case NUMBER_FIELD(LEGACY_UNSCOPED_ID):
        case NUMBER_FIELD(LEGACY_LOCAL_ID):
        case NUMBER_FIELD(LEGACY_GLOBAL_ID):
            e->id = w.number;
            e->id_kind = w.tag >> 3 == LEGACY_LOCAL_ID    ? ID_LOCAL
                         : w.tag >> 3 == LEGACY_GLOBAL_ID ? ID_GLOBAL
                                                          : ID_UNSCOPED;
            break;
        case BYTES_FIELD(LEGACY_ID_SCOPE):
            e->id_scope = valid_text(&r->id_scope, wire_bytes(&w));
            break;
        case NUMBER_FIELD(LEGACY_BIND_ID):
            (void)VEC_PUSH(r->pool,
                           r->flows[wire_number_in(d->legacy, LEGACY_FLOW_DIRECTION) == FLOW_IN],
                           w.number);
            break;
        case NUMBER_FIELD(LEGACY_INSTANT_SCOPE):
            e->instant_scope = "tgpt"[w.number & 3];
            break;
        case NUMBER_FIELD(LEGACY_PID):
        case NUMBER_FIELD(LEGACY_TID):
            *(w.tag >> 3 == LEGACY_PID ? &d->pid : &d->tid) = (int32_t)w.number;
            break;
        default:
            break;
        }
    }
    return !wire_is_broken(&w);
}
