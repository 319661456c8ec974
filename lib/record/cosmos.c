/* COSMOS volumes 1 and 2, format 1.20: for each channel text, integers, reals, comments, samples.
 */
#include "record/format.h"

#include <math.h>
#include <string.h>

/* Places in the headers, counted from one as the format does. */
enum { QUANTITY = 2, UNITS = 3, AZIMUTH = 54, STEP_S = 34, STEP_MS = 62 };
enum { ACCELERATION = 1, IN_G = 2, IN_CM_S2 = 4, IN_COUNTS = 50, UP = 400, VERTICAL = 402 };

static bool starts_channel(const char *line)
{
    return strcasestr(line, "(Format v") && strcasestr(line, "text lines");
}

static bool recognise(const qp_record *record)
{
    return starts_channel(qp_line(record, 0));
}

/* A line with a count and a format, then the values. */
static qp_status read_block(qp_record *record, size_t *line, size_t least, double **values,
                            size_t *count, qp_error *err)
{
    const char *title = qp_line(record, (*line)++);
    double stated = qp_leading_number(title);
    if (!(stated >= (double)least))
        return qp_fail(err, "line %zu: is not the count that COSMOS puts there", *line);
    QP_TRY(qp_read_values(record, line, qp_field_width(title, 0), stated, values, err));
    *count = (size_t)stated;
    return QP_OK;
}

static void read_names(qp_record *record, size_t first, size_t end, double azimuth, qp_trace *trace)
{
    const char *station = qp_text_after(record, first + 4, first + 5, "Code:");
    const char *code = strchr(qp_text_after(record, first, end, "<SCNL>"), '.');
    const char *label = strchr(qp_line(record, first + 8), ':');
    trace->event = qp_trimmed(record, qp_line(record, first + 1), SIZE_MAX);
    trace->station = qp_trimmed(record, station, strcspn(station, " "));
    code = code ? qp_trimmed(record, code + 1, strcspn(code + 1, ".")) : NULL;
    /* A vertical channel may have the azimuth zero. */
    if (azimuth >= 0 && azimuth <= 360 && !(code && qp_label_is_vertical(code)))
        trace->component = qp_arena_printf(&record->arena, "%g", azimuth);
    else if (azimuth >= UP && azimuth <= VERTICAL)
        trace->component = azimuth == UP + 1 ? "down" : "up";
    else if (code)
        trace->component = code;
    else if (label)
        trace->component = qp_trimmed(record, label + 1, strcspn(label + 1, "("));
}

static qp_status read_channel(qp_record *record, size_t *line, qp_error *err)
{
    size_t first = *line, count;
    double *integers, *reals,
        texts = qp_leading_number(qp_text_after(record, first, first + 1, " with"));
    *line += texts > 0 && texts < 100 ? (size_t)texts : 13;
    QP_TRY(read_block(record, line, AZIMUTH, &integers, &count, err));
    QP_TRY(read_block(record, line, STEP_MS, &reals, &count, err));
    for (++*line; *qp_line(record, *line) == '|';)
        ++*line;
    qp_trace trace = {.step =
                          reals[STEP_MS - 1] > 0 ? reals[STEP_MS - 1] / 1000 : reals[STEP_S - 1]};
    read_names(record, first, *line, integers[AZIMUTH - 1], &trace);
    double unit_g = integers[UNITS - 1] == IN_G       ? 1
                    : integers[UNITS - 1] == IN_CM_S2 ? 0.01 / QP_GRAVITY
                                                      : qp_text_unit(qp_line(record, *line));
    QP_TRY(read_block(record, line, 2, &trace.accel_g, &trace.length, err));
    if (integers[QUANTITY - 1] != ACCELERATION)
        return QP_OK;
    if (integers[UNITS - 1] == IN_COUNTS)
        return qp_fail(err, "holds counts, with no sensitivity applied; download volume 1 or 2");
    return qp_record_add(record, trace, unit_g, err);
}

static qp_status read(qp_record *record, qp_error *err)
{
    QP_TRY(qp_read_channels(record, starts_channel, read_channel, err));
    if (record->traces.count)
        return QP_OK;
    QP_TRY(qp_refuse_other_quantity(qp_line(record, 0), err));
    return qp_fail(err, "holds no acceleration");
}

const qp_format qp_format_cosmos = {recognise, read};
