/* A frame as members, freedoms, masses and gravity loads, in double precision. */
#pragma once

#include "frame/frame.h"
#include "modal/band.h"

/* A member bends about one axis or two. Its deformations are linear in its ends' freedoms:
 *   basic:  lengthening, then for each axis the two end rotations from the chord;
 *   side:   for each axis the sway that P-delta acts on, and the twist.
 * One that bends about one axis has a single side row: sway in a plane frame, twist in space. */
enum { QP_MAX_BASIC = 5, QP_MAX_SIDE = 3, QP_MAX_ROWS = 8, QP_MAX_ENDS = 12, QP_FIXED = -1 };
#define QP_BASIC(axes) (1 + 2 * (axes))
#define QP_SIDE(axes) (2 * (axes)-1)
#define QP_ROWS(axes) (4 * (axes))
#define QP_ENDS(axes) (6 * (axes))

typedef struct {
    int axes;
    bool is_column;
    qp_profile profile;
    double length, line_load; /* m, N/m */
    int freedom[QP_MAX_ENDS];
    double row[QP_MAX_ROWS][QP_MAX_ENDS];
    /* A side row's stiffness is elastic + per_axial x the axial force. */
    double elastic[QP_MAX_SIDE], per_axial[QP_MAX_SIDE];
} qp_member;

/* Freedoms are numbered floor by floor, `per_floor` to each. A floor's displacement along axis d
 * is the mean of its freedoms d, d + 3, ..., `sway_joints` of them. */
typedef struct {
    qp_frame frame;
    size_t stories, per_floor, size, sway_joints;
    int directions;
    QP_LIST(qp_member) members; /* columns first */
    double heights[QP_MAX_STORIES];
    double *mass, *gravity;                 /* kg or kg m2; N */
    qp_band stiffness;                      /* uncracked, before gravity */
    double periods[3];                      /* the first of a plane frame, three of a space frame */
    double *shapes;                         /* theirs, mass-normalised */
    double mass_damping, stiffness_damping; /* C = a M + b K */
    qp_arena arena;
} qp_model;

/* `model` starts zeroed, and needs freeing even on failure. */
qp_status qp_model_build(qp_model *model, const qp_frame *frame, qp_error *err);
qp_status qp_model_read(qp_model *model, const qp_item *item, qp_error *err);
void qp_model_free(qp_model *model);
double qp_model_floor_sway(const qp_model *model, const double *u, size_t floor, int direction);
/* One where a freedom moves with the ground along `direction`, else zero. */
double qp_model_influence(const qp_model *model, size_t freedom, int direction);

/* A member's uncracked stiffness between its rows. */
void qp_member_stiffness(const qp_model *model, const qp_member *member,
                         double stiffness[QP_MAX_ROWS][QP_MAX_ROWS]);
/* Adds row' k row to a band of the model's shape. */
void qp_member_assemble(const qp_member *member, double stiffness[QP_MAX_ROWS][QP_MAX_ROWS],
                        qp_band *band);

/* The two layouts, which qp_model_build chooses between. */
qp_status qp_layout_plane(qp_model *model, qp_error *err);
qp_status qp_layout_space(qp_model *model, qp_error *err);
/* For them: sizes the model, and takes its masses and loads. */
qp_status qp_model_allocate(qp_model *model, size_t per_floor, qp_error *err);
/* For them: sets rows `first` and `first + 1` to each end's slope less that of the chord.
 * `across` gives the sway of end j from end i, and end i's slope is sign x freedom `slope`. */
void qp_member_set_bending(qp_member *member, int first, const double *across, int slope,
                           double sign);
