/* The normal distribution and its kin, and quantiles of samples. */
#pragma once

#include <stddef.h>

double qp_normal_cdf(double z);
/* Accurate far into the lower tail. */
double qp_normal_log_cdf(double z);
double qp_normal_quantile(double p);
/* To 1% from three degrees of freedom. */
double qp_student_quantile(double p, double freedom);
/* The chance of a larger value, to 0.01. */
double qp_chi_square_tail(double value, double freedom);

void qp_sort(double *values, size_t count);
/* Interpolates sorted values, the first at 0 and the last at 1. They may be infinite. */
double qp_quantile(const double *sorted, size_t count, double p);
