/* Principal components of z-scores. */
#pragma once

#include "base/memory.h"

/* Running means and sums of products about them. */
typedef struct {
    size_t columns, rows;
    double *mean, *products, *delta; /* products: columns x columns, upper triangle */
} qp_moments;

/* Check the arena afterwards. */
void qp_moments_create(qp_moments *moments, size_t columns, qp_arena *arena);
void qp_moments_add(qp_moments *moments, const double *row);
/* The sample standard deviation; zero where it is only rounding of the column's own size. */
double qp_moments_sd(const qp_moments *moments, size_t column);

/* Eigenvalues of the correlation matrix, falling, with null ones exactly zero. Row k of `loadings`
 * is component k, whose largest entry is positive. A constant column loads no other component. */
qp_status qp_pca(const qp_moments *moments, double *eigenvalues, double *loadings, qp_error *err);
