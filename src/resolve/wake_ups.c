#include "resolve/steps.h"
bool resolve_wake_ups(trace *t)
{
    return t != NULL;
}
