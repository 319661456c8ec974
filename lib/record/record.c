#include "base/file.h"
#include "record/format.h"
#include "signal/samples.h"

#include <math.h>
#include <string.h>

enum { MAX_FILE = 512 << 20, BINARY_FORMATS = 2, MAX_TRACES = 1000 };

qp_status qp_record_parse(qp_record *record, qp_error *err)
{
    static const qp_format *const formats[] = {
        &qp_format_sac, &qp_format_miniseed, &qp_format_cosmos, &qp_format_geonet, &qp_format_csmip,
        &qp_format_smc, &qp_format_knet,     &qp_format_esm,    &qp_format_itaca,  &qp_format_afad,
        &qp_format_cwb, &qp_format_bhrc,     &qp_format_at2,    &qp_format_text};
    for (size_t i = 0; i < QP_COUNT(formats); i++) {
        if (i == BINARY_FORMATS)
            QP_TRY(qp_lines_split(&record->bytes, &record->lines, err));
        if (formats[i]->recognise(record))
            return formats[i]->read(record, err);
    }
    return qp_fail(err, "is in no known format, and has no rows of numbers alone; for a table with "
                        "text columns, use series");
}

qp_status qp_record_read(qp_record *record, const char *path, qp_record_hints hints, qp_error *err)
{
    record->path = path;
    record->hints = hints;
    QP_TRY(qp_file_read(path, MAX_FILE, &record->bytes, err));
    return qp_record_parse(record, err);
}

void qp_record_free(qp_record *record)
{
    qp_list_free(&record->bytes);
    qp_list_free(&record->lines);
    qp_list_free(&record->traces);
    qp_arena_free(&record->arena);
}

qp_status qp_record_add(qp_record *record, qp_trace trace, double unit_g, qp_error *err)
{
    const qp_record_hints *hints = &record->hints;
    if (!record->traces.count && fabs(unit_g / hints->unit_g - 1) > 1e-6)
        qp_note(err, "%s states its own units, which --units does not change", record->path);
    if (!record->traces.count && fabs(trace.step / hints->step - 1) > 1e-6)
        qp_note(err, "%s states its own step, %g s, which --dt does not change", record->path,
                trace.step);
    unit_g = isnan(unit_g) ? hints->unit_g : unit_g;
    trace.step = isnan(trace.step) ? hints->step : trace.step;
    if (isnan(unit_g))
        return qp_fail(err, "its units are unknown; give --units g, m/s2, cm/s2, gal or mm/s2");
    if (isnan(trace.step))
        return qp_fail(err, "states no time step; give --dt");
    if (trace.step < 1e-6 || trace.step > 100)
        return qp_fail(err, "its time step, %g s, is impossible", trace.step);
    if (record->traces.count == MAX_TRACES)
        return qp_fail(err, "has more than the limit of %d channels", MAX_TRACES);
    if (trace.length < 2)
        return qp_fail(err, "has fewer than two samples");
    if (!(qp_samples_rms(trace.accel_g, trace.length) < 1e30))
        return qp_fail(err, "holds a sample that is not finite, or is a null code");
    qp_samples_scale(trace.accel_g, trace.length, unit_g, trace.accel_g);
    const char **texts[] = {&trace.event, &trace.station, &trace.component};
    for (size_t i = 0; i < QP_COUNT(texts); i++)
        *texts[i] = *texts[i] ? *texts[i] : "";
    if (!trace.channel)
        trace.channel = trace.component;
    bool taken = !*trace.channel;
    for (size_t i = 0; i < record->traces.count; i++)
        taken |= strcmp(record->traces.at[i].channel, trace.channel) == 0;
    if (taken)
        trace.channel = qp_arena_printf(&record->arena, "%s%s%zu", trace.channel,
                                        *trace.channel ? "-" : "", record->traces.count + 1);
    trace.vertical |= qp_label_is_vertical(trace.component);
    QP_TRY(qp_arena_check(&record->arena, err));
    return QP_APPEND(&record->traces, trace, err);
}

qp_status qp_record_add_columns(qp_record *record, qp_trace trace, const char *const *labels,
                                size_t width, double unit_g, qp_error *err)
{
    const double *rows = trace.accel_g;
    for (size_t c = 0; c < width; c++) {
        if (!(trace.component = labels[c]))
            continue;
        trace.accel_g = QP_NEW(&record->arena, double, trace.length);
        QP_TRY(qp_arena_check(&record->arena, err));
        for (size_t i = 0; i < trace.length; i++)
            trace.accel_g[i] = rows[i * width + c];
        QP_TRY(qp_record_add(record, trace, unit_g, err));
    }
    return QP_OK;
}

qp_status qp_read_channels(qp_record *record, bool (*starts_channel)(const char *line),
                           qp_status (*read_channel)(qp_record *record, size_t *line,
                                                     qp_error *err),
                           qp_error *err)
{
    for (size_t line = 0; line < record->lines.count;)
        if (starts_channel(qp_line(record, line)))
            QP_TRY(read_channel(record, &line, err));
        else
            line++;
    return QP_OK;
}
