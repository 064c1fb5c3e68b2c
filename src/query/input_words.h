/* What the renderers, which know no format and no producer, are to call things. */
#ifndef QUERY_INPUT_WORDS_H
#define QUERY_INPUT_WORDS_H

#include "table/result.h"

/* For an INPUT_FORMAT and an INPUT_PRODUCER. Either may be empty. */
input_words input_words_for(str format, str producer);

#endif
