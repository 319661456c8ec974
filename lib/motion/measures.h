/* Intensity measures: see intensity-measures(1). */
#pragma once

#include "motion/motion.h"

/* Adds them as keys; those that need a period only where `period` is not NaN. */
qp_status qp_measures_add(qp_item *item, double period, double damping, qp_combination combination,
                          qp_error *err);
