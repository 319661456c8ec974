#include "signal/resample.h"

#include "base/memory.h"

#include <math.h>
#include <pthread.h>

/* A sinc under Kaiser's window, over this many of the longer steps each way, from a table. */
enum { REACH = 32, PER_STEP = 256, MOST_TAPS = 4096 };

static double table[REACH * PER_STEP + 2]; /* filled once */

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

static void fill_table(void)
{
    double cutoff = 0.9, shape = 9.5, peak = bessel_i0(shape);
    for (int i = 0; i <= REACH * PER_STEP; i++) {
        double t = (double)i / PER_STEP, sinc = i ? sin(M_PI * cutoff * t) / (M_PI * t) : cutoff;
        table[i] = sinc * bessel_i0(shape * sqrt(1 - t * t / (REACH * REACH))) / peak;
    }
}

/* Of a sample this many of the old steps away. */
static double weight(double distance, double width)
{
    double place = fabs(distance) * (PER_STEP / width);
    int at = (int)place;
    return table[at] + (place - at) * (table[at + 1] - table[at]);
}

/* Keeping every n-th sample needs the same weights throughout. */
static void decimate(const double *x, size_t length, size_t n, double *resampled)
{
    double taps[MOST_TAPS];
    size_t reach = REACH * n;
    for (size_t i = 0; i <= 2 * reach; i++)
        taps[i] = weight((double)i - (double)reach, (double)n) / (double)n;
    for (size_t centre = 0; centre < length; centre += n) {
        double sum = 0;
        size_t end = QP_MIN(centre + reach + 1, length);
#pragma omp simd reduction(+ : sum)
        for (size_t i = QP_MAX(centre, reach) - reach; i < end; i++)
            sum += x[i] * taps[i + reach - centre];
        *resampled++ = sum;
    }
}

void qp_resample(const double *x, size_t length, double ratio, double *resampled)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    if (ratio == floor(ratio) && 2 * REACH * ratio < MOST_TAPS) {
        decimate(x, length, (size_t)ratio, resampled);
        return;
    }
    double width = fmax(ratio, 1);
    for (size_t j = 0; j < qp_resampled_length(length, ratio); j++) {
        double centre = (double)j * ratio, sum = 0;
        size_t end = QP_MIN((size_t)(centre + REACH * width) + 1, length);
        for (size_t i = (size_t)fmax(ceil(centre - REACH * width), 0); i < end; i++)
            sum += x[i] * weight((double)(long)i - centre, width);
        resampled[j] = sum / width;
    }
}
