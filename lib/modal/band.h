/* Symmetric band matrices, and the few lowest modes of a structure with lumped masses. */
#pragma once

#include "base/memory.h"

/* Entry (i, j), for j <= i <= j + half, is at[j * (half + 1) + i - j]: LAPACK's lower storage. */
typedef struct {
    size_t size, half;
    double *at;
} qp_band;

static inline double *qp_band_at(const qp_band *band, size_t i, size_t j)
{
    return &band->at[j * band->half + i];
}

/* y = A x */
void qp_band_multiply(const qp_band *band, const double *x, double *y);
/* L D L' in place; false where the matrix is not positive definite. Then A^-1 x, in place. */
bool qp_band_factor(qp_band *band);
void qp_band_solve(const qp_band *band, double *x);
/* K phi = lambda M phi for the `count` lowest lambda, with M diagonal and zeros allowed.
 * `shapes` is count x size, mass-normalised. Fails where K is not positive definite. */
qp_status qp_band_lowest_modes(const qp_band *stiffness, const double *mass, size_t count,
                               double *lambdas, double *shapes, qp_error *err);
