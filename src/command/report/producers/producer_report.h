/* How the report finds its producer, asks that producer's questions, and lays out the answers. */
#ifndef COMMAND_REPORT_PRODUCERS_PRODUCER_REPORT_H
#define COMMAND_REPORT_PRODUCERS_PRODUCER_REPORT_H

#include "command/report/producers/producer.h"
#include "input/pipe_copies.h"
#include "query/ninja_logs.h"
#include "render/output.h"

/* A section that has a title and rows. */
typedef struct {
    const producer_section *section;
    table *rows;
    str command; /* with the files and the selectors */
} shown_section;

typedef struct producer_report {
    /* That of the traces, with the sections of Ninja's after its own if there is a log. Its
     * id and its say() are none if only the log has a report. */
    const producer *producer;
    size_t first_of_log;      /* or the count of sections */
    uint64_t traces_left_out; /* since others wrote them */
    const char **commands;    /* by section, with --name and --min where they apply */
    table **rows;             /* by section */
    VEC(shown_section) shown;
} producer_report;

/* producers.c: NULL if the general report suits the traces best. */
const producer *producer_of_report(const report *r, const producer_count *inputs);

/* If a producer recognises the inputs, reads them again and sets r->of_producer. */
bool producer_report_run(report *r, pipe_copies *copies);

static inline bool report_has_general_findings(const report *r)
{
    return !r->of_producer || r->of_producer->producer->keeps_general_findings;
}

/* Adds the producer's findings, and makes what people see of its sections. */
void producer_report_say(report *r);

/* Adds its sections to the result, if there is a producer. */
bool producer_report_add_sections(const report *r);

/* layouts.c. Text takes at most `lines`, unless -n was given. */
void put_producer_text(output *out, const report *r, size_t lines);
void put_producer_markdown(output *out, const report *r);

#endif
