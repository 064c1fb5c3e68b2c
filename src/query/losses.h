/* Finds the runs that a command would otherwise miss without a word. docs/runs-and-noise.md has the
 * rules. */
#ifndef QUERY_LOSSES_H
#define QUERY_LOSSES_H

#include "query/answer_file.h"

typedef enum { FILE_WAS_LOST, FILE_WAS_TRACE, FILE_WAS_SUMMARY, FILE_WAS_NO_TRACE } file_outcome;

typedef struct {
    file_outcome outcome;
    uint32_t cause;  /* why it was no trace */
    uint64_t offset; /* of that, or NO_OFFSET */
    /* It is one of a Node process's threads, and lacks what was asked for, which `cause` says. */
    bool is_unmatched_thread;
} file_fate;

/* What became of each file of a list. */
typedef struct {
    const input_list *files;
    file_fate *of; /* by file */
    dict causes;
} file_fates;

/* Once all files are read: passes over each that was no trace with a note, unless it stands where a
 * run should, which is a loss. So is a folder that does, and a run that recorded nothing. */
bool settle_losses(const plan *asked, const file_fates *fates);

#endif
