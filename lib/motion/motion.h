/* Ground motion in a series: the channel accel_g, or accel_x_g and accel_y_g. */
#pragma once

#include "signal/rotation.h"
#include "stream/item.h"

typedef struct {
    int components;
    const double *accel_g[2];
    size_t length;
    double step;
} qp_motion;

/* How two components give one number. */
typedef enum { QP_ROTD50, QP_ROTD100, QP_GEOMEAN } qp_combination;
#define QP_COMBINATIONS "rotd50|rotd100|geomean"

/* Refuses missing samples. */
qp_status qp_motion_read(const qp_item *item, qp_motion *motion, qp_error *err);
/* The channel of a component: accel_g for the only one. */
const char *qp_motion_channel(int components, int component);
/* That of its velocity (order 1) or displacement (2). */
const char *qp_motion_integral(int components, int component, int order);
/* Drops those of a ground motion, and says whether it had any. */
bool qp_motion_drop_integrals(qp_item *item);
bool qp_motion_is_integral(const char *name);
bool qp_motion_is_channel(const char *name);
/* Of one signal, or two where y is not NULL. */
qp_peaks qp_motion_peaks(const double *x, const double *y, size_t length);
double qp_peaks_combine(qp_peaks peaks, qp_combination combination);
/* The period that Sa is taken at: `given`, else the key t1, else sa_period, else NaN. */
qp_status qp_motion_period(const qp_item *item, double given, double *period, qp_error *err);

/* Brings the keys up to date after the motion was multiplied by `factor`. */
qp_status qp_motion_keys_scale(qp_item *item, double factor, qp_error *err);
/* Drops the keys that described the motion, after any other change to it. */
void qp_motion_keys_drop(qp_item *item);
