/* Writes a stream of either encoding. Its first item fixes the header. */
#pragma once

#include "stream/encoder.h"
#include "stream/input.h"

#include <sys/types.h>

typedef enum { QP_AS_IT_CAME, QP_CSV, QP_BINARY } qp_encoding;

typedef struct {
    int fd;
    qp_encoding encoding;
    const qp_input *follows; /* whose encoding series keep */
    qp_items *collects;      /* where set, items are copied here instead */

    qp_texts names;
    qp_arena arena;
    qp_bytes bytes;
    qp_npy_rows held;
    size_t items, arrays, written;
    off_t origin; /* the file's size before the first write */
    bool broken;  /* a write failed */
} qp_output;

qp_status qp_output_put(qp_output *output, const qp_item *item, qp_error *err);
/* Bytes that are not a stream: a model or a picture. */
qp_status qp_output_put_bytes(qp_output *output, const void *data, size_t size, qp_error *err);
/* Hands over what is buffered, except the rows of an unfinished binary array. */
qp_status qp_output_flush(qp_output *output, qp_error *err);
qp_status qp_output_finish(qp_output *output, qp_error *err);
/* Ends the output with an "#error" line, which every reader refuses. */
void qp_output_abandon(qp_output *output, const char *filter, const char *message);
void qp_output_free(qp_output *output);
