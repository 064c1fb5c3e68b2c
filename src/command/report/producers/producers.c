/* The producers that have a report of their own. */
#include "command/report/producers/producer_report.h"

/* The first that recognises the inputs has them. Ninja's report goes before any of these. */
static const producer *const producers[] = {
    &clang_producer,   &parallel_tsc_producer, &tsc_producer,     &bazel_producer,
    &pytorch_producer, &spans_producer,        &moments_producer,
};

const producer *producer_of_report(const report *r, const producer_count *inputs)
{
    for (size_t i = 0; i < COUNT_OF(producers); i++) {
        const producer *p = producers[i];
        if ((p->id ? p->id == main_producer(inputs) : !inputs->files[PRODUCER_NINJA]) &&
            (!p->recognises || p->recognises(r)))
            return p;
    }
    return NULL;
}
