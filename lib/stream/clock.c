#include "stream/clock.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

/* Rounding may move a time by less than this many steps; a lost sample moves it further. */
static const double MAX_JITTER = 0.3;

static size_t first_off_line(const double *times, size_t count, double step, double tolerance)
{
    for (size_t i = 1; i < count; i++)
        if (!(fabs(times[i] - times[0] - (double)i * step) <= tolerance))
            return i;
    return 0;
}

static size_t first_odd_gap(const double *times, size_t count, double step, double tolerance)
{
    for (size_t i = 1; i < count; i++)
        if (!(fabs(times[i] - times[i - 1] - step) <= tolerance))
            return i;
    return 0;
}

/* The unit of the last decimal that any time uses. */
static double resolution(const double *times, size_t count)
{
    double scale = 1;
    for (size_t i = 0; i < count; i++)
        while (scale < 1e12 && fabs(times[i] * scale - nearbyint(times[i] * scale)) > 1e-3)
            scale *= 10;
    return 1 / scale;
}

static double median_of_three(double a, double b, double c)
{
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

qp_status qp_clock_step(const double *times, size_t count, double *step, size_t *culprit,
                        qp_error *err)
{
    double span = times[count - 1] - times[0], mean = span / (double)(count - 1);
    double noise = 1e-12 * span + 4e-16 * fabs(times[0]);
    double whole_rate = 1 / nearbyint(1 / mean);
    *step = qp_number_round(first_off_line(times, count, whole_rate, noise) ? mean : whole_rate);
    if (*step > 0 && isfinite(span) && !first_off_line(times, count, *step, noise))
        return QP_OK;

    /* Fixed decimals, or six significant digits. */
    double rounding = fmax(0.99 * resolution(times, count), 1e-5 * span) + noise;
    double tolerance = fmin(rounding, MAX_JITTER * mean);
    if (mean > 0 && !first_off_line(times, count, mean, tolerance) &&
        !first_odd_gap(times, count, mean, fmin(2 * rounding, tolerance * 2)) &&
        !first_odd_gap(times, count, mean, MAX_JITTER * mean)) {
        if (!first_off_line(times, count, whole_rate, tolerance))
            *step = qp_number_round(whole_rate);
        return QP_OK;
    }

    size_t middle = count / 2;
    double usual = median_of_three(times[1] - times[0], times[middle] - times[middle - 1],
                                   times[count - 1] - times[count - 2]);
    *culprit = first_odd_gap(times, count, usual, fmin(2 * rounding, 0.5 * usual));
    if (!*culprit)
        *culprit = first_odd_gap(times, count, usual, noise);
    if (!*culprit)
        *culprit = 1;
    return qp_fail(err,
                   "time goes from %.10g to %.10g, a gap or an uneven step (the usual one is "
                   "%.6g); fill the gap or resample",
                   times[*culprit - 1], times[*culprit], usual);
}

qp_status qp_clock_check(const double *times, size_t count, double start, double step,
                         size_t *culprit, qp_error *err)
{
    for (*culprit = 0; *culprit < count; ++*culprit) {
        double due = start + (double)*culprit * step;
        if (!(fabs(times[*culprit] - due) <= MAX_JITTER * step))
            return qp_fail(err,
                           "time is %.10g where the model's time step, %.10g s, needs %.10g; "
                           "fill any gap, or resample",
                           times[*culprit], step, due);
    }
    return QP_OK;
}

bool qp_clock_is_in_ms(const char *name)
{
    return strcasestr(name, "ms)") || strcasestr(name, "ms]") || strcasestr(name, "_ms");
}
