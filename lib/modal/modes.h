/* All the modes of a linear structure, through LAPACK. */
#pragma once

#include "modal/band.h"

/* Starts zeroed. Shapes are mass-normalised, with their largest entry positive. Of modes that share
 * a period, the first carries all their participation. */
typedef struct {
    size_t size, count;
    int directions;
    double *omega, *zeta;     /* rad/s, rising */
    double *shapes;           /* count x size */
    double *participation[2]; /* shape' M influence */
    double total_mass[2];     /* influence' M influence */
    double *influence;        /* of the user's matrices, where it is not all ones */
    qp_arena arena;
} qp_modes;

/* Symmetric, size x size. */
typedef struct {
    size_t size;
    double *mass, *stiffness;
    double *damping; /* NULL where there is none */
    int directions;
    const double *influence[2];
} qp_system;

/* Freedoms without mass are condensed out. Overwrites the stiffness and damping. With a damping
 * matrix, sets `zeta` from it, and refuses one that the modes do not diagonalise. */
qp_status qp_modes_find(qp_system *system, qp_modes *modes, qp_error *err);
/* Takes room for them; check the arena afterwards. */
void qp_modes_allocate(qp_modes *modes, size_t count, size_t size, int directions);
/* C = a M + b K */
void qp_modes_set_rayleigh(qp_modes *modes, double a, double b);
/* Keeps the first `count`, or those up to `share` of the mass along each direction. Zero and NaN
 * ask for no such limit. */
void qp_modes_keep(qp_modes *modes, size_t count, double share);
/* Drops those that add under 1e-5 to any entry of `shapes`, whether the ground or a force shakes
 * them. */
void qp_modes_keep_visible(qp_modes *modes);
void qp_modes_free(qp_modes *modes);
