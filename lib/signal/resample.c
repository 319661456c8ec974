#include "signal/resample.h"

#include "base/memory.h"

#include <math.h>

/* A sinc under Kaiser's window, over this many of the longer steps each way, from a table. */
enum { REACH = 32, PER_STEP = 256 };

static double bessel_i0(double x)
{
    double sum = 1, term = 1;
    for (int k = 1; k < 30; k++)
        sum += term *= x * x / (4 * k * k);
    return sum;
}

size_t qp_resampled_length(size_t length, double ratio)
{
    return (size_t)((double)(length - 1) / ratio + 1e-6) + 1;
}

void qp_resample(const double *x, size_t length, double ratio, double *resampled)
{
    double table[REACH * PER_STEP + 2] = {0}, width = fmax(ratio, 1), cutoff = 0.9, shape = 9.5;
    for (int i = 0; i <= REACH * PER_STEP; i++) {
        double t = (double)i / PER_STEP, sinc = i ? sin(M_PI * cutoff * t) / (M_PI * t) : cutoff;
        table[i] = sinc * bessel_i0(shape * sqrt(1 - t * t / (REACH * REACH))) /
                   (bessel_i0(shape) * width);
    }
    for (size_t j = 0; j < qp_resampled_length(length, ratio); j++) {
        double centre = (double)j * ratio, sum = 0;
        size_t end = QP_MIN((size_t)(centre + REACH * width) + 1, length);
        for (size_t i = (size_t)fmax(ceil(centre - REACH * width), 0); i < end; i++) {
            double place = fabs((double)(long)i - centre) * (PER_STEP / width);
            int at = (int)place;
            sum += x[i] * (table[at] + (place - at) * (table[at + 1] - table[at]));
        }
        resampled[j] = sum;
    }
}
