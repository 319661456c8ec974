#include "modal/respond.h"

#include <math.h>

qp_status qp_modes_exactly(const void *context, const qp_mode_problem *problem, qp_error *err)
{
    (void)context, (void)err;
    qp_oscillator oscillators[QP_BATCH];
    qp_oscillators batch;
    qp_oscillators_define(&batch, problem->oscillators, problem->count, problem->step);
    qp_oscillators_histories(&batch, problem->load, problem->length, problem->displacement,
                             problem->stride);
    if (!problem->resistance)
        return QP_OK;
    for (size_t k = 0; k < problem->count; k++) {
        oscillators[k] = problem->oscillators[k];
        oscillators[k].output = QP_OSCILLATOR_RESISTANCE;
    }
    qp_oscillators_define(&batch, oscillators, problem->count, problem->step);
    qp_oscillators_histories(&batch, problem->load, problem->length, problem->resistance,
                             problem->stride);
    return QP_OK;
}

static void integrate(const qp_mode_problem *problem, size_t k, size_t parts)
{
    double stiffness = pow(problem->oscillators[k].omega, 2), h = problem->step / (double)parts;
    double drag = 2 * problem->oscillators[k].zeta * problem->oscillators[k].omega, u = 0, v = 0;
    for (size_t n = 0; n < problem->length; n++) {
        for (size_t part = 0; n && part < parts; part++) {
            double rise = (problem->load[n] - problem->load[n - 1]) / (double)parts;
            double f = problem->load[n - 1] + rise * (double)part;
            double a1 = f - stiffness * u - drag * v;
            double v2 = v + h / 2 * a1, a2 = f + rise / 2 - stiffness * (u + h / 2 * v) - drag * v2;
            double v3 = v + h / 2 * a2,
                   a3 = f + rise / 2 - stiffness * (u + h / 2 * v2) - drag * v3;
            double v4 = v + h * a3, a4 = f + rise - stiffness * (u + h * v3) - drag * v4;
            u += h / 6 * (v + 2 * v2 + 2 * v3 + v4);
            v += h / 6 * (a1 + 2 * a2 + 2 * a3 + a4);
        }
        problem->displacement[n * problem->stride + k] = u;
        if (problem->resistance)
            problem->resistance[n * problem->stride + k] = stiffness * u + drag * v;
    }
}

qp_status qp_modes_by_runge_kutta(const void *context, const qp_mode_problem *problem,
                                  qp_error *err)
{
    (void)context;
    for (size_t k = 0; k < problem->count; k++) {
        const qp_oscillator *mode = &problem->oscillators[k];
        double fastest = mode->omega * fmax(1, mode->zeta / 4);
        double parts = ceil(20 * fastest * problem->step / (2 * M_PI));
        if (parts > 1000)
            return qp_fail(err,
                           "a mode of period %.3g s is too stiff for Runge-Kutta; keep fewer modes",
                           2 * M_PI / mode->omega);
        integrate(problem, k, (size_t)parts);
    }
    return QP_OK;
}
