/* Flame graphs as SVG, with the root at the top. */
#ifndef RENDER_SVG_H
#define RENDER_SVG_H

#include "render/flame.h"
#include "render/output.h"
#include "table/result.h"

/* The limit to ask for, with keep_heaviest. A browser is still quick with this many. */
enum { FLAME_MOST_FRAMES = 10000 };

/* A whole file. r->rows has tree_columns; `callers` says that they were turned over. Siblings go
 * by name unless `by_weight`. */
void render_svg(output *out, const result *r, bool by_weight, bool callers);

/* An arranged graph as an element of an HTML document. It needs neither script nor style sheet. */
void put_flame(output *out, const flame *f);

/* One sentence on what the graph leaves out, or nothing. */
void describe_flame_omissions(buffer *out, const flame *f);

#endif
