/* The heat map of Pearson's correlations among a table's columns. */
#include "chart/chart.h"

#include <math.h>

enum { MAX_NAMES = 60 };

static qp_status choose_columns(qp_chart *chart, const qp_item *row, qp_error *err)
{
    qp_texts *names = &chart->figure.cell_names;
    qp_arena *arena = &chart->figure.arena;
    double number;
    *names = chart->request.ys;
    if (!names->count) {
        names->at = QP_NEW(arena, const char *, row->keys.count);
        QP_TRY(qp_arena_check(arena, err));
        for (const qp_key *key = row->keys.at; key < row->keys.at + row->keys.count; key++)
            if (qp_key_number(key, &number))
                names->at[names->count++] = qp_arena_printf(arena, "%s", key->name);
    }
    if (names->count < 2 || names->count > MAX_NAMES)
        return qp_fail(err, "needs 2 to %d columns of numbers; name them with --y", MAX_NAMES);
    qp_moments_create(&chart->moments, names->count, arena);
    return qp_arena_check(arena, err);
}

qp_status qp_chart_correlation(qp_item *row, void *context, qp_error *err)
{
    qp_chart *chart = context;
    const qp_texts *names = &chart->figure.cell_names;
    double values[MAX_NAMES], sum = 0;
    if (!names->count)
        QP_TRY(choose_columns(chart, row, err));
    for (size_t c = 0; c < names->count; sum += values[c++])
        QP_TRY(qp_item_number(row, names->at[c], &values[c], err));
    if (!isnan(sum))
        qp_moments_add(&chart->moments, values);
    return QP_OK;
}

qp_status qp_chart_finish_correlation(qp_chart *chart, qp_error *err)
{
    const qp_moments *moments = &chart->moments;
    size_t count = moments->columns;
    if (moments->rows < chart->items)
        qp_note(err, "rows left out for a missing value: %zu", chart->items - moments->rows);
    double *cells = chart->figure.cells = QP_NEW(&chart->figure.arena, double, count *count);
    QP_TRY(qp_arena_check(&chart->figure.arena, err));
    bool varies = false;
    for (size_t i = 0; i < count && moments->rows > 1; i++)
        for (size_t j = i; j < count; j++) {
            double spread = qp_moments_sd(moments, i) * qp_moments_sd(moments, j);
            varies |= spread > 0;
            cells[i * count + j] = cells[j * count + i] =
                spread > 0 ? moments->products[i * count + j] / (double)(moments->rows - 1) / spread
                           : NAN;
        }
    return varies ? QP_OK : qp_fail(err, "no column varies over the complete rows");
}
