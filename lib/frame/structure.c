#include "frame/structure.h"

/* The members from `first` that share a vector: as many as fit, while the axes stay the same. */
static int fill_lanes(const qp_model *model, size_t first, const qp_member *lanes[QP_LANES])
{
    const qp_member *members = model->members.at + first;
    int live = 1;
    while (live < QP_LANES && first + (size_t)live < model->members.count &&
           members[live].axes == members[0].axes)
        live++;
    for (int lane = 0; lane < QP_LANES; lane++)
        lanes[lane] = &members[QP_MIN(lane, live - 1)];
    return live;
}

size_t qp_structure_place(const qp_structure *structure, size_t freedom)
{
    const qp_floors *floors = &structure->tangent;
    return freedom / floors->width * floors->stride + freedom % floors->width;
}

/* Forces on fixed freedoms and from spare lanes go to different spare floats, so that adding them
 * forms no long chain. */
static void connect(qp_structure *structure, const qp_member *const *lanes, int live, size_t first,
                    uint32_t **entry)
{
    size_t ends = (size_t)QP_ENDS(lanes[0]->axes);
    uint32_t *gather = structure->gather + first, *scatter = structure->scatter + first;
    for (size_t i = 0; i < ends * QP_LANES; i++) {
        size_t lane = i % QP_LANES;
        int freedom = lanes[lane]->freedom[i / QP_LANES];
        bool fixed = freedom == QP_FIXED;
        gather[i] =
            (uint32_t)(fixed ? structure->size : qp_structure_place(structure, (size_t)freedom));
        scatter[i] = fixed || lane >= (size_t)live ? (uint32_t)(structure->size + lane) : gather[i];
    }
    for (size_t a = 0; a < ends; a++)
        for (size_t i = 0; i < ends * QP_LANES; i++)
            *(*entry)++ = (uint32_t)qp_floors_entry(
                &structure->tangent, scatter[a * QP_LANES + i % QP_LANES], scatter[i]);
}

qp_status qp_structure_create(qp_structure *structure, const qp_model *model, qp_error *err)
{
    qp_arena *arena = &structure->arena;
    const qp_member *lanes[QP_LANES];
    size_t entry_count = 0;
    structure->model = model;
    qp_floors_create(&structure->tangent, model->stories, model->per_floor, arena);
    structure->size = model->stories * structure->tangent.stride;
    for (size_t m = 0; m < model->members.count; m += (size_t)fill_lanes(model, m, lanes)) {
        size_t ends = (size_t)QP_ENDS(model->members.at[m].axes);
        structure->element_count++;
        structure->end_count += ends * QP_LANES;
        entry_count += ends * ends * QP_LANES;
    }
    structure->elements = QP_NEW(arena, qp_element, structure->element_count);
    structure->gather = QP_NEW(arena, uint32_t, structure->end_count);
    structure->scatter = QP_NEW(arena, uint32_t, structure->end_count);
    structure->entries = QP_NEW(arena, uint32_t, entry_count);
    structure->end_displacement = QP_NEW(arena, qp_vf, structure->end_count / QP_LANES);
    structure->end_velocity = QP_NEW(arena, qp_vf, structure->end_count / QP_LANES);
    structure->end_force = QP_NEW(arena, qp_vf, structure->end_count / QP_LANES);
    QP_TRY(qp_arena_check(arena, err));

    uint32_t *entry = structure->entries;
    for (size_t e = 0, m = 0, first = 0; e < structure->element_count; e++) {
        int live = fill_lanes(model, m, lanes);
        qp_element_create(&structure->elements[e], model, lanes, live, arena);
        connect(structure, lanes, live, first, &entry);
        first += (size_t)QP_ENDS(lanes[0]->axes) * QP_LANES;
        m += (size_t)live;
    }
    return qp_arena_check(arena, err);
}

void qp_structure_free(qp_structure *structure)
{
    qp_arena_free(&structure->arena);
}

float *qp_structure_vector(qp_structure *structure)
{
    return QP_NEW(&structure->arena, float, structure->size + QP_LANES);
}

float qp_structure_floor_sway(const qp_structure *structure, const float *vector, size_t floor,
                              int direction)
{
    const float *first = vector + floor * structure->tangent.stride + direction;
    float sum = 0;
    for (size_t j = 0; j < structure->model->sway_joints; j++)
        sum += first[3 * j];
    return sum / (float)structure->model->sway_joints;
}

void qp_structure_resist(qp_structure *structure, qp_pass *pass, const float *displacement,
                         const float *velocity, float *residual)
{
    float *restrict end_displacement = (float *)structure->end_displacement;
    float *restrict end_velocity = (float *)structure->end_velocity;
    const uint32_t *gather = structure->gather, *scatter = structure->scatter;
    size_t count = structure->end_count;
    for (size_t i = 0; i < count; i++) {
        end_displacement[i] = displacement[gather[i]];
        end_velocity[i] = velocity[gather[i]];
    }
    pass->trial = structure->trial;
    pass->energy = pass->slope = qp_splat(0);
    for (size_t e = 0, first = 0; e < structure->element_count; e++) {
        qp_element *element = &structure->elements[e];
        qp_element_evaluate(element, pass, structure->end_displacement + first,
                            structure->end_velocity + first, structure->end_force + first);
        first += (size_t)QP_ENDS(element->axes);
    }
    const float *end_force = (const float *)structure->end_force;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        residual[scatter[i]] -= end_force[i];
    *(qp_vf *)(residual + structure->size) = qp_splat(0);
}

void qp_structure_commit(qp_structure *structure)
{
    for (size_t e = 0; e < structure->element_count; e++)
        qp_element_commit(&structure->elements[e], structure->trial);
    structure->trial = !structure->trial;
}

size_t qp_structure_factor(qp_structure *structure, float per_velocity, float per_mass,
                           const float *mass)
{
    qp_floors *floors = &structure->tangent;
    qp_floors_clear(floors);
    for (size_t s = 0; s < floors->count; s++)
        for (size_t i = 0; i < floors->width; i++)
            floors->own[(s * floors->width + i) * floors->stride + i] =
                per_mass * mass[s * floors->stride + i];
    const uint32_t *entry = structure->entries;
    for (size_t e = 0; e < structure->element_count; e++) {
        const qp_element *element = &structure->elements[e];
        int rows = QP_ROWS(element->axes), ends = QP_ENDS(element->axes);
        qp_vf tangent[QP_MAX_ROWS][QP_MAX_ROWS];
        qp_element_tangent(element, per_velocity, tangent);
        for (int a = 0; a < ends; a++) {
            qp_vf force[QP_MAX_ROWS];
            for (int i = 0; i < rows; i++) {
                force[i] = qp_splat(0);
                for (int j = 0; j < rows; j++)
                    force[i] += tangent[i][j] * element->row[j][a];
            }
            for (int b = 0; b < ends; b++) {
                qp_vf sum = {0};
                for (int i = 0; i < rows; i++)
                    sum += element->row[i][b] * force[i];
                for (int lane = 0; lane < QP_LANES; lane++)
                    floors->own[*entry++] += sum[lane];
            }
        }
    }
    return qp_floors_factor(floors);
}

void qp_structure_tangent_band(const qp_structure *structure, qp_band *band)
{
    const qp_member *lanes[QP_LANES];
    for (size_t e = 0, m = 0; e < structure->element_count; e++) {
        qp_vf tangent[QP_MAX_ROWS][QP_MAX_ROWS];
        qp_element_tangent(&structure->elements[e], 0, tangent);
        int live = fill_lanes(structure->model, m, lanes), rows = QP_ROWS(lanes[0]->axes);
        for (int lane = 0; lane < live; lane++, m++) {
            double stiffness[QP_MAX_ROWS][QP_MAX_ROWS];
            for (int i = 0; i < rows; i++)
                for (int j = 0; j < rows; j++)
                    stiffness[i][j] = tangent[i][j][lane];
            qp_member_assemble(lanes[lane], stiffness, band);
        }
    }
}
