#include "signal/samples.h"

#include <math.h>

double qp_samples_peak(const double *x, size_t length)
{
    double peak = 0;
#pragma omp simd reduction(max : peak)
    for (size_t i = 0; i < length; i++)
        peak = fabs(x[i]) > peak ? fabs(x[i]) : peak;
    return peak;
}

/* Gram's polynomial of that order, orthogonal over `n` even points, at s from their middle. */
static double gram(int order, double s, double n)
{
    double before = 0, now = 1;
    for (int k = 0; k < order; k++) {
        double next = s / n * now - k * k * (1 - k * k / (n * n)) / (4 * (4 * k * k - 1)) * before;
        before = now;
        now = next;
    }
    return now;
}

void qp_samples_detrend(double *x, size_t length, int order)
{
    double n = (double)length, middle = (n - 1) / 2;
    for (int k = 0; k <= order && (size_t)k < length; k++) {
        double along = 0, norm = 0;
        for (size_t i = 0; i < length; i++) {
            double p = gram(k, (double)i - middle, n);
            along += p * x[i];
            norm += p * p;
        }
        for (size_t i = 0; i < length; i++)
            x[i] -= along / norm * gram(k, (double)i - middle, n);
    }
}

void qp_samples_taper(double *x, size_t length, size_t ramp)
{
    for (size_t i = 0; i < ramp; i++) {
        double weight = pow(sin(M_PI / 2 * (double)i / (double)ramp), 2);
        x[i] *= weight;
        x[length - 1 - i] *= weight;
    }
}

double qp_samples_rms(const double *x, size_t length)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < length; i++)
        sum += x[i] * x[i];
    return sqrt(sum / (double)length);
}

void qp_samples_scale(const double *x, size_t length, double factor, double *scaled)
{
    for (size_t i = 0; i < length; i++)
        scaled[i] = factor * x[i];
}

void qp_samples_integrate(const double *x, size_t length, double step, double *integral)
{
    double previous = x[0], sum = 0;
    integral[0] = 0;
    for (size_t i = 1; i < length; i++) {
        sum += step / 2 * (previous + x[i]);
        previous = x[i];
        integral[i] = sum;
    }
}

void qp_samples_subdivide(const double *x, size_t length, size_t parts, double *fine)
{
    for (size_t k = 0; k < parts; k++) {
        double share = (double)k / (double)parts;
        for (size_t i = 0; i + 1 < length; i++)
            fine[i * parts + k] = x[i] + share * (x[i + 1] - x[i]);
    }
    fine[(length - 1) * parts] = x[length - 1];
}

void qp_samples_energy(const double *x, size_t length, double step, double *energy)
{
    for (size_t i = 0; i < length; i++)
        energy[i] = x[i] * x[i];
    qp_samples_integrate(energy, length, step, energy);
}

double qp_samples_time_of_share(const double *energy, size_t length, double step, double share)
{
    double wanted = share * energy[length - 1];
    size_t i = 1;
    while (i + 1 < length && energy[i] < wanted)
        i++;
    double rise = energy[i] - energy[i - 1];
    return step * ((double)i - 1 + (rise > 0 ? (wanted - energy[i - 1]) / rise : 0));
}

void qp_samples_end_at_rest(double *acceleration, size_t length)
{
    /* The end velocity and displacement are two moments; [signal][moment], for a and the waves. */
    double moments[3][2] = {0}, last = (double)length - 1;
    for (size_t i = 0; i < length; i++) {
        double s = (double)i / last, wave = s * (1 - s), end = i == 0 || i == length - 1 ? 0.5 : 1;
        double signals[3] = {end * acceleration[i], wave, wave * (1 - 2 * s)};
        /* Under two trapezoidal rules, an end sample acts half a step inside. */
        double arm = 1 - 2 * fmin(fmax((double)i, 0.5), last - 0.5) / last;
        for (int k = 0; k < 3; k++) {
            moments[k][0] += signals[k];
            moments[k][1] += signals[k] * arm;
        }
    }
    if (length < 4)
        return;
    double even = moments[0][0] / moments[1][0], odd = moments[0][1] / moments[2][1];
    for (size_t i = 0; i < length; i++) {
        double s = (double)i / last;
        acceleration[i] -= s * (1 - s) * (even + odd * (1 - 2 * s));
    }
}
