/* The ASCII of ESM, ITACA and AFAD's archive (DYNA): lines "KEY: value", then a sample a line. */
#include "record/format.h"

#include <string.h>

enum { MAX_HEADER = 80 };

static bool recognise(const qp_record *record)
{
    return qp_line_with(record, 0, MAX_HEADER, "SAMPLING_INTERVAL_S:") < MAX_HEADER &&
           qp_line_with(record, 0, MAX_HEADER, "NDATA:") < MAX_HEADER;
}

static qp_status read(qp_record *record, qp_error *err)
{
    size_t line = 0;
    for (size_t i = 0; i < MAX_HEADER; i++)
        line = strchr(qp_line(record, i), ':') ? i + 1 : line;
    const char *quantity = qp_labelled(record, line, "DATA_TYPE:"),
               *units = qp_labelled(record, line, "UNITS:");
    QP_TRY(qp_refuse_other_quantity(*quantity ? quantity : units, err));
    if (strcasestr(quantity, "spectr"))
        return qp_fail(err, "holds a response spectrum, not a record");
    double count = qp_leading_number(qp_text_after(record, 0, line, "NDATA:"));
    const char *stream = qp_labelled(record, line, "STREAM:");
    qp_trace trace = {
        .event = qp_arena_printf(&record->arena, "%s %s", qp_labelled(record, line, "EVENT_NAME:"),
                                 qp_labelled(record, line, "EVENT_ID:")),
        .station = qp_labelled(record, line, "STATION_CODE:"),
        .component = *stream ? stream : qp_labelled(record, line, "COMPONENT:"),
        .step = qp_leading_number(qp_text_after(record, 0, line, "SAMPLING_INTERVAL_S:"))};
    trace.event = qp_trimmed(record, trace.event, SIZE_MAX);
    QP_TRY(qp_read_values(record, &line, 0, count, &trace.accel_g, err));
    QP_TRY(qp_refuse_more_values(record, line, err));
    trace.length = (size_t)count;
    return qp_record_add(record, trace, qp_unit_in_g(units, strlen(units)), err);
}

const qp_format qp_format_esm = {recognise, read};
