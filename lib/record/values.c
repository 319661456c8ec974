/* Samples in the text of records. */
#include "record/format.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static bool is_gap(char c)
{
    return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '"';
}

/* Also with Fortran's D for the exponent. */
static char *scan(char *at, double *value)
{
    char *end = (char *)qp_number_scan(at, value);
    if (!end || (*end != 'D' && *end != 'd') || (end[1] != '-' && end[1] != '+'))
        return end;
    *end = 'E';
    return (char *)qp_number_scan(at, value);
}

qp_status qp_line_numbers(char *line, qp_doubles *numbers, const char **rest, qp_error *err)
{
    for (char *at = line;;) {
        while (is_gap(*at))
            at++;
        double value;
        char *end = scan(at, &value);
        if (!end || (*end && !is_gap(*end) && *end != '-' && *end != '+')) {
            *rest = *at ? at : NULL;
            return QP_OK;
        }
        QP_TRY(QP_APPEND(numbers, value, err));
        at = end;
    }
}

static bool is_inner_comma(const char *line, const char *at)
{
    return *at == ',' && isdigit((unsigned char)at[1]) &&
           (at == line || isdigit((unsigned char)at[-1]) || strchr(" -", at[-1]));
}

void qp_lines_use_points(qp_record *record, size_t from)
{
    for (size_t i = from; i < record->lines.count; i++) {
        const char *line = record->lines.at[i];
        if (line[strspn(line, "0123456789+-eE.,; \t\"")])
            continue;
        int commas = 0; /* within one run of characters: two of them part numbers */
        for (const char *at = line; *at; at++) {
            commas = is_inner_comma(line, at) ? commas + 1 : is_gap(*at) || *at == '-' ? 0 : commas;
            if (*at == '.' || commas > 1)
                return;
        }
    }
    for (size_t i = from; i < record->lines.count; i++)
        for (char *line = record->lines.at[i], *at = line; *at; at++)
            if (is_inner_comma(line, at))
                *at = '.';
}

qp_status qp_check_count(const qp_record *record, double count, qp_error *err)
{
    if (!(count >= 2) || count != floor(count))
        return qp_fail(err, "its header has no valid count of samples");
    if (count > (double)record->bytes.count)
        return qp_fail(err, "is shorter than its header says: %zu bytes cannot hold %.0f samples",
                       record->bytes.count, count);
    if (count > QP_MAX_RECORD_SAMPLES)
        return qp_fail(err, "has %.0f samples, above the limit of %d", count, QP_MAX_RECORD_SAMPLES);
    return QP_OK;
}

static qp_status field_numbers(char *line, size_t width, qp_doubles *numbers, const char **rest,
                               qp_error *err)
{
    *rest = NULL;
    size_t length = strlen(line);
    while (length && line[length - 1] == ' ')
        length--;
    for (size_t start = 0; start < length; start += width) {
        char *stop = line + QP_MIN(start + width, length), kept = *stop, *at = line + start;
        double value;
        *stop = '\0';
        at += strspn(at, " ");
        const char *end = scan(at, &value);
        bool whole = end && !end[strspn(end, " ")];
        *stop = kept;
        if (!whole) {
            *rest = at;
            return QP_OK;
        }
        QP_TRY(QP_APPEND(numbers, value, err));
    }
    return QP_OK;
}

qp_status qp_read_values(qp_record *record, size_t *line, size_t width, double count,
                         double **values, qp_error *err)
{
    QP_SCOPED(qp_list_free) qp_doubles numbers = {0};
    QP_TRY(qp_check_count(record, count, err));
    size_t wanted = (size_t)count;
    const char *rest = NULL;
    QP_TRY(QP_RESERVE(&numbers, wanted + 16, err));
    for (; numbers.count < wanted && *line < record->lines.count && !rest; ++*line) {
        char *text = record->lines.at[*line];
        QP_TRY(width ? field_numbers(text, width, &numbers, &rest, err)
                     : qp_line_numbers(text, &numbers, &rest, err));
    }
    if (numbers.count < wanted && rest)
        return qp_fail(err, "line %zu: '%.16s' is not a finite number, after %zu of %zu samples",
                       *line, rest, numbers.count, wanted);
    if (numbers.count < wanted)
        return qp_fail(err, "is shorter than its header says: %zu of %zu samples", numbers.count,
                       wanted);
    *values = QP_NEW(&record->arena, double, wanted);
    QP_TRY(qp_arena_check(&record->arena, err));
    memcpy(*values, numbers.at, wanted * sizeof **values);
    return QP_OK;
}

qp_status qp_refuse_more_values(qp_record *record, size_t line, qp_error *err)
{
    QP_SCOPED(qp_list_free) qp_doubles numbers = {0};
    for (const char *rest = NULL; line < record->lines.count && !rest; line++) {
        QP_TRY(qp_line_numbers(record->lines.at[line], &numbers, &rest, err));
        for (size_t i = 0; i < numbers.count && !rest; i++)
            if (numbers.at[i] != 0)
                return qp_fail(err, "line %zu: holds more samples than its header says", line + 1);
        numbers.count = 0;
    }
    return QP_OK;
}
