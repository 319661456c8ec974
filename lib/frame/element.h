/* Force-based elements with five Gauss-Lobatto sections, a vector of members at a time.
 *
 * There is no loop inside an element: the sections' deformations are unknowns of the frame's own
 * Newton iteration, condensed out at each evaluation (Neuenhofer and Filippou 1997). */
#pragma once

#include "frame/section.h"

enum { QP_SECTIONS = 5 };

/* A section, linearised: deformation = rest + flexibility x force. */
typedef struct {
    qp_vf rest[3], flexibility[3][3];
    qp_vf deformation[2][3]; /* committed and trial, which swap places at each commit */
    qp_vf change[3];         /* of the trial one, over the last Newton step */
} qp_station;

typedef struct {
    int axes;
    qp_section sections[QP_SECTIONS];
    qp_fibres fibres;
    qp_vf length, midspan_moment; /* w L^2 / 8 */
    qp_vf weight;                 /* the length, and zero in lanes that only fill the vector */
    qp_vf row[QP_MAX_ROWS][QP_MAX_ENDS], elastic[QP_MAX_SIDE], per_axial[QP_MAX_SIDE];
    qp_vf damping[QP_MAX_ROWS][QP_MAX_ROWS];
    /* The element, linearised: basic force = stiffness x (deformation - rest). */
    qp_vf stiffness[QP_MAX_BASIC][QP_MAX_BASIC], rest[QP_MAX_BASIC], axial_force;
    qp_station stations[QP_SECTIONS];
} qp_element;

typedef enum {
    QP_ADVANCE, /* the sections take a Newton step to the ends' new place */
    QP_RETREAT, /* they give back the share `retreat` of that step */
    QP_RESTORE, /* they return to the committed state */
} qp_move;

typedef struct {
    qp_move move;
    float retreat, gravity; /* shares of the step and of the load */
    int trial;
    /* Sums over the sections, with r the force that one lacks: */
    qp_vf energy; /* r' f r */
    qp_vf slope;  /* r' change */
} qp_pass;

/* `members` has QP_LANES entries, of which `live` are real. Check the arena afterwards. */
void qp_element_create(qp_element *element, const qp_model *model, const qp_member *const *members,
                       int live, qp_arena *arena);
/* From the ends' displacements and velocities to their forces, damping included. */
void qp_element_evaluate(qp_element *element, qp_pass *pass, const qp_vf *displacement,
                         const qp_vf *velocity, qp_vf *force);
void qp_element_commit(qp_element *element, int trial);
/* The tangent between the rows, with `per_velocity` times the damping. */
void qp_element_tangent(const qp_element *element, float per_velocity,
                        qp_vf tangent[QP_MAX_ROWS][QP_MAX_ROWS]);
