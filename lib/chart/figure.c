#include "chart/figure.h"

#include <math.h>

enum { MAX_PANELS = 48, MAX_CURVES = 20000, STRETCHES = 2000 };

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

qp_status qp_figure_curve(qp_figure *figure, qp_curve_key key, qp_curve **curve, qp_error *err)
{
    QP_SCOPED(qp_list_free) qp_bytes identity = {0};
    size_t number;
    QP_TRY(qp_bytes_printf(&identity, err, "%s\n%s\n%d", or_empty(key.panel), or_empty(key.name),
                           key.style));
    QP_TRY(qp_index_add(&figure->identities, identity.at, &number, err));
    if (number == figure->curves.count) {
        qp_curve fresh = {.label = qp_arena_printf(&figure->arena, "%s", or_empty(key.label)),
                          .style = key.style};
        QP_TRY(qp_index_add(&figure->panels, or_empty(key.panel), &fresh.panel, err));
        if (key.style != QP_FAINT && key.style != QP_GUIDE) {
            QP_TRY(qp_index_add(&figure->colours, or_empty(key.colour), &fresh.colour, err));
            QP_TRY(qp_index_add(&figure->dashes, or_empty(key.dash), &fresh.dash, err));
        }
        if (fresh.panel >= MAX_PANELS || number >= MAX_CURVES)
            return qp_fail(err, "a chart holds up to %d panels and %d curves; pass fewer rows",
                           MAX_PANELS, MAX_CURVES);
        QP_TRY(QP_APPEND(&figure->curves, fresh, err));
    }
    *curve = &figure->curves.at[number];
    return QP_OK;
}

qp_status qp_curve_add(qp_curve *curve, double x, double y, qp_error *err)
{
    QP_TRY(QP_APPEND(&curve->points, x, err));
    return QP_APPEND(&curve->points, y, err);
}

qp_status qp_figure_add(qp_figure *figure, qp_curve_key key, double x, double y, qp_error *err)
{
    qp_curve *curve;
    QP_TRY(qp_figure_curve(figure, key, &curve, err));
    return qp_curve_add(curve, x, y, err);
}

qp_status qp_curve_add_series(qp_curve *curve, double start, double step, const double *values,
                              size_t length, qp_error *err)
{
    size_t width = (length + STRETCHES - 1) / STRETCHES;
    for (size_t first = 0; first < length; first += width) {
        size_t low = first, high = first;
        for (size_t i = first; i < QP_MIN(first + width, length); i++) {
            low = values[i] < values[low] || isnan(values[low]) ? i : low;
            high = values[i] > values[high] || isnan(values[high]) ? i : high;
        }
        size_t earlier = QP_MIN(low, high), later = QP_MAX(low, high);
        QP_TRY(qp_curve_add(curve, start + step * (double)earlier, values[earlier], err));
        if (later > earlier)
            QP_TRY(qp_curve_add(curve, start + step * (double)later, values[later], err));
    }
    return QP_OK;
}

void qp_figure_free(qp_figure *figure)
{
    for (size_t i = 0; i < figure->curves.count; i++)
        qp_list_free(&figure->curves.at[i].points);
    qp_list_free(&figure->curves);
    qp_index *indexes[] = {&figure->panels, &figure->identities, &figure->colours, &figure->dashes};
    for (size_t i = 0; i < QP_COUNT(indexes); i++)
        qp_index_free(indexes[i]);
    qp_arena_free(&figure->arena);
}
