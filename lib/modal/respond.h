/* Linear response in time, mode by mode. */
#pragma once

#include "base/memory.h"
#include "signal/oscillator.h"

/* Up to QP_BATCH oscillators under one load per unit mass. Sample n of oscillator k goes to
 * [n * stride + k] of `displacement` and, unless it is NULL, of `resistance`. */
typedef struct {
    const qp_oscillator *oscillators;
    size_t count;
    const double *load;
    size_t length, stride;
    double step;
    double *displacement, *resistance; /* u; w^2 u + 2 zeta w u' */
} qp_mode_problem;

typedef qp_status qp_mode_solver(const void *context, const qp_mode_problem *problem,
                                 qp_error *err);

/* Neither has a context. The second is fourth-order Runge-Kutta, with twenty steps a period or
 * more. */
qp_mode_solver qp_modes_exactly, qp_modes_by_runge_kutta;
