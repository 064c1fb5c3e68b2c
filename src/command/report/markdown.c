/* The report as Markdown. */
#include "command/report/producers/producer_report.h"
#include "render/formats.h"

void put_report_markdown(output *out, const result *r)
{
    const report *own = r->for_layouts;
    if (report_has_general_findings(own))
        render_markdown(out, r);
    else
        put_producer_markdown(out, own);
}
