#include "command/report/producers/producer.h"

bool report_is_all_from(const report *r, const char *name)
{
    bool all = true;
    table_cursor c = table_open(r->query->result.inputs);
    for (const cell *row; all && (row = table_next(&c));)
        all = str_is(text_of(row[INPUT_PRODUCER]), name);
    table_close(&c);
    return all;
}
