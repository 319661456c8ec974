#include "signal/dtw.h"

#include "base/memory.h"
#include "base/vector.h"

#include <math.h>

/* Rows of one strip, whose working set then stays in the first cache. */
enum { STRIP = 512 };

QP_INLINE qp_vd load(const double *at)
{
    qp_vd x;
    memcpy(&x, at, sizeof x);
    return x;
}

/* The cells of an antidiagonal do not depend on each other, and fill the vectors. `edge` holds the
 * row above the strip, from column -1, and is left holding the strip's last. `reversed` points at
 * b[0], which its later samples precede. Cells outside the table cost infinity. */
static void sweep_strip(const double *a, size_t rows, const double *reversed, size_t length,
                        double *edge)
{
    typedef int64_t bits __attribute__((vector_size(QP_VECTOR_BYTES)));
    enum { PAD = QP_DOUBLE_LANES };
    _Alignas(64) double store[3][STRIP + 2 * PAD], strip[STRIP + PAD] = {0};
    memcpy(strip, a, rows * sizeof *a);
    for (size_t i = 0; i < 3 * (size_t)(STRIP + 2 * PAD); i++)
        store[i / (STRIP + 2 * PAD)][i % (STRIP + 2 * PAD)] = INFINITY;
    double *older = store[0] + PAD, *old = store[1] + PAD, *now = store[2] + PAD;
    older[-1] = edge[0];
    edge[0] = INFINITY;
    for (size_t d = 0; d + 1 < length + rows; d++) {
        old[-1] = d < length ? edge[d + 1] : INFINITY;
        const double *b = reversed - d;
        size_t first = d < length ? 0 : (d - length) / PAD * PAD, end = QP_MIN(rows, d + 1);
#pragma GCC unroll 4
        for (size_t i = first; i < end; i += PAD) {
            qp_vd cost = (qp_vd)((bits)(load(strip + i) - load(b + i)) & INT64_MAX);
            *(qp_vd *)(now + i) =
                cost +
                qp_min_double(qp_min_double(load(older + i - 1), load(old + i)), load(old + i - 1));
        }
        if (d + 1 >= rows)
            edge[d + 2 - rows] = now[rows - 1];
        double *spare = older;
        older = old;
        old = now;
        now = spare;
    }
}

qp_status qp_dtw(const double *a, const double *b, size_t length, double *distance, qp_error *err)
{
    QP_SCOPED(qp_arena_free) qp_arena arena = {0};
    size_t margin = STRIP + QP_DOUBLE_LANES;
    double *padded = QP_NEW(&arena, double, length + 2 * margin);
    double *edge = QP_NEW(&arena, double, length + 1);
    QP_TRY(qp_arena_check(&arena, err));
    for (size_t i = 0; i < length + 2 * margin; i++)
        padded[i] = INFINITY;
    double *reversed = padded + margin + length - 1;
    for (size_t j = 0; j < length; j++) {
        *(reversed - j) = b[j];
        edge[j + 1] = INFINITY;
    }
    for (size_t i = 0; i < length; i += STRIP)
        sweep_strip(a + i, QP_MIN((size_t)STRIP, length - i), reversed, length, edge);
    *distance = edge[length];
    return QP_OK;
}
