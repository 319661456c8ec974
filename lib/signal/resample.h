/* Changes the step of samples, taken as zero outside their span, without aliasing or delay. */
#pragma once

#include <stddef.h>

/* `ratio` is the new step over the old. */
size_t qp_resampled_length(size_t length, double ratio);
/* Passes 80% of the lower Nyquist frequency to 1e-4, and rejects all above it by 90 dB. */
void qp_resample(const double *x, size_t length, double ratio, double *resampled);
