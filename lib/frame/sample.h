/* Practical random plane frames: see frame-sample(1). */
#pragma once

#include "base/random.h"
#include "frame/frame.h"

/* The cheapest of `rivals` frames of one height; `stories` may be zero, to draw that too. */
qp_status qp_frame_sample(qp_random *random, size_t stories, size_t rivals, qp_frame *frame, double *t1,
                          qp_error *err);
