/* The metadata of a .cpuprofile that `cut` or `export` writes: what `record` says of the thread,
 * its source maps, and its marks, requests and loop turns. The last three take a second reading of
 * the input. */
#ifndef COMMAND_CUT_PROFILE_METADATA_H
#define COMMAND_CUT_PROFILE_METADATA_H

#include "command/cut/embedded_scripts.h"
#include "filter/view.h"

typedef struct {
    const view *view; /* of a .cpuprofile */

    /* Asked of each event in file order; NULL keeps none. */
    bool (*keeps_event)(void *state, const event *e);
    void *state;

    range *turns_within; /* NULL keeps none */
    int64_t turn_step;   /* the least time between the turns that stay, or 0 */

    bool keeps_maps;
    const embedded_scripts *named; /* the scripts whose maps stay; NULL for all */
} metadata_choice;

/* Appends the member, led by a comma, unless the profile has nothing for it. */
bool profile_metadata_write(const metadata_choice *choice, store *into);

#endif
