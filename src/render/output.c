#include "render/output.h"

#include <errno.h>

#include "base/file.h"
#include "render/compressor.h"

enum { FLOW_BYTES = 64 << 10 };

void output_init(output *out, pool *p, int fd, const char *name)
{
    *out = (output){.text.pool = p, .fd = fd, .name = name};
}

void output_init_with_function(output *out, pool *p, output_function *write, void *context)
{
    *out = (output){
        .text.pool = p, .fd = -1, .write = write, .context = context, .name = "the output"};
}

bool output_compress(output *out, compression kind)
{
    if (out->compressor || kind == COMPRESSION_NONE)
        return true;
    out->compressor = kind == COMPRESSION_GZIP ? gzip_blocks_create(out->text.pool)
                                               : compressor_create(out->text.pool, kind, out->name);
    return out->compressor != NULL;
}

void output_use_threads(output *out, size_t count)
{
    if (out->compressor)
        out->compressor->threads = count;
}

static bool write_bytes(output *out, const void *bytes, size_t len)
{
    if (out->write && len && !out->closed)
        out->closed = !out->write(out->context, (str){bytes, len});
    if (out->write || out->closed || file_write(out->fd, bytes, len))
        return true;
    out->closed = errno == EPIPE;
    return out->closed ||
           job_fail_errno(pool_job(out->text.pool), FAIL_WRITE, "cannot write %s", out->name);
}

static bool write_compressed(output *out, str text, bool last)
{
    unsigned char packed[FLOW_BYTES];
    for (size_t made = sizeof packed; text.len || made == sizeof packed;) {
        made = out->compressor->pack(out->compressor, &text, last, packed, sizeof packed);
        if (job_failed(pool_job(out->text.pool)) || !write_bytes(out, packed, made))
            return false;
    }
    return true;
}

static bool write_text(output *out, str text, bool last)
{
    if (job_failed(pool_job(out->text.pool)))
        return false;
    out->written += text.len;
    return out->compressor ? write_compressed(out, text, last)
                           : write_bytes(out, text.ptr, text.len);
}

static bool flush(output *out, bool last)
{
    const bool ok = write_text(out, buffer_str(&out->text), last);
    out->text.len = 0;
    return ok;
}

bool output_pass_on(output *out, str text)
{
    if (text.len < FLOW_BYTES)
        return buffer_add_str(&out->text, text) && output_flow(out);
    return flush(out, false) && write_text(out, text, false) && !out->closed;
}

bool output_flow(output *out)
{
    return (out->text.len < FLOW_BYTES || flush(out, false)) && !out->closed;
}

bool output_finish(output *out)
{
    return flush(out, true);
}
