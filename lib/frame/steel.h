/* Steel, a vector of bars at a time: Menegotto and Pinto (1973), with the curvature rule of
 * Filippou, Popov and Bertero (1983). */
#pragma once

#include "frame/concrete.h"

typedef struct {
    float modulus, yield_strain, hardening;
} qp_steel;

/* The curve since the last reversal. */
typedef struct {
    qp_vf direction; /* +1 or -1 */
    qp_vf from_strain, from_stress;
    qp_vf straight; /* this far from the start it is elastic: |x|^R < 2^-14 */
    qp_vf per_span; /* 1 / |e0 - from_strain|, where the asymptotes meet at e0 */
    qp_vf curvature, per_curvature;
    qp_vf far_ahead, far_behind; /* the farthest strain each way, at least that of yield */
} qp_steel_branch;

/* The committed and the trial point swap places at each commit. */
typedef struct {
    qp_vf strain[2], stress[2];
    qp_steel_branch branch, turned; /* committed; on trial, where a lane reversed */
} qp_steel_state;

QP_INLINE void qp_steel_shape(const qp_steel *steel, qp_steel_branch *branch)
{
    float b = steel->hardening;
    qp_vf plastic = branch->from_stress / steel->modulus - b * branch->from_strain;
    qp_vf span = qp_max(steel->yield_strain - branch->direction * plastic / (1 - b),
                        qp_splat(1e-6F * steel->yield_strain));
    qp_vf meeting = branch->from_strain + branch->direction * span;
    qp_vf excursion = qp_abs(branch->far_ahead - meeting); /* xi x the yield strain */
    branch->curvature = 18 - 18 * 0.925F * excursion / (0.15F * steel->yield_strain + excursion);
    branch->per_curvature = 1 / branch->curvature;
    branch->per_span = 1 / span;
    branch->straight = span * qp_exp2(-14 * branch->per_curvature);
}

QP_INLINE void qp_steel_start(const qp_steel *steel, qp_steel_state *state)
{
    *state = (qp_steel_state){.branch = {.direction = qp_splat(1),
                                         .far_ahead = qp_splat(steel->yield_strain),
                                         .far_behind = qp_splat(-steel->yield_strain)}};
    qp_steel_shape(steel, &state->branch);
}

QP_INLINE void qp_steel_turn(const qp_steel *steel, qp_steel_state *state, int trial, qp_vi turning)
{
    const qp_steel_branch *old = &state->branch;
    qp_vf strain = state->strain[!trial], d = old->direction;
    qp_vf reached = d * qp_max(d * old->far_ahead, d * strain);
    qp_steel_branch *turned = &state->turned;
    turned->direction = qp_select(turning, -d, d);
    turned->from_strain = qp_select(turning, strain, old->from_strain);
    turned->from_stress = qp_select(turning, state->stress[!trial], old->from_stress);
    turned->far_ahead = qp_select(turning, old->far_behind, old->far_ahead);
    turned->far_behind = qp_select(turning, reached, old->far_behind);
    qp_steel_shape(steel, turned);
}

/* Where it sets `turned`, a commit must copy the state's `turned` to its `branch`. */
QP_INLINE qp_response qp_steel_try(const qp_steel *steel, qp_steel_state *state, int trial,
                                   qp_vf strain, bool *turned)
{
    const qp_steel_branch *branch = &state->branch;
    qp_vi turning = (strain - state->strain[!trial]) * branch->direction < 0;
    *turned = qp_any(turning);
    if (*turned) {
        qp_steel_turn(steel, state, trial, turning);
        branch = &state->turned;
    }
    qp_vf travel = strain - branch->from_strain;
    qp_vf secant = qp_splat(steel->modulus), tangent = secant;
    if (qp_any(qp_abs(travel) > branch->straight)) {
        /* g = (1 + t)^(-1/R) with t = |x|^R = 2^power, kept from overflow. */
        qp_vf power = branch->curvature * qp_log2(qp_abs(travel) * branch->per_span);
        qp_vf small = qp_exp2(-qp_abs(power));
        qp_vf g =
            qp_exp2(-(qp_max(power, qp_splat(0)) + qp_log2(1 + small)) * branch->per_curvature);
        qp_vf g_slope = g * qp_select(power > 0, small, qp_splat(1)) / (1 + small);
        float b = steel->hardening;
        secant *= b + (1 - b) * g;
        tangent *= qp_max(b + (1 - b) * g_slope, qp_splat(1e-3F));
    }
    state->strain[trial] = strain;
    state->stress[trial] = branch->from_stress + secant * travel;
    return (qp_response){state->stress[trial], tangent};
}
