#include "modal/band.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

enum { MAX_STEPS = 120 };

static size_t reach(const qp_band *band, size_t j)
{
    return QP_MIN(band->half, band->size - 1 - j);
}

void qp_band_multiply(const qp_band *band, const double *x, double *y)
{
    memset(y, 0, band->size * sizeof *y);
    for (size_t j = 0; j < band->size; j++) {
        const double *column = qp_band_at(band, j, j);
        y[j] += column[0] * x[j];
        for (size_t i = 1; i <= reach(band, j); i++) {
            y[j] += column[i] * x[j + i];
            y[j + i] += column[i] * x[j];
        }
    }
}

/* LAPACK would start its threads in every filter that reads a frame. */
bool qp_band_factor(qp_band *band)
{
    for (size_t j = 0; j < band->size; j++) {
        double *restrict column = qp_band_at(band, j, j);
        if (!(column[0] > 0))
            return false;
        size_t last = reach(band, j);
        for (size_t k = 1; k <= last; k++) {
            double ratio = column[k] / column[0];
            double *restrict later = qp_band_at(band, j + k, j + k);
            for (size_t i = 0; ratio != 0 && i <= last - k; i++)
                later[i] -= ratio * column[k + i];
            column[k] = ratio;
        }
    }
    return true;
}

void qp_band_solve(const qp_band *band, double *x)
{
    for (size_t j = 0; j < band->size; j++) {
        const double *column = qp_band_at(band, j, j);
        double pivot = x[j];
        for (size_t i = 1; i <= reach(band, j); i++)
            x[j + i] -= column[i] * pivot;
        x[j] /= column[0];
    }
    for (size_t j = band->size; j-- > 0;) {
        const double *column = qp_band_at(band, j, j);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t i = 1; i <= reach(band, j); i++)
            sum += column[i] * x[j + i];
        x[j] -= sum;
    }
}

static double mass_dot(const double *mass, const double *x, const double *y, size_t size)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < size; i++)
        sum += mass[i] * x[i] * y[i];
    return sum;
}

static void remove_parts(const double *mass, const double *basis, size_t count, double *x,
                         size_t size)
{
    for (size_t k = 0; k < count; k++) {
        double part = mass_dot(mass, basis + k * size, x, size);
        for (size_t i = 0; i < size; i++)
            x[i] -= part * basis[k * size + i];
    }
}

static double normalise(const double *mass, double *x, size_t size)
{
    double norm = sqrt(mass_dot(mass, x, x, size));
    for (size_t i = 0; i < size && norm > 0; i++)
        x[i] /= norm;
    return norm;
}

/* The largest eigenvalue of a tridiagonal matrix, by bisection on the signs of its pivots,
 * and its unit vector. off[k] joins rows k and k + 1. */
static double top_pair(const double *diagonal, const double *off, size_t count, double *vector)
{
    double low = 0, high = 0;
    for (size_t k = 0; k < count; k++)
        high += diagonal[k];
    for (int i = 0; i < 60; i++) {
        double middle = (low + high) / 2, pivot = middle - diagonal[0];
        for (size_t k = 1; k < count && pivot > 0; k++)
            pivot = middle - diagonal[k] - off[k - 1] * off[k - 1] / pivot;
        *(pivot > 0 ? &high : &low) = middle;
    }
    double squares = 1;
    vector[count - 1] = 1;
    for (size_t k = count - 1; k > 0; k--) {
        double below = k + 1 < count ? off[k] * vector[k + 1] : 0;
        vector[k - 1] = ((high - diagonal[k]) * vector[k] - below) / off[k - 1];
        squares += vector[k - 1] * vector[k - 1];
    }
    for (size_t k = 0; k < count; k++)
        vector[k] /= sqrt(squares);
    return high;
}

static void apply_flexibility(const qp_band *factored, const double *mass, const double *x,
                              double *y)
{
    for (size_t i = 0; i < factored->size; i++)
        y[i] = mass[i] * x[i];
    qp_band_solve(factored, y);
}

/* Lanczos on K^-1 M, kept clear of the `found` modes, so that equal periods are all seen. */
static qp_status next_mode(const qp_band *factored, const double *mass, size_t found,
                           double *lambda, double *shapes, qp_error *err)
{
    QP_SCOPED(qp_list_free) qp_doubles basis = {0};
    size_t size = factored->size, steps = 0;
    double diagonal[MAX_STEPS], off[MAX_STEPS], weights[MAX_STEPS], top = 0;
    QP_TRY(QP_RESERVE(&basis, 12 * size, err));
    qp_random random = qp_random_start(0, found);
    for (size_t i = 0; i < size; i++)
        basis.at[i] = qp_random_uniform(&random, 0, 1);
    remove_parts(mass, shapes, found, basis.at, size);
    normalise(mass, basis.at, size);
    do {
        QP_TRY(QP_RESERVE(&basis, (steps + 2) * size, err));
        double *latest = basis.at + steps * size, *next = latest + size;
        apply_flexibility(factored, mass, latest, next);
        diagonal[steps] = mass_dot(mass, latest, next, size);
        remove_parts(mass, shapes, found, next, size);
        remove_parts(mass, basis.at, steps + 1, next, size);
        off[steps++] = normalise(mass, next, size);
        top = top_pair(diagonal, off, steps, weights);
    } while (steps < MAX_STEPS && off[steps - 1] * fabs(weights[steps - 1]) > 1e-8 * top);

    double *mixed = basis.at + steps * size, *shape = shapes + found * size;
    memset(mixed, 0, size * sizeof *mixed);
    for (size_t k = 0; k < steps; k++)
        for (size_t i = 0; i < size; i++)
            mixed[i] += weights[k] * basis.at[k * size + i];
    apply_flexibility(factored, mass, mixed, shape); /* sets the massless freedoms */
    remove_parts(mass, shapes, found, shape, size);
    normalise(mass, shape, size);
    *lambda = 1 / top;
    return QP_OK;
}

qp_status qp_band_lowest_modes(const qp_band *stiffness, const double *mass, size_t count,
                               double *lambdas, double *shapes, qp_error *err)
{
    QP_SCOPED(qp_arena_free) qp_arena arena = {0};
    qp_band factored = *stiffness;
    size_t entries = stiffness->size * (stiffness->half + 1);
    factored.at = QP_NEW(&arena, double, entries);
    QP_TRY(qp_arena_check(&arena, err));
    memcpy(factored.at, stiffness->at, entries * sizeof(double));
    if (!qp_band_factor(&factored))
        return qp_fail(err, "the stiffness is not positive definite: the structure is a mechanism");
    for (size_t found = 0; found < count; found++)
        QP_TRY(next_mode(&factored, mass, found, &lambdas[found], shapes, err));
    return QP_OK;
}
