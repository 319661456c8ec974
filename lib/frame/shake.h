/* A frame's nonlinear response in time, by Newmark's average acceleration. */
#pragma once

#include "frame/response.h"

#define QP_COLLAPSE_DRIFT 0.10

/* Fills in a response that qp_response_create has sized. Steps are the record's, each divided
 * into `substeps`. */
qp_status qp_shake(const qp_model *model, const qp_ground *ground, size_t substeps,
                   qp_frame_response *response, qp_error *err);
