#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/dict.h"
#include "base/file.h"
#include "base/utf8.h"
#include "cli/cli.h"
#include "format/document.h"
#include "json/strict.h"

/* Sanitizers must still be heard while descriptor 2 is captured. */
__attribute__((weak)) void __sanitizer_set_report_fd(void *fd); /* NOLINT */

bool fuzz_exhaustive;

static resources shared;
static job current;
static pool *memory;
static uint64_t choices;
static int input_fd, output_fd, real_output_fd, errors_fd, real_errors_fd;
static const char *running = "";

void fuzz_fail(const char *file, int line, const char *rule)
{
    fprintf(stderr, "%s:%d: broken: %s\nlast command: %s\n", file, line, rule, running);
    abort();
}

str fuzz_begin(const uint8_t *data, size_t size)
{
    if (memory) {
        job_release(&current);
    } else {
        resources_init(&shared);
        input_fd = memfd_create("input", 0);
        output_fd = memfd_create("output", 0);
        real_output_fd = dup(STDOUT_FILENO);
        errors_fd = memfd_create("errors", 0);
        real_errors_fd = dup(STDERR_FILENO);
        if (__sanitizer_set_report_fd)
            __sanitizer_set_report_fd((void *)(intptr_t)real_errors_fd);
    }
    job_init(&current, &shared, NULL);
    memory = pool_create(&current, "fuzzing");
    running = "";
    /* No larger than promised, so that a sanitizer sees a read beyond the padding. */
    char *copy = pool_alloc(memory, size + PADDING);
    REQUIRE(copy);
    memcpy(copy, data, size);
    choices = hash_key(1, (dict_key){.a = {copy, size}});
    return (str){copy, size};
}

pool *fuzz_pool(void)
{
    return memory;
}

size_t fuzz_choice(size_t bound)
{
    choices = choices * UINT64_C(6364136223846793005) + 1;
    return (size_t)(choices >> 33) % bound;
}

void fuzz_set_file(str content)
{
    REQUIRE(ftruncate(input_fd, 0) == 0 && file_write_at(input_fd, content.ptr, content.len, 0));
}

bool is_valid_json(str padded)
{
    const char *end = str_end(padded);
    const char *after = strict_value(strict_space(padded.ptr, end), end, 2 * JSON_MAX_DEPTH);
    return after && after <= end && strict_space(after, end) == end;
}

/* Valid UTF-8 that cannot steer a terminal. */
static bool is_harmless(str text)
{
    while (text.len) {
        const bool replacement = str_starts(text, REPLACEMENT_UTF8);
        const uint32_t code = utf8_take(&text);
        if ((code == REPLACEMENT_CHARACTER && !replacement) ||
            (code < 0x20 && !(code && strchr("\n\r\t", (int)code))))
            return false;
    }
    return true;
}

static str take_output(int fd)
{
    const size_t size = (size_t)lseek(fd, 0, SEEK_CUR);
    char *text = pool_alloc(memory, size + PADDING);
    REQUIRE(text && file_read_at(fd, text, size, 0) == (ssize_t)size);
    lseek(fd, 0, SEEK_SET);
    return (str){text, size};
}

static outcome run_captured(int argc, char **argv)
{
    dup2(output_fd, STDOUT_FILENO);
    dup2(errors_fd, STDERR_FILENO);
    const int status = cli_run(argc, argv);
    dup2(real_output_fd, STDOUT_FILENO);
    dup2(real_errors_fd, STDERR_FILENO);
    return (outcome){status, take_output(output_fd), take_output(errors_fd)};
}

outcome fuzz_run(const char *words, const char *last, const char *tune)
{
    char *argv[32] = {"hotspan"};
    int argc = 1;
    for (str rest = str_of(words); rest.len;)
        argv[argc++] = pool_copy(memory, str_split(&rest, ' '));
    if (last)
        argv[argc++] = pool_copy(memory, str_of(last));
    argv[argc++] = pool_printf(memory, "/proc/self/fd/%d", input_fd);
    running = pool_printf(memory, "HOTSPAN_TUNE=%s hotspan %s %s", tune, words, last ? last : "");
    setenv("HOTSPAN_TUNE", tune, true);

    const outcome result = run_captured(argc, argv);
    REQUIRE(result.status == 0 || result.status == 2 || result.status == 3);
    REQUIRE(result.status == 0 || str_starts(result.err, "hotspan: "));
    REQUIRE(is_harmless(result.err));
    if (result.status != 2) {
        REQUIRE(strstr(words, "pprof") || is_harmless(result.out));
        const bool is_json = str_ends(str_of(words), "-f json") || strstr(words, "-f cpuprofile");
        REQUIRE(!is_json || is_valid_json(result.out));
    }
    return result;
}

void fuzz_run_commands(const char *const *commands, size_t count)
{
    static const char tune[] = "block=16K,sort=64,samples=16";
    if (fuzz_run("report", "-j1", tune).status == 2)
        return;
    for (size_t i = 0; i < (fuzz_exhaustive ? count : 2); i++)
        fuzz_run(commands[fuzz_exhaustive ? i : fuzz_choice(count)], "-j1", tune);
}

/* Each piece is a block of its own, so that a sanitizer sees a read beyond it. */
warning_set fuzz_read_in_chunks(str bytes, size_t chunk, sink to)
{
    job j;
    job_init(&j, pool_job(fuzz_pool())->resources, NULL);
    document *d = document_create(pool_create(&j, "fuzzing"), to);
    for (size_t at = 0; d && at < bytes.len; at += chunk) {
        const size_t len = min_size(chunk, bytes.len - at);
        char *piece = malloc(len);
        REQUIRE(piece);
        document_feed(d, (str){memcpy(piece, bytes.ptr + at, len), len});
        free(piece);
    }
    document_facts facts;
    if (d)
        document_finish(d, false, &facts);
    const warning_set warnings = j.warnings;
    job_release(&j);
    return warnings;
}
