#include "motion/motion.h"

#include "signal/samples.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char *qp_motion_channel(int components, int component)
{
    return components == 1 ? "accel_g" : component ? "accel_y_g" : "accel_x_g";
}

static const char *integrals[] = {"ground_vel",  "ground_vel_x",  "ground_vel_y",
                                  "ground_disp", "ground_disp_x", "ground_disp_y"};

const char *qp_motion_integral(int components, int component, int order)
{
    return integrals[3 * (order - 1) + (components == 1 ? 0 : 1 + component)];
}

bool qp_motion_is_integral(const char *name)
{
    return qp_names_have(&(qp_texts){.at = integrals, .count = QP_COUNT(integrals)}, name);
}

bool qp_motion_drop_integrals(qp_item *item)
{
    size_t kept = 0, count = item->channels.count;
    if (!qp_item_channel(item, "accel_g") && !qp_item_channel(item, "accel_x_g"))
        return false;
    for (size_t c = 0; c < count; c++)
        if (!qp_motion_is_integral(item->channels.at[c].name))
            item->channels.at[kept++] = item->channels.at[c];
    item->channels.count = kept;
    return kept < count;
}

bool qp_motion_is_channel(const char *name)
{
    return qp_name_is(name, "accel_g") || qp_name_is(name, "accel_x_g") ||
           qp_name_is(name, "accel_y_g");
}

qp_status qp_motion_read(const qp_item *item, qp_motion *motion, qp_error *err)
{
    bool paired = !qp_item_channel(item, "accel_g") && qp_item_channel(item, "accel_x_g");
    *motion = (qp_motion){.components = paired ? 2 : 1, .length = item->length, .step = item->step};
    for (int c = 0; c < motion->components; c++)
        QP_TRY(qp_item_need_samples(item, qp_motion_channel(motion->components, c),
                                    &motion->accel_g[c], err));
    return QP_OK;
}

qp_peaks qp_motion_peaks(const double *x, const double *y, size_t length)
{
    if (y)
        return qp_rotated_peaks(x, y, length, 1);
    double peak = qp_samples_peak(x, length);
    return (qp_peaks){peak, peak, peak, peak};
}

double qp_peaks_combine(qp_peaks peaks, qp_combination combination)
{
    if (combination == QP_GEOMEAN)
        return sqrt(peaks.x) * sqrt(peaks.y);
    return combination == QP_ROTD50 ? peaks.median : peaks.largest;
}

qp_status qp_motion_period(const qp_item *item, double given, double *period, qp_error *err)
{
    const char *name = qp_item_key(item, "t1") ? "t1" : "sa_period";
    *period = given;
    if (!isnan(given) || !qp_item_key(item, name))
        return QP_OK;
    QP_TRY(qp_item_need_number(item, name, period, err));
    if (*period < 0 || *period > 1000)
        return qp_fail(err, "column %s: %g is not a period of 0 to 1000 s", name, *period);
    return QP_OK;
}

enum { UNRELATED = -2, RESULT = -1 };

/* The power of a scale factor that each measure follows. A result follows none. */
static const struct {
    const char *name;
    int power;
} described[] = {
    {"pga_g", 1},
    {"pgv", 1},
    {"pgd", 1},
    {"ecum", 2},
    {"arias", 2},
    {"cav", 1},
    {"sa_g", 1},
    {"sa_period", 0},
    {"sa_avg_g", 1},
    {"housner", 1},
    {"d5_75", 0},
    {"d5_95", 0},
    {"sd", 1},
    {"psv", 1},
    {"true_sv", 1},
    {"true_sa_g", 1},
    {"sa_x_g", 1},
    {"sa_y_g", 1},
    {"rotd50_g", 1},
    {"rotd100_g", 1},
    {"geomean_g", 1},
    {"status", RESULT},
    {"midr", RESULT},
    {"roof_disp", RESULT},
    {"pfa_g", RESULT},
    {"residual_drift", RESULT},
    {"midr_x", RESULT},
    {"midr_y", RESULT},
    {"roof_disp_x", RESULT},
    {"roof_disp_y", RESULT},
    {"pfa_x_g", RESULT},
    {"pfa_y_g", RESULT},
    {"residual_drift_x", RESULT},
    {"residual_drift_y", RESULT},
    {"misfit", RESULT},
    {"matched", RESULT},
};

static int listed_power(const char *name)
{
    for (size_t i = 0; i < QP_COUNT(described); i++)
        if (qp_name_is(name, described[i].name))
            return described[i].power;
    return UNRELATED;
}

static bool ends_with(const char *name, size_t length, const char *end)
{
    return length > strlen(end) && strcasecmp(name + length - strlen(end), end) == 0;
}

/* Columns that --prefix renamed are known by a companion that no user would name so. */
static size_t prefix_length(const qp_key *key)
{
    static const char *const companions[] = {"ecum", "pfa_g"};
    size_t length = strlen(key->name);
    for (size_t i = 0; i < QP_COUNT(companions); i++)
        if (ends_with(key->name, length, companions[i]))
            return length - strlen(companions[i]);
    return 0;
}

static void find_powers(const qp_item *item, int *powers)
{
    const qp_key *keys = item->keys.at;
    for (size_t i = 0; i < item->keys.count; i++) {
        const char *name = keys[i].name;
        bool component =
            strncmp(name, "pc", 2) == 0 && name[2] && !name[2 + strspn(name + 2, "0123456789")];
        bool estimated = qp_name_predicts(name) || strcasestr(name, "_pred_") ||
                         (strncasecmp(name, "est_", 4) == 0 && qp_item_key(item, "est_midr"));
        powers[i] = component || estimated ? RESULT : listed_power(name);
    }
    for (size_t i = 0; i < item->keys.count; i++) {
        size_t length = prefix_length(&keys[i]);
        for (size_t j = 0; length && j < item->keys.count; j++)
            if (powers[j] == UNRELATED && strncasecmp(keys[j].name, keys[i].name, length) == 0)
                powers[j] = listed_power(keys[j].name + length);
    }
}

static void keep_keys(qp_item *item, const int *powers, bool measures_too)
{
    size_t kept = 0;
    for (size_t i = 0; i < item->keys.count; i++)
        if (powers[i] == UNRELATED || (measures_too && powers[i] != RESULT))
            item->keys.at[kept++] = item->keys.at[i];
    item->keys.count = kept;
}

qp_status qp_motion_keys_scale(qp_item *item, double factor, qp_error *err)
{
    int powers[QP_MAX_COLUMNS + 2];
    find_powers(item, powers);
    for (size_t i = 0; i < item->keys.count; i++) {
        qp_key *key = &item->keys.at[i];
        double value;
        if (powers[i] < 1)
            continue;
        if (!qp_key_number(key, &value))
            QP_TRY(qp_item_number(item, key->name, &value, err));
        qp_key_set_number(key, value * (powers[i] == 1 ? fabs(factor) : factor * factor));
    }
    keep_keys(item, powers, true);
    return QP_OK;
}

void qp_motion_keys_drop(qp_item *item)
{
    int powers[QP_MAX_COLUMNS + 2];
    find_powers(item, powers);
    keep_keys(item, powers, false);
}
