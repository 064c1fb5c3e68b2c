#include "format/sniff.h"

#include "json/string.h"

#define PLAYWRIGHT_TRACE                                                                           \
    "a Playwright trace, which holds actions and no profile; open it with npx playwright "         \
    "show-trace, or record with browser.startTracing()"

enum { OPENING_BYTES = 32 };
enum { TAR_MAGIC_AT = 257, ZIP_NAME_LENGTH_AT = 26, ZIP_NAME_AT = 30, SHA1_DIGITS = 40 };

bool sniff_is_binary(str head)
{
    for (size_t i = 0; i < head.len; i++)
        if ((unsigned char)head.ptr[i] < ' ' && !strchr("\t\r\n", head.ptr[i] ? head.ptr[i] : 'x'))
            return true;
    return false;
}

/* POSIX and GNU end the word differently. Both use a NUL, which JSON text never has. */
static bool is_tar(str head)
{
    const str magic = str_from(head, min_size(head.len, TAR_MAGIC_AT));
    return str_equal(str_first(magic, 6), STR("ustar\0")) ||
           str_equal(str_first(magic, 8), STR("ustar  \0"));
}

/* Judges by the name of the first entry: one of Playwright's logs, or a resource of a page. */
static bool is_playwright_zip(str head)
{
    if (!str_starts(head, "PK\x03\x04") || head.len < ZIP_NAME_AT)
        return false;
    const unsigned char *length = (const unsigned char *)head.ptr + ZIP_NAME_LENGTH_AT;
    const str name = str_first(str_from(head, ZIP_NAME_AT), length[0] + 256u * length[1]);
    if (!str_starts(name, "resources/"))
        return str_is(name, "test.trace") || str_ends(name, "trace.trace") ||
               str_ends(name, "trace.network") || str_ends(name, "trace.stacks");
    const str resource = str_from(name, strlen("resources/"));
    size_t digits = 0;
    while (digits < resource.len && hex_value(resource.ptr[digits]) >= 0)
        digits++;
    return digits == SHA1_DIGITS || str_starts(resource, "page@") || str_starts(resource, "src@");
}

static str past_varint(str bytes)
{
    size_t len = 0;
    while (len < bytes.len && (bytes.ptr[len++] & 0x80))
        ;
    return str_from(bytes, len);
}

/* Its first field is a plane, which starts with its id, unless that is 0, and then its name. */
bool sniff_is_xplane(str head)
{
    if (!str_starts(head, "\x0a"))
        return false;
    str plane = past_varint(str_from(head, 1));
    if (str_starts(plane, "\x08"))
        plane = past_varint(str_from(plane, 1));
    const str name = str_starts(plane, "\x12") ? past_varint(str_from(plane, 1)) : STR("");
    return str_starts(name, "/host:") || str_starts(name, "/device:") ||
           str_starts(name, "Task Environment");
}

bool sniff_opens_json(str head)
{
    const str text = str_trim(head);
    return text.len == 0 || text.ptr[0] == '{' || text.ptr[0] == '[';
}

bool sniff_opens_comment(str head)
{
    return str_starts(str_trim(head), "//") || str_starts(str_trim(head), "/*");
}

const char *sniff_head(str head)
{
    static const struct {
        const char *magic, *what;
    } kinds[] = {
        {"PK\x03\x04", "a zip archive; unpack it first with unzip, and name the folder"},
        {"PK\x05\x06", "a zip archive with nothing in it"},
        {"BZh", "bzip2 data; unpack it first, or pipe it in"},
        {"\xfd"
         "7zXZ",
         "xz data; unpack it first, or pipe it in"},
        {"\x1f\x8b", "gzip data where JSON text is expected"},
        {"PERFILE", "a Linux perf recording, not a trace"},
        {"v8-version,", "a V8 tick log from --prof; record with --cpu-prof instead"},
        {"version https://git-lfs", "a Git LFS pointer, not the file itself; run git lfs pull"},
    };
    if (is_tar(head))
        return "a tar archive; unpack it first with tar -xf, and name the folder";
    if (sniff_is_xplane(head))
        return "an XPlane profile of TensorFlow or JAX; name the .trace.json.gz beside it, which "
               "JAX writes, or open it with xprof";
    if (is_playwright_zip(head))
        return PLAYWRIGHT_TRACE;
    /* Further on, a control byte may be damage in a trace that can still be read. */
    head = str_first(head, OPENING_BYTES);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (str_starts(head, kinds[i].magic))
            return kinds[i].what;
    if (sniff_opens_json(head))
        return NULL;
    if (sniff_is_binary(head))
        return "binary data, not a trace or CPU profile";
    return str_trim(head).ptr[0] == '<' ? "HTML or XML, not a trace or CPU profile"
                                        : "not JSON, so not a trace or CPU profile";
}

bool sniff_is_json(str head)
{
    /* A binary Perfetto trace starts with a newline. */
    return head.len >= OPENING_BYTES && head.ptr[0] != '\n' && !sniff_is_binary(head) &&
           !sniff_head(head);
}

const char *sniff_foreign_trace(str head)
{
    /* Next.js writes an array of spans to a line. Long tags can push traceId out of sight. */
    if (str_starts(str_trim(head), "[") && str_find(head, "\"duration\"") &&
        str_find(head, "\"timestamp\"") && str_find(head, "\"id\"") && str_find(head, "\"tags\"") &&
        !str_find(head, "\"localEndpoint\"")) /* Zipkin's spans are alike but for this. */
        return "a Next.js build trace; convert it with scripts/trace-to-event-format from the "
               "Next.js repository, or profile the build with: hotspan record -- npx next build";
    /* Playwright's logs have an object to a line, and these are the types that come first. */
    if (str_starts(head, "{") &&
        (str_find(head, "\"context-options\"") || str_find(head, "\"resource-snapshot\"") ||
         (str_find(head, "\"before\"") && str_find(head, "\"callId\""))))
        return PLAYWRIGHT_TRACE;
    return NULL;
}

const char *sniff_key(str key)
{
    if (str_is(key, "snapshot"))
        return "a heap snapshot, which holds no stacks; record a heap profile with record --heap";
    if (str_is(key, "mappings"))
        return "a source map, not a trace; name its folder with --maps";
    if (str_is(key, "log"))
        return "a HAR log, not a trace or CPU profile";
    if (str_is(key, "devToolsSnapshot"))
        return "an export of Flutter DevTools; record a trace with flutter run --profile "
               "--trace-to-file=app.pftrace, or write the bytes of its performance.traceBinary to "
               "a file";
    if (str_is(key, "rocprofiler-sdk-tool"))
        return "rocprofv3's own JSON, which has no trace events; record with --output-format "
               "pftrace";
    if (str_is(key, "lighthouseVersion"))
        return "a Lighthouse report; --save-assets writes its trace beside it";
    return NULL;
}
