/* Maximum likelihood where each observation depends on one linear form z = theta . feature.
 * Probit, logistic and censored normal models all have this shape, and a concave likelihood. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { QP_MAX_PARAMETERS = 18 };

typedef enum {
    QP_PROBIT,   /* ln Phi(z) */
    QP_LOGISTIC, /* -ln(1 + exp(-z)) */
    QP_DENSITY,  /* ln(theta[0] phi(z)): theta[0] is 1 / sigma, and its feature the value seen */
} qp_link;

/* z = sum of theta[at[k]] x feature[k]. */
typedef struct {
    qp_link link;
    double weight, feature[3];
    int at[3];
} qp_term;

/* Climbs from `theta`, by Newton's method. False where there is no finite maximum. */
bool qp_maximise(const qp_term *terms, size_t count, int parameters, double *theta);
