/* Motions as files for other programs: see gm-write(1). */
#pragma once

#include "motion/motion.h"

/* A value a line, times `factor`. */
qp_status qp_motion_print_values(const double *accel_g, size_t length, double factor,
                                 qp_bytes *text, qp_error *err);
qp_status qp_motion_print_at2(qp_item *item, const qp_motion *motion, int component, qp_bytes *text,
                              qp_error *err);
