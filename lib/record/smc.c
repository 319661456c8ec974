/* The USGS's SMC: 11 lines of text, 48 integers, 50 reals, comments, then samples in cm/s2. */
#include "record/format.h"
#include "signal/resample.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Places in the headers, counted from one as the format does. */
enum { FROM_UP = 13, COMMENTS = 16, COUNT = 17, RATE = 2, TEXT_LINES = 11 };

static bool recognise(const qp_record *record)
{
    const char *title = qp_line(record, 0);
    return isdigit((unsigned char)title[0]) && title[1] == ' ' &&
           isalpha((unsigned char)title[2]) && qp_line_with(record, 5, 6, "component") == 5;
}

/* Pairs of time and value, joined by straight lines on a fine step, and then resampled. */
static qp_status make_even(qp_record *record, qp_trace *trace, qp_error *err)
{
    const double *pairs = trace->accel_g;
    size_t last = trace->length / 2 * 2 - 2;
    if (isnan(record->hints.step))
        return qp_fail(err, "is sampled unevenly; give --dt to resample it");
    for (size_t i = 2; i <= last; i += 2)
        if (pairs[i] < pairs[i - 2])
            return qp_fail(err,
                           "has no valid sampling rate, and is not pairs of rising time and value");
    double fine = record->hints.step / 8, count = floor((pairs[last] - pairs[0]) / fine) + 1;
    if (!(count >= 16 && count <= QP_MAX_RECORD_SAMPLES))
        return qp_fail(err, "would have %g samples at that --dt", count / 8);
    double *even = QP_NEW(&record->arena, double, (size_t)count);
    QP_TRY(qp_arena_check(&record->arena, err));
    for (size_t i = 0, at = 2; i < (size_t)count; i++) {
        double time = pairs[0] + fine * (double)i;
        while (at < last && pairs[at] <= time)
            at += 2;
        double span = pairs[at] - pairs[at - 2],
               share = span > 0 ? (time - pairs[at - 2]) / span : 0;
        even[i] = pairs[at - 1] + share * (pairs[at + 1] - pairs[at - 1]);
    }
    trace->step = record->hints.step;
    trace->length = qp_resampled_length((size_t)count, 8);
    trace->accel_g = QP_NEW(&record->arena, double, trace->length);
    QP_TRY(qp_arena_check(&record->arena, err));
    qp_resample(even, (size_t)count, 8, trace->accel_g);
    return QP_OK;
}

static qp_status read(qp_record *record, qp_error *err)
{
    size_t line = TEXT_LINES;
    double *integers, *reals;
    QP_TRY(qp_refuse_other_quantity(qp_line(record, 0), err));
    if (!strcasestr(qp_line(record, 0), "ACCELEROGRAM"))
        return qp_fail(err, "holds no acceleration, but %.40s", qp_line(record, 0) + 2);
    QP_TRY(qp_read_values(record, &line, 10, 48, &integers, err));
    QP_TRY(qp_read_values(record, &line, 15, 50, &reals, err));
    line += integers[COMMENTS - 1] > 0 && integers[COMMENTS - 1] < 1e4
                ? (size_t)integers[COMMENTS - 1]
                : 0;
    const char *station = qp_text_after(record, 5, 6, "station"),
               *end = strcasestr(station, "component");
    qp_trace trace = {
        .event = qp_trimmed(record, qp_line(record, 3), SIZE_MAX),
        .station = qp_trimmed(record, station, end ? (size_t)(end - station) : SIZE_MAX),
        .component = qp_trimmed(record, qp_text_after(record, 5, 6, "component"), SIZE_MAX),
        .vertical = integers[FROM_UP - 1] == 0 || integers[FROM_UP - 1] == 180,
        .step = 1 / reals[RATE - 1]};
    QP_TRY(qp_read_rest(record, line, 10, integers[COUNT - 1], &trace.accel_g, &trace.length, err));
    if (reals[RATE - 1] > 1e38) /* the null code */
        QP_TRY(make_even(record, &trace, err));
    else
        trace.length = (size_t)integers[COUNT - 1];
    return qp_record_add(record, trace, 0.01 / QP_GRAVITY, err);
}

const qp_format qp_format_smc = {recognise, read};
