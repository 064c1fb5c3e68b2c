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

/* Only the files that the first pass could read, and no list, which may have been a pipe. */
static bool run_again(query *q, summed_question *summed, size_t count)
{
    plan again = {.query = q, .is_second_pass = true};
    count += html_panels_ask_of_producer(&again, summed, count);
    input_list files = {0};
    table_cursor c = table_open(q->result.inputs);
    for (const cell *row; (row = table_next(&c));) {
        const char *path = pool_copy(q->pool, text_of(row[INPUT_PATH]));
        if (path)
            inputs_add(q->pool, &files, path);
    }
    return !job_failed(&q->job) && sum_over_files(again, &files, summed, count);
}

/* --name and --min choose among the rows of a ranking, as in the general report. */
static const char *add_row_flags(query *q, const producer_section *s, row_choice *choice)
{
    const options *o = &q->options;
    buffer words = {.pool = q->pool};
    shell_add_command(&words, str_of(s->command));
    if (!s->title || s->needs_all_rows)
        return buffer_str(&words).ptr;
    if (o->name && buffer_add_str(&words, STR(" --name"))) {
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
    choice->limit = s->needs_all_rows || s->merges_rows ? 0 : row_limit(q);
    return true;
}

bool producer_report_run(report *r, pipe_copies *copies)
{
    query *q = r->query;
    const producer *found = producer_of_report(r);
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
        own->commands[i] = add_row_flags(q, &found->sections[i], &summed[i].question.choice);
    }
    if (!run_again(q, summed, count))
        return false;
    for (size_t i = 0; i < count; i++)
        own->rows[i] = summed[i].rows;
    own->producer = found;
    r->of_producer = own;
    return true;
}

void producer_report_say(report *r)
{
    query *q = r->query;
    producer_report *own = r->of_producer;
    const producer *p = own->producer;
    if (p->say)
        p->say(r, own->rows);
    for (size_t i = 0; i < p->section_count; i++) {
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
        if (own->producer->sections[i].needs_all_rows || own->producer->sections[i].merges_rows)
            own->rows[i]->choice.limit = row_limit(r->query);
        if (!own->producer->sections[i].is_internal && table_row_count(own->rows[i]) &&
            !has_section(&r->query->result, name) &&
            !query_add_section(r->query, (section){NO_SECTION_ID, name, own->rows[i]}))
            return false;
    }
    return true;
}
