/* What an analysis in time gives, and its columns. */
#pragma once

#include "frame/model.h"
#include "stream/output.h"

typedef enum { QP_ENDED, QP_COLLAPSED, QP_DIVERGED, QP_UNSTABLE } qp_outcome;

/* Ground acceleration along x and y; NULL where there is none. */
typedef struct {
    const double *accel_g[2];
    size_t length;
    double step;
} qp_ground;

typedef enum { QP_DISPLACEMENT, QP_DRIFT, QP_ACCELERATION, QP_QUANTITIES } qp_quantity;

/* Floors count from zero, above the ground. Accelerations are absolute, in g. */
typedef struct {
    const qp_model *model;
    qp_outcome outcome;
    bool is_linear; /* it has no status and no residual drift */
    size_t length, samples; /* of the record; those reached */
    /* [direction][floor][quantity] */
    double (*latest[2])[QP_QUANTITIES], (*peak[2])[QP_QUANTITIES];
    /* NULL unless asked for: [floor][quantity][sample], and the base shear in N. */
    double *history[2], *base_shear[2];
    qp_arena arena;
} qp_frame_response;

/* From accel_g, or accel_x_g and accel_y_g. */
qp_status qp_ground_read(const qp_item *item, const qp_model *model, qp_ground *ground,
                         qp_error *err);
/* `response` starts zeroed, and needs freeing even on failure. */
qp_status qp_response_create(qp_frame_response *response, const qp_model *model, size_t length,
                             bool with_history, qp_error *err);
void qp_response_free(qp_frame_response *response);
/* Notes a floor at sample number `samples`, from the lowest floor up. Returns its storey's drift. */
double qp_response_note(qp_frame_response *response, int direction, size_t floor,
                        double displacement, double accel_g);

/* Writes the response after the keys of `motion`, which it may change: series where it has a
 * history, else rows; one for the frame, or one for each storey. */
qp_status qp_response_write(const qp_frame_response *response, bool by_story, qp_item *motion,
                            qp_output *output, qp_error *err);
