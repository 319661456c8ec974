#include "stream/dialect.h"

#include "stream/item.h"

#include <csv.h>
#include <string.h>

enum { MAX_LINES = 64, MAX_BYTES = 1 << 22 };

typedef enum { NO_MARK, POINT, COMMA, POINT_OR_THOUSANDS, COMMA_OR_THOUSANDS } mark;

static mark find_mark(const char *cell, size_t *position)
{
    const char *digits = cell + (*cell == '-' || *cell == '+'), *at = digits;
    while (*at >= '0' && *at <= '9')
        at++;
    if ((*at != '.' && *at != ',') || at[1] < '0' || at[1] > '9')
        return NO_MARK;
    double value;
    size_t decimals = strspn(at + 1, "0123456789");
    const char *rest = at + 1 + decimals;
    if (*rest && (*rest == '.' || !qp_number_parse(rest - 1, &value)))
        return NO_MARK;
    *position = (size_t)(at - cell);
    if (decimals == 3 && !*rest && at > digits && at - digits <= 3 && *digits != '0')
        return *at == '.' ? POINT_OR_THOUSANDS : COMMA_OR_THOUSANDS;
    return *at == '.' ? POINT : COMMA;
}

qp_status qp_dialect_normalise(qp_dialect *dialect, char *cell, qp_error *err)
{
    bool plain = dialect->separator == ',';
    if (plain && dialect->points && !dialect->commas)
        return QP_OK;
    size_t position = 0;
    mark found = find_mark(cell, &position);
    dialect->points |= found == POINT;
    dialect->commas |= found == COMMA;
    bool sure = dialect->commas || (dialect->separator == ';' && !dialect->points);
    if (found == COMMA || (found == COMMA_OR_THOUSANDS && sure))
        cell[position] = '.';
    else if (found == POINT_OR_THOUSANDS && dialect->commas && !dialect->points)
        return qp_fail(err,
                       "'%s' is ambiguous in a file with decimal commas; save it without "
                       "thousands separators",
                       cell);
    return QP_OK;
}

size_t qp_dialect_bom(const char *line)
{
    return *line == '\xef' && strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

typedef struct {
    long line;
    size_t width, filled, numbers;
    bool first_empty, has_time, comment, after_gap;
} row_shape;

/* The first lines as one separator splits them. Empty rows are left out. */
typedef struct {
    row_shape rows[MAX_LINES + 1], next;
    size_t count;
    long line;
    qp_dialect dialect;
} survey;

static void survey_cell(void *data, size_t length, void *context)
{
    survey *seen = context;
    row_shape *row = &seen->next;
    const char *cell = length ? data : "";
    size_t position;
    double value;
    mark found = find_mark(cell, &position);
    if (row->width++ == 0) {
        row->first_empty = length == 0;
        row->comment = *cell == '#';
    }
    row->filled += length > 0;
    row->numbers += found != NO_MARK || qp_number_parse(cell, &value);
    row->has_time |= qp_name_is(cell, "time");
    seen->dialect.points |= found == POINT;
    seen->dialect.commas |= found == COMMA;
}

static void survey_row(int terminator, void *context)
{
    (void)terminator;
    survey *seen = context;
    if (seen->next.filled && seen->count < MAX_LINES) {
        seen->next.after_gap = seen->count && seen->next.line > seen->line + 1;
        seen->rows[seen->count++] = seen->next;
        seen->line = seen->next.line;
    }
    seen->next = (row_shape){0};
}

static void take_survey(const char *text, const size_t *ends, long lines, char separator,
                        survey *seen)
{
    *seen = (survey){.dialect.separator = separator};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)separator);
    for (long i = 0; i < lines; i++) {
        size_t start = i ? ends[i - 1] : qp_dialect_bom(text);
        if (!seen->next.width && !parser.quoted)
            seen->next.line = i;
        csv_parse(&parser, text + start, ends[i] - start, survey_cell, survey_row, seen);
    }
    if (lines && text[ends[lines - 1] - 1] != '\n') /* else only an open quote is left */
        csv_fini(&parser, survey_cell, survey_row, seen);
    csv_free(&parser);
}

/* A header over a row of numbers needs no more lines, which a live pipe may not have. */
static bool is_plain(const survey *seen)
{
    const row_shape *header = &seen->rows[0], *data = &seen->rows[1];
    bool marks_known = seen->dialect.separator == ',' && !seen->dialect.commas;
    return seen->count == 2 && header->filled == header->width && !header->numbers &&
           !header->comment && data->width == header->width && data->numbers > 1 &&
           (header->has_time || (header->width > 2 && marks_known));
}

/* The commonest width among the later rows, where titles do not reach. */
static size_t usual_width(const survey *seen)
{
    size_t best = 0, best_votes = 0;
    for (size_t i = seen->count / 2; i < seen->count; i++) {
        size_t votes = 0;
        for (size_t j = seen->count / 2; j < seen->count; j++)
            votes += seen->rows[j].width == seen->rows[i].width;
        if (votes >= best_votes) {
            best = seen->rows[i].width;
            best_votes = votes;
        }
    }
    return best;
}

/* The first row of names that covers every column below it, unless a gap and another follow. */
static size_t find_header(const survey *seen, size_t width)
{
    size_t most = 0, header = seen->count;
    for (size_t i = 0; i < seen->count; i++)
        if (seen->rows[i].width == width)
            most = QP_MAX(most, seen->rows[i].filled);
    for (size_t i = 0; i < seen->count; i++) {
        const row_shape *row = &seen->rows[i], *below = row + 1;
        bool names = !row->numbers && row->filled + row->first_empty >= most &&
                     row->width + 1 >= width && row->filled <= width;
        bool over_data = i + 1 < seen->count && below->numbers;
        bool first = header == seen->count && (over_data || !row->comment);
        if (names && (first || (over_data && (row->after_gap || width == 1))))
            header = i;
        if (row->numbers && row->width == width && (header < i || 2 * row->filled > most + 2))
            break;
    }
    return header < seen->count ? header : 0;
}

/* Fills in the dialect; returns how well its separator explains the lines. */
static long judge(survey *seen)
{
    if (!seen->count)
        return -1;
    size_t width = usual_width(seen), at = find_header(seen, width);
    const row_shape *header = &seen->rows[at];
    seen->dialect.lines_above = header->line;
    seen->dialect.titles = (long)at;
    long agreeing = 0;
    for (size_t i = at; i < seen->count; i++) {
        agreeing += seen->rows[i].width == header->width || seen->rows[i].width == width;
        seen->dialect.indexed |= header->first_empty && !seen->rows[i].first_empty;
    }
    if (header->width == 1)
        return 0;
    long named = header->numbers ? 0 : MAX_LINES;
    return (named + agreeing) * QP_MAX_COLUMNS + (long)header->width;
}

qp_status qp_dialect_sniff(qp_source *source, qp_dialect *dialect, qp_error *err)
{
    static const char separators[] = ",;\t|";
    size_t ends[MAX_LINES], end = 0;
    long lines = 0, best = -2;
    survey seen;
    while (lines < MAX_LINES && end < MAX_BYTES) {
        size_t length;
        QP_TRY(qp_source_line(source, end, &length, err));
        QP_TRY(qp_source_refuse_error(source, end, err));
        if (!length)
            break;
        ends[lines++] = end += length;
        for (const char *each = separators; lines == 2 && *each; each++) {
            take_survey(qp_source_at(source), ends, lines, *each, &seen);
            *dialect = seen.dialect;
            if (is_plain(&seen))
                return QP_OK;
        }
    }
    for (const char *each = separators; *each; each++) {
        take_survey(qp_source_at(source), ends, lines, *each, &seen);
        long score = judge(&seen);
        if (score > best) {
            best = score;
            *dialect = seen.dialect;
        }
    }
    return QP_OK;
}
