#include "motion/write.h"

#include "base/utf8.h"

qp_status qp_motion_print_values(const double *accel_g, size_t length, double factor,
                                 qp_bytes *text, qp_error *err)
{
    QP_TRY(QP_RESERVE(text, text->count + length * QP_NUMBER_SIZE, err));
    for (size_t i = 0; i < length; i++) {
        text->count += qp_number_format(factor * accel_g[i], text->at + text->count);
        text->at[text->count++] = '\n';
    }
    return QP_OK;
}

qp_status qp_motion_print_at2(qp_item *item, const qp_motion *motion, int component, qp_bytes *text,
                              qp_error *err)
{
    static const char *const blanks[] = {" ", " ", " "};
    const char *names[] = {qp_item_text(item, "event"), qp_item_text(item, "station"),
                           motion->components == 1 ? qp_item_text(item, "component")
                           : component             ? "y"
                                                   : "x"};
    QP_TRY(qp_bytes_printf(text, err, "STRONG MOTION RECORD IN PEER FORMAT\n"));
    for (size_t i = 0; i < QP_COUNT(names);
         i++) { /* the date is not kept, and 0/0/0 holds its place */
        QP_TRY(qp_utf8_escape(text, names[i], ",/:", blanks, err));
        QP_TRY(qp_bytes_printf(text, err, "%s", i == 0 ? ", 0/0/0, " : i == 1 ? ", " : "\n"));
    }
    QP_TRY(qp_bytes_printf(text, err,
                           "ACCELERATION TIME SERIES IN UNITS OF G\nNPTS= %6zu, DT= %.10g SEC\n",
                           motion->length, motion->step));
    for (size_t i = 0; i < motion->length; i++)
        QP_TRY(qp_bytes_printf(text, err, " %14.7E%s", motion->accel_g[component][i],
                               i % 5 == 4 || i + 1 == motion->length ? "\n" : ""));
    return QP_OK;
}
