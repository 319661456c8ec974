/* Concrete without tension, a vector of fibres at a time: the Kent-Scott-Park envelope and
 * Yassin's (1994) cycles. Compression is negative. */
#pragma once

#include "base/vector.h"

/* What a material answers to a strain. The tangent only steers iterations, so it is kept from
 * going negative: every Newton step then lowers the energy. */
typedef struct {
    qp_vf stress, tangent;
} qp_response;

typedef struct {
    qp_vf modulus, peak_stress, per_peak_strain, softening;
    qp_vf focus; /* the strain, on the elastic line, at which all reloading lines meet */
} qp_concrete;

/* Reloading follows stress = slope x strain - intercept. `offset` is stress - modulus x strain
 * at the committed point and at the trial one, which swap places at each commit. */
typedef struct {
    qp_vf slope, intercept, offset[2];
} qp_concrete_state;

#define QP_RESIDUAL_SHARE 0.2F

QP_INLINE qp_concrete qp_concrete_define(qp_vf peak_stress, qp_vf peak_strain,
                                         qp_vf residual_strain)
{
    qp_vf modulus = 2 * peak_stress / peak_strain, residual = QP_RESIDUAL_SHARE * peak_stress;
    return (qp_concrete){
        .modulus = modulus,
        .peak_stress = peak_stress,
        .per_peak_strain = 1 / peak_strain,
        .softening = (residual - peak_stress) / (residual_strain / peak_strain - 1),
        .focus = (residual - 0.1F * modulus * residual_strain) / (0.9F * modulus),
    };
}

QP_INLINE qp_response qp_concrete_envelope(const qp_concrete *concrete, qp_vf strain)
{
    qp_vf r = strain * concrete->per_peak_strain, peak = concrete->peak_stress;
    qp_vf falling = qp_min(peak + concrete->softening * (r - 1), QP_RESIDUAL_SHARE * peak);
    return (qp_response){qp_select(r < 1, peak * r * (2 - r), falling),
                         qp_max(concrete->modulus * (1 - r), qp_splat(0))};
}

/* `crushing` marks lanes beyond their most negative committed strain; NULL where none is. */
QP_INLINE qp_response qp_concrete_try(const qp_concrete *concrete, qp_concrete_state *state,
                                      int trial, qp_vf strain, const qp_vi *crushing)
{
    qp_vf linear = concrete->modulus * strain, elastic = linear + state->offset[!trial];
    qp_vf reloading = state->slope * strain - state->intercept, unloading = 0.5F * reloading;
    qp_vi closed = reloading <= 0;
    qp_vf tangent =
        qp_select(elastic <= reloading, state->slope,
                  qp_select(elastic >= unloading, 0.5F * state->slope, concrete->modulus));
    qp_response response = {qp_where(closed, qp_max(qp_min(elastic, unloading), reloading)),
                            qp_where(closed, tangent)};
    if (crushing) {
        qp_response envelope = qp_concrete_envelope(concrete, strain);
        response.stress = qp_select(*crushing, envelope.stress, response.stress);
        response.tangent = qp_select(*crushing, envelope.tangent, response.tangent);
    }
    state->offset[trial] = response.stress - linear;
    return response;
}

/* In place of qp_concrete_try where every lane is in tension: any offset <= 0 closes the crack
 * on the reloading line. */
QP_INLINE void qp_concrete_open(qp_concrete_state *state, int trial)
{
    state->offset[trial] = qp_splat(0);
}

/* At a commit, redraws the reloading line through the most negative strain so far. */
QP_INLINE void qp_concrete_crush(const qp_concrete *concrete, qp_concrete_state *state, qp_vf least)
{
    qp_vf stress = qp_concrete_envelope(concrete, least).stress;
    state->slope = (stress - concrete->modulus * concrete->focus) / (least - concrete->focus);
    state->intercept = state->slope * least - stress;
}
