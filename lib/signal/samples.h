/* Small operations on evenly spaced samples. */
#pragma once

#include <stddef.h>

/* The largest absolute value. */
double qp_samples_peak(const double *x, size_t length);
double qp_samples_rms(const double *x, size_t length);
/* Takes away the least-squares polynomial: the mean for order zero. */
void qp_samples_detrend(double *x, size_t length, int order);
/* Cosine ramps over this many samples at each end. */
void qp_samples_taper(double *x, size_t length, size_t ramp);
void qp_samples_scale(const double *x, size_t length, double factor, double *scaled);
/* The running trapezoid integral, from zero. May work in place. */
void qp_samples_integrate(const double *x, size_t length, double step, double *integral);
/* Divides each step into `parts` along straight lines: (length - 1) x parts + 1 values. */
void qp_samples_subdivide(const double *x, size_t length, size_t parts, double *fine);
/* The running integral of x^2, and the time at which such an integral reaches a share of its end.
 */
void qp_samples_energy(const double *x, size_t length, double step, double *energy);
double qp_samples_time_of_share(const double *energy, size_t length, double step, double share);
/* Takes two slow half-waves from an acceleration, so that it ends with no velocity and no
 * displacement. */
void qp_samples_end_at_rest(double *acceleration, size_t length);
