#include "query/picture_questions.h"

#include "analysis/build/slice_subjects.h"
#include "query/ninja_logs.h"

enum { FEWEST_SUBJECTS = 200 };

static const producer_id producers_by_way[PICTURE_WAYS] = {PRODUCER_UNKNOWN, PRODUCER_CLANG,
                                                           PRODUCER_TSC, PRODUCER_BAZEL};

size_t picture_way_of(producer_id producer)
{
    size_t way = PICTURE_WAYS - 1;
    while (way != PLAIN_PICTURE && producers_by_way[way] != producer)
        way--;
    return way;
}

question picture_question(const question *plain, size_t way, uint64_t *most_events)
{
    if (way == PLAIN_PICTURE)
        return *plain;
    return (question){plain->analysis->combine == COMBINE_TREE ? &subject_tree : &top_subjects,
                      plain->settings,
                      plain->range,
                      plain->choice,
                      .argument = most_events,
                      .only_for = producers_by_way[way]};
}

uint64_t events_with_subjects(uint64_t files)
{
    return max_size(MOST_EVENTS_WITH_SUBJECTS / max_size(files, 1), FEWEST_SUBJECTS);
}

static void remark_on_other_producers(query *q, const producer_count *count, producer_id drawn)
{
    uint64_t others = 0;
    for (producer_id id = 0; id < PRODUCERS; id++)
        others += id == drawn || id == PRODUCER_NINJA ? 0 : count->files[id];
    if (others)
        q->result.remark = pool_printf(
            q->pool, "only the traces of %s are drawn; --by event draws the other %s too",
            producer_traits_of[drawn].name, format_count((int64_t)others).text);
}

bool sum_tree_for_picture(query *q, summed_question *tree)
{
    const options *o = &q->options;
    input_list files = {0};
    if (!query_list_inputs(q, 0, &files))
        return false;
    uint64_t most_events = events_with_subjects(files.count);
    summed_question ways[PICTURE_WAYS];
    for (size_t way = 0; way < PICTURE_WAYS; way++) {
        ways[way] = *tree;
        ways[way].question = picture_question(&tree->question, way, &most_events);
    }
    const bool is_grouped = o->by || o->fold || o->native;
    if (!sum_over_files((plan){.query = q}, &files, ways, is_grouped ? 1 : PICTURE_WAYS))
        return false;
    const producer_count count = count_producers(q->result.inputs);
    const size_t way = is_grouped ? PLAIN_PICTURE : picture_way_of(main_producer(&count));
    if (way != PLAIN_PICTURE)
        remark_on_other_producers(q, &count, producers_by_way[way]);
    tree->used = ways[way].used;
    tree->used.argument = NULL;
    tree->rows = ways[way].rows;
    return true;
}
