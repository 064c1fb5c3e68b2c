/* The server of `mcp`: its lines, messages and arguments. It may read testdata/awkward. */
#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"
#include "mcp/mcp.h"

/* A statement may rightly run for ever. */
static bool may_never_end(str text)
{
    return str_find(text, "\"query\"");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const str text = fuzz_begin(data, size);
    if (!fuzz_exhaustive && may_never_end(text))
        return 0;
    const int requests = memfd_create("requests", 0), replies = memfd_create("replies", 0);
    query q;
    REQUIRE(file_write_at(requests, text.ptr, text.len, 0) && query_init(&q));
    REQUIRE(VEC_PUSH(q.pool, q.options.inputs, "testdata/awkward"));
    REQUIRE(mcp_serve(&q, requests, replies));
    query_release(&q);

    const size_t written = (size_t)lseek(replies, 0, SEEK_CUR);
    char *all = pool_alloc(fuzz_pool(), written + PADDING);
    REQUIRE(all && file_read_at(replies, all, written, 0) == (ssize_t)written);
    REQUIRE(written == 0 || all[written - 1] == '\n');
    buffer line = {.pool = fuzz_pool()};
    for (str rest = {all, written}; rest.len;) {
        REQUIRE(buffer_set(&line, str_split(&rest, '\n')) && is_valid_json(buffer_str(&line)));
        REQUIRE(str_find(buffer_str(&line), "{\"jsonrpc\":\"2.0\",\"id\":"));
    }
    close(requests);
    close(replies);
    return 0;
}
