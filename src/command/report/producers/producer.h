/* A report for one tool's traces, such as clang's. It takes the place of the findings about a
 * browser. To add one, write a `const producer` in a file of this folder, and list it in
 * producers.c. */
#ifndef COMMAND_REPORT_PRODUCERS_PRODUCER_H
#define COMMAND_REPORT_PRODUCERS_PRODUCER_H

#include "command/report/report.h"

/* The rows of an ordinary command. All sections share one further pass over the files, and the
 * user's selectors apply to each. */
typedef struct {
    /* For people, such as "Headers". Without one, only say() and programs see the rows. */
    const char *title;

    /* As typed, without "hotspan" and the files: "top --where name=Source --by arg:detail". Single
     * quotes hold a word together. It names the section, and is shown so that it can be run. */
    const char *command;

    size_t rows;         /* that text shows if it has room; other formats show more */
    uint64_t columns;    /* those shown to people: a GRID_BIT() of each index, or 0 for all */
    bool needs_all_rows; /* say() gets them all, whatever -n is */

    /* Answers in place of the command's own analysis, with the command's selectors; or NULL. */
    const analysis *analysis;

    /* Makes what people see in place of the section's own rows, from those of all sections; or
     * NULL. The table is from producer_table(). */
    table *(*present)(report *r, table *const *rows);
    bool names_may_be_cut; /* to fit a terminal, since nobody would paste them */
    bool is_internal;      /* only say() sees its rows */
    bool sifts_rows;       /* present() gets all that pass --name and --min, whatever -n is */
} producer_section;

typedef struct {
    /* Over half of the traces must be its, and the report is then of those. PRODUCER_UNKNOWN is for
     * a report on all inputs. */
    producer_id id;

    /* What else must hold, from the first pass alone: r->summed, r->metrics and the result's inputs
     * and threads. It may be NULL. */
    bool (*recognises)(const report *r);

    const producer_section *sections;
    size_t section_count;

    /* Adds findings, which stand above the sections; may be NULL. `rows` has a table for each
     * section. End each finding with producer_end_line(). */
    void (*say)(report *r, table *const *rows);

    bool keeps_general_findings; /* its sections join them, and replace only the ranking */
} producer;

#define SECTIONS(array) .sections = (array), .section_count = COUNT_OF(array)

extern const producer ninja_producer, clang_producer, parallel_tsc_producer, tsc_producer,
    bazel_producer, pytorch_producer, spans_producer, moments_producer;

/* A column of all the rows, added up. Nulls add nothing. */
int64_t producer_sum(table *rows, size_t column_index);

/* An empty table for present(), which keeps as many rows as the output has room for: the largest by
 * the column `sort`, or with NULL the first. NULL on failure. */
table *producer_table(report *r, const column *columns, size_t count, const char *sort);

/* For a table with a row for each of `from`: it leaves out as many as that does. */
static inline void producer_count_omitted(table *presented, const table *from)
{
    if (presented->offered == presented->choice.limit)
        table_skip(presented, table_omitted(from));
}

/* A label has at most 8 characters. The finding is written in every format. */
static inline void producer_end_line(report *r, const char *label)
{
    findings_end(r->findings, label, FINDING_PLAIN, KIND_SUMMARY);
}

#endif
