/* No way through the program may change a result: not the scanning kernel, not where the input is
 * split, not the number of threads, and not the size of a buffer. */
#include <inttypes.h>
#include <stdio.h>

#include "harness.h"
#include "hotspan.h"
#include "json/scan.h"

static void compare_kernels(str text)
{
    for (const char *p = text.ptr; p < str_end(text); p++) {
        REQUIRE(scan_plain(p) == scan_plain_portable(p));
        REQUIRE(scan_digits(p) == scan_digits_portable(p));
        REQUIRE(scan_spaces(p) == scan_spaces_portable(p));
        REQUIRE(scan_special_wide(p) == scan_special_wide_portable(p));
        REQUIRE(scan_range_bits(p, '0', '9') == scan_range_bits_portable(p, '0', '9'));
    }
}

static int note_event(hotspan_event *given, void *trail)
{
    for (hotspan_field field = HOTSPAN_FIELD_NAME; field <= HOTSPAN_FIELD_JSON; field++) {
        str text;
        if ((text.ptr = hotspan_event_text(given, field, &text.len)))
            buffer_add_str(trail, text);
        REQUIRE(field < HOTSPAN_FIELD_ARGS || !text.ptr || is_valid_json(text));
        buffer_add_char(trail, '|');
    }
    return !buffer_printf(trail, "%" PRIu64 " %" PRId64 " %" PRId64 "\n",
                          hotspan_event_offset(given), hotspan_event_ts_ns(given),
                          hotspan_event_dur_ns(given));
}

static str events_of(str text, size_t piece)
{
    buffer trail = {.pool = fuzz_pool()};
    hotspan_reader *reader;
    REQUIRE(hotspan_reader_create(note_event, &trail, &reader) == HOTSPAN_OK);
    for (size_t at = 0; at < text.len; at += piece)
        hotspan_reader_feed(reader, text.ptr + at, min_size(piece, text.len - at));
    const hotspan_status status = hotspan_reader_finish(reader);
    buffer_printf(&trail, "%d %s", status, hotspan_reader_error(reader));
    hotspan_reader_destroy(reader);
    return buffer_str(&trail);
}

static void require_same(str a, str b)
{
    if (!str_equal(a, b))
        fprintf(stderr, "%.*s\n-- differs from --\n%.*s\n", STR_ARG(a), STR_ARG(b));
    REQUIRE(str_equal(a, b));
}

static void compare_runs(const char *command)
{
    const char *tune = pool_printf(
        fuzz_pool(), "block=%zu,spool=512,table=256,sort=%zu,ways=2,samples=%zu",
        fuzz_choice(8) ? 16 + fuzz_choice(600) : 4096, 1 + fuzz_choice(8), 1 + fuzz_choice(4));
    const outcome plain = fuzz_run(command, "-j1", "block=64K");
    const outcome split =
        fuzz_run(command, pool_printf(fuzz_pool(), "-j%zu", 1 + fuzz_choice(3)), tune);
    require_same(plain.err, split.err);
    require_same(plain.out, split.out);
    REQUIRE(plain.status == split.status);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const commands[] = {"report -f json", "tree -t all -f json",
                                           "list events -f json", "list stacks -f json",
                                           "top --by span -f json"};
    const str text = fuzz_begin(data, size);
    compare_kernels(text);
    require_same(events_of(text, size), events_of(text, 1 + fuzz_choice(200)));
    fuzz_set_file(text);
    for (size_t i = 0; i < (fuzz_exhaustive ? COUNT_OF(commands) : 1); i++)
        compare_runs(commands[fuzz_exhaustive ? i : fuzz_choice(COUNT_OF(commands))]);
    return 0;
}
