/* Finds the even step of printed times. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* Whether a time column's name says milliseconds. */
bool qp_clock_is_in_ms(const char *name);
/* Needs two times or more. On failure `culprit` is the first sample out of step. */
qp_status qp_clock_step(const double *times, size_t count, double *step, size_t *culprit,
                        qp_error *err);
/* Checks times against a known step, the first being due at `start`. */
qp_status qp_clock_check(const double *times, size_t count, double start, double step,
                         size_t *culprit, qp_error *err);
