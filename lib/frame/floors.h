/* A symmetric matrix that joins each floor only to its neighbours, in single precision. It solves
 * for corrections, so its rounding slows an iteration without changing where that ends. Floors are
 * inverted outright, which makes a solve a few dense products that fill the vectors. */
#pragma once

#include "base/memory.h"
#include "base/vector.h"

/* A vector of the frame has `stride` floats a floor, a whole number of qp_vf, of which `width`
 * are freedoms and the rest zero. Blocks are `width` rows of `stride`. */
typedef struct {
    size_t count, width, stride;
    float *own;        /* floor with itself; then the inverse S^-1 of its Schur complement */
    float *coupling;   /* rows on floor s, columns on floor s - 1: C; then G = C S^-1 */
    float *transposed; /* G' */
    float *scratch;
} qp_floors;

/* Check the arena afterwards. */
void qp_floors_create(qp_floors *floors, size_t count, size_t width, qp_arena *arena);
void qp_floors_clear(qp_floors *floors);
/* Where entry (i, j) of the frame's matrix lies, from `own`; a spare float for one that symmetry
 * supplies or that has an index past the last floor. */
size_t qp_floors_entry(const qp_floors *floors, size_t i, size_t j);
/* Returns how many pivots are not positive. */
size_t qp_floors_factor(qp_floors *floors);
void qp_floors_solve(const qp_floors *floors, const float *load, float *solution);
