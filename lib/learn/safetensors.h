/* The safetensors container: a length, a JSON header, then the tensors' bytes. */
#pragma once

#include "base/memory.h"

#include <jansson.h>

/* Starts zeroed. */
typedef struct {
    json_t *header;
    qp_bytes bytes;    /* the tensors while writing; the whole file once read */
    size_t data_start; /* within `bytes` */
} qp_safetensors;

/* Returns room for rows x columns of F32, or with no columns for `rows` bytes of U8. */
qp_status qp_safetensors_add(qp_safetensors *file, const char *name, size_t rows, size_t columns,
                             char **data, qp_error *err);
/* Metadata are texts: `value` is stored as JSON unless it is a string. Takes the reference. */
qp_status qp_safetensors_set(qp_safetensors *file, const char *name, json_t *value, qp_error *err);
/* Adds a checksum of metadata and tensors. */
qp_status qp_safetensors_seal(qp_safetensors *file, qp_error *err);
/* Seals the file, and appends it to `out`. */
qp_status qp_safetensors_write(qp_safetensors *file, qp_bytes *out, qp_error *err);

/* Reads the header of the file in `bytes`. */
qp_status qp_safetensors_parse(qp_safetensors *file, qp_error *err);
qp_status qp_safetensors_verify(const qp_safetensors *file, qp_error *err);
/* Empty where absent. */
const char *qp_safetensors_text(const qp_safetensors *file, const char *name);
/* Null where absent. */
const char *qp_safetensors_find(const qp_safetensors *file, const char *name, size_t *size);
void qp_safetensors_free(qp_safetensors *file);
