#include "source/mappings.h"

enum { COLUMN, SOURCE, ORIGINAL_LINE, ORIGINAL_COLUMN, NAME, FIELDS };

void mappings_start(mappings_decoder *d, map_question *questions, size_t count, text_place offset)
{
    *d = (mappings_decoder){.next = questions,
                            .end = questions + count,
                            .offset = offset,
                            .unsettled = questions,
                            .first_of_line = NO_SEGMENT};
}

static void answer(const mappings_decoder *d, map_question *q)
{
    for (size_t back = 0; back < SEGMENTS_KEPT && back < d->segment_count; back++) {
        const map_segment *earlier = &d->recent[(d->segment_count - 1 - back) % SEGMENTS_KEPT];
        if (earlier->generated.line == q->place.line)
            q->answers[back] = *earlier;
    }
}

/* The questions of the lines before that one now know all of their line. */
static void settle_lines_before(mappings_decoder *d, int64_t line)
{
    for (; d->unsettled < d->next && d->unsettled->place.line < line; d->unsettled++) {
        map_question *q = d->unsettled;
        if (q->place.line != d->first_of_line.generated.line)
            continue;
        q->line_is_mixed = d->line_is_mixed;
        if (q->whole_line && q->answers[0].source < 0)
            q->answers[0] = d->first_of_line;
    }
}

static void note_origin(mappings_decoder *d, const map_segment *segment)
{
    map_segment *first = &d->first_of_line;
    if (first->generated.line != segment->generated.line) {
        *first = *segment;
        d->line_is_mixed = false;
    }
    d->line_is_mixed |=
        first->source != segment->source || first->original.line != segment->original.line;
}

/* Every question before the new segment now has its answer. */
static void answer_before(mappings_decoder *d, const map_segment *segment)
{
    for (; d->next < d->end && place_before(d->next->place, segment->generated); d->next++)
        answer(d, d->next);
    settle_lines_before(d, segment->generated.line);
    if (segment->source >= 0)
        note_origin(d, segment);
    d->recent[d->segment_count++ % SEGMENTS_KEPT] = *segment;
}

static void end_segment(mappings_decoder *d)
{
    const int count = d->field_count;
    d->broken |= d->shift != 0 || count == 2 || count == 3;
    d->field_count = 0;
    if (count == 0 || d->broken)
        return;
    for (int i = 0; i < count; i++) {
        d->sums[i] += d->fields[i];
        d->broken |= d->sums[i] < 0 || d->sums[i] >= INT32_MAX;
    }
    const map_segment segment = {
        {d->offset.line + d->line, d->sums[COLUMN] + (d->line == 0 ? d->offset.column : 0)},
        {d->sums[ORIGINAL_LINE], d->sums[ORIGINAL_COLUMN]},
        count > SOURCE ? d->sums[SOURCE] : -1,
        count > NAME ? d->sums[NAME] : -1};
    answer_before(d, &segment);
}

int base64_value(char c)
{
    return c >= 'a' && c <= 'z'   ? c - 'a' + 26
           : c >= 'A' && c <= 'Z' ? c - 'A'
           : c >= '0' && c <= '9' ? c - '0' + 52
           : c == '+'             ? 62
           : c == '/'             ? 63
                                  : -1;
}

static void add_digit(mappings_decoder *d, int digit)
{
    d->broken = digit < 0 || d->shift > 30 || d->field_count == FIELDS;
    if (d->broken)
        return;
    d->value |= (int64_t)(digit & 31) << d->shift;
    d->shift += 5;
    if (digit & 32)
        return;
    d->fields[d->field_count++] = d->value & 1 ? -(d->value >> 1) : d->value >> 1;
    d->value = d->shift = 0;
}

void mappings_add(mappings_decoder *d, str piece)
{
    for (const char *p = piece.ptr; p < str_end(piece) && !d->broken; p++) {
        if (*p != ',' && *p != ';') {
            add_digit(d, base64_value(*p));
            continue;
        }
        end_segment(d);
        if (*p == ';') {
            d->line++;
            d->sums[COLUMN] = 0;
        }
    }
}

bool mappings_finish(mappings_decoder *d)
{
    end_segment(d);
    answer_before(d, &(map_segment){.generated = {INT64_MAX, 0}, .source = -1});
    return !d->broken;
}
