#include "index/by_need.h"
#include "index/runs.h"
#include "index/validation.h"

typedef struct {
    outside_runs calls;
    const trace *trace;
    const block_file *file;
    run_list list;
} attached_runs;

static bool load_next_page(const attached_runs *from, outside_place *at, time_window wanted)
{
    const stored_run *run = &from->list.runs.items[at->run];
    while (at->next_page < run->page_count) {
        const directory_entry *page = &from->list.pages.items[run->first_page + at->next_page++];
        at->next_entry = 0;
        if (windows_touch(page->touches, wanted))
            return block_read(from->file, page->block, &at->page).len > 0;
    }
    return false;
}

static bool find_segment(const attached_runs *from, outside_place *at, time_window wanted,
                         segment_link *found)
{
    do {
        for (directory_entry entry; at->next_entry < at->page.len / sizeof entry;) {
            memcpy(&entry, at->page.bytes + at->next_entry++ * sizeof entry, sizeof entry);
            *found = entry.block;
            if (windows_touch(entry.touches, wanted))
                return true;
        }
    } while (load_next_page(from, at, wanted));
    at->page.len = 0;
    return false;
}

static str read_segment(const outside_runs *runs, outside_place *at, time_window wanted,
                        buffer *into)
{
    const attached_runs *from = (const attached_runs *)runs;
    segment_link found;
    into->len = 0;
    if (find_segment(from, at, wanted, &found) &&
        !records_are_valid(from->trace, from->list.runs.items[at->run].lane,
                           block_read(from->file, found, into))) {
        refuse_index(pool_job(into->pool));
        into->len = 0;
    }
    return buffer_str(into);
}

static bool run_is_valid(const trace *t, const run_list *list, const stored_run *run)
{
    return run->lane < lane_of((uint32_t)dict_count(&t->thread_ids), 0) &&
           needs_of_lane(run->lane) && run->page_count <= list->pages.count &&
           run->first_page <= list->pages.count - run->page_count;
}

/* It takes the next place among those that are kept. */
static bool attach_run(trace *t, attached_runs *to, stored_run run)
{
    if (!VEC_COVER(t->spool.pool, t->spool.lanes, run.lane))
        return false;
    spool_lane *lane = &t->spool.lanes.items[run.lane];
    const size_t place = to->list.runs.count++;
    to->list.runs.items[place] = run;
    if (!lane->is_outside)
        *lane = (spool_lane){.is_outside = true, .first_outside_run = (uint32_t)place};
    lane->given_up |= run.page_count == 0;
    lane->record_count += run.records;
    return lane->first_outside_run + lane->run_count++ == place || refuse_index(t->job);
}

bool runs_attach(trace *t, const block_file *from, run_list list)
{
    attached_runs *attached = POOL_NEW(t->pool, attached_runs);
    if (!attached)
        return false;
    *attached = (attached_runs){{read_segment}, t, from, list};
    attached->list.runs.count = 0;
    t->spool.outside = &attached->calls;
    for (size_t i = 0; i < list.runs.count; i++) {
        const stored_run run = list.runs.items[i];
        if (!run_is_valid(t, &list, &run))
            return refuse_index(t->job);
        if ((run.needs & needs_in_effect(t)) && !attach_run(t, attached, run))
            return false;
    }
    return true;
}

bool runs_verify(const trace *t, job *j, bool (*is_used)(uint32_t lane))
{
    const attached_runs *from = (const attached_runs *)t->spool.outside;
    pool *p = pool_create(j, "buffers");
    buffer segment = {.pool = p};
    outside_place at = {.page.pool = p};
    for (; p && at.run < from->list.runs.count; at.run++) {
        if (is_used && !is_used(from->list.runs.items[at.run].lane))
            continue;
        at.next_page = 0;
        for (segment_link found; !job_failed(j) && find_segment(from, &at, ALL_TIME, &found);)
            block_read(from->file, found, &segment);
    }
    pool_destroy(p);
    return !job_failed(j);
}
