/* Fibre sections, a vector of members at a time. */
#pragma once

#include "frame/layout.h"
#include "frame/steel.h"

/* What the sections of a vector of members share. */
typedef struct {
    int axes;
    size_t points, core_points, bar_count;
    qp_concrete core, cover;
    qp_steel steel;
    struct qp_place {
        qp_vf y, core, cover, z; /* as in qp_layout; a bar's area is in `core` */
    } * places;                  /* the concrete's, then the bars' */
} qp_fibres;

typedef struct {
    qp_vf least; /* the most negative committed strain */
    qp_concrete_state cover, core;
} qp_point_state;

typedef struct {
    qp_point_state *concrete;
    qp_steel_state *bars;
    uint64_t crushed, turned; /* a bit for each point or bar that the last trial changed so */
} qp_section;

/* Strain = deformation[0] - y deformation[1] - z deformation[2]. Forces are their conjugates. */
typedef struct {
    qp_vf force[3], tangent[3][3]; /* upper triangle */
} qp_resultants;

/* The members of one vector have the same axes. Check the arena after these two. */
void qp_fibres_create(qp_fibres *fibres, const qp_frame *frame, const qp_member *const *members,
                      qp_arena *arena);
void qp_section_create(qp_section *section, const qp_fibres *fibres, qp_arena *arena);
/* Depends only on the committed state and the deformation. `trial` is 0 or 1, and changes with
 * each commit. */
void qp_section_try(const qp_fibres *fibres, qp_section *section, int trial,
                    const qp_vf *deformation, qp_resultants *resultants);
/* Takes the deformation of the last trial. */
void qp_section_commit(const qp_fibres *fibres, qp_section *section, const qp_vf *deformation);
