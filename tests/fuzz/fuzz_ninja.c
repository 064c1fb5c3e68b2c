/* The reader of Ninja's log: any split of the bytes gives the same steps, each is valid JSON, no
 * two overlap on a thread, and the analyses behind it hold. */
#include "format/reader.h"
#include "harness.h"
#include "json/number.h"

static const char *const commands[] = {
    "report -f json", "report -f html",      "list steps -f json",    "top --by step -r 1ms..70ms",
    "stat -f json",   "list events -f json", "top --by size -f json", "cut -r 1ms..70ms -o -",
};

typedef struct {
    buffer trail;
    VEC(int64_t) ends; /* by thread */
    uint64_t next_offset;
} notes;

static void note_step(void *target, const event *e)
{
    notes *n = target;
    const size_t thread = (size_t)json_integer(event_tid(e)) - 1;
    REQUIRE(is_valid_json(e->json) && e->offset >= n->next_offset && e->dur >= 0);
    REQUIRE(thread <= n->ends.count && VEC_COVER(n->trail.pool, n->ends, thread));
    REQUIRE(e->ts >= n->ends.items[thread]);
    n->ends.items[thread] = e->ts + e->dur;
    n->next_offset = e->offset + 1;
    buffer_add_str(&n->trail, e->json);
}

static str read_in_chunks(str bytes, size_t chunk)
{
    static const sink_calls calls = {.event = note_step};
    notes n = {.trail.pool = fuzz_pool()};
    const warning_set warnings = fuzz_read_in_chunks(bytes, chunk, (sink){&calls, &n});
    buffer_add(&n.trail, &warnings, sizeof warnings);
    return buffer_str(&n.trail);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const str bytes = fuzz_begin(data, size);
    if (!ninja_format.recognises(bytes, true))
        return 0;
    REQUIRE(
        str_equal(read_in_chunks(bytes, bytes.len), read_in_chunks(bytes, 1 + fuzz_choice(64))));
    if (fuzz_exhaustive || fuzz_choice(4) == 0) {
        fuzz_set_file(bytes);
        fuzz_run_commands(commands, COUNT_OF(commands));
    }
    return 0;
}
