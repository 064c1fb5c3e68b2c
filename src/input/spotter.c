#include "input/spotter.h"

#include "base/bits.h"

/* Events alone are no sign. A short trace that was written over a longer one leaves some behind. */
static bool has_sign_of_trace(const trace_spotter *s, str bytes)
{
    static const char *const signs[] = {"\"traceEvents\"", "\"(root)\"", "\x1f\x8b\x08",
                                        "\x28\xb5\x2f\xfd"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (str_find(bytes, signs[i]))
            return true;
    return s->has_opened && str_find(bytes, "\"ph\"");
}

static void look_for_opening(trace_spotter *s, str piece)
{
    for (size_t i = 0; !s->has_started && i < piece.len; i++) {
        s->has_opened = piece.ptr[i] == '{' || piece.ptr[i] == '[';
        s->has_started = piece.ptr[i] > ' ';
    }
    s->has_opened |= str_find(piece, "\n[") != NULL;
}

bool spot_trace(trace_spotter *s, str piece)
{
    if (piece.len == 0)
        return false;
    char bytes[2 * sizeof s->last];
    const size_t joined = min_size(piece.len, sizeof s->last);
    const str seam = {bytes, sizeof s->last + joined};
    memcpy(bytes, s->last, sizeof s->last);
    memcpy(bytes + sizeof s->last, piece.ptr, joined);
    memcpy(s->last, joined < piece.len ? str_end(piece) - joined : bytes + joined, sizeof s->last);
    look_for_opening(s, seam);
    look_for_opening(s, piece);
    return has_sign_of_trace(s, seam) || has_sign_of_trace(s, piece);
}
