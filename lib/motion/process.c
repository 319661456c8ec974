#include "motion/process.h"

#include "motion/motion.h"
#include "signal/resample.h"
#include "signal/samples.h"

#include <math.h>
#include <string.h>

static qp_status rotate(qp_item *item, double degrees, qp_error *err)
{
    const double *x, *y;
    QP_TRY(qp_item_need_channel(item, "accel_x_g", &x, err));
    QP_TRY(qp_item_need_channel(item, "accel_y_g", &y, err));
    double c = cos(degrees * M_PI / 180), s = sin(degrees * M_PI / 180);
    for (size_t i = 0; i < item->length; i++) {
        double along = c * x[i] + s * y[i];
        ((double *)y)[i] = c * y[i] - s * x[i];
        ((double *)x)[i] = along;
    }
    qp_key *component = qp_item_key(item, "component");
    if (component)
        component->text =
            qp_arena_printf(&item->arena, "%s turned %g", qp_item_text(item, "component"), degrees);
    return qp_arena_check(&item->arena, err);
}

/* Keeps the span between two shares of the energy of all channels together. */
static qp_status trim(qp_item *item, const double shares[2], qp_error *err)
{
    double *energy = QP_NEW(&item->arena, double, item->length);
    QP_TRY(qp_arena_check(&item->arena, err));
    for (size_t c = 0; c < item->channels.count; c++)
        for (size_t i = 0; i < item->length; i++)
            energy[i] += pow(item->channels.at[c].values[i], 2);
    qp_samples_integrate(energy, item->length, 1, energy);
    if (energy[item->length - 1] == 0)
        return qp_fail(err, "the motion is silent, so it has no Arias intensity to trim by");
    size_t first = (size_t)qp_samples_time_of_share(energy, item->length, 1, shares[0]);
    size_t last = (size_t)ceil(qp_samples_time_of_share(energy, item->length, 1, shares[1]));
    for (size_t c = 0; c < item->channels.count; c++)
        item->channels.at[c].values += first;
    item->length = QP_MIN(last, item->length - 1) - first + 1;
    return QP_OK;
}

/* Gives each channel a new array: padded by `pad` samples at each end, or at `ratio` times the
 * step. */
static qp_status relength(qp_item *item, double pad, double ratio, qp_error *err)
{
    if (((double)item->length + 2 * pad) / ratio * (double)item->channels.count > QP_MAX_VALUES)
        return qp_fail(err, "the series would be above the limit of %d values", QP_MAX_VALUES);
    size_t length = qp_resampled_length(item->length, ratio) + 2 * (size_t)pad;
    for (qp_channel *channel = item->channels.at;
         channel < item->channels.at + item->channels.count; channel++) {
        double *values = QP_NEW(&item->arena, double, length);
        QP_TRY(qp_arena_check(&item->arena, err));
        if (ratio == 1)
            memcpy(values + (size_t)pad, channel->values, item->length * sizeof *values);
        else
            qp_resample(channel->values, item->length, ratio, values);
        channel->values = values;
    }
    item->length = length;
    return QP_OK;
}

static qp_status integrate(qp_item *item, qp_error *err)
{
    qp_motion motion;
    QP_TRY(qp_motion_read(item, &motion, err));
    for (int c = 0; c < motion.components; c++) {
        double *velocity, *displacement;
        QP_TRY(
            qp_item_add_channel(item, qp_motion_integral(motion.components, c, 1), &velocity, err));
        QP_TRY(qp_item_add_channel(item, qp_motion_integral(motion.components, c, 2), &displacement,
                                   err));
        qp_samples_integrate(motion.accel_g[c], motion.length, QP_GRAVITY * motion.step, velocity);
        qp_samples_integrate(velocity, motion.length, motion.step, displacement);
    }
    return QP_OK;
}

#define EACH_CHANNEL(channel)                                                                      \
    for (qp_channel * (channel) = item->channels.at;                                               \
         (channel) < item->channels.at + item->channels.count; (channel)++)

static qp_status change(qp_item *item, const qp_processing *steps, qp_error *err)
{
    if (!isnan(steps->rotation))
        QP_TRY(rotate(item, steps->rotation, err));
    EACH_CHANNEL (channel)
        qp_samples_detrend(channel->values, item->length, (int)steps->baseline);
    if (steps->trim.count)
        QP_TRY(trim(item, steps->trim.at, err));
    EACH_CHANNEL (channel)
        qp_samples_taper(channel->values, item->length,
                         steps->taper > 0 ? (size_t)(steps->taper * (double)item->length) : 0);
    if (steps->pad > 0)
        QP_TRY(relength(item, round(steps->pad / item->step), 1, err));
    EACH_CHANNEL (channel)
        QP_TRY(
            qp_butterworth_apply(&steps->filter, channel->values, item->length, item->step, err));
    if (steps->step > 0 && !qp_number_same(steps->step, item->step)) {
        QP_TRY(relength(item, 0, steps->step / item->step, err));
        item->step = steps->step;
    }
    EACH_CHANNEL (channel)
        if (steps->end_at_rest)
            qp_samples_end_at_rest(channel->values, item->length);
    return item->length < 2 ? qp_fail(err, "fewer than two samples are left") : QP_OK;
}

qp_status qp_process_series(qp_item *item, const qp_processing *steps, qp_error *err)
{
    const double *values;
    QP_TRY(qp_item_need_series(item, err));
    bool had_integrals = qp_motion_drop_integrals(item);
    EACH_CHANNEL (channel)
        QP_TRY(qp_item_need_samples(item, channel->name, &values, err));
    QP_TRY(change(item, steps, err));
    if (!isnan(steps->rotation) || steps->baseline >= 0 || steps->trim.count || steps->taper > 0 ||
        steps->pad > 0 || steps->filter.highpass > 0 || steps->filter.lowpass > 0 ||
        steps->step > 0 || steps->end_at_rest)
        qp_motion_keys_drop(item);
    return steps->integrate || had_integrals ? integrate(item, err) : QP_OK;
}
