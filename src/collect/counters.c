#include "collect/collector.h"
void collect_counter(collector *c, const event *e, uint32_t thread)
{
    (void)c, (void)e, (void)thread;
}
void collect_page_counters(collector *c, const event *e, uint32_t thread)
{
    (void)c, (void)e, (void)thread;
}
