#include "trace/producer.h"

const producer_traits producer_traits_of[PRODUCERS] = {
    [PRODUCER_CHROME] = {"Chrome"},
    [PRODUCER_NODE] = {"Node"},
    [PRODUCER_CLANG] = {"clang", .writes_parts = true, .compiles = true, .seldom_repeated = true,
                        .is_part_of_build = true, .has_subjects = true, .writes_includes = true,
                        .writes_totals = true},
    [PRODUCER_TSC] = {"tsc", .has_subjects = true, .writes_parts = true, .compiles = true,
                      .seldom_repeated = true},
    [PRODUCER_PYTORCH] = {"PyTorch", .writes_parts = true, .seldom_repeated = true},
    [PRODUCER_BAZEL] = {"Bazel", .has_subjects = true, .seldom_repeated = true},
    [PRODUCER_WEBPACK] = {"webpack", .halves_overlap = true},
    [PRODUCER_NINJA] = {"Ninja", .seldom_repeated = true},
};

producer_id producer_named(str name)
{
    for (producer_id id = PRODUCER_UNKNOWN + 1; id < PRODUCERS; id++)
        if (str_is(name, producer_traits_of[id].name))
            return id;
    return PRODUCER_UNKNOWN;
}

bool opens_as_v8_does(str opening_text)
{
    static const char *const signs[] = {"\"callFrame\":", "\"tdur\":", "\"CrBrowserMain\"",
                                        "\"CrRendererMain\"", "\"JavaScriptMainThread\""};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (str_find(opening_text, signs[i]))
            return true;
    return false;
}
