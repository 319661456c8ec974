/* Matches a motion's spectrum to a target: see gm-match(1). */
#pragma once

#include "motion/motion.h"
#include "motion/target.h"

/* The target's spacing. Every second period is adjusted, and all are checked. */
#define QP_MATCH_SPACING 0.007

/* Changes each component in place, and gives the largest share by which any then misses. */
qp_status qp_match(const qp_motion *motion, const qp_target *target, double tolerance,
                   double *misfit, qp_error *err);
