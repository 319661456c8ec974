#include "stream/encoder.h"
#include "stream/npy.h"

#include <math.h>
#include <string.h>

enum { PREAMBLE = 12, ALIGNMENT = 64 };

static qp_status put(qp_bytes *bytes, const char *text, qp_error *err)
{
    return qp_bytes_add(bytes, text, strlen(text), err);
}

/* Version 3 of the .npy format, whose header is UTF-8. */
static qp_status begin_header(qp_bytes *bytes, qp_error *err)
{
    QP_TRY(qp_bytes_add(bytes, QP_NPY_MAGIC "\3\0\0\0\0\0", PREAMBLE, err));
    return put(bytes, "{'descr': [", err);
}

static qp_status end_header(qp_bytes *bytes, size_t start, size_t elements, qp_error *err)
{
    bytes->count -= strlen(", ");
    QP_TRY(qp_bytes_printf(bytes, err, "], 'fortran_order': False, 'shape': (%zu,), }", elements));
    int padding = ALIGNMENT - (int)((bytes->count - start) % ALIGNMENT);
    QP_TRY(qp_bytes_printf(bytes, err, "%*s", padding, "\n"));
    uint32_t length = (uint32_t)(bytes->count - start - PREAMBLE);
    memcpy(bytes->at + start + PREAMBLE - sizeof length, &length, sizeof length);
    return QP_OK;
}

/* Text of `width` bytes, else a vector of `length` numbers, else one number. */
static qp_status put_field(qp_bytes *bytes, const char *name, size_t width, size_t length,
                           qp_error *err)
{
    QP_TRY(put(bytes, "('", err));
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        QP_TRY(*c < ' ' || *c == '\'' || *c == '\\' ? qp_bytes_printf(bytes, err, "\\x%02x", *c)
                                                    : qp_bytes_add(bytes, c, 1, err));
    if (width)
        return qp_bytes_printf(bytes, err, "', '|S%zu'), ", width);
    if (length)
        return qp_bytes_printf(bytes, err, "', '<f8', (%zu,)), ", length);
    return put(bytes, "', '<f8'), ", err);
}

/* True where the cell is missing, or is a number whose text would come back as typed. */
static bool settle_number(qp_key *cell)
{
    char text[QP_NUMBER_SIZE];
    if (!cell->text)
        return true;
    if (!qp_number_parse(cell->text, &cell->number))
        cell->number = NAN;
    qp_number_format(cell->number, text);
    return strcmp(text, cell->text) == 0;
}

/* The bytes that a column needs as text; zero where it can be numbers. */
static size_t text_width(qp_key *cells, size_t rows, size_t columns)
{
    size_t numbers = 0, width = 0;
    while (numbers < rows && settle_number(&cells[numbers * columns]))
        numbers++;
    for (size_t i = 0; numbers < rows && i < rows; i++) {
        char buffer[QP_NUMBER_SIZE];
        size_t length = strlen(qp_key_text(&cells[i * columns], buffer));
        width = QP_MAX(width, length);
    }
    return width;
}

static char *put_cell(char *at, const qp_key *cell, size_t width)
{
    char buffer[QP_NUMBER_SIZE];
    if (!width)
        return mempcpy(at, &cell->number, sizeof cell->number);
    strncpy(at, qp_key_text(cell, buffer), width);
    return at + width;
}

/* One array of `rows` by `columns` cells, and for a series (one row) its channels. */
static qp_status put_array(qp_bytes *bytes, qp_key *cells, size_t rows, size_t columns,
                           const qp_item *series, qp_error *err)
{
    size_t start = bytes->count, widths[QP_MAX_COLUMNS + 2], row_size = 0;
    size_t channels = series ? series->channels.count : 0;
    QP_TRY(begin_header(bytes, err));
    for (size_t c = 0; c < columns; c++) {
        widths[c] = text_width(cells + c, rows, columns);
        row_size += widths[c] ? widths[c] : sizeof(double);
        QP_TRY(put_field(bytes, cells[c].name, widths[c], 0, err));
    }
    for (size_t c = 0; c < channels; c++)
        QP_TRY(put_field(bytes, series->channels.at[c].name, 0, series->length, err));
    QP_TRY(end_header(bytes, start, rows, err));

    QP_TRY(QP_RESERVE(bytes, bytes->count + rows * row_size, err));
    char *at = bytes->at + bytes->count;
    for (size_t r = 0; r < rows; r++)
        for (size_t c = 0; c < columns; c++)
            at = put_cell(at, &cells[r * columns + c], widths[c]);
    bytes->count += rows * row_size;
    for (size_t c = 0; c < channels; c++) {
        QP_TRY(QP_RESERVE(bytes, bytes->count + series->length * sizeof(double), err));
        qp_numbers_round(series->channels.at[c].values, series->length, bytes->at + bytes->count);
        bytes->count += series->length * sizeof(double);
    }
    return QP_OK;
}

qp_status qp_npy_hold_row(qp_npy_rows *held, const qp_item *row, qp_error *err)
{
    QP_TRY(QP_RESERVE(&held->cells, held->cells.count + row->keys.count, err));
    qp_key *cells =
        memcpy(held->cells.at + held->cells.count, row->keys.at, row->keys.count * sizeof *cells);
    held->cells.count += row->keys.count;
    for (size_t i = 0; i < row->keys.count; i++)
        if (cells[i].text)
            cells[i].text = qp_arena_text(&held->texts, cells[i].text, strlen(cells[i].text));
    return qp_arena_check(&held->texts, err);
}

qp_status qp_npy_put_rows(qp_bytes *bytes, qp_npy_rows *held, const qp_texts *names, qp_error *err)
{
    for (size_t c = 0; c < names->count; c++)
        held->cells.at[c].name = names->at[c];
    /* NOLINTNEXTLINE(*DivideZero): a row has a column */
    QP_TRY(put_array(bytes, held->cells.at, held->cells.count / names->count, names->count, NULL,
                     err));
    held->cells.count = 0;
    qp_arena_free(&held->texts);
    return QP_OK;
}

qp_status qp_npy_put_series(qp_bytes *bytes, const qp_item *series, qp_error *err)
{
    QP_SCOPED(qp_list_free) QP_LIST(qp_key) cells = {0};
    size_t count = series->keys.count;
    QP_TRY(QP_RESERVE(&cells, count + 2, err));
    for (size_t i = 0; i < count; i++)
        cells.at[i] = series->keys.at[i];
    cells.at[count] = (qp_key){QP_NPY_START, NULL, series->start};
    cells.at[count + 1] = (qp_key){QP_NPY_STEP, NULL, qp_number_round(series->step)};
    return put_array(bytes, cells.at, 1, count + 2, series, err);
}

qp_status qp_npy_put_marker(qp_bytes *bytes, size_t arrays, qp_error *err)
{
    qp_key cells[] = {{QP_NPY_VERSION, NULL, QP_STREAM_VERSION},
                      {QP_NPY_ARRAYS, NULL, (double)arrays}};
    return put_array(bytes, cells, 1, QP_COUNT(cells), NULL, err);
}
