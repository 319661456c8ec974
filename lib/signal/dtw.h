/* Dynamic time warping, exact and in linear memory. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* The least sum of |a[i] - b[j]| over a path from the first samples to the last that steps right,
 * up or diagonally. */
qp_status qp_dtw(const double *a, const double *b, size_t length, double *distance, qp_error *err);
