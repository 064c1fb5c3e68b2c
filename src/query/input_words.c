#include "query/input_words.h"

#include "format/document.h"
#include "trace/known_events.h"
#include "trace/producer.h"

input_words input_words_for(str format, str producer)
{
    const bool is_profile = str_is(format, format_name(FORMAT_CPUPROFILE));
    return (input_words){
        .format = is_profile                                        ? "CPU profile"
                  : str_is(format, format_name(FORMAT_HERMES))      ? "Hermes profile"
                  : str_is(format, format_name(FORMAT_NINJA_LOG))   ? "log"
                  : str_is(format, format_name(FORMAT_HEAPPROFILE)) ? "heap profile"
                                                                    : "trace",
        .name_for_cut = is_profile ? "cut.cpuprofile" : "cut.json.gz",
        .source_of_events = producer_named(producer) == PRODUCER_CHROME ? "(browser)" : "(event)",
        .only_wraps = name_only_wraps};
}
