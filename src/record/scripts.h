/* The JavaScript that `record` has Node run. */
#ifndef RECORD_SCRIPTS_H
#define RECORD_SCRIPTS_H

typedef struct {
    const char *name, *text;
} record_script;

/* The last has no name. */
extern const record_script record_scripts[];

#endif
