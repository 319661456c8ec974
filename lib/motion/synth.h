/* Synthetic ground motions: see gm-synth(1). */
#pragma once

#include "base/random.h"
#include "stream/item.h"

/* NaN leaves a value to be drawn, or to follow from the others. */
typedef struct {
    double magnitude, distance; /* Mw; km */
    double step, duration;      /* s */
} qp_scenario;

/* Both make motion `number` of a seed, with the keys that gm-read gives. */
qp_status qp_synth_stochastic(qp_scenario scenario, long seed, long number, qp_item *item,
                              qp_error *err);
qp_status qp_synth_fourier(qp_scenario scenario, long seed, long number, qp_item *item,
                           qp_error *err);
