/* A frame pushed sideways by a fixed pattern of loads, under control of the roof's displacement. */
#pragma once

#include "frame/solver.h"

enum { QP_BY_MODE, QP_BY_HEIGHT, QP_BY_MASS };

/* Starts zeroed but for the first two, and then gets a solver that stands. */
typedef struct {
    float tolerance; /* a step ends with less than this share of the work so far unbalanced */
    size_t budget;   /* of evaluations, past which no step is halved */
    qp_solver solver;
    float *displacement, *load, *trend; /* committed; the last step's, for a metre at the roof */
    float load_factor;                  /* the base shear, N */
    float factor_trend, work;
    double origin; /* of the roof, under gravity */
} qp_push;

qp_status qp_push_start(qp_push *state, int pattern, int direction, qp_error *err);
/* False where it does not converge. */
bool qp_push_to(qp_push *state, double roof);
double qp_push_sway(const qp_push *state, size_t floor);
double qp_push_midr(const qp_push *state);
void qp_push_free(qp_push *state);
