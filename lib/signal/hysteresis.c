#include "signal/hysteresis.h"

#include <math.h>

/* Central differences, as move = keep x move - give x (r + ground). */
typedef struct {
    qp_vf corners[QP_CORNERS], sliders[QP_CORNERS], cracks[QP_CORNERS], slips[QP_CORNERS];
    qp_vf place, move, force;
    float keep, give;
} state;

QP_INLINE qp_vf within(qp_vf x, qp_vf bound)
{
    return qp_max(qp_min(x, bound), -bound);
}

/* An oscillator too stiff for the step gains just the inertia that keeps it stable. */
static state start(const qp_yielding *oscillator, float step)
{
    state self = {0};
    float stiffest = oscillator->last_slope;
    for (int k = 0; k < QP_CORNERS; k++) {
        self.corners[k] = qp_splat(oscillator->corners[k]);
        self.sliders[k] = qp_splat(oscillator->sliders[k]);
        self.cracks[k] = qp_splat(oscillator->cracks[k]);
        stiffest += fmaxf(oscillator->sliders[k] + oscillator->cracks[k], 0);
    }
    float mass = fmaxf(1, stiffest * step * step / 3), drag = oscillator->damping * step / 2;
    self.keep = (mass - drag) / (mass + drag);
    self.give = step * step / (mass + drag);
    return self;
}

QP_INLINE void advance(state *self, const qp_yielding *oscillator, qp_vf ground)
{
    qp_vf move = self->move = self->keep * self->move - self->give * (self->force + ground);
    qp_vf place = self->place = within(self->place + move, qp_splat(oscillator->limit));
    qp_vf sliding = oscillator->last_slope * place, cracking = {0};
#pragma GCC unroll 16
    for (int k = 0; k < QP_CORNERS; k++) {
        self->slips[k] = within(self->slips[k] + move, self->corners[k]);
        sliding += self->sliders[k] * self->slips[k];
        cracking += self->cracks[k] * within(place, self->corners[k]);
    }
    self->force = sliding + cracking;
}

qp_yielding_peaks qp_yielding_respond(const qp_yielding_set *set, const float *ground,
                                      size_t length, float step, qp_vf factors)
{
    state states[QP_MOST_OSCILLATORS] = {0};
    qp_yielding_peaks peaks = {0};
    qp_vf highest = {0}, lowest = {0};
    for (size_t i = 0; i < set->count; i++)
        states[i] = start(&set->oscillators[i], step);
    for (size_t t = 0; t < length; t++) {
        for (size_t i = 0; i < set->count; i++) {
            advance(&states[i], &set->oscillators[i], ground[t] * factors);
            peaks.displacements[i] = qp_max(peaks.displacements[i], qp_abs(states[i].place));
        }
        highest = qp_max(highest, states->place);
        lowest = qp_min(lowest, states->place);
        for (size_t s = 0; s < QP_MOST_SUMS; s++) {
            qp_vf sum = set->weights[s][0] * states->place;
            for (size_t i = 1; i < QP_MOST_OSCILLATORS; i++)
                sum += set->weights[s][i] * states[i].place;
            peaks.sums[s] = qp_max(peaks.sums[s], qp_abs(sum));
        }
    }
    peaks.other_side = qp_min(highest, -lowest);
    return peaks;
}
