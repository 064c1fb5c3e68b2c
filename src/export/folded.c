/* One line for each stack: its frames joined by semicolons, a space, and its microseconds or bytes.
 */
#include <inttypes.h>

#include "export/stack_list.h"
#include "render/cells.h"

/* The format has no escapes, so a semicolon is spelt out as control characters are. */
static void add_without_separators(buffer *out, str text)
{
    for (const char *at; text.len && (at = memchr(text.ptr, ';', text.len));) {
        add_visible(out, str_between(text.ptr, at));
        buffer_add_str(out, STR("\\x3b"));
        text = str_between(at + 1, str_end(text));
    }
    add_visible(out, text);
}

static void add_frame(buffer *out, call_frame frame)
{
    add_without_separators(out, frame.name.len ? frame.name : STR(UNNAMED_NAME));
    if (frame.url.len == 0)
        return;
    buffer_add_char(out, ' ');
    add_without_separators(out, frame.url);
    if (frame.line)
        buffer_printf(out, ":%" PRIu32, frame.line);
    if (frame.line && frame.column)
        buffer_printf(out, ":%" PRIu32, frame.column);
}

void render_folded(output *out, stack_list *stacks)
{
    /* Each frame is spelt once: frame i lies from bounds[i] to bounds[i + 1]. */
    buffer spelt = {.pool = stacks->pool};
    VEC(size_t) bounds = {0};
    /* Readers want whole numbers. What rounding leaves is carried on, so that the sum is right. */
    const int64_t unit = stacks->is_in_bytes ? 1 : US;
    int64_t carried = unit / 2;
    if (!VEC_PUSH(stacks->pool, bounds, 0))
        return;
    while (stack_list_next(stacks)) {
        while (bounds.count <= dict_count(&stacks->frames)) {
            add_frame(&spelt,
                      frame_from_key(dict_get(&stacks->frames, (uint32_t)bounds.count - 1)));
            if (!VEC_PUSH(stacks->pool, bounds, spelt.len))
                return;
        }
        const int64_t time = sum_capped(carried, max64(0, VEC_LAST(stacks->levels).time));
        carried = time % unit;
        if (time < unit)
            continue;
        for (size_t i = 0; i < stacks->levels.count; i++) {
            const uint32_t frame = stacks->levels.items[i].frame;
            put(out, i ? ";" : "");
            buffer_add(&out->text, spelt.bytes + bounds.items[frame],
                       bounds.items[frame + 1] - bounds.items[frame]);
            if (!output_flow(out))
                return;
        }
        putf(out, " %" PRId64 "\n", time / unit);
    }
}
