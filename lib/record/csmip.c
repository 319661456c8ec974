/* CSMIP volume 2: for each channel a header, then acceleration, velocity and displacement. */
#include "record/format.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool starts_channel(const char *line)
{
    return strncasecmp(line + strspn(line, " "), "corrected accelerogram", 22) == 0;
}

static bool recognise(const qp_record *record)
{
    return starts_channel(qp_line(record, 0));
}

/* Up to two spaces in a row, or a bracket. */
static const char *first_field(qp_record *record, const char *text)
{
    text += strspn(text, " ");
    const char *gap = strstr(text, "  ");
    return qp_trimmed(record, text,
                      QP_MIN(gap ? (size_t)(gap - text) : SIZE_MAX, strcspn(text, "(")));
}

static qp_status read_channel(qp_record *record, size_t *line, qp_error *err)
{
    size_t first = *line, title = qp_line_with(record, first, first + 80, "points of accel data");
    if (title == first + 80)
        return qp_fail(err, "line %zu: the channel has no evenly spaced acceleration", first + 1);
    const char *text = qp_line(record, title), *label = strchr(qp_line(record, first + 7), ':');
    double count = qp_leading_number(text),
           number = qp_leading_number(qp_text_after(record, first + 7, first + 8, "chan"));
    qp_trace trace = {
        .event = first_field(record, qp_line(record, first + 2)),
        .station = qp_trimmed(record, qp_line(record, first + 6), 40),
        .component = first_field(record, label ? label + 1 : ""),
        .channel = isnan(number) ? NULL : qp_arena_printf(&record->arena, "%g", number),
        .step = qp_leading_number(qp_text_after(record, title, title + 1, "spaced at"))};
    *line = title + 1;
    QP_TRY(qp_read_values(record, line, qp_field_width(text, 10), count, &trace.accel_g, err));
    trace.length = (size_t)count;
    double unit_g = qp_text_unit(text); /* the oldest files leave out the format's cm/s2 */
    return qp_record_add(record, trace, isnan(unit_g) ? 0.01 / QP_GRAVITY : unit_g, err);
}

static qp_status read(qp_record *record, qp_error *err)
{
    return qp_read_channels(record, starts_channel, read_channel, err);
}

const qp_format qp_format_csmip = {recognise, read};
