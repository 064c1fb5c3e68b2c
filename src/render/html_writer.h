/* Writes the JSON of html_data.h into a draft, packing it as it goes. */
#ifndef RENDER_HTML_WRITER_H
#define RENDER_HTML_WRITER_H

#include "render/compressor.h"
#include "render/html.h"

typedef struct {
    draft *draft;
    output json; /* what is not packed yet; append to it */
    compressor *compressor;
    buffer packed; /* what is not in the draft yet */

    dict frames; /* by their numbers */
    buffer name, url, scratch;
} data_writer;

bool writer_begin(data_writer *w, draft *d);

/* For an answer of `view`, which is not packed: all of it stays in `json`. */
data_writer writer_of_answer(draft *d);

/* Packs what has piled up. False if the draft is too large already, so that there is no point in
 * going on. */
bool writer_flow(data_writer *w);

void writer_end(data_writer *w);

/* As a JSON string, with its control characters spelt out. */
void writer_put_string(data_writer *w, str text);

/* The frame's place in the list of all. A slice and a function of one name are two frames. */
uint32_t writer_frame_number(data_writer *w, call_frame frame, flame_kind kind);
uint32_t writer_frame_of_row(data_writer *w, const table *t, const cell *row);

/* The place of a frame of any kind that is in that list already; else NO_ID. Another thread may
 * have a slice of its name, so this gives the first, which is that of the chosen threads. */
uint32_t writer_find_frame(const data_writer *w, call_frame frame);

/* What stands for the frame in all answers of `view`. */
short_text frame_identity(call_frame frame, flame_kind kind);

/* That list, as an array. */
void writer_put_frames(data_writer *w);

#endif
