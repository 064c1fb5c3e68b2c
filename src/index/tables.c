/* tests/cli/test_index.py checks that each field of these structs is named here, if only to say why
 * it is left out. */
#include "index/tables.h"

#define CODE_FLAG(c, value) ((value) = code_flag(c, value))

/* What is read is kept among the trace's texts. */
static str code_name(coder *c, trace *t, str name)
{
    buffer room = {.pool = c->block.pool};
    name = code_text(c, name, &room);
    if (!c->reads || !name.ptr)
        return name;
    const uint32_t id = dict_add_str(&t->texts, name);
    pool_free(room.pool, room.bytes);
    return id == NO_ID ? STR("") : dict_str(&t->texts, id);
}

#define CODE_NAME(c, t, name) ((name) = code_name(c, t, name))

static const char *code_string(coder *c, pool *p, const char *text)
{
    return code_text(c, text ? str_of(text) : (str){0}, &(buffer){.pool = p}).ptr;
}

/* Only for resolving: `last_moment`, `last_whole_task`, `llvm_totals`. */
static void code_thread(coder *c, trace *t, thread_info *thread)
{
    CODE(c, thread->events);
    CODE(c, thread->samples);
    CODE(c, thread->clang_totals);
    CODE(c, thread->torch_spans);
    CODE(c, thread->critical_path_steps);
    CODE(c, thread->slice_classes);
    CODE(c, thread->recorded.events);
    CODE(c, thread->recorded.samples);
    CODE(c, thread->recorded.lost_classes);
    CODE(c, thread->classes_in_lane);
    CODE(c, thread->tasks);
    CODE(c, thread->process);
    CODE(c, thread->profile);
    CODE_FLAG(c, thread->repeats_work);
    CODE_FLAG(c, thread->has_slices);
    CODE_FLAG(c, thread->slices_nest);
    CODE_FLAG(c, thread->named);
    CODE_NAME(c, t, thread->name);
    CODE_NAME(c, t, thread->url);
    CODE_NAME(c, t, thread->script);
}

static void code_process(coder *c, trace *t, process_info *process)
{
    CODE_NAME(c, t, process->name);
    CODE_NAME(c, t, process->url);
    CODE_FLAG(c, process->is_page);
    CODE_FLAG(c, process->url_is_main);
}

/* Only for resolving: `nodes`, `built`, `has_states`, `is_first`. */
static void code_tree(coder *c, trace *t, call_tree **place)
{
    if (!code_flag(c, *place && (*place)->built))
        return;
    call_tree *tree = *place = c->reads ? POOL_NEW(t->tree_pool, call_tree) : *place;
    if (!tree)
        return;
    tree->large_ids.pool = t->tree_pool;
    CODE_VEC(c, t->tree_pool, tree->ticks);
    CODE_VEC(c, t->tree_pool, tree->hits);
    CODE_VEC(c, t->tree_pool, tree->by_small_id);
    code_dict(c, &tree->large_ids);
    CODE_VEC(c, t->tree_pool, tree->by_large_id);
}

/* Blocks of samples take the place of `nodes` and `times`, and of all that times and sorts them:
 * `usual_interval`, `longest_interval`, `idle_stack`, `all_times`, `older_most`, `recent_most`,
 * `last_checkpoint`, `far_out_of_order`. */
static void code_profile(coder *c, trace *t, profile *p)
{
    CODE(c, p->thread);
    CODE(c, p->label);
    CODE(c, p->rank);
    CODE(c, p->offset);
    CODE(c, p->start);
    CODE(c, p->end);
    CODE(c, p->lines.count);
    CODE(c, p->columns.count);
    CODE(c, p->unknown_samples);
    CODE_FLAG(c, p->absolute_times);
    CODE_FLAG(c, p->untimed);
    p->is_in_blocks = c->reads;
    if (code_flag(c, p->tree && p->tree == t->shared_tree))
        p->tree = t->shared_tree;
    else
        code_tree(c, t, &p->tree);
}

/* Only for resolving: `has_hermes_members`, `first_span_offset`, `first_span_byte`. */
static void code_facts(coder *c, trace *t, document_facts *facts)
{
    CODE(c, facts->format);
    CODE(c, facts->events);
    CODE(c, facts->start_time);
    CODE(c, facts->end_time);
    CODE(c, facts->rank);
    CODE(c, facts->logged_steps);
    CODE_FLAG(c, facts->has_torch_members);
    CODE_FLAG(c, facts->embeds_scripts);
    CODE_FLAG(c, facts->damaged);
    CODE_FLAG(c, facts->is_one_array);
    CODE_FLAG(c, facts->has_metadata);
    CODE_FLAG(c, facts->is_bare);
    CODE_FLAG(c, facts->left_open);
    for (int field = 0; field < METADATA_FIELDS; field++)
        CODE_NAME(c, t, facts->metadata[field]);
}

static void code_cut(coder *c, trace *t, cut_facts *cut)
{
    code_text(c, buffer_str(&cut->json), &cut->json);
    cut->range = code_string(c, t->pool, cut->range);
    CODE(c, cut->zero);
    CODE(c, cut->end);
    CODE(c, cut->kept);
    CODE(c, cut->range_start);
    CODE(c, cut->range_end);
    CODE(c, cut->range_ending);
    CODE(c, cut->range_thread);
    CODE_FLAG(c, cut->has_closing_samples);
}

static void code_names(coder *c, trace *t)
{
    dict *const dicts[] = {&t->labels,     &t->texts,       &t->frames,
                           &t->thread_ids, &t->profile_ids, &t->process_ids};
    for (size_t i = 0; i < COUNT_OF(dicts); i++)
        code_dict(c, dicts[i]);
    if (c->reads)
        t->label_classes = POOL_ARRAY(t->labels.pool, event_class, dict_count(&t->labels));
    if (t->label_classes)
        code_bytes(c, t->label_classes, dict_count(&t->labels) * sizeof(event_class));
}

static void code_threads(coder *c, trace *t)
{
    CODE_LENGTH(c, t->pool, t->threads, sizeof(uint64_t));
    for (size_t id = 0; id < t->threads.count; id++)
        code_thread(c, t, &t->threads.items[id]);
    CODE_LENGTH(c, t->pool, t->processes, sizeof(uint64_t));
    for (size_t id = 0; id < t->processes.count; id++)
        code_process(c, t, &t->processes.items[id]);
    CODE_VEC(c, t->pool, t->thread_order);
    CODE(c, t->page.main_thread);
    CODE(c, t->page.main_frame);
    CODE_VEC(c, t->pool, t->page.layer_trees);
}

static void code_profiles(coder *c, trace *t)
{
    code_tree(c, t, &t->shared_tree);
    CODE_LENGTH(c, t->pool, t->profiles, sizeof(uint64_t));
    for (size_t id = 0; id < t->profiles.count; id++)
        code_profile(c, t, &t->profiles.items[id]);
    CODE_VEC(c, t->tree_pool, t->stacks);
    CODE_VEC(c, t->tree_pool, t->frame_uses);
    CODE(c, t->unknown_stack);
    CODE(c, t->samples);
}

/* A detail outlives the trace. */
static void code_warnings(coder *c, job *j)
{
    pool *details = pool_create(j, "warnings");
    CODE(c, j->warnings);
    for (int kind = 0; details && kind < WARNING_KINDS; kind++)
        j->warning_detail[kind] = code_string(c, details, j->warning_detail[kind]);
}

/* The query's own: `job`, `path`, `pool`, `tree_pool`, `lock`, `index`, `needs`, `arg_paths`,
 * `arg_values`, `maps_dir`, `clean_frames`, `frame_aliases`, `map_files`, `of_threads`, `writers`,
 * `url_traits`. Only for resolving: `locations`, `packed_pair`, `packed_on_track`,
 * `next_span_offset`, `loses_ends`. Only for a second pass: `whole_slices`. Stored apart: `spool`,
 * `source_maps`, `scripts`. An index has every slice, so it has no `outlines` or `early` pairing.
 */
void code_tables(coder *c, trace *t)
{
    code_names(c, t);
    code_threads(c, t);
    code_profiles(c, t);
    code_facts(c, t, &t->facts);
    code_cut(c, t, &t->cut);
    CODE(c, t->hash_seed);
    CODE(c, t->extent);
    CODE(c, t->task_count);
    CODE(c, t->zero);
    CODE(c, t->end);
    CODE(c, t->pairing.unpaired);
    CODE(c, t->pairing.first_unpaired);
    CODE_FLAG(c, t->pairing.crosses_families);
    CODE_FLAG(c, t->is_full_of_tasks);
    CODE_FLAG(c, t->left_open);
    CODE_FLAG(c, t->has_timeline);
    CODE(c, t->producer);
    CODE_NAME(c, t, t->compiled);
    CODE_NAME(c, t, t->project);
    code_warnings(c, t->job);
}

void code_source_maps(coder *c, store *maps)
{
    char piece[16 * KIB];
    uint64_t size = store_size(maps);
    CODE(c, size);
    for (uint64_t at = 0; at < size && coder_is_ok(c); at += sizeof piece) {
        const size_t len = min_size(sizeof piece, size - at);
        if (!c->reads && !store_read(maps, at, piece, len))
            return;
        code_bytes(c, piece, len);
        if (c->reads)
            store_append(maps, piece, len);
    }
}
