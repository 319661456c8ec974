/* Buffered bytes of a file or pipe, or of memory. Never reads ahead further than asked. */
#pragma once

#include "base/memory.h"

typedef struct {
    int fd;          /* -1 where `buffer` holds all there is */
    qp_bytes buffer; /* with a NUL after the last byte */
    size_t taken;
    bool ended;
    /* Runs before a read that may wait, so that a live pipe's answers are not held back. */
    qp_status (*before_read)(void *context, qp_error *err);
    void *context;
    int patience; /* ms that qp_source_stalls may still wait */
} qp_source;

static inline const char *qp_source_at(const qp_source *source)
{
    return source->buffer.at + source->taken;
}

static inline size_t qp_source_left(const qp_source *source)
{
    return source->buffer.count - source->taken;
}

/* Reads until `wanted` bytes are left, or the end. Earlier pointers become invalid. */
qp_status qp_source_fill(qp_source *source, size_t wanted, qp_error *err);
/* The length, with its end (LF, CR LF or CR), of the line `offset` bytes on; zero at the end. */
qp_status qp_source_line(qp_source *source, size_t offset, size_t *length, qp_error *err);
/* Fails, quoting it, where the bytes `offset` on are a failed filter's last line. */
qp_status qp_source_refuse_error(const qp_source *source, size_t offset, qp_error *err);
/* Whether the next line has yet to come, after waiting for it out of `patience`. */
qp_status qp_source_stalls(qp_source *source, bool *stalls, qp_error *err);
