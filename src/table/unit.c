#include "table/unit.h"

#include <math.h>
#include <strings.h>

#include "json/number.h"

const column_unit time_unit = {"_us", US, format_time, json_add_micros};
const column_unit byte_unit = {"", 1, format_bytes, json_add_integer};
const column_unit no_unit = {"", 1, format_count, json_add_integer};

str column_title(const column *c)
{
    static const char *const weights[] = {"self_bytes", "total_bytes", ")_bytes",
                                          ALLOCATED_COLUMN_NAME};
    const str name = str_of(c->name);
    for (size_t i = 0; i < COUNT_OF(weights); i++)
        if (str_ends(name, weights[i]))
            return str_first(name, name.len - strlen("_bytes"));
    return str_first(name,
                     name.len - (str_ends(name, time_unit.suffix) ? strlen(time_unit.suffix) : 0));
}

bool parse_bytes(str text, double *bytes, bool *has_unit)
{
    static const struct {
        const char *name;
        double size;
    } units[] = {{"kB", 1e3},     {"MB", 1e6},     {"GB", 1e9},     {"TB", 1e12}, {"KiB", 0x1p10},
                 {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}, {"B", 1},     {"", 1}};
    size_t digits = 0;
    while (digits < text.len && text.ptr[digits] && strchr("-.0123456789eE", text.ptr[digits]))
        digits++;
    const str unit = str_trim(str_from(text, digits));
    double number;
    if (!json_double(str_first(text, digits), &number) || fabs(number) > 1e280)
        return false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (unit.len == strlen(units[i].name) &&
            strncasecmp(unit.ptr, units[i].name, unit.len) == 0) {
            *has_unit = unit.len > 0;
            *bytes = units[i].size > 1 ? round(number * units[i].size) : number;
            return true;
        }
    }
    return false;
}
