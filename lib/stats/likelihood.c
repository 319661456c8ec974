#include "stats/likelihood.h"

#include "stats/distribution.h"

#include <math.h>
#include <string.h>

typedef struct {
    double value, gradient[QP_MAX_PARAMETERS];
    double curvature[QP_MAX_PARAMETERS][QP_MAX_PARAMETERS]; /* minus the Hessian */
} surface;

/* A term's value, slope and negated curvature in z. */
static void link_at(qp_link link, double z, double out[3])
{
    if (link == QP_DENSITY) {
        out[0] = -z * z / 2, out[1] = -z, out[2] = 1;
    } else if (link == QP_PROBIT) {
        out[0] = qp_normal_log_cdf(z);
        out[1] = exp(-z * z / 2 - out[0]) / sqrt(2 * M_PI);
        out[2] = out[1] * (z + out[1]);
    } else {
        out[0] = fmin(z, 0) - log1p(exp(-fabs(z)));
        out[1] = 1 / (1 + exp(z));
        out[2] = out[1] * (1 - out[1]);
    }
}

static void survey(const qp_term *terms, size_t count, int n, const double *theta, surface *at)
{
    double densities = 0;
    at->value = 0;
    memset(at->gradient, 0, sizeof at->gradient);
    memset(at->curvature, 0, (size_t)n * sizeof at->curvature[0]);
    for (const qp_term *term = terms; term < terms + count; term++) {
        if (term->weight == 0)
            continue;
        double z = 0, link[3];
        for (int k = 0; k < 3; k++)
            z += theta[term->at[k]] * term->feature[k];
        link_at(term->link, z, link);
        densities += term->link == QP_DENSITY ? term->weight : 0;
        at->value += term->weight * link[0];
        for (int k = 0; k < 3; k++) {
            double feature = term->weight * term->feature[k];
            at->gradient[term->at[k]] += feature * link[1];
            for (int l = 0; l < 3; l++)
                at->curvature[term->at[k]][term->at[l]] += feature * link[2] * term->feature[l];
        }
    }
    if (densities > 0) {
        at->value += theta[0] > 0 ? densities * log(theta[0]) : -INFINITY;
        at->gradient[0] += densities / theta[0];
        at->curvature[0][0] += densities / (theta[0] * theta[0]);
    }
}

/* Solves curvature x step = gradient by elimination, and returns gradient . step, or NaN. */
static double newton_step(surface *at, int n, double *step)
{
    double gain = 0;
    for (int k = 0; k < n; k++) {
        if (!(at->curvature[k][k] > 1e-12))
            return NAN;
        gain += at->gradient[k] * at->gradient[k] / at->curvature[k][k];
        for (int i = k + 1; i < n; i++) {
            double ratio = at->curvature[i][k] / at->curvature[k][k];
            at->gradient[i] -= ratio * at->gradient[k];
            for (int j = k; j < n; j++)
                at->curvature[i][j] -= ratio * at->curvature[k][j];
        }
    }
    for (int k = n - 1; k >= 0; k--) {
        step[k] = at->gradient[k];
        for (int j = k + 1; j < n; j++)
            step[k] -= at->curvature[k][j] * step[j];
        step[k] /= at->curvature[k][k];
    }
    return gain;
}

bool qp_maximise(const qp_term *terms, size_t count, int parameters, double *theta)
{
    surface at;
    survey(terms, count, parameters, theta, &at);
    for (int iteration = 0; iteration < 100; iteration++) {
        double step[QP_MAX_PARAMETERS] = {0}, before = at.value, size = 0;
        double gain = newton_step(&at, parameters, step);
        if (isnan(gain))
            return false;
        for (int k = 0; k < parameters; k++) {
            theta[k] += step[k];
            size = fmax(size, fabs(step[k]) / (1 + fabs(theta[k])));
        }
        if (size < 1e-7)
            return true;
        for (int halvings = 0; halvings < 40; halvings++) {
            survey(terms, count, parameters, theta, &at);
            if (at.value >= before - 1e-9 * fabs(before))
                break;
            for (int k = 0; k < parameters; k++)
                theta[k] -= step[k] /= 2;
        }
    }
    return false;
}
