/* Checks for the unit tests: each reports its line, and main returns `failures > 0`. */
#pragma once

#include "base/error.h"

#include <math.h>
#include <stdio.h>

static int failures;

#define CHECK(condition)                                                                           \
    ((condition) ? 0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), failures++))

#define CHECK_NEAR(actual, expected, gap) check_near(actual, expected, gap, __FILE__, __LINE__)

static inline void check_near(double actual, double expected, double gap, const char *file,
                              int line)
{
    if (!(fabs(actual - expected) <= gap) && failures++ < 20)
        fprintf(stderr, "%s:%d: %.10g is not %.10g within %.3g\n", file, line, actual, expected,
                gap);
}

/* Ends main where the library fails. Needs a qp_error `err`. */
#define MUST(call)                                                                                 \
    do {                                                                                           \
        if ((call) != QP_OK) {                                                                     \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, err.message);                       \
            return ++failures;                                                                     \
        }                                                                                          \
    } while (0)
