/* A frame's elements, assembled: from its freedoms to resisting forces and a tangent. */
#pragma once

#include "frame/element.h"
#include "frame/floors.h"

/* Its vectors are laid out as qp_floors says, `size` floats, with one spare qp_vf after them whose
 * first float stands for the fixed freedoms. */
typedef struct {
    const qp_model *model;
    size_t size;
    qp_floors tangent;
    qp_element *elements;
    size_t element_count;
    int trial;

    /* A float for each lane of each end freedom of each element. */
    size_t end_count;
    uint32_t *gather, *scatter, *entries; /* into vectors; into the tangent */
    qp_vf *end_displacement, *end_velocity, *end_force;
    qp_arena arena;
} qp_structure;

/* `structure` starts zeroed, and needs freeing even on failure. */
qp_status qp_structure_create(qp_structure *structure, const qp_model *model, qp_error *err);
void qp_structure_free(qp_structure *structure);
/* A zeroed vector that lives as long as the structure. Check the arena afterwards. */
float *qp_structure_vector(qp_structure *structure);
/* Where a freedom of the model lies in such a vector. */
size_t qp_structure_place(const qp_structure *structure, size_t freedom);
float qp_structure_floor_sway(const qp_structure *structure, const float *vector, size_t floor,
                              int direction);

/* Takes the elements' forces from `residual`. */
void qp_structure_resist(qp_structure *structure, qp_pass *pass, const float *displacement,
                         const float *velocity, float *residual);
void qp_structure_commit(qp_structure *structure);
/* Factors the elements' tangent + per_velocity x their damping + per_mass x mass. Returns how many
 * pivots are not positive. */
size_t qp_structure_factor(qp_structure *structure, float per_velocity, float per_mass,
                           const float *mass);
/* Adds the elements' tangent to a band of the model's shape. */
void qp_structure_tangent_band(const qp_structure *structure, qp_band *band);
