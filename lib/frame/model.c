#include "frame/model.h"

#include "frame/layout.h"

#include <math.h>
#include <string.h>

qp_status qp_model_allocate(qp_model *model, size_t per_floor, qp_error *err)
{
    model->per_floor = per_floor;
    model->size = per_floor * model->stories;
    model->mass = QP_NEW(&model->arena, double, model->size);
    model->gravity = QP_NEW(&model->arena, double, model->size);
    return qp_arena_check(&model->arena, err);
}

void qp_member_set_bending(qp_member *member, int first, const double *across, int slope,
                           double sign)
{
    int ends = QP_ENDS(member->axes);
    for (int end = 0; end < 2; end++) {
        for (int k = 0; k < ends; k++)
            member->row[first + end][k] = -across[k] / member->length;
        member->row[first + end][slope + end * ends / 2] += sign;
    }
}

void qp_member_stiffness(const qp_model *model, const qp_member *member,
                         double stiffness[QP_MAX_ROWS][QP_MAX_ROWS])
{
    qp_layout layout;
    qp_section_layout(&model->frame, member, &layout);
    double rigidity[3] = {0}; /* EA, and EI about each axis */
    for (size_t i = 0; i < layout.points + layout.bar_count; i++) {
        bool is_bar = i >= layout.points;
        qp_fibre fibre = is_bar ? layout.bars[i - layout.points]
                                : (qp_fibre){layout.concrete[i].y, layout.concrete[i].z,
                                             layout.concrete[i].core + layout.concrete[i].cover};
        double axial = fibre.area * (is_bar ? model->frame.es : model->frame.ec);
        rigidity[0] += axial;
        rigidity[1] += axial * fibre.y * fibre.y;
        rigidity[2] += axial * fibre.z * fibre.z;
    }
    memset(stiffness, 0, sizeof(double[QP_MAX_ROWS][QP_MAX_ROWS]));
    int basic = QP_BASIC(member->axes);
    stiffness[0][0] = rigidity[0] / member->length;
    for (int i = 1; i < basic; i += 2) {
        double unit = rigidity[1 + i / 2] / member->length;
        stiffness[i][i] = stiffness[i + 1][i + 1] = 4 * unit;
        stiffness[i][i + 1] = stiffness[i + 1][i] = 2 * unit;
    }
    for (int i = 0; i < QP_SIDE(member->axes); i++)
        stiffness[basic + i][basic + i] = member->elastic[i];
}

void qp_member_assemble(const qp_member *member, double stiffness[QP_MAX_ROWS][QP_MAX_ROWS],
                        qp_band *band)
{
    int rows = QP_ROWS(member->axes), ends = QP_ENDS(member->axes);
    for (int a = 0; a < ends; a++) {
        double force[QP_MAX_ROWS] = {0};
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < rows; j++)
                force[i] += stiffness[i][j] * member->row[j][a];
        for (int b = 0; b < ends && member->freedom[a] != QP_FIXED; b++)
            for (int i = 0; i < rows && member->freedom[b] >= member->freedom[a]; i++)
                *qp_band_at(band, (size_t)member->freedom[b], (size_t)member->freedom[a]) +=
                    member->row[i][b] * force[i];
    }
}

static size_t half_bandwidth(const qp_model *model)
{
    int half = 0;
    for (size_t m = 0; m < model->members.count; m++) {
        const qp_member *member = &model->members.at[m];
        for (int a = 0; a < QP_ENDS(member->axes); a++)
            for (int b = 0; b < QP_ENDS(member->axes) && member->freedom[a] != QP_FIXED; b++)
                half = QP_MAX(half, member->freedom[b] - member->freedom[a]);
    }
    return (size_t)half;
}

qp_status qp_model_build(qp_model *model, const qp_frame *frame, qp_error *err)
{
    model->frame = *frame;
    model->stories = (size_t)frame->stories;
    qp_frame_heights(frame, model->heights);
    QP_TRY(frame->is_space ? qp_layout_space(model, err) : qp_layout_plane(model, err));

    size_t half = half_bandwidth(model), modes = frame->is_space ? 3 : 1;
    model->periods[1] = model->periods[2] = NAN;
    model->stiffness =
        (qp_band){model->size, half, QP_NEW(&model->arena, double, model->size *(half + 1))};
    model->shapes = QP_NEW(&model->arena, double, modes * model->size);
    QP_TRY(qp_arena_check(&model->arena, err));
    for (size_t m = 0; m < model->members.count; m++) {
        double stiffness[QP_MAX_ROWS][QP_MAX_ROWS];
        qp_member_stiffness(model, &model->members.at[m], stiffness);
        qp_member_assemble(&model->members.at[m], stiffness, &model->stiffness);
    }
    double lambdas[3];
    QP_TRY(
        qp_band_lowest_modes(&model->stiffness, model->mass, modes, lambdas, model->shapes, err));
    for (size_t i = 0; i < modes; i++)
        model->periods[i] = 2 * M_PI / sqrt(lambdas[i]);

    /* Rayleigh damping equal to the frame's at 1.5 t1 and 0.2 t1. */
    double low = sqrt(lambdas[0]) / 1.5, high = sqrt(lambdas[0]) / 0.2;
    model->stiffness_damping = 2 * frame->damping / (low + high);
    model->mass_damping = model->stiffness_damping * low * high;
    return QP_OK;
}

qp_status qp_model_read(qp_model *model, const qp_item *item, qp_error *err)
{
    qp_frame frame;
    QP_TRY(qp_frame_read(item, &frame, err));
    return qp_model_build(model, &frame, err);
}

void qp_model_free(qp_model *model)
{
    qp_list_free(&model->members);
    qp_arena_free(&model->arena);
}

double qp_model_floor_sway(const qp_model *model, const double *u, size_t floor, int direction)
{
    double sum = 0;
    for (size_t j = 0; j < model->sway_joints; j++)
        sum += u[floor * model->per_floor + 3 * j + (size_t)direction];
    return sum / (double)model->sway_joints;
}

double qp_model_influence(const qp_model *model, size_t freedom, int direction)
{
    size_t at = freedom % model->per_floor;
    return at % 3 == (size_t)direction && at / 3 < model->sway_joints;
}
