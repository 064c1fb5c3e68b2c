#include "api/status.h"

const char *hotspan_version(void)
{
    return HOTSPAN_VERSION;
}

hotspan_status status_of(const job *j)
{
    static const hotspan_status statuses[] = {
        [FAIL_NONE] = HOTSPAN_OK,
        [FAIL_USAGE] = HOTSPAN_ERR_USAGE,
        [FAIL_NO_MATCH] = HOTSPAN_ERR_NO_MATCH,
        [FAIL_NOT_TRACE] = HOTSPAN_ERR_INPUT,
        [FAIL_NOT_JSON] = HOTSPAN_ERR_INPUT,
        [FAIL_DAMAGED] = HOTSPAN_ERR_INPUT,
        [FAIL_LIMIT] = HOTSPAN_ERR_LIMIT,
        [FAIL_READ] = HOTSPAN_ERR_IO,
        [FAIL_MEMORY] = HOTSPAN_ERR_MEMORY,
        [FAIL_WRITE] = HOTSPAN_ERR_IO,
        [FAIL_CANCELLED] = HOTSPAN_CANCELLED,
    };
    return statuses[j->failure];
}

bool describe_loss(const job *j, char *out, size_t size)
{
    for (warning_kind kind = 0; kind < WARNING_KINDS; kind++) {
        const warning_info *info = warning_describe(kind);
        if (j->warnings.count[kind] && info->level == LEVEL_LOSS) {
            describe_at(out, size, j->path, j->warnings.first_offset[kind], info->message);
            return true;
        }
    }
    return false;
}
