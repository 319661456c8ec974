#include "signal/rotation.h"

#include <math.h>
#include <string.h>

enum { ANGLES = 180, MIDDLE = ANGLES / 2 };

typedef struct {
    double cosine[ANGLES], sine[ANGLES], peak[ANGLES];
} compass;

static void include(compass *all, double x, double y)
{
    for (int k = 0; k < ANGLES; k++) {
        double along = fabs(x * all->cosine[k] + y * all->sine[k]);
        all->peak[k] = along > all->peak[k] ? along : all->peak[k];
    }
}

/* The value of this rank from below, by Hoare's selection. */
static double ranked(const compass *all, int rank)
{
    double a[ANGLES];
    memcpy(a, all->peak, sizeof a);
    for (int low = 0, high = ANGLES - 1; low < high;) {
        double pivot = a[rank];
        int i = low, j = high;
        while (i <= j) {
            while (a[i] < pivot)
                i++;
            while (pivot < a[j])
                j--;
            if (i <= j) {
                double kept = a[i];
                a[i++] = a[j];
                a[j--] = kept;
            }
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
    return a[rank];
}

qp_peaks qp_rotated_peaks(const double *x, const double *y, size_t length, size_t stride)
{
    compass all = {.cosine = {1}};
    for (int k = 1; k < ANGLES; k++) {
        all.cosine[k] =
            all.cosine[k - 1] * cos(M_PI / ANGLES) - all.sine[k - 1] * sin(M_PI / ANGLES);
        all.sine[k] = all.sine[k - 1] * cos(M_PI / ANGLES) + all.cosine[k - 1] * sin(M_PI / ANGLES);
    }
    size_t at[2] = {0};
    qp_peaks peaks = {0};
    for (size_t i = 0; i < length * stride; i += stride) {
        if (fabs(x[i]) > peaks.x)
            peaks.x = fabs(x[at[0] = i]);
        if (fabs(y[i]) > peaks.y)
            peaks.y = fabs(y[at[1] = i]);
    }
    include(&all, x[at[0]], y[at[0]]);
    include(&all, x[at[1]], y[at[1]]);
    /* A sample nearer the origin than the median so far can change no peak from the median up. */
    double floor = ranked(&all, MIDDLE - 1);
    for (size_t i = 0; i < length * stride; i += stride)
        if (x[i] * x[i] + y[i] * y[i] > floor * floor)
            include(&all, x[i], y[i]);
    peaks.median = (ranked(&all, MIDDLE - 1) + ranked(&all, MIDDLE)) / 2;
    for (int k = 0; k < ANGLES; k++)
        peaks.largest = all.peak[k] > peaks.largest ? all.peak[k] : peaks.largest;
    return peaks;
}
