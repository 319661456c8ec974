/* What the readers of the formats share. Lines count from zero here, and from one in messages. */
#pragma once

#include "base/number.h"
#include "record/record.h"

#include <stdint.h>

enum { QP_MAX_RECORD_SAMPLES = 20000000 };

typedef struct {
    bool (*recognise)(const qp_record *record);
    qp_status (*read)(qp_record *record, qp_error *err);
} qp_format;

/* The first two look at the bytes, and the rest at the lines. */
extern const qp_format qp_format_sac, qp_format_miniseed, qp_format_cosmos, qp_format_geonet,
    qp_format_csmip, qp_format_smc, qp_format_knet, qp_format_esm, qp_format_itaca, qp_format_afad,
    qp_format_cwb, qp_format_bhrc, qp_format_at2, qp_format_text;

/* Empty past the end of the file. */
const char *qp_line(const qp_record *record, size_t line);
/* The first line in [from, to) that holds `text` in any letter case; else `to`. */
size_t qp_line_with(const qp_record *record, size_t from, size_t to, const char *text);
/* What follows `label`, and any colon or equals sign, on such a line; else empty. */
const char *qp_text_after(const qp_record *record, size_t from, size_t to, const char *label);
/* The number that `text` starts with, after spaces; else NaN. */
double qp_leading_number(const char *text);
/* A copy of up to `length` characters, without spaces or commas around it. */
const char *qp_trimmed(qp_record *record, const char *text, size_t length);

/* The first unit of acceleration that a line names, in g; else NaN. */
double qp_text_unit(const char *line);
/* What follows `label` on one of the first `lines`, trimmed. */
const char *qp_labelled(qp_record *record, size_t lines, const char *label);
/* The unit of acceleration that lines [from, to) state, in g; else NaN. Refuses a header that
 * speaks of velocity or displacement alone. */
qp_status qp_header_unit(const qp_record *record, size_t from, size_t to, double *unit_g,
                         qp_error *err);
/* Fails, naming the quantity, where `text` names velocity or displacement and not acceleration. */
qp_status qp_refuse_other_quantity(const char *text, qp_error *err);

/* Refuses a count that is not whole, or that the file is too small to hold. */
qp_status qp_check_count(const qp_record *record, double count, qp_error *err);
/* `count` values from line `*line` on, in fields of `width` characters or, with none, in free
 * format. Leaves `*line` after them; refuses a file that holds fewer. */
qp_status qp_read_values(qp_record *record, size_t *line, size_t width, double count,
                         double **values, qp_error *err);
/* All the values from `line` to the end, which must be `least` or more. */
qp_status qp_read_rest(qp_record *record, size_t line, size_t width, double least, double **values,
                       size_t *count, qp_error *err);
/* The width of a field in a Fortran format such as (8F10.6) within `text`; else `usual`. */
size_t qp_field_width(const char *text, size_t usual);
/* Refuses further samples from `line` on, other than zeros that pad the file. */
qp_status qp_refuse_more_values(qp_record *record, size_t line, qp_error *err);

/* Reads each channel of a file that holds one after another; `read_channel` moves `line` on. */
qp_status qp_read_channels(qp_record *record, bool (*starts_channel)(const char *line),
                           qp_status (*read_channel)(qp_record *record, size_t *line,
                                                     qp_error *err),
                           qp_error *err);
/* Adds a trace for each of `labels` but NULL ones, from `trace.length` rows of `width` values. */
qp_status qp_record_add_columns(qp_record *record, qp_trace trace, const char *const *labels,
                                size_t width, double unit_g, qp_error *err);
/* Adds a trace whose `accel_g` is still in `unit_g`; that and its step may be NaN, for the hints.
 */
qp_status qp_record_add(qp_record *record, qp_trace trace, double unit_g, qp_error *err);
