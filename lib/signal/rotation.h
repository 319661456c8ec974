/* Peaks of two horizontal components, whatever way the sensor faced (Boore 2010). */
#pragma once

#include <stddef.h>

typedef struct {
    double x, y;
    double median, largest; /* over every whole degree: RotD50 and RotD100 */
} qp_peaks;

/* Samples lie `stride` apart. */
qp_peaks qp_rotated_peaks(const double *x, const double *y, size_t length, size_t stride);
