#include "signal/dtw.h"

#include "base/memory.h"
#include "base/vector.h"

#include <math.h>

/* A strip of rows is swept at once, in registers. Row r = lane x DEPTH + k of it lies in vector k,
 * and at time t has reached column t - r, so that no cell waits for another of the same time. */
enum { DEPTH = 6, STRIP = DEPTH * QP_DOUBLE_LANES };

typedef int64_t bits __attribute__((vector_size(QP_VECTOR_BYTES)));

/* `columns[t]` holds b[t - lane x DEPTH], and infinity outside b. `edge` holds the row above the
 * strip, and is left holding the strip's last; `corner` precedes it. Returns the last cell. */
static double sweep_strip(const double *a, size_t rows, const qp_vd *columns, size_t length,
                          double corner, double *edge)
{
    const qp_vd far = (qp_vd){0} + INFINITY;
    qp_vd own[DEPTH] = {0}, cell[DEPTH], diagonal[DEPTH];
    for (size_t r = 0; r < rows; r++)
        own[r % DEPTH][r / DEPTH] = a[r];
    for (int k = 0; k < DEPTH; k++)
        cell[k] = diagonal[k] = far;
    diagonal[0][0] = corner;
#pragma GCC unroll 2
    for (size_t t = 0; t + 1 < length + rows; t++) {
        qp_vd entering = qp_shift_double(cell[DEPTH - 1], edge[t]);
#pragma GCC unroll 8
        for (int k = DEPTH - 1; k >= 0; k--) {
            qp_vd above = k ? cell[k - 1] : entering;
            qp_vd cost = (qp_vd)((bits)(own[k] - (columns + t)[-k]) & INT64_MAX);
            cell[k] = cost + qp_min_double(qp_min_double(diagonal[k], cell[k]), above);
            diagonal[k] = above;
        }
        (edge + t)[1 - STRIP] = cell[DEPTH - 1][QP_DOUBLE_LANES - 1];
    }
    double last[DEPTH][QP_DOUBLE_LANES];
#pragma GCC unroll 8
    for (int k = 0; k < DEPTH; k++)
        memcpy(last[k], &(qp_vd[]){cell[k]}, sizeof last[k]);
    return last[(rows - 1) % DEPTH][(rows - 1) / DEPTH];
}

qp_status qp_dtw(const double *a, const double *b, size_t length, double *distance, qp_error *err)
{
    QP_SCOPED(qp_arena_free) qp_arena arena = {0};
    size_t padded = length + 2 * (size_t)STRIP;
    qp_vd *columns = QP_NEW(&arena, qp_vd, padded);
    double *edge = QP_NEW(&arena, double, padded);
    QP_TRY(qp_arena_check(&arena, err));
    for (size_t t = 0; t < padded; t++) {
        edge[t] = INFINITY;
        for (size_t lane = 0; lane < QP_DOUBLE_LANES; lane++) {
            size_t j = t - STRIP - lane * DEPTH; /* wraps before the start */
            columns[t][lane] = j < length ? b[j] : INFINITY;
        }
    }
    for (size_t i = 0; i < length; i += STRIP)
        *distance = sweep_strip(a + i, QP_MIN((size_t)STRIP, length - i), columns + STRIP, length,
                                i ? INFINITY : 0, edge + STRIP);
    return QP_OK;
}
