/* What the layouts of `annotate` know besides its rows. */
#ifndef COMMAND_ANNOTATE_ANNOTATE_H
#define COMMAND_ANNOTATE_ANNOTATE_H

#include "render/output.h"
#include "table/result.h"

enum {
    ANNOTATE_NAME,
    ANNOTATE_URL,
    ANNOTATE_FUNCTION_LINE,
    ANNOTATE_LINE,
    ANNOTATE_SELF,
    ANNOTATE_TEXT,
    ANNOTATE_COLUMNS
};

extern const column annotate_columns[ANNOTATE_COLUMNS];

typedef struct {
    call_frame frame;
    int64_t self, unplaced;
    int64_t on_mixed_lines; /* the part of that for which a column was missing */
    bool has_source;
    const char *file;  /* under --maps, if its source is from there */
    bool is_newer;     /* than the recording */
    bool does_not_fit; /* the script's functions or their times do not suit that file */
    uint64_t rows;
    VEC(uint32_t) landmarks; /* in order: its first line, those with time, and its last */
} annotated_function;

/* The result's `for_layouts`. The functions are in the order of their rows. */
typedef struct {
    VEC(annotated_function) functions;
    uint64_t functions_left_out; /* by -n */
    bool has_maps_folder;
} annotation;

void put_annotation_text(output *out, const result *r);
void put_annotation_markdown(output *out, const result *r);

#endif
