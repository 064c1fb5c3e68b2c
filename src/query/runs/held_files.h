/* Keeps the answers about files until all have been read, and gives them back run by run. The files
 * of a run need not be named together, so the answers wait in a spool, which is mostly on disk. */
#ifndef QUERY_RUNS_HELD_FILES_H
#define QUERY_RUNS_HELD_FILES_H

#include "query/answer_file.h"
#include "query/runs/names.h"

/* Files come back in the order of their groups. Within a group, the profiles of one Node process
 * stand together, oldest first. */
typedef struct {
    uint64_t group;
    uint32_t folder;
    bool is_node_profile;
    node_profile_name node;
    const char *path, *summary_path; /* the second may be NULL */
} held_file;

typedef struct {
    pool *pool;
    const plan *asked;
    const analysis **used; /* by question; NULL for one whose answers are not kept */
    table **like;          /* by question; an empty table with the columns of its rows */
    uint64_t *dropped;     /* by question: how many rows summaries dropped from its answers */
    spool records;
    uint64_t record_count;
    buffer packed;

    spool_cursor cursor;
    const record *next;
    buffer paths; /* of the file that was last given back */
    VEC(cell) row;
} held_files;

bool held_files_init(held_files *h, pool *p, const plan *asked);

/* Call trees are not kept. All files must have rows of the same analysis for a question, or none.
 */
bool held_files_add(held_files *h, const held_file *file, const file_answers *answered);

/* Ends the adding, and starts giving the files back. */
bool held_files_open(held_files *h);

/* False at the end. The file's paths last until the next call. */
bool held_files_next(held_files *h, held_file *file);

/* The next row about that file, which lasts until the next call; NULL after its last. */
const cell *held_files_next_row(held_files *h, size_t *question_index);

#endif
