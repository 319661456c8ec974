/* How a CSV file was saved: its separator, where its header is, and its decimal mark. */
#pragma once

#include "stream/source.h"

typedef struct {
    char separator;
    long lines_above;    /* before the header */
    long titles;         /* those of them that are not empty */
    bool indexed;        /* the first column has values and no name */
    bool commas, points; /* a number has shown, beyond doubt, that decimals are marked so */
} qp_dialect;

/* Looks at the first lines without taking them: two where they are plain, else up to 64. */
qp_status qp_dialect_sniff(qp_source *source, qp_dialect *dialect, qp_error *err);
/* Turns a number's decimal comma into a point. Refuses one that may hold thousands. */
qp_status qp_dialect_normalise(qp_dialect *dialect, char *cell, qp_error *err);
/* The length of a leading byte-order mark. */
size_t qp_dialect_bom(const char *line);
