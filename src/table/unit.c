#include "table/unit.h"

#include "json/number.h"

const column_unit time_unit = {"_us", US, format_time, json_add_micros};
const column_unit byte_unit = {"", 1, format_bytes, json_add_integer};
const column_unit no_unit = {"", 1, format_count, json_add_integer};

str column_title(const column *c)
{
    const str name = str_of(c->name);
    return str_first(name,
                     name.len - (str_ends(name, time_unit.suffix) ? strlen(time_unit.suffix) : 0));
}
