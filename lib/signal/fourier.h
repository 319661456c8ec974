/* The Fourier transform of real samples, through KissFFT, in single precision. */
#pragma once

#include "base/memory.h"

#include <complex.h>

typedef struct {
    size_t size, bins; /* bins = size / 2 + 1 */
    float *samples;
    void *forward, *inverse;
} qp_fourier;

/* Of a quick size, no less than `length`. All of it lives in the arena. */
qp_status qp_fourier_create(qp_fourier *fourier, size_t length, qp_arena *arena, qp_error *err);
/* Pads with zeros. */
void qp_fourier_forward(const qp_fourier *fourier, const double *x, size_t length,
                        float complex *spectrum);
/* The first `length` samples, scaled so that it undoes the forward transform. */
void qp_fourier_inverse(const qp_fourier *fourier, const float complex *spectrum, double *x,
                        size_t length);
