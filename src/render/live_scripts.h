/* The files in render/live, which a page has only when `view` serves it. */
#ifndef RENDER_LIVE_SCRIPTS_H
#define RENDER_LIVE_SCRIPTS_H

/* Each comes after those whose values it needs at once. It ends in NULL. */
extern const char *const live_modules[];
extern const char live_css[];

#endif
