/* What an analysis in time gives, and its columns. */
#pragma once

#include "frame/model.h"
#include "stream/output.h"

typedef enum { QP_ENDED, QP_COLLAPSED, QP_DIVERGED, QP_UNSTABLE, QP_LINEAR } qp_outcome;

/* Ground acceleration along x and y; NULL where there is none. */
typedef struct {
    const double *accel_g[2];
    size_t length;
    double step;
} qp_ground;

typedef enum { QP_DISPLACEMENT, QP_DRIFT, QP_ACCELERATION, QP_QUANTITIES } qp_quantity;

/* Floors count from zero, above the ground; without `heights` they are any freedoms, and have no
 * drift. Accelerations are absolute, in g. */
typedef struct {
    size_t floors;
    int directions;
    const double *heights;
    qp_outcome outcome;
    size_t length, samples; /* of the record; those reached */
    /* [direction][floor][quantity] */
    double (*latest[2])[QP_QUANTITIES], (*peak[2])[QP_QUANTITIES];
    /* NULL unless asked for: [floor][quantity][sample], and the base shear in N. */
    double *history[2], *base_shear[2];
    qp_arena arena;
} qp_frame_response;

/* From accel_g, or accel_x_g and accel_y_g. */
qp_status qp_ground_read(const qp_item *item, int directions, qp_ground *ground, qp_error *err);
/* `response` has its floors, directions, heights and length, and needs freeing even on failure. */
qp_status qp_response_create(qp_frame_response *response, bool with_history, qp_error *err);
void qp_response_free(qp_frame_response *response);

static inline double *qp_response_history(const qp_frame_response *response, int direction,
                                          size_t floor, int quantity)
{
    return response->history[direction] +
           (floor * QP_QUANTITIES + (size_t)quantity) * response->length;
}

/* Notes a floor at sample number `samples`, from the lowest floor up. Returns its storey's drift.
 */
static inline double qp_response_note(qp_frame_response *response, int direction, size_t floor,
                                      double displacement, double accel_g)
{
    double *latest = response->latest[direction][floor], *peak = response->peak[direction][floor];
    double below = floor ? response->latest[direction][floor - 1][QP_DISPLACEMENT] : 0;
    double drift = response->heights ? (displacement - below) / response->heights[floor] : 0;
    double now[QP_QUANTITIES] = {displacement, drift, accel_g};
    for (int q = 0; q < QP_QUANTITIES; q++) {
        latest[q] = now[q];
        peak[q] = QP_MAX(peak[q], __builtin_fabs(now[q]));
        if (response->history[direction])
            qp_response_history(response, direction, floor, q)[response->samples] = now[q];
    }
    return drift;
}

/* Writes the response after the keys of `motion`, which it may change: series where it has a
 * history, else rows; one for the structure, or one for each floor. */
qp_status qp_response_write(const qp_frame_response *response, bool by_floor, qp_item *motion,
                            qp_output *output, qp_error *err);
