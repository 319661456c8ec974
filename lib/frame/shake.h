/* A frame's nonlinear response in time, by Newmark's average acceleration. */
#pragma once

#include "frame/response.h"

#define QP_COLLAPSE_DRIFT 0.10

/* Steps are the record's, each divided into `substeps`. */
typedef struct {
    bool history, stories;
    long substeps;
} qp_shake_request;

/* Analyses the frame in a motion's keys, and writes the result. May change `item`. */
qp_status qp_shake(qp_item *item, const qp_shake_request *request, qp_output *output,
                   qp_error *err);
