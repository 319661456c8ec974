/* Plain text under any header: one column, time and channels, or samples wrapped over columns. */
#include "record/format.h"
#include "stream/clock.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_HEADER = 200, MAX_NAMED = 64 };

typedef struct {
    size_t first_line, width, rows; /* the last row may be short */
    qp_doubles numbers;
    qp_sizes lines;
    double stated_count, stated_step;
    const char *names[MAX_NAMED]; /* all NULL unless the line above names each column */
} table;

static void table_free(table *data)
{
    qp_list_free(&data->numbers);
    qp_list_free(&data->lines);
}

static bool is_blank(const char *line)
{
    return !line[strspn(line, " \t,;\"")];
}

/* Numbers alone; also NaN and its kin, so that they are refused and not taken for a header. */
static bool is_data(const char *line)
{
    static const char *const words[] = {"nan",  "inf",     "na",      "n/a",
                                        "#n/a", "#div/0!", "#value!", "#num!"};
    const char *at = line + strspn(line, "0123456789+-.,; \t\"");
    while (at > line && *at && strchr("eEdD", *at) && strchr("0123456789.", at[-1]))
        at += 1 + strspn(at + 1, "0123456789+-.,; \t\"");
    for (size_t i = 0; i < QP_COUNT(words); i++)
        if (strncasecmp(at, words[i], strlen(words[i])) == 0 &&
            strchr(" \t,;", at[strlen(words[i])]))
            return true;
    return !*at && strpbrk(line, "0123456789");
}

/* Samples start at the first of three lines of data, or of the data that end the file. */
static size_t find_start(const qp_record *record)
{
    size_t start = 0, run = 0;
    for (size_t i = 0; i < record->lines.count && i < MAX_HEADER && run < 3; i++) {
        if (is_blank(qp_line(record, i)))
            continue;
        start = run ? start : i;
        run = is_data(qp_line(record, i)) ? run + 1 : 0;
    }
    return run ? start : MAX_HEADER;
}

static bool recognise(const qp_record *record)
{
    return find_start(record) < MAX_HEADER;
}

static qp_status refuse_unless_footer(const qp_record *record, size_t line, const char *rest,
                                      qp_error *err)
{
    bool is_footer = rest == qp_line(record, line) + strspn(qp_line(record, line), " \t\"");
    for (size_t i = line; i < record->lines.count; i++)
        is_footer &= !is_data(qp_line(record, i));
    return is_footer ? QP_OK
                     : qp_fail(err, "line %zu: '%.16s' is not a finite number", line + 1, rest);
}

static qp_status read_rows(qp_record *record, table *data, qp_error *err)
{
    size_t last_width = 0;
    for (size_t line = data->first_line; line < record->lines.count; line++) {
        const char *rest;
        size_t before = data->numbers.count;
        QP_TRY(qp_line_numbers(record->lines.at[line], &data->numbers, &rest, err));
        if (rest)
            return refuse_unless_footer(record, line, rest, err);
        size_t width = data->numbers.count - before;
        if (!width)
            continue;
        const double *first = data->numbers.at;
        if (data->rows == 1 && before == 2 && isnan(data->stated_count) && first[0] > 2 &&
            first[0] == floor(first[0]) && first[1] > 0 && first[1] < 1 &&
            (width != 2 || first[2] < first[0])) { /* a line "count step" */
            data->stated_count = first[0];
            data->stated_step = first[1];
            memmove(data->numbers.at, first + 2, width * sizeof *first);
            data->numbers.count = width;
            data->rows = data->lines.count = 0;
        }
        data->width = data->rows ? data->width : width;
        if (data->rows && (last_width != data->width || width > data->width))
            return qp_fail(err, "line %zu: has %zu numbers where others have %zu",
                           width > data->width ? line + 1 : data->lines.at[data->rows - 1],
                           width > data->width ? width : last_width, data->width);
        last_width = width;
        data->rows++;
        QP_TRY(QP_APPEND(&data->lines, line + 1, err));
    }
    return QP_OK;
}

/* The nearest line above that is not blank, counted from one; else zero. */
static size_t line_above(const qp_record *record, size_t line)
{
    while (line > 0 && is_blank(qp_line(record, line - 1)))
        line--;
    return line;
}

/* Whether the line has `width` cells. A bracketed unit stays with the name before it. */
static bool split(qp_record *record, const char *at, size_t width, const char *cells[MAX_NAMED])
{
    size_t count = 0;
    const char *gaps = strpbrk(at, ";\t") ? ";\t" : strchr(at, ',') ? "," : " ";
    for (at += strspn(at, "#% "); *(at += strspn(at, gaps)) && count < MAX_NAMED;) {
        const char *end = at + strcspn(at, gaps), *next = end + strspn(end, " ");
        if (*next == '(' || *next == '[')
            end = next + strcspn(next, gaps);
        cells[count++] = qp_trimmed(record, at, (size_t)(end - at));
        at = end;
    }
    return count == width && !*at;
}

static size_t read_names(qp_record *record, table *data)
{
    size_t line = line_above(record, data->first_line);
    if (line && split(record, qp_line(record, line - 1), data->width, data->names))
        return line - 1;
    memset(data->names, 0, sizeof data->names);
    return data->first_line;
}

static bool is_heading(const char *line)
{
    return strcasestr(line, "time") || strcasestr(line, "acc") || !isnan(qp_text_unit(line));
}

/* A damaged row near the top would pass for the header's last line, and take the rows above with
 * it. It has a row's shape, and follows another row or the columns' names, or comes first and
 * holds a fraction. */
static qp_status refuse_damaged_start(qp_record *record, const table *data, qp_error *err)
{
    const char *cells[MAX_NAMED];
    size_t line = line_above(record, data->first_line),
           before = line ? line_above(record, line - 1) : 0;
    if (!data->names[0])
        return QP_OK;
    const char *suspect = qp_line(record, line - 1);
    double number;
    for (size_t c = 0; c < data->width && !before && strpbrk(suspect, ",;\t"); c++)
        if (qp_number_parse(data->names[c], &number) && number != floor(number) &&
            !is_heading(suspect))
            return qp_fail(err, "line %zu: '%.40s' is not a row of numbers", line, suspect);
    if (!before)
        return QP_OK;
    const char *above = qp_line(record, before - 1);
    bool follows = is_data(above) ? data->width > 1 || strpbrk(above, ".,")
                                  : data->width > 1 && is_heading(above);
    if (follows && split(record, above, data->width, cells) && !is_heading(suspect) &&
        (data->width == 1 || strpbrk(suspect, "0123456789")) && !is_data(suspect))
        return qp_fail(err, "line %zu: '%.40s' is not a row of numbers", line, suspect);
    return QP_OK;
}

static double *column(qp_record *record, const table *data, size_t at)
{
    double *values = QP_NEW(&record->arena, double, data->rows);
    for (size_t i = 0; values && i < data->rows; i++)
        values[i] = data->numbers.at[i * data->width + at];
    return values;
}

/* Nearly always rising, so that a gap or a slip in the clock is refused rather than read as data.
 */
static bool rises(const table *data, size_t at)
{
    const double *x = data->numbers.at + at;
    size_t falls = 0, full_rows = data->numbers.count / data->width;
    for (size_t i = 1; i < full_rows; i++)
        falls += x[i * data->width] <= x[(i - 1) * data->width];
    return at + 1 < data->width && full_rows > 1 && falls <= full_rows / 5;
}

static bool is_named_time(const table *data, size_t at)
{
    return data->width > 1 && at < MAX_NAMED && data->names[at] &&
           strncasecmp(data->names[at], "time", 4) == 0;
}

static bool counts_rows(const table *data)
{
    const double *x = data->numbers.at;
    for (size_t i = 0; i < data->rows; i++)
        if (x[i * data->width] != x[0] + (double)i)
            return false;
    return (x[0] == 0 || x[0] == 1) && !is_named_time(data, 0);
}

/* A column that is named time may stand anywhere. */
static void put_time_first(table *data)
{
    size_t at = 1;
    while (at < QP_MIN(data->width, (size_t)MAX_NAMED) && !is_named_time(data, at))
        at++;
    if (!is_named_time(data, at) || is_named_time(data, 0) ||
        (at == 1 && data->width > 2 && counts_rows(data)))
        return;
    const char *name = data->names[at];
    memmove(data->names + 1, data->names, at * sizeof name);
    data->names[0] = name;
    for (size_t row = 0; row + at < data->numbers.count; row += data->width) {
        double *cells = data->numbers.at + row, time = cells[at];
        memmove(cells + 1, cells, at * sizeof time);
        cells[0] = time;
    }
}

/* Wrapped samples run smoothly along the rows; separate channels, down the columns. */
static bool runs_down(const table *data)
{
    const double *x = data->numbers.at;
    double along = 0, down = 0;
    for (size_t i = data->width; i < data->numbers.count; i++) {
        along += pow(x[i] - x[i - 1], 2);
        down += pow(x[i] - x[i - data->width], 2);
    }
    return data->rows > 50 && down < 0.5 * along;
}

static qp_status read_step(qp_record *record, const table *data, size_t at, double *step,
                           qp_error *err)
{
    size_t culprit = 0;
    const double *times = column(record, data, at);
    QP_TRY(qp_arena_check(&record->arena, err));
    if (data->rows < 2)
        return qp_fail(err, "has fewer than two samples");
    QP_TRY_IN(qp_clock_step(times, data->rows, step, &culprit, err), err, "line %zu",
              data->lines.at[culprit]);
    if (data->names[at] && qp_clock_is_in_ms(data->names[at]))
        *step /= 1000;
    return QP_OK;
}

static qp_status add_columns(qp_record *record, const table *data, size_t first, size_t names_line,
                             qp_trace trace, qp_error *err)
{
    qp_status refusal = QP_OK;
    double shared_unit = NAN;
    qp_error header = {0};
    bool wrong_header = qp_header_unit(record, 0, names_line, &shared_unit, &header) != QP_OK;
    for (size_t c = first; c < data->width; c++) {
        const char *name = c < MAX_NAMED ? data->names[c] : NULL;
        double unit_g = name ? qp_text_unit(name) : NAN;
        if (name && (refusal = qp_refuse_other_quantity(name, err)) != QP_OK)
            continue;
        if (isnan(unit_g) && wrong_header)
            return qp_fail(err, "%s", header.message);
        if (data->width > first + 1)
            trace.component = name ? qp_trimmed(record, name, strcspn(name, "(["))
                                   : qp_arena_printf(&record->arena, "%zu", c - first + 1);
        trace.accel_g = column(record, data, c);
        trace.length = data->rows;
        QP_TRY(qp_arena_check(&record->arena, err));
        QP_TRY(qp_record_add(record, trace, isnan(unit_g) ? shared_unit : unit_g, err));
    }
    return record->traces.count ? QP_OK : refusal;
}

/* Under "time,accel", a row such as 0,12 is two whole numbers. */
static bool has_comma_header(const qp_record *record, size_t first_line)
{
    size_t line = line_above(record, first_line);
    const char *names = line ? qp_line(record, line - 1) : "";
    return strncasecmp(names, "time", 4) == 0 && strchr(names, ',') &&
           !strpbrk(qp_line(record, first_line), " \t;\"");
}

static qp_status read(qp_record *record, qp_error *err)
{
    QP_SCOPED(table_free)
    table data = {.first_line = find_start(record), .stated_count = NAN, .stated_step = NAN};
    if (!has_comma_header(record, data.first_line))
        qp_lines_use_points(&record->lines, data.first_line);
    QP_TRY(read_rows(record, &data, err));
    if (!data.rows)
        return qp_fail(err, "holds no samples");
    size_t names_line = read_names(record, &data), first = 0;
    QP_TRY(refuse_damaged_start(record, &data, err));
    put_time_first(&data);
    qp_trace trace = {.event = qp_labelled(record, data.first_line, "event:"),
                      .station = qp_labelled(record, data.first_line, "station:"),
                      .component = qp_labelled(record, data.first_line, "component:"),
                      .step = data.stated_step};

    bool full = data.numbers.count == data.rows * data.width;
    first += rises(&data, 0) && full && counts_rows(&data);
    bool timed = rises(&data, first) || is_named_time(&data, first);
    if (timed && !full)
        return qp_fail(err, "line %zu: the last row is cut short", data.lines.at[data.rows - 1]);
    if (timed)
        QP_TRY(read_step(record, &data, first++, &trace.step, err));
    if (!first && data.width > 1 && !(full && runs_down(&data) && data.names[0])) {
        if (full && runs_down(&data))
            return qp_fail(err, "its columns look like separate channels, not one wrapped record; "
                                "name them in a line above the samples, or add a time column");
        names_line = data.first_line;
        memset(data.names, 0, sizeof data.names);
        data.rows = data.numbers.count;
        data.width = 1;
    }
    if (!isnan(data.stated_count) && data.stated_count != (double)data.rows)
        return qp_fail(err, "is %s than its header says: %zu of %.0f samples",
                       data.stated_count > (double)data.rows ? "shorter" : "longer", data.rows,
                       data.stated_count);
    return add_columns(record, &data, first, names_line, trace, err);
}

const qp_format qp_format_text = {recognise, read};
