#include "motion/scale.h"

#include "motion/spectrum.h"
#include "signal/samples.h"

#include <math.h>

static qp_status measure_motion(const qp_item *item, qp_combination combination,
                                qp_scale_basis *basis, qp_error *err)
{
    qp_motion motion;
    QP_TRY(qp_motion_read(item, &motion, err));
    for (size_t i = 0; i < item->channels.count; i++)
        if (!qp_motion_is_channel(item->channels.at[i].name) &&
            !qp_motion_is_integral(item->channels.at[i].name))
            return qp_fail(err, "channel %s is not ground motion, and would not match it",
                           item->channels.at[i].name);
    double period = basis->scaling == QP_TO_SA ? basis->period : 0;
    return qp_spectrum_sa(&motion, &period, 1, QP_USUAL_DAMPING, combination, &basis->measure, err);
}

static qp_status measure_row(const qp_item *row, qp_scale_basis *basis, qp_error *err)
{
    if (basis->scaling == QP_BY_FACTOR) {
        bool measured = qp_item_key(row, "pga_g") || qp_item_key(row, "sa_g");
        return measured ? QP_OK : qp_fail(err, "needs motions, or their measures pga_g or sa_g");
    }
    if (basis->scaling == QP_TO_PGA)
        return qp_item_need_number(row, "pga_g", &basis->measure, err);
    double taken_at;
    QP_TRY(qp_item_need_number(row, "sa_g", &basis->measure, err));
    QP_TRY(qp_item_need_number(row, "sa_period", &taken_at, err));
    if (!qp_number_same(taken_at, basis->period))
        return qp_fail(err, "sa_g is at %g s, not %g s; give --period %g, or measure again",
                       taken_at, basis->period, taken_at);
    return QP_OK;
}

qp_status qp_scale_basis_find(const qp_item *item, qp_scaling scaling, double period,
                              qp_combination combination, qp_scale_basis *basis, qp_error *err)
{
    *basis = (qp_scale_basis){.scaling = scaling};
    if (scaling == QP_TO_SA)
        QP_TRY(qp_motion_period(item, period, &basis->period, err));
    if (isnan(basis->period))
        return qp_fail(err, "Sa needs a period: give --period, or a column t1 (frame-period)");
    QP_TRY(qp_item_is_series(item) ? measure_motion(item, combination, basis, err)
                                   : measure_row(item, basis, err));
    if (scaling != QP_BY_FACTOR && !(basis->measure > 0))
        return qp_fail(err, "the motion is silent (its %s is zero), so no factor can scale it",
                       scaling == QP_TO_PGA ? "PGA" : "Sa");
    return QP_OK;
}

static qp_status add_scale(qp_item *item, double factor, qp_error *err)
{
    qp_key *key = qp_item_key(item, "scale");
    double before;
    if (!key || item->prefix)
        QP_TRY(qp_item_add_number(item, "scale", factor, err));
    if (key) {
        QP_TRY(qp_item_need_number(item, "scale", &before, err));
        qp_key_set_number(qp_item_key(item, "scale"), before * factor);
    }
    return QP_OK;
}

/* The level stands as it was asked for, in place of any measure taken before. */
static qp_status set_level(qp_item *item, const char *name, double value, qp_error *err)
{
    qp_key *key = qp_item_key(item, name);
    if (!key || item->prefix)
        return qp_item_add_number(item, name, value, err);
    qp_key_set_number(key, value);
    return QP_OK;
}

qp_status qp_scale(const qp_item *item, const qp_scale_basis *basis, double level, qp_item *scaled,
                   qp_error *err)
{
    double factor = basis->scaling == QP_BY_FACTOR ? level : level / basis->measure, taken_at;
    QP_TRY(qp_item_borrow(scaled, item, err));
    for (size_t c = 0; c < item->channels.count; c++) {
        double *values = QP_NEW(&scaled->arena, double, item->length);
        QP_TRY(qp_arena_check(&scaled->arena, err));
        qp_samples_scale(item->channels.at[c].values, item->length, factor, values);
        scaled->channels.at[c].values = values;
    }
    QP_TRY(qp_motion_keys_scale(scaled, factor, err));
    QP_TRY(add_scale(scaled, factor, err));
    if (basis->scaling == QP_TO_PGA)
        return set_level(scaled, "pga_g", level, err);
    if (basis->scaling == QP_BY_FACTOR)
        return qp_item_is_series(item) && !qp_item_key(scaled, "pga_g")
                   ? qp_item_add_number(scaled, "pga_g", fabs(factor) * basis->measure, err)
                   : QP_OK;
    const qp_key *period = qp_item_key(scaled, "sa_period");
    if (period && qp_key_number(period, &taken_at) && !qp_number_same(taken_at, basis->period) &&
        !scaled->prefix)
        qp_item_drop_key(scaled, "sa_avg_g");
    QP_TRY(set_level(scaled, "sa_g", level, err));
    return set_level(scaled, "sa_period", basis->period, err);
}
