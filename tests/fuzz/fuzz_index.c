/* The reader of indexes. An input is a command and some changes to a real index. The changed blocks
 * are sealed anew, so that the checksums do not stand in the way. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

#include "command/commands.h"
#include "command/view/served.h"
#include "harness.h"
#include "index/index_state.h"

static const char *const questions[] = {
    "report",
    "report -f json",
    "report -f html",
    "report -t all -r task@1",
    "top --by line -r 0.1s..0.2s",
    "top --by event -t all --focus Layout",
    "top --by arg:detail -r 104ms..104.1ms",
    "top --by span",
    "tree --native -r wait@max",
    "stat -m self(a) -r input@1",
    "list waits",
    "list requests",
    "list counters",
    "list invalidations",
    "list navigations",
    "list events -r measured@2",
    "cut -r task@max",
    "export -f cpuprofile",
    "save -o -",
};

static const char tune[] = "block=16K";

/* All are bytes, so that any input is a list of these. */
typedef struct {
    uint8_t block, low_place, high_place, adds, value;
} change;

static char folder[] = "/tmp/hotspan-fuzz-XXXXXX", trace_path[64], index_file[64];
static char real_index[1 << 18];
static size_t index_size, block_count;
static segment_link blocks[256];

/* The seeds of hashes decide where things lie in an index, and a finding must be repeatable. */
ssize_t getrandom(void *into, size_t size, unsigned manner)
{
    (void)manner;
    memset(into, 7, size);
    return (ssize_t)size;
}

static void write_file(const char *path, str content)
{
    FILE *out = fopen(path, "wb");
    REQUIRE(out && fwrite(content.ptr, 1, content.len, out) == content.len && fclose(out) == 0);
}

static str read_file(const char *path)
{
    buffer content = {.pool = fuzz_pool()};
    REQUIRE(file_read_whole(path, &content));
    return buffer_str(&content);
}

static void clean_up(void)
{
    remove(trace_path);
    remove(index_file);
    remove(folder);
}

/* Each seal says how far back the next is. */
static void find_blocks(void)
{
    for (size_t end = index_size; end > 0; end = blocks[block_count++].offset) {
        block_seal seal;
        memcpy(&seal, real_index + end - sizeof seal, sizeof seal);
        REQUIRE(block_count < COUNT_OF(blocks));
        blocks[block_count] = (segment_link){end - sizeof seal - seal.size, seal.size};
    }
}

static void make_real_index(void)
{
    REQUIRE(mkdtemp(folder) && atexit(clean_up) == 0);
    snprintf(trace_path, sizeof trace_path, "%s/page.json", folder);
    snprintf(index_file, sizeof index_file, "%s/page.json" INDEX_EXTENSION, folder);
    write_file(trace_path, read_file("tests/fuzz/indexed_page.json"));
    fuzz_set_file(str_of(trace_path));
    REQUIRE(fuzz_run("index -j1", "--files-from", tune).status == 0);
    const str made = read_file(index_file);
    REQUIRE(made.len <= sizeof real_index);
    memcpy(real_index, made.ptr, index_size = made.len);
    find_blocks();
}

/* The tables are one block among many, and the one with the most in it to get wrong. */
static segment_link block_numbered(const index_header *header, uint8_t number)
{
    if (number >= 192)
        return (segment_link){header->tables.offset, header->tables.size - sizeof(block_seal)};
    return blocks[number % block_count];
}

static void apply(char *forged, change c)
{
    index_header header;
    memcpy(&header, real_index, sizeof header);
    const segment_link block = block_numbered(&header, c.block);
    uint8_t *byte =
        (uint8_t *)forged + block.offset + (c.high_place << 8 | c.low_place) % block.size;
    *byte = (uint8_t)(c.value + (c.adds % 2 ? *byte : 0));
    const block_seal seal = block_seal_of((str){forged + block.offset, block.size}, block.offset,
                                          block.offset ? header.seed : 0);
    memcpy(forged + block.offset + block.size, &seal, sizeof seal);
}

static bool discard(void *state, str bytes)
{
    (void)state, (void)bytes;
    return true;
}

/* Only `view` reads the levels of detail. The last zoom is closer than the finest. */
static void zoom_as_view_does(void)
{
    query command_line, report;
    served_trace s;
    REQUIRE(query_init(&command_line) &&
            VEC_PUSH(command_line.pool, command_line.options.inputs, trace_path) &&
            served_init(&s, &command_line));
    if (served_open_index(&s)) {
        output out;
        output_init_with_function(&out, command_line.pool, discard, NULL);
        page_request r = {
            &s,
            {[PARAMETER_CHARTS] = "0", [PARAMETER_START] = "100000", [PARAMETER_END] = "400000"},
            .job = &command_line.job,
            .pool = command_line.pool,
            .out = &out};
        bool ok =
            served_begin_query(&s, &report, &report_command, NULL) && served_make_page(&s, &report);
        query_release(&report);
        static const char *const pixels[] = {"2", "200", "16000"};
        for (size_t i = 0; ok && i < COUNT_OF(pixels); i++) {
            r.values[PARAMETER_PIXELS] = pixels[i];
            ok = request_kind_named(STR("bars"))->answer(&r);
        }
    }
    served_close(&s);
    query_release(&command_line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_begin(data, size);
    if (index_size == 0)
        make_real_index();
    if (size == 0)
        return 0;
    char *forged = pool_copy(fuzz_pool(), (str){real_index, index_size});
    for (size_t at = 1; at + sizeof(change) <= size; at += sizeof(change))
        apply(forged, (change){data[at], data[at + 1], data[at + 2], data[at + 3], data[at + 4]});
    write_file(index_file, (str){forged, index_size});
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        if (fuzz_exhaustive || i == data[0] % COUNT_OF(questions))
            fuzz_run(questions[i], "--files-from", tune);
    zoom_as_view_does();
    return 0;
}
