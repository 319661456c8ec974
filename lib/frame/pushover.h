/* A frame's capacity curve under a fixed pattern of lateral loads: see pushover(1). */
#pragma once

#include "stream/output.h"

#define QP_PATTERNS "mode|triangular|uniform"

typedef struct {
    int pattern, direction;
    double drift; /* of the roof, to reach */
    long steps;
    bool summary;
} qp_pushover_request;

/* Pushes the frame in the item's keys, and writes the result. May change `item`. */
qp_status qp_pushover(qp_item *item, const qp_pushover_request *request, qp_output *output,
                      qp_error *err);
