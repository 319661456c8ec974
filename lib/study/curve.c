#include "study/curve.h"

#include "stream/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

qp_status qp_demands_parse(qp_demands *demands, qp_arena *arena, qp_error *err)
{
    QP_TRY_IN(qp_levels_parse(&demands->entries, &demands->names, &demands->limits, arena, err),
              err, "--limits");
    return QP_OK;
}

static qp_status read_certainty(const qp_item *row, const char *edp, qp_certainty *certainty,
                                qp_error *err)
{
    static const struct {
        const char *name;
        qp_certainty certainty;
    } statuses[] = {{"", QP_EXACT},           {"ok", QP_EXACT},
                    {"collapse", QP_FALLEN},  {"diverged", QP_AT_LEAST},
                    {"crashed", QP_AT_LEAST}, {"timeout", QP_AT_LEAST}};
    const qp_key *key = qp_item_key(row, "status");
    char buffer[QP_NUMBER_SIZE];
    size_t length = strlen(edp);
    bool predicted = length > 5 && strcasecmp(edp + length - 5, "_pred") == 0;
    const char *status = key && !predicted ? qp_key_text(key, buffer) : "";
    for (size_t i = 0; i < QP_COUNT(statuses); i++)
        if (qp_name_is(status, statuses[i].name)) {
            *certainty = statuses[i].certainty;
            return QP_OK;
        }
    if (qp_name_is(status, "unstable"))
        return qp_fail(err,
                       "the frame is unstable under gravity, so it has no capacity; remove it");
    return qp_fail(err, "column status: '%.40s' is not ok, collapse, diverged, crashed or timeout",
                   status);
}

qp_status qp_point_read(const qp_item *row, const qp_demands *demands, qp_point *point,
                        qp_error *err)
{
    QP_TRY(qp_item_need_number(row, demands->im, &point->im, err));
    QP_TRY(read_certainty(row, demands->edp, &point->certainty, err));
    QP_TRY(qp_item_number(row, demands->edp, &point->demand, err));
    if (point->im < 0 || (point->im == 0 && point->demand > 0))
        return qp_fail(err, "column %s: an intensity must be positive, not %g", demands->im,
                       point->im);
    if (isnan(point->demand) && point->certainty == QP_EXACT)
        point->certainty = QP_UNKNOWN;
    point->demand = isnan(point->demand) ? 0 : point->demand;
    return QP_OK;
}

static int by_intensity(const void *a, const void *b)
{
    double x = ((const qp_point *)a)->im, y = ((const qp_point *)b)->im;
    return (x > y) - (x < y);
}

void qp_points_sort(qp_point *points, size_t count)
{
    if (count)
        qsort(points, count, sizeof *points, by_intensity);
}

size_t qp_points_first_event(const qp_point *points, size_t count, double limit)
{
    size_t at = 0;
    while (at < count && points[at].demand < limit && points[at].certainty == QP_EXACT)
        at++;
    return at;
}

qp_capacity qp_points_capacity(const qp_point *points, size_t count, double limit)
{
    size_t at = qp_points_first_event(points, count, limit);
    qp_point below = at ? points[at - 1] : (qp_point){0};
    if (at == count || (points[at].demand < limit && points[at].certainty == QP_AT_LEAST))
        return (qp_capacity){.im = below.im, .censored = true};
    qp_capacity capacity = {.im = points[at].im};
    if (points[at].demand >= limit)
        capacity.im = below.im + (limit - below.demand) / (points[at].demand - below.demand) *
                                     (points[at].im - below.im);
    for (bool above = true; ++at < count;) {
        bool passes = points[at].demand >= limit || points[at].certainty == QP_FALLEN;
        if (passes || points[at].certainty == QP_EXACT) {
            capacity.returns += above && !passes;
            above = passes;
        }
    }
    return capacity;
}

double qp_points_demand(const qp_point *points, size_t count, double im)
{
    size_t at = 0;
    while (at < count && points[at].im < im && !qp_number_same(points[at].im, im))
        at++;
    if (at == count)
        return count && points[count - 1].certainty == QP_FALLEN ? INFINITY : NAN;
    qp_point below = at ? points[at - 1] : (qp_point){0};
    if (qp_number_same(points[at].im, im))
        return points[at].certainty == QP_FALLEN ? INFINITY : points[at].demand;
    if (below.certainty == QP_FALLEN)
        return INFINITY;
    return below.demand + (im - below.im) / (points[at].im - below.im) *
                              (fmax(points[at].demand, 0) - below.demand);
}

qp_status qp_demands_describe(const qp_demands *demands, qp_item *row, qp_error *err)
{
    const char *single[] = {demands->im, demands->edp, "status", "scale"};
    qp_item_drop_keys(row, single, QP_COUNT(single));
    QP_TRY(qp_item_add_text(row, "edp", demands->edp, err));
    return qp_item_add_text(row, "measure", demands->im, err);
}
