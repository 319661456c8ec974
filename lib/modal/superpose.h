/* Sums the modes' histories into any linear outputs. */
#pragma once

#include "modal/modes.h"
#include "modal/respond.h"

/* Each input loads mode k by gain[k] x its samples, per unit modal mass. */
typedef struct {
    const double *samples, *gain;
    /* Where the input moves the ground: how each output follows it, rigidly. Else NULL. */
    const double *influence;
} qp_modal_input;

/* Output j is the sum over the modes of shapes[k * outputs + j] x mode k. */
typedef struct {
    const qp_modes *modes;
    size_t outputs;
    const double *shapes;
    qp_mode_solver *solver;
    const void *solver_context;
} qp_modal_sum;

/* Sets displacement and absolute acceleration, each length x outputs. Modes that are left out
 * move with the ground. */
qp_status qp_superpose(const qp_modal_sum *sum, const qp_modal_input *inputs, size_t input_count,
                       size_t length, double step, double *displacement, double *acceleration,
                       qp_error *err);
