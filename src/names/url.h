/* The parts of a script's URL or path that people tell scripts apart by. */
#ifndef NAMES_URL_H
#define NAMES_URL_H

#include "base/vec.h"

/* Without its query and fragment. */
str url_without_query(str url);

/* The last part of the path. */
str url_file_name(str url);

/* "https://host:port", or empty if there is no scheme with slashes. */
str url_origin(str url);

/* What follows the last node_modules, or empty. */
str url_inside_packages(str url);

/* The folder under node_modules; else "node:"; else the origin; else "(local)". */
str url_package(str url);

/* Whether such a package is the runtime's own modules. */
bool package_is_runtime(str package);

/* Whether the script is a part of the runtime that only loads the program's modules. */
bool url_is_of_module_loader(str url);

/* The shortest form that still says which script it is: "app.js", "typescript/lib/tsc.js". */
str url_short(str url);

/* Appends the text with each %XX as the byte that it stands for. */
bool url_decode(buffer *out, str text);

/* Appends `reference` as seen from `base`, with its . and .. resolved. */
bool url_resolve(buffer *out, str base, str reference);

/* Takes one byte, percent-encoded or not, from a text that is not empty. */
char url_take_byte(str *text);

/* Of Chrome's own pages, such as the pop-up of its address bar, which are in any recording. */
static inline bool url_is_browsers_own(str url)
{
    return str_starts(url, "chrome:") || str_starts(url, "chrome-untrusted:") ||
           str_starts(url, "devtools:");
}

#endif
