#include "names/url.h"
#include "render/flame.h"
#include "render/labels.h"
#include "table/event_group.h"

enum {
    OWN_CODE = 0xF6B869,
    RUNTIME_CODE = 0x9FCF94,
    NATIVE_CODE = 0xC3CBDC,
    ENGINE_STATE = 0xD4D4D4,
    COLLECTOR = 0xEE9C96,
    /* Orange against blue can be told apart with every common kind of colour blindness. */
    SLOWER = 0xF08A24,
    FASTER = 0x5AA2E8,
    UNCHANGED = 0xE2E2E2,
};

/* None is near the red of the collector. */
static const uint32_t palette[] = {0xC4A8EC, 0x7FD0C8, 0xEDD270, 0xBBD97C, 0x8FBFF0, 0xA5B0F2,
                                   0x8AD2EC, 0xDDB892, 0xE0A8E4, 0x8FD9B0, 0xD3CB8A};

/* FNV-1a, which has no seed. */
static uint32_t stable_hash(str text)
{
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < text.len; i++)
        hash = (hash ^ (unsigned char)text.ptr[i]) * 16777619u;
    return hash;
}

static uint32_t blend(uint32_t from, uint32_t to, uint32_t percent)
{
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= ((from >> shift & 0xFF) * (100 - percent) + (to >> shift & 0xFF) * percent) / 100
                 << shift;
    return mixed;
}

/* As DevTools colours them, which is what people know. */
static const struct {
    const char *group;
    uint32_t color;
} event_colors[] = {
    {"scripting", 0xF3D270}, {"gc", COLLECTOR},     {"rendering", 0xB9A5F2},
    {"painting", 0x86CF9A},  {"loading", 0x8FBFF0}, {"messaging", 0xE8C49A},
    {"system", 0xCDD0D6},
};

/* A slice with a subject has its own name as the URL. A step of a build is a file's path, whose
 * extension tells what was done. Other names often start with a verb. */
static str group_of_slice(call_frame frame)
{
    if (frame.url.len)
        return frame.url;
    const str word = str_split(&frame.name, ' ');
    return folder_in_name(word).len && str_find(word, ".")
               ? str_between(str_find_last(word, "."), str_end(word))
               : word;
}

str flame_group(call_frame frame, flame_kind kind)
{
    if (kind != FLAME_FUNCTION) {
        const str work = frame.url.len ? STR("") : event_group(frame.name);
        return work.len ? work : group_of_slice(frame);
    }
    if (frame.url.len)
        return url_package(frame.url);
    return names_a_state(frame.name) ? frame.name : STR(NATIVE_NAME);
}

static uint32_t color_of_package(str package)
{
    /* A server's port changes from run to run. */
    const char *port = str_find_last(package, ":");
    if (port && port + 1 < str_end(package) && port[1] >= '0' && port[1] <= '9')
        package = str_between(package.ptr, port);
    if (str_is(package, "(local)") || str_is(package, "file://") ||
        str_ends(package, "//localhost") || str_ends(package, "//127.0.0.1"))
        return OWN_CODE;
    return package_is_runtime(package) ? RUNTIME_CODE
                                       : palette[stable_hash(package) % COUNT_OF(palette)];
}

uint32_t flame_frame_color(call_frame frame, flame_kind kind)
{
    const str group = flame_group(frame, kind);
    if (str_is(group, GC_NAME))
        return COLLECTOR;
    if (kind == FLAME_FUNCTION && str_equal(group, frame.name) && !frame.url.len)
        return ENGINE_STATE;
    for (size_t i = 0; kind != FLAME_FUNCTION && i < COUNT_OF(event_colors); i++)
        if (str_is(group, event_colors[i].group))
            return event_colors[i].color;
    const uint32_t hue = kind != FLAME_FUNCTION ? palette[stable_hash(group) % COUNT_OF(palette)]
                         : frame.url.len        ? color_of_package(group)
                                                : NATIVE_CODE;
    /* Shades tell the neighbours in one package apart. */
    return blend(hue, 0xFFFFFF, stable_hash(frame.name) % 5 * 9);
}

uint32_t flame_node_color(const flame *f, const flame_node *node)
{
    if (!f->compares)
        return flame_frame_color(flame_node_frame(f, node), node->kind);
    const int64_t now = node->on[FLAME_NEW].total, base = node->on[FLAME_BASE].total;
    const bool is_real = node->on_self == CHANGE_IS_REAL || node->on_total == CHANGE_IS_REAL;
    if (flame_may_be_pruned(f, node) || (f->was_tested && !is_real))
        return UNCHANGED;
    /* Twice or half the time has the full colour. */
    const int64_t strength = scale_by(max64(now, base) - min64(now, base), 200, max64(now, base));
    return blend(UNCHANGED, now > base ? SLOWER : FASTER, (uint32_t)min64(strength, 100));
}
