/* PEER's AT2: lines of text, a line with NPTS and DT, then the samples. */
#include "record/format.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_HEADER = 40 };

static size_t count_line(const qp_record *record)
{
    size_t line = qp_line_with(record, 0, MAX_HEADER, "NPTS");
    return line < MAX_HEADER && strcasestr(qp_line(record, line), "DT") ? line : MAX_HEADER;
}

static bool recognise(const qp_record *record)
{
    return count_line(record) < MAX_HEADER;
}

static const char *find_date(const char *line)
{
    for (const char *slash = strchr(line, '/'); slash; slash = strchr(slash + 1, '/')) {
        size_t middle = strspn(slash + 1, "0123456789");
        if (slash == line || !isdigit((unsigned char)slash[-1]) || !middle ||
            slash[1 + middle] != '/')
            continue;
        while (slash > line && isdigit((unsigned char)slash[-1]))
            slash--;
        return slash;
    }
    return NULL;
}

/* "Event, date, station, component", or "EVENT date time, STATION, component (agency)". */
static void read_names(qp_record *record, const char *line, qp_trace *trace)
{
    const char *date = find_date(line), *station = date ? strchr(date, ',') : NULL;
    if (!station)
        return;
    const char *end = line + strlen(line), *agency = strrchr(station, '(');
    size_t clock = strspn(station + 1, " 0123456789:");
    if (station[1 + clock] == ',' && memchr(station, ':', clock + 1))
        station += 1 + clock;
    if (agency && agency > station && !strchr(agency + strcspn(agency, ")"), ','))
        end = agency;
    const char *component = end;
    while (*component != ',')
        component--;
    const char *label = memchr(line, ':', (size_t)(date - line)); /* "H1 for rotation: ..." */
    line = label ? label + 1 : line;
    trace->event = qp_trimmed(record, line, (size_t)(date - line));
    trace->station = qp_trimmed(record, station, (size_t)(component - station));
    if (!label)
        trace->component = qp_trimmed(record, component, (size_t)(end - component));
}

static qp_status read(qp_record *record, qp_error *err)
{
    size_t header = count_line(record), line = header + 1;
    char *counts = record->lines.at[header];
    for (char *at = counts; !strchr(counts, '.') && (at = strchr(at, ',')); at++)
        if (isdigit((unsigned char)at[1]))
            *at = '.';
    qp_lines_use_points(&record->lines, line);

    double count = qp_leading_number(qp_text_after(record, header, line, "NPTS")), unit_g;
    qp_trace trace = {.step = qp_leading_number(qp_text_after(record, header, line, "DT"))};
    const char *after = qp_number_scan(counts + strspn(counts, " \t"), &count);
    if (after) /* "4096  0.0100  NPTS, DT" */
        trace.step = qp_leading_number(after + strspn(after, " ,"));
    QP_TRY(qp_header_unit(record, 0, header, &unit_g, err));
    read_names(record, qp_line(record, 1), &trace);
    QP_TRY(qp_read_values(record, &line, 0, count, &trace.accel_g, err));
    QP_TRY(qp_refuse_more_values(record, line, err));
    trace.length = (size_t)count;
    return qp_record_add(record, trace, unit_g, err);
}

const qp_format qp_format_at2 = {recognise, read};
