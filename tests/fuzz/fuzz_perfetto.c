/* The reader of Perfetto's binary traces: any split of the bytes gives the same events, each is
 * valid JSON, and the analyses behind it hold. */
#include "format/reader.h"
#include "format/sniff.h"
#include "harness.h"

static const char *const commands[] = {
    "report -f json",        "top -t all --by event -f json", "top --by span -t all",
    "top --by size -f json", "list events -t all -f json",    "list counters -f json",
    "list waits --min 0",    "top --by arg:data.url -f json", "tree --native -t all",
    "cut -r 1us..70ms -o -",
};

typedef struct {
    buffer trail;
    uint64_t next_offset;
} notes;

static void note_event(void *target, const event *e)
{
    notes *r = target;
    REQUIRE(is_valid_json(e->json) && e->offset >= r->next_offset);
    r->next_offset = e->offset + 1;
    buffer_add_str(&r->trail, e->json);
}

static str read_in_chunks(str bytes, size_t chunk)
{
    static const sink_calls calls = {.event = note_event, .reads_json = true};
    notes r = {.trail.pool = fuzz_pool()};
    const warning_set warnings = fuzz_read_in_chunks(bytes, chunk, (sink){&calls, &r});
    buffer_add(&r.trail, warnings.count, sizeof warnings.count);
    return buffer_str(&r.trail);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const str bytes = fuzz_begin(data, size);
    if (!perfetto_format.recognises(str_first(bytes, SNIFF_BYTES), true))
        return 0;
    REQUIRE(
        str_equal(read_in_chunks(bytes, bytes.len), read_in_chunks(bytes, 1 + fuzz_choice(64))));
    if (fuzz_exhaustive || fuzz_choice(4) == 0) {
        fuzz_set_file(bytes);
        fuzz_run_commands(commands, COUNT_OF(commands));
    }
    return 0;
}
