/* What the fuzz targets share. A broken rule aborts, which is what libFuzzer looks for. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "base/vec.h"
#include "format/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(rule) ((rule) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #rule))
_Noreturn void fuzz_fail(const char *file, int line, const char *rule);

/* Set when a corpus is replayed: an input then meets every command rather than a few. */
extern bool fuzz_exhaustive;

/* Frees what the previous input used, and returns a padded copy of this one. */
str fuzz_begin(const uint8_t *data, size_t size);
pool *fuzz_pool(void);

/* A number that depends on the input alone, so that a finding can be replayed. */
size_t fuzz_choice(size_t bound);

/* Reads a document in pieces of that size, and gives its warnings. */
warning_set fuzz_read_in_chunks(str bytes, size_t chunk, sink to);

/* The one input file of the commands that follow. */
void fuzz_set_file(str content);

typedef struct {
    int status;
    str out, err;
} outcome;

/* Runs the command line in this process, and checks what holds for every run. `words` are split at
 * spaces; `last`, if there is one, is not. `tune` is a HOTSPAN_TUNE. */
outcome fuzz_run(const char *words, const char *last, const char *tune);

/* Runs the report, and then some of the commands if the file can be read at all. */
void fuzz_run_commands(const char *const *commands, size_t count);

bool is_valid_json(str padded);

#endif
