/* Yielding oscillators under one ground motion, a vector of its scale factors at a time:
 *   u'' + c u' + r(u) = -factor x ground.
 * The spring r is an Iwan (1966) chain: its slope falls at each corner, part of the fall being a
 * slider, which dissipates, and part a crack, which closes again. */
#pragma once

#include "base/vector.h"

#include <stddef.h>

enum { QP_CORNERS = 10, QP_MOST_OSCILLATORS = 3, QP_MOST_SUMS = 4 };

/* Of unit mass. */
typedef struct {
    float corners[QP_CORNERS];                     /* displacements, m */
    float sliders[QP_CORNERS], cracks[QP_CORNERS]; /* the slope lost at each, 1/s2 */
    float last_slope, damping;                     /* 1/s2; c in 1/s */
    float limit;                                   /* the displacement stays within this */
} qp_yielding;

typedef struct {
    qp_yielding oscillators[QP_MOST_OSCILLATORS];
    size_t count;
    float weights[QP_MOST_SUMS][QP_MOST_OSCILLATORS]; /* of the displacements, in each sum */
} qp_yielding_set;

typedef struct {
    qp_vf displacements[QP_MOST_OSCILLATORS], sums[QP_MOST_SUMS]; /* the largest absolute values */
    qp_vf other_side; /* the first one's smaller peak, of those to the two sides */
} qp_yielding_peaks;

/* `ground` in m/s2. */
qp_yielding_peaks qp_yielding_respond(const qp_yielding_set *set, const float *ground,
                                      size_t length, float step, qp_vf factors);
