#include "motion/measures.h"

#include "motion/spectrum.h"
#include "signal/samples.h"

#include <math.h>

enum { HOUSNER_PERIODS = 96, AVERAGE_PERIODS = 15 };

static qp_status add_peaks(qp_item *item, const qp_motion *motion, qp_combination combination,
                           double *const work[2], qp_error *err)
{
    static const char *const names[] = {"pga_g", "pgv", "pgd"};
    const double *signal[2] = {motion->accel_g[0], motion->accel_g[1]};
    for (int order = 0; order < 3; order++) {
        for (int c = 0; c < 2 && signal[c] && order; c++) {
            qp_samples_integrate(signal[c], motion->length, motion->step, work[c]);
            signal[c] = work[c];
        }
        qp_peaks peaks = qp_motion_peaks(signal[0], signal[1], motion->length);
        QP_TRY(qp_item_add_number(item, names[order],
                                  (order ? QP_GRAVITY : 1) * qp_peaks_combine(peaks, combination),
                                  err));
    }
    return QP_OK;
}

typedef struct {
    double ecum, cav, d5_75, d5_95;
} integrals;

/* Two components give the geometric mean of each. */
static integrals integrate(const qp_motion *motion, double *work)
{
    integrals all = {1, 1, 1, 1};
    size_t n = motion->length;
    double step = motion->step, root = 1.0 / motion->components;
    for (int c = 0; c < motion->components; c++) {
        const double *a = motion->accel_g[c];
        double absolute = -(fabs(a[0]) + fabs(a[n - 1])) / 2;
#pragma omp simd reduction(+ : absolute)
        for (size_t i = 0; i < n; i++)
            absolute += fabs(a[i]);
        qp_samples_energy(a, n, step, work);
        double start = qp_samples_time_of_share(work, n, step, 0.05);
        all.ecum *= pow(QP_GRAVITY * QP_GRAVITY * work[n - 1], root);
        all.cav *= pow(QP_GRAVITY * step * absolute, root);
        all.d5_75 *= pow(qp_samples_time_of_share(work, n, step, 0.75) - start, root);
        all.d5_95 *= pow(qp_samples_time_of_share(work, n, step, 0.95) - start, root);
    }
    return all;
}

/* The integral of pseudo-velocity from 0.1 to 2.5 s, at 5% damping. */
static qp_status housner(const qp_motion *motion, qp_combination combination, double *intensity,
                         qp_error *err)
{
    double periods[HOUSNER_PERIODS], psv[HOUSNER_PERIODS], spacing = 2.4 / (HOUSNER_PERIODS - 1);
    for (int i = 0; i < HOUSNER_PERIODS; i++)
        periods[i] = 0.1 + i * spacing;
    QP_TRY(
        qp_spectrum_sa(motion, periods, HOUSNER_PERIODS, QP_USUAL_DAMPING, combination, psv, err));
    for (int i = 0; i < HOUSNER_PERIODS; i++)
        psv[i] *= QP_GRAVITY * periods[i] / (2 * M_PI);
    qp_samples_integrate(psv, HOUSNER_PERIODS, spacing, psv);
    *intensity = psv[HOUSNER_PERIODS - 1];
    return QP_OK;
}

/* Sa, and its geometric mean from 0.2 to 3 times the period (Eads, Miranda and Lignos 2015). */
static qp_status add_spectral(qp_item *item, const qp_motion *motion, double period, double damping,
                              qp_combination combination, qp_error *err)
{
    double periods[AVERAGE_PERIODS], sa_g[AVERAGE_PERIODS], logs = 0;
    for (int i = 0; i < AVERAGE_PERIODS; i++)
        periods[i] = period * ((i + 1) / 5.0);
    QP_TRY(qp_spectrum_sa(motion, periods, AVERAGE_PERIODS, damping, combination, sa_g, err));
    for (int i = 0; i < AVERAGE_PERIODS; i++)
        logs += log(sa_g[i]);
    qp_named values[] = {
        {"sa_g", sa_g[4]}, {"sa_period", period}, {"sa_avg_g", exp(logs / AVERAGE_PERIODS)}};
    return qp_item_add_numbers(item, values, QP_COUNT(values), err);
}

qp_status qp_measures_add(qp_item *item, double period, double damping, qp_combination combination,
                          qp_error *err)
{
    QP_SCOPED(qp_arena_free) qp_arena arena = {0};
    qp_motion motion;
    QP_TRY(qp_motion_read(item, &motion, err));
    double *work = QP_NEW(&arena, double, (size_t)motion.components *motion.length), intensity;
    QP_TRY(qp_arena_check(&arena, err));
    QP_TRY(add_peaks(item, &motion, combination, (double *[]){work, work + motion.length}, err));
    integrals sums = integrate(&motion, work);
    qp_named energies[] = {
        {"ecum", sums.ecum}, {"arias", M_PI / (2 * QP_GRAVITY) * sums.ecum}, {"cav", sums.cav}};
    QP_TRY(qp_item_add_numbers(item, energies, QP_COUNT(energies), err));
    if (!isnan(period))
        QP_TRY(add_spectral(item, &motion, period, damping, combination, err));
    QP_TRY(housner(&motion, combination, &intensity, err));
    qp_named rest[] = {{"housner", intensity}, {"d5_75", sums.d5_75}, {"d5_95", sums.d5_95}};
    return qp_item_add_numbers(item, rest, QP_COUNT(rest), err);
}
