#include "stream/output.h"

#include "base/file.h"
#include "stream/npy.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FLUSH_BYTES = 1 << 16, ARRAY_CELLS = 1 << 15, SAMPLES_AT_ONCE = 512 };

static const char *column_name(const qp_item *item, size_t at)
{
    return at < item->keys.count ? item->keys.at[at].name
                                 : item->channels.at[at - item->keys.count].name;
}

static qp_status begin(qp_output *output, const qp_item *item, size_t columns, qp_error *err)
{
    static const char *reserved[] = {"time", QP_NPY_START, QP_NPY_STEP, QP_NPY_VERSION};
    if (!columns || columns > QP_MAX_COLUMNS)
        return qp_fail(err, "the output would have %zu columns; the limit is 1 to %d", columns,
                       QP_MAX_COLUMNS);
    for (size_t i = 0; i < columns; i++) {
        const char *name = column_name(item, i);
        if (qp_names_have(&(qp_texts){.at = reserved, .count = QP_COUNT(reserved)}, name))
            return qp_fail(err, "the name %s is reserved; rename that column", name);
        QP_TRY(QP_APPEND(&output->names, qp_arena_text(&output->arena, name, strlen(name)), err));
    }
    QP_TRY(qp_arena_check(&output->arena, err));
    bool came_binary = output->follows && output->follows->is_binary;
    if (output->encoding == QP_AS_IT_CAME)
        output->encoding = came_binary && qp_item_is_series(item) ? QP_BINARY : QP_CSV;
    if (isatty(output->fd))
        output->encoding = QP_CSV;
    return output->encoding == QP_CSV ? qp_csv_put_header(&output->bytes, item, err) : QP_OK;
}

static qp_status check(const qp_output *output, const qp_item *item, size_t columns, qp_error *err)
{
    bool alike = columns == output->names.count;
    for (size_t i = 0; alike && i < columns; i++)
        alike = strcmp(column_name(item, i), output->names.at[i]) == 0;
    if (!alike)
        return qp_fail(
            err,
            "the columns would change after item %zu, and one stream has one header; "
            "give --stories for frames of differing heights, and keep plane and space frames apart",
            output->items - 1);
    bool infinite = false;
    for (size_t i = 0; i < item->keys.count; i++)
        infinite |= !item->keys.at[i].text && isinf(item->keys.at[i].number);
    for (size_t c = 0; c < item->channels.count; c++)
        for (size_t i = 0; i < item->length; i++)
            infinite |= fabs(item->channels.at[c].values[i]) == INFINITY;
    return infinite ? qp_fail(err, "a value overflows; check the size of the input") : QP_OK;
}

static qp_status flush_when_full(qp_output *output, qp_error *err)
{
    return output->bytes.count >= FLUSH_BYTES ? qp_output_flush(output, err) : QP_OK;
}

static qp_status put_held_rows(qp_output *output, qp_error *err)
{
    output->arrays++;
    return qp_npy_put_rows(&output->bytes, &output->held, &output->names, err);
}

static qp_status put_binary(qp_output *output, const qp_item *item, qp_error *err)
{
    if (qp_item_is_series(item)) {
        output->arrays++;
        return qp_npy_put_series(&output->bytes, item, err);
    }
    QP_TRY(qp_npy_hold_row(&output->held, item, err));
    return output->held.cells.count >= ARRAY_CELLS ? put_held_rows(output, err) : QP_OK;
}

static qp_status put_csv(qp_output *output, const qp_item *item, qp_error *err)
{
    if (!qp_item_is_series(item))
        return qp_csv_put_row(&output->bytes, item, err);
    for (size_t from = 0; from < item->length; from += SAMPLES_AT_ONCE) {
        size_t to = QP_MIN(from + SAMPLES_AT_ONCE, item->length);
        QP_TRY(qp_csv_put_samples(&output->bytes, item, from, to, err));
        QP_TRY(flush_when_full(output, err));
    }
    return QP_OK;
}

qp_status qp_output_put(qp_output *output, const qp_item *item, qp_error *err)
{
    if (output->collects)
        return qp_items_add_copy(output->collects, item, err);
    size_t columns = item->keys.count + item->channels.count;
    if (output->items++ == 0)
        QP_TRY(begin(output, item, columns, err));
    QP_TRY(check(output, item, columns, err));
    QP_TRY(output->encoding == QP_CSV ? put_csv(output, item, err) : put_binary(output, item, err));
    return flush_when_full(output, err);
}

qp_status qp_output_put_bytes(qp_output *output, const void *data, size_t size, qp_error *err)
{
    struct stat about;
    if (!output->written && size && fstat(output->fd, &about) == 0)
        output->origin = about.st_size;
    output->written += size;
    qp_status status = qp_file_write(output->fd, data, size, err);
    output->broken |= status != QP_OK;
    return status;
}

qp_status qp_output_flush(qp_output *output, qp_error *err)
{
    size_t size = output->bytes.count;
    output->bytes.count = 0;
    return qp_output_put_bytes(output, output->bytes.at, size, err);
}

qp_status qp_output_finish(qp_output *output, qp_error *err)
{
    if (output->held.cells.count)
        QP_TRY(put_held_rows(output, err));
    if (output->arrays)
        QP_TRY(qp_npy_put_marker(&output->bytes, output->arrays, err));
    return qp_output_flush(output, err);
}

/* A full disk has no room for the last line: it replaces the end of what this run wrote. */
static bool make_room(const qp_output *output, size_t size)
{
    struct stat about;
    if (fstat(output->fd, &about) != 0 || !S_ISREG(about.st_mode))
        return false;
    off_t keep = QP_MAX(about.st_size - (off_t)size, output->origin);
    return ftruncate(output->fd, keep) == 0 && lseek(output->fd, keep, SEEK_SET) == keep;
}

void qp_output_abandon(qp_output *output, const char *filter, const char *message)
{
    qp_error ignored;
    if (!output->broken)
        qp_output_flush(output, &ignored);
    if (isatty(output->fd))
        return;
    char line[sizeof ignored.message + 64];
    int size = snprintf(line, sizeof line, "\n#error %.40s: %s\n", filter, message);
    for (int i = 1; i < size - 1; i++)
        if (line[i] == '\n' || line[i] == '\r')
            line[i] = ' ';
    if (!output->broken)
        qp_file_write(output->fd, line + 1, (size_t)size - 1, &ignored);
    else if (make_room(output, (size_t)size))
        qp_file_write(output->fd, line, (size_t)size, &ignored);
}

void qp_output_free(qp_output *output)
{
    qp_list_free(&output->names);
    qp_list_free(&output->bytes);
    qp_list_free(&output->held.cells);
    qp_arena_free(&output->held.texts);
    qp_arena_free(&output->arena);
}
