/* The kind of work that a browser's event stands for, by which pictures colour it. */
#ifndef TABLE_EVENT_GROUP_H
#define TABLE_EVENT_GROUP_H

#include "base/str.h"

/* "scripting", "gc", "rendering", "painting", "loading", "messaging" or "system"; or empty. */
str event_group(str name);

#endif
