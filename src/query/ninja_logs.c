#include "query/ninja_logs.h"

#include "analysis/build/steps.h"

bool is_named_as_log(const char *path)
{
    return str_ends(name_uncompressed(str_of(path)), &NINJA_LOG_NAME[1]);
}

bool log_answers_beside_traces(const question *q)
{
    return question_is_of_steps(q) || (q->analysis->is_metrics && !q->range && !q->only_for);
}

producer_id main_producer(const producer_count *count)
{
    uint64_t all = 0;
    for (producer_id id = 0; id < PRODUCERS; id++)
        all += id == PRODUCER_NINJA ? 0 : count->files[id];
    for (producer_id id = 0; id < PRODUCERS; id++)
        if (id != PRODUCER_NINJA && 2 * count->files[id] > all)
            return id;
    return PRODUCER_UNKNOWN;
}

producer_count count_producers(table *inputs)
{
    producer_count count = {0};
    table_cursor c = table_open(inputs);
    for (const cell *row; (row = table_next(&c));)
        count.files[producer_named(text_of(row[INPUT_PRODUCER]))]++;
    return count;
}

static bool asks_only_for_steps(const plan *asked)
{
    bool only = asked->question_count && !asked->visit;
    for (size_t i = 0; i < asked->question_count; i++)
        only &= question_is_of_steps(&asked->questions[i]);
    return only;
}

reading_order put_logs_last(pool *p, const plan *asked, const input_list *files)
{
    const input_file *end = files->items + files->count;
    reading_order order = {*files, files->count};
    size_t logs = 0;
    for (size_t i = 0; i < files->count; i++)
        logs += is_named_as_log(files->items[i].path);
    input_file *sorted =
        logs && !asked->writes_index ? POOL_ARRAY(p, input_file, files->count) : NULL;
    if (!sorted)
        return order;
    const bool skips_folders = asks_only_for_steps(asked);
    size_t count = 0;
    for (const input_file *file = files->items; file < end; file++)
        if (!is_named_as_log(file->path) && (file->named || !skips_folders))
            sorted[count++] = *file;
    order.files.items = sorted;
    order.files.count = count;
    for (const input_file *file = files->items; file < end; file++)
        if (is_named_as_log(file->path))
            sorted[count++] = *file;
    order.count_with_logs = count;
    return order;
}

void let_logs_in(reading_order *order, plan *asked)
{
    const recording_list *read = asked->recordings;
    for (size_t i = 0; i < read->all.count; i++)
        asked->logs_are_beside_traces |= read->all.items[i].producer != PRODUCER_NINJA;
    bool has_use = !asked->logs_are_beside_traces || asked->visit_takes_steps;
    for (size_t i = 0; i < asked->question_count; i++)
        has_use |= log_answers_beside_traces(&asked->questions[i]);
    if (!has_use || order->files.count == order->count_with_logs)
        return;
    order->files.count = order->count_with_logs;
    for (size_t i = 0; !asked->is_second_pass && i < read->all.count; i++)
        if (read->all.items[i].producer == PRODUCER_CLANG && !read->all.items[i].summary_path)
            (void)VEC_PUSH(read->pool, asked->traces_of_clang, read->all.items[i].place.ptr);
}
