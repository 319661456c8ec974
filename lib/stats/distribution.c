#include "stats/distribution.h"

#include <math.h>
#include <stdlib.h>

double qp_normal_cdf(double z)
{
    return erfc(-z * M_SQRT1_2) / 2;
}

double qp_normal_log_cdf(double z)
{
    if (z > -30)
        return log(qp_normal_cdf(z));
    return -z * z / 2 - log(-z * sqrt(2 * M_PI)) + log1p((3 / (z * z) - 1) / (z * z));
}

/* Newton's method on ln Phi, which is concave, so that it converges from anywhere. */
double qp_normal_quantile(double p)
{
    double tail = log(fmin(p, 1 - p)), z = 0;
    for (int i = 0; i < 50; i++) {
        double log_cdf = qp_normal_log_cdf(z);
        double step = (tail - log_cdf) * sqrt(2 * M_PI) * exp(log_cdf + z * z / 2);
        z += step;
        if (fabs(step) < 1e-14)
            break;
    }
    return p > 0.5 ? -z : z;
}

/* Fisher's expansion in 1 / freedom. */
double qp_student_quantile(double p, double freedom)
{
    double z = qp_normal_quantile(p), s = z * z;
    double terms[] = {(s + 1) / 4, ((5 * s + 16) * s + 3) / 96,
                      (((3 * s + 19) * s + 17) * s - 15) / 384};
    return z * (1 + (terms[0] + (terms[1] + terms[2] / freedom) / freedom) / freedom);
}

/* Wilson and Hilferty (1931): the cube root is nearly normal. */
double qp_chi_square_tail(double value, double freedom)
{
    double variance = 2 / (9 * freedom);
    return qp_normal_cdf((1 - variance - cbrt(value / freedom)) / sqrt(variance));
}

static int compare(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void qp_sort(double *values, size_t count)
{
    if (count)
        qsort(values, count, sizeof *values, compare);
}

double qp_quantile(const double *sorted, size_t count, double p)
{
    double place = p * (double)(count - 1);
    size_t below = (size_t)place;
    double share = place - (double)below;
    return share > 1e-12 ? (1 - share) * sorted[below] + share * sorted[below + 1] : sorted[below];
}
