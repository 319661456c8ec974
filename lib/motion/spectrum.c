#include "motion/spectrum.h"

#include "signal/samples.h"

#include <math.h>

/* Beyond this the oscillator simply follows the ground, whose peak lies on a sample. */
enum { MAX_PARTS = 100 };

static size_t parts_for(double period, double step)
{
    return period > 0 ? (size_t)fmin(fmax(ceil(10 * step / period - 1e-9), 1), MAX_PARTS) : 0;
}

typedef struct {
    qp_doubles fine[2], histories;
    size_t parts;     /* that `fine` holds */
    bool finds_times; /* a peak's x is then signed, and its y is its time */
} workspace;

static void workspace_free(workspace *work)
{
    qp_list_free(&work->fine[0]);
    qp_list_free(&work->fine[1]);
    qp_list_free(&work->histories);
}

static void find_extremes(const double *histories, size_t length, size_t count, double step,
                          qp_peaks *peaks)
{
    double largest[QP_BATCH] = {0}, at[QP_BATCH] = {0};
    for (size_t n = 0; n < length; n++)
#pragma omp simd
        for (size_t k = 0; k < QP_BATCH; k++) {
            double size = fabs(histories[n * QP_BATCH + k]);
            at[k] = size > largest[k] ? (double)(long)n : at[k];
            largest[k] = size > largest[k] ? size : largest[k];
        }
    for (size_t k = 0; k < count; k++)
        peaks[k] = (qp_peaks){.x = histories[(size_t)at[k] * QP_BATCH + k], .y = at[k] * step};
}

static qp_status run_batch(const qp_motion *motion, const qp_oscillator *oscillators, size_t count,
                           size_t parts, workspace *work, qp_peaks *peaks, qp_error *err)
{
    size_t length = (motion->length - 1) * parts + 1;
    const double *load[2] = {motion->accel_g[0], motion->accel_g[1]};
    for (int c = 0; c < motion->components && parts > 1; c++) {
        QP_TRY(QP_RESERVE(&work->fine[c], length, err));
        if (parts != work->parts)
            qp_samples_subdivide(motion->accel_g[c], motion->length, parts, work->fine[c].at);
        load[c] = work->fine[c].at;
    }
    work->parts = parts;
    qp_oscillators batch;
    qp_oscillators_define(&batch, oscillators, count, motion->step / (double)parts);
    if (motion->components == 1 && !work->finds_times) {
        double found[QP_BATCH];
        qp_oscillators_peaks(&batch, load[0], length, found);
        for (size_t k = 0; k < count; k++)
            peaks[k] = (qp_peaks){found[k], found[k], found[k], found[k]};
        return QP_OK;
    }
    QP_TRY(QP_RESERVE(&work->histories, 2 * length * QP_BATCH, err));
    double *x = work->histories.at, *y = x + length * QP_BATCH;
    qp_oscillators_histories(&batch, load[0], length, x, QP_BATCH);
    if (work->finds_times) {
        find_extremes(x, length, count, motion->step / (double)parts, peaks);
        return QP_OK;
    }
    qp_oscillators_histories(&batch, load[1], length, y, QP_BATCH);
    for (size_t k = 0; k < count; k++)
        peaks[k] = qp_rotated_peaks(x + k, y + k, length, QP_BATCH);
    return QP_OK;
}

static qp_peaks times(qp_peaks peaks, double factor)
{
    return (qp_peaks){factor * peaks.x, factor * peaks.y, factor * peaks.median,
                      factor * peaks.largest};
}

static qp_status sweep(const qp_motion *motion, const double *periods, size_t count, double damping,
                       qp_oscillator_output output, bool finds_times, qp_peaks *peaks,
                       qp_error *err)
{
    QP_SCOPED(workspace_free) workspace work = {.finds_times = finds_times};
    int power = output == QP_OSCILLATOR_DISPLACEMENT ? 2 : output == QP_OSCILLATOR_VELOCITY;
    for (size_t first = 0, size; first < count; first += size) {
        size_t parts = parts_for(periods[first], motion->step);
        size = 1;
        if (!parts) {
            peaks[first] =
                times(qp_motion_peaks(motion->accel_g[0], motion->accel_g[1], motion->length),
                      output != QP_OSCILLATOR_VELOCITY);
            continue;
        }
        while (size < QP_BATCH && first + size < count &&
               parts_for(periods[first + size], motion->step) == parts)
            size++;
        qp_oscillator oscillators[QP_BATCH];
        for (size_t k = 0; k < size; k++)
            oscillators[k] =
                (qp_oscillator){2 * M_PI / fmax(periods[first + k], 1e-9), damping, output};
        QP_TRY(run_batch(motion, oscillators, size, parts, &work, peaks + first, err));
        for (size_t k = 0; k < size && !finds_times; k++)
            peaks[first + k] = times(peaks[first + k], pow(oscillators[k].omega, power));
    }
    return QP_OK;
}

qp_status qp_spectrum(const qp_motion *motion, const double *periods, size_t count, double damping,
                      qp_oscillator_output output, qp_peaks *peaks, qp_error *err)
{
    return sweep(motion, periods, count, damping, output, false, peaks, err);
}

qp_status qp_spectrum_extremes(const qp_motion *motion, const double *periods, size_t count,
                               double damping, double *values, double *moments, qp_error *err)
{
    QP_SCOPED(qp_arena_free) qp_arena arena = {0};
    qp_peaks *peaks = QP_NEW(&arena, qp_peaks, count);
    QP_TRY(qp_arena_check(&arena, err));
    QP_TRY(sweep(motion, periods, count, damping, QP_OSCILLATOR_DISPLACEMENT, true, peaks, err));
    for (size_t i = 0; i < count; i++) {
        values[i] = peaks[i].x * pow(2 * M_PI / periods[i], 2);
        moments[i] = peaks[i].y;
    }
    return QP_OK;
}

qp_status qp_spectrum_sa(const qp_motion *motion, const double *periods, size_t count,
                         double damping, qp_combination combination, double *sa_g, qp_error *err)
{
    QP_SCOPED(qp_arena_free) qp_arena arena = {0};
    qp_peaks *peaks = QP_NEW(&arena, qp_peaks, count);
    QP_TRY(qp_arena_check(&arena, err));
    QP_TRY(qp_spectrum(motion, periods, count, damping, QP_OSCILLATOR_DISPLACEMENT, peaks, err));
    for (size_t i = 0; i < count; i++)
        sa_g[i] = qp_peaks_combine(peaks[i], combination);
    return QP_OK;
}

void qp_periods_between(double first, double last, size_t count, double *periods)
{
    for (size_t i = 0; i < count; i++)
        periods[i] = qp_number_round(first * pow(last / first, (double)i / (double)(count - 1)));
}
