/* The URL by which a script names its source map. With a map inside, it can be as long as any text.
 */
#ifndef SOURCE_MAP_URL_H
#define SOURCE_MAP_URL_H

#include "source/stored_text.h"

/* From the last line that starts with "//# sourceMappingURL=". Empty if there is none. */
stored_text map_url_in_script(const stored_text *script);

bool map_url_is_data(const stored_text *url);

/* What a data: URL holds, up to the first byte that base64 has no use for. */
bool map_url_decode(const stored_text *url, store *into);

#endif
