/* Reads a strong-motion file of any known format. */
#pragma once

#include "stream/text.h"

typedef struct {
    const char *event, *station, *component; /* empty where the file does not say */
    const char *channel;                     /* tells it from the file's others */
    bool vertical;
    double step;
    double *accel_g;
    size_t length;
} qp_trace;

/* What a file may leave unsaid; NaN where the user did not say either. */
typedef struct {
    double unit_g, step;
    qp_texts inventories; /* StationXML files */
} qp_record_hints;

typedef struct {
    const char *path;
    qp_record_hints hints;
    qp_bytes bytes;
    qp_lines lines; /* within `bytes`, without their ends */
    QP_LIST(qp_trace) traces;
    qp_arena arena;
} qp_record;

/* `record` starts zeroed, and needs freeing even on failure. Messages omit the path. */
qp_status qp_record_read(qp_record *record, const char *path, qp_record_hints hints, qp_error *err);
/* The same from `bytes`, which it changes. */
qp_status qp_record_parse(qp_record *record, qp_error *err);
void qp_record_free(qp_record *record);

/* Names for the records of `paths`: the file's less its extension, with what else it takes to
 * tell it from the others. */
qp_status qp_record_names(const qp_texts *paths, const char **names, qp_arena *arena,
                          qp_error *err);

/* The size in g of a unit of acceleration as headers spell it; NaN for anything else. */
double qp_unit_in_g(const char *text, size_t length);
bool qp_label_is_vertical(const char *label);
