/* The writers of the two encodings, behind stream/output.h. They append to `bytes`. */
#pragma once

#include "stream/item.h"

qp_status qp_csv_put_header(qp_bytes *bytes, const qp_item *item, qp_error *err);
qp_status qp_csv_put_row(qp_bytes *bytes, const qp_item *row, qp_error *err);
qp_status qp_csv_put_samples(qp_bytes *bytes, const qp_item *series, size_t from, size_t to,
                             qp_error *err);

/* Rows of a table that wait to become one array. */
typedef struct {
    QP_LIST(qp_key) cells;
    qp_arena texts;
} qp_npy_rows;

qp_status qp_npy_hold_row(qp_npy_rows *held, const qp_item *row, qp_error *err);
/* Writes the rows, whose columns are `names`, and forgets them. */
qp_status qp_npy_put_rows(qp_bytes *bytes, qp_npy_rows *held, const qp_texts *names, qp_error *err);
qp_status qp_npy_put_series(qp_bytes *bytes, const qp_item *series, qp_error *err);
qp_status qp_npy_put_marker(qp_bytes *bytes, size_t arrays, qp_error *err);
