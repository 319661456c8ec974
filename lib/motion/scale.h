/* Scales a motion, or a row of its measures. */
#pragma once

#include "motion/motion.h"

typedef enum { QP_BY_FACTOR, QP_TO_PGA, QP_TO_SA } qp_scaling;

/* What a level is a multiple of. */
typedef struct {
    qp_scaling scaling;
    double measure, period; /* PGA or Sa of the unscaled motion, g; s */
} qp_scale_basis;

/* `period` may be NaN: see qp_motion_period. Refuses a silent motion. */
qp_status qp_scale_basis_find(const qp_item *item, qp_scaling scaling, double period,
                              qp_combination combination, qp_scale_basis *basis, qp_error *err);
/* `scaled` borrows from `item`. Its key `scale` counts from the motion as recorded. */
qp_status qp_scale(const qp_item *item, const qp_scale_basis *basis, double level, qp_item *scaled,
                   qp_error *err);
