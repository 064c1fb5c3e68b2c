/* Asks the questions of a producer's sections, in one more pass over the files. */
#include "command/report/producers/producer_report.h"

#include "base/shell.h"
#include "command/report/html_panels.h"
#include "query/asking.h"

/* For formats that have more room than a screen. */
enum { ROWS_OF_A_DOCUMENT = 20 };

static size_t row_limit(const query *q)
{
    return q->options.rows == UNKNOWN ? ROWS_OF_A_DOCUMENT : (size_t)q->options.rows;
}

table *producer_table(report *r, const column *columns, size_t count, const char *sort)
{
    const row_choice choice = {.sort = sort, .limit = row_limit(r->query)};
    return table_create(&r->query->job, columns, count, &choice);
}

int64_t producer_sum(table *rows, size_t column_index)
{
    int64_t sum = 0;
    table_cursor c = table_open(rows);
    for (const cell *row; (row = table_next(&c));)
        sum = sum_known(sum, row[column_index].number);
    return sum;
}

static bool can_be_read_again(query *q, const pipe_copies *copies)
{
    for (const pipe_copy *copy = copies->first; copy; copy = copy->next) {
        if (copy->could_not_be_written)
            q->result.remark = "this is the general report, since the pipe could not be copied to "
                               "--temp-dir; name a file to get the one for its producer";
        if (copy->fd < 0)
            return false;
    }
    return true;
}

static bool is_in_report(const producer_report *own, producer_id writer)
{
    const producer_id id = own->producer->id;
    const bool has_log = own->first_of_log < own->producer->section_count;
    return writer == PRODUCER_NINJA || (id ? writer == id : !has_log);
}

/* Only the files that the first pass could read, and no list, which may have been a pipe. */
static bool run_again(query *q, producer_report *own, summed_question *summed, size_t count)
{
    plan again = {.query = q, .is_second_pass = true};
    count += html_panels_ask_of_producer(&again, summed, count);
    input_list files = {0};
    table_cursor c = table_open(q->result.inputs);
    for (const cell *row; (row = table_next(&c));) {
        const bool is_wanted = is_in_report(own, producer_named(text_of(row[INPUT_PRODUCER])));
        const char *path = is_wanted ? pool_copy(q->pool, text_of(row[INPUT_PATH])) : NULL;
        own->traces_left_out += !is_wanted;
        if (path)
            inputs_add(q->pool, &files, path);
    }
    return !job_failed(&q->job) && sum_over_files(again, &files, summed, count);
}

static bool has_names(const analysis *a)
{
    for (size_t i = 0; i < a->column_count; i++)
        if (a->columns[i].role == ROLE_NAME)
            return true;
    return false;
}

/* --name and --min choose among the rows of a ranking, as in the general report. */
static const char *add_row_flags(query *q, const producer_section *s, question *asked)
{
    row_choice *choice = &asked->choice;
    const options *o = &q->options;
    buffer words = {.pool = q->pool};
    shell_add_command(&words, str_of(s->command));
    if (!s->title || s->needs_all_rows)
        return buffer_str(&words).ptr;
    if (o->name && has_names(asked->analysis) && buffer_add_str(&words, STR(" --name"))) {
        choice->name = o->name;
        shell_add_word(&words, str_of(o->name->source));
    }
    if (o->analysis.min != UNKNOWN) {
        choice->min = o->analysis.min;
        buffer_printf(&words, " --min %sus", format_micros(o->analysis.min).text);
    }
    return buffer_str(&words).ptr;
}

static bool ask_for_section(query *q, const producer_section *s, summed_question *asked)
{
    if (!summed_from_line(q, str_of(s->command), asked))
        return false;
    question *own = &asked->question;
    row_choice *choice = &own->choice;
    const analysis *instead = s->analysis                              ? s->analysis
                              : str_starts(str_of(s->command), "stat") ? &stat_row
                                                                       : NULL;
    if (instead)
        *own =
            (question){instead, own->settings, own->range, analysis_order(instead), own->selectors};
    choice->limit = s->needs_all_rows || s->sifts_rows ? 0 : row_limit(q);
    return true;
}

/* NULL on failure. `of_traces` may be NULL. */
static const producer *with_sections_of_log(pool *p, const producer *of_traces)
{
    const size_t first = of_traces ? of_traces->section_count : 0,
                 count = first + ninja_producer.section_count;
    producer_section *sections = POOL_ARRAY(p, producer_section, count);
    producer *both = POOL_NEW(p, producer);
    if (!sections || !both)
        return NULL;
    for (size_t i = 0; i < count; i++)
        sections[i] = i < first ? of_traces->sections[i] : ninja_producer.sections[i - first];
    *both = of_traces ? *of_traces : (producer){0};
    both->sections = sections;
    both->section_count = count;
    return both;
}

bool producer_report_run(report *r, pipe_copies *copies)
{
    query *q = r->query;
    const producer_count inputs = count_producers(q->result.inputs);
    const producer *found = producer_of_report(r, &inputs);
    const size_t first_of_log = found ? found->section_count : 0;
    if (inputs.files[PRODUCER_NINJA])
        found = with_sections_of_log(q->pool, found);
    if (!found || !can_be_read_again(q, copies))
        return !job_failed(&q->job);
    copies->are_whole = true;
    const size_t count = found->section_count;
    producer_report *own = POOL_NEW(q->pool, producer_report);
    summed_question *summed = POOL_ARRAY(q->pool, summed_question, count + HTML_PRODUCER_QUESTIONS);
    if (!own || !summed || !(own->rows = pool_array(q->pool, count, sizeof(table *))) ||
        !(own->commands = pool_array(q->pool, count, sizeof(const char *))))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!ask_for_section(q, &found->sections[i], &summed[i]))
            return false;
        own->commands[i] = add_row_flags(q, &found->sections[i], &summed[i].question);
    }
    own->producer = found;
    own->first_of_log = first_of_log;
    if (!run_again(q, own, summed, count))
        return false;
    for (size_t i = 0; i < count; i++)
        own->rows[i] = summed[i].rows;
    r->of_producer = own;
    return true;
}

static void say_what_is_left_out(report *r)
{
    const producer_report *own = r->of_producer;
    const int64_t count = (int64_t)own->traces_left_out;
    if (count == 0)
        return;
    buffer_printf(r->words, "%s other trace%s left out; name %s alone for %s report",
                  format_count(count).text, count == 1 ? " is" : "s are",
                  count == 1 ? "it" : "them", count == 1 ? "its" : "their");
    findings_end(r->findings, "Also", FINDING_PLAIN, KIND_ALSO);
}

void producer_report_say(report *r)
{
    query *q = r->query;
    producer_report *own = r->of_producer;
    const producer *p = own->producer;
    if (own->first_of_log < p->section_count)
        ninja_producer.say(r, own->rows + own->first_of_log);
    if (p->say)
        p->say(r, own->rows);
    say_what_is_left_out(r);
    /* The log's sections lead. */
    for (size_t place = 0; place < p->section_count; place++) {
        const size_t i = (own->first_of_log + place) % p->section_count;
        const producer_section *s = &p->sections[i];
        table *rows = !s->title ? NULL : s->present ? s->present(r, own->rows) : own->rows[i];
        if (!rows || !table_row_count(rows))
            continue;
        buffer line = {.pool = q->pool};
        report_add_command(r, &line, own->commands[i], STR(""));
        (void)VEC_PUSH(q->pool, own->shown, (shown_section){s, rows, buffer_str(&line)});
    }
}

static bool has_section(const result *outcome, const char *name)
{
    for (size_t i = 0; i < outcome->sections.count; i++)
        if (strcmp(outcome->sections.items[i].name, name) == 0)
            return true;
    return false;
}

bool producer_report_add_sections(const report *r)
{
    const producer_report *own = r->of_producer;
    for (size_t i = 0; own && i < own->producer->section_count; i++) {
        const char *name = own->commands[i];
        if (own->producer->sections[i].needs_all_rows || own->producer->sections[i].sifts_rows)
            own->rows[i]->choice.limit = row_limit(r->query);
        if (!own->producer->sections[i].is_internal && table_row_count(own->rows[i]) &&
            !has_section(&r->query->result, name) &&
            !query_add_section(r->query, (section){NO_SECTION_ID, name, own->rows[i]}))
            return false;
    }
    return true;
}
