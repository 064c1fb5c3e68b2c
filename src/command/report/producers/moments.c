/* The report on a trace with no slices, samples or spans: it names what there is. */
#include "analysis/instants.h"
#include "command/report/producers/producer.h"

static const producer_section sections[] = {
    {"Counters", "list counters", 12},
    {"Instants", "top --by size --sort count", 12, .analysis = &instant_counts},
};

static bool recognises(const report *r)
{
    return table_row_count(r->summed[REPORT_WITHOUT_LENGTHS].rows) ==
           table_row_count(r->query->result.inputs);
}

const producer moments_producer = {
    .recognises = recognises, SECTIONS(sections), .keeps_general_findings = true};
