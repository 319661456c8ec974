#include "stream/text.h"

#include "base/number.h"
#include "stream/dialect.h"

#include <ctype.h>
#include <string.h>

qp_status qp_lines_split(qp_bytes *bytes, qp_lines *lines, qp_error *err)
{
    char *at = bytes->at + qp_dialect_bom(bytes->at), *end = bytes->at + bytes->count;
    if (at == end)
        return qp_fail(err, "is empty");
    if (memchr(bytes->at, '\0', QP_MIN(bytes->count, (size_t)64)))
        return qp_fail(err, "is in no known format: it holds NUL bytes, so it is not UTF-8 text");
    while (at < end) {
        QP_TRY(QP_APPEND(lines, at, err));
        char *stop = at + strcspn(at, "\r\n\x1a");
        size_t returns = strspn(stop, "\r");
        at = *stop == '\x1a' ? end : stop + (stop[returns] == '\n' ? returns : 0) + 1;
        *stop = '\0';
    }
    return QP_OK;
}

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

void qp_lines_use_points(qp_lines *lines, size_t from)
{
    for (size_t i = from; i < lines->count; i++) {
        const char *line = lines->at[i];
        if (line[strspn(line, "0123456789+-eE.,; \t\"")])
            continue;
        int commas = 0; /* within one run of characters: two of them part numbers */
        for (const char *at = line; *at; at++) {
            commas = is_inner_comma(line, at) ? commas + 1 : is_gap(*at) || *at == '-' ? 0 : commas;
            if (*at == '.' || commas > 1)
                return;
        }
    }
    for (size_t i = from; i < lines->count; i++)
        for (char *line = lines->at[i], *at = line; *at; at++)
            if (is_inner_comma(line, at))
                *at = '.';
}

qp_status qp_line_fields(char *line, size_t width, qp_doubles *numbers, const char **rest,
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
