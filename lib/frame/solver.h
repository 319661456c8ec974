/* Equilibrium of a frame, at rest or in motion, by Newton's method with a line search. */
#pragma once

#include "frame/structure.h"

typedef struct {
    qp_structure structure;
    float *mass, *load, *influence[2];
    float *displacement, *velocity, *acceleration; /* the trial state, relative to the ground */
    float *residual, *correction;
    float gravity; /* the share of the beams' load */
    /* How velocity and acceleration follow a change of displacement: zero in statics. */
    float per_velocity, per_acceleration;
    bool factored; /* for those two, at some earlier state */
    float noise;   /* the energy that rounding alone leaves, J */
    /* Under displacement control, `load` changes by multiples of `pattern` to hold the roof. */
    float *pattern, *pattern_response, load_factor;
    int direction;
    size_t evaluations;
} qp_solver;

/* `solver` starts zeroed, and needs freeing even on failure. Applies gravity, and says whether the
 * frame carries it. */
qp_status qp_solver_create(qp_solver *solver, const qp_model *model, bool *stands, qp_error *err);
void qp_solver_free(qp_solver *solver);
/* Iterates from the trial state until the energy of what remains unbalanced is below `tolerance`
 * (J), then commits. On failure the trial state is of no use: set it and restore. */
bool qp_solver_balance(qp_solver *solver, float tolerance);
/* Corrects the trial state for a guess at its `residual`, without evaluating it. Needs `factored`.
 */
void qp_solver_anticipate(qp_solver *solver);
/* Returns the elements to their committed state. */
void qp_solver_restore(qp_solver *solver);
float qp_solver_dot(const qp_solver *solver, const float *a, const float *b);
/* The lowest modes of the present tangent, living as long as the solver. The first eigenvalue is
 * NaN where the frame buckles. */
qp_status qp_cracked_modes(qp_solver *solver, size_t count, double *lambdas, double **shapes,
                           qp_error *err);
/* The first period from the tangent after gravity; NaN where the frame cannot carry it. */
qp_status qp_cracked_period(const qp_model *model, double *period, qp_error *err);
