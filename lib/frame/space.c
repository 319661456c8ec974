/* A space frame with rigid floors. A floor's first freedoms are those of its centre: x, y and the
 * twist. Each joint adds its vertical displacement and its rotations about x and y. A beam cannot
 * lengthen or bend within its floor, so it bends about one axis only. */
#include "frame/model.h"

#include <math.h>

typedef struct {
    size_t lines[2];
    double place[2][QP_MAX_SPANS + 1], size[2]; /* m, from the centre */
} plan;

/* GJ / L of a solid rectangle, with G = ec / 2.4. */
static double twist_stiffness(const qp_frame *frame, const qp_member *member)
{
    double wide = fmax(member->profile.depth, member->profile.width);
    double thin = fmin(member->profile.depth, member->profile.width), ratio = thin / wide;
    double constant = wide * pow(thin, 3) * (1.0 / 3 - 0.21 * ratio * (1 - pow(ratio, 4) / 12));
    return frame->ec / 2.4 * constant / member->length;
}

static int joint_freedom(const qp_model *model, const plan *grid, size_t floor, const size_t at[2])
{
    return (int)(floor * model->per_floor + 3 + 3 * (at[0] * grid->lines[1] + at[1]));
}

static qp_status add_column(qp_model *model, const plan *grid, size_t story, const size_t at[2],
                            qp_error *err)
{
    double length = model->heights[story];
    double x = grid->place[0][at[0]], y = grid->place[1][at[1]];
    /* At each end: the floor's x, y and twist; the joint's rise and rotations about x and y. */
    qp_member column = {.axes = 2,
                        .is_column = true,
                        .profile = model->frame.column,
                        .length = length,
                        .row = {[0] = {[3] = -1, [9] = 1},
                                [5] = {-1, 0, y, 0, 0, 0, 1, 0, -y},
                                [6] = {0, -1, -x, 0, 0, 0, 0, 1, x},
                                [7] = {[2] = -1, [8] = 1}},
                        .per_axial = {1 / length, 1 / length}};
    column.elastic[2] = twist_stiffness(&model->frame, &column);
    qp_member_set_bending(&column, 1, column.row[5], 5, 1);
    qp_member_set_bending(&column, 3, column.row[6], 4, -1);
    for (size_t end = 0; end < 2; end++)
        for (int k = 0; k < 6; k++) {
            size_t floor = story + end - 1;
            int first =
                k < 3 ? (int)(floor * model->per_floor) : joint_freedom(model, grid, floor, at);
            column.freedom[6 * end + (size_t)k] = story + end ? first + k % 3 : QP_FIXED;
        }
    return QP_APPEND(&model->members, column, err);
}

/* From the joint `at` to the next along `axis`. */
static qp_status add_beam(qp_model *model, const plan *grid, size_t floor, const size_t at[2],
                          int axis, qp_error *err)
{
    const qp_frame *frame = &model->frame;
    double all_beams =
        grid->size[0] * (double)grid->lines[1] + grid->size[1] * (double)grid->lines[0];
    qp_member beam = {.axes = 1,
                      .profile = axis ? frame->beam_y : frame->beam,
                      .length = frame->spans[axis][at[axis]],
                      .line_load = frame->floor_mass * QP_GRAVITY / all_beams};
    beam.row[3][1 + axis] = -1;
    beam.row[3][4 + axis] = 1;
    beam.elastic[0] = twist_stiffness(frame, &beam);
    qp_member_set_bending(&beam, 1, (double[]){-1, 0, 0, 1, 0, 0}, 2 - axis, axis ? 1 : -1);
    size_t joint[2] = {at[0], at[1]};
    for (int end = 0; end < 2; end++, joint[axis]++) {
        int first = joint_freedom(model, grid, floor, joint);
        for (int k = 0; k < 3; k++)
            beam.freedom[3 * end + k] = first + k;
        model->gravity[first] -= beam.line_load * beam.length / 2;
    }
    return QP_APPEND(&model->members, beam, err);
}

static plan make_plan(const qp_frame *frame)
{
    plan grid = {0};
    for (int axis = 0; axis < 2; axis++) {
        grid.lines[axis] = frame->span_count[axis] + 1;
        for (size_t i = 1; i < grid.lines[axis]; i++)
            grid.place[axis][i] = grid.size[axis] += frame->spans[axis][i - 1];
        for (size_t i = 0; i < grid.lines[axis]; i++)
            grid.place[axis][i] -= grid.size[axis] / 2;
    }
    return grid;
}

qp_status qp_layout_space(qp_model *model, qp_error *err)
{
    plan grid = make_plan(&model->frame);
    size_t joints = grid.lines[0] * grid.lines[1];
    model->directions = 2;
    model->sway_joints = 1;
    QP_TRY(qp_model_allocate(model, 3 + 3 * joints, err));
    for (int axis = -1; axis < 2; axis++) /* columns, then beams along x and y */
        for (size_t i = 0; i < model->stories * joints; i++) {
            size_t story = i / joints, at[2] = {i % joints / grid.lines[1], i % grid.lines[1]};
            if (axis < 0)
                QP_TRY(add_column(model, &grid, story, at, err));
            else if (at[axis] + 1 < grid.lines[axis])
                QP_TRY(add_beam(model, &grid, story, at, axis, err));
        }
    for (size_t i = 0; i < model->size; i += model->per_floor) {
        model->mass[i] = model->mass[i + 1] = model->frame.floor_mass;
        model->mass[i + 2] =
            model->frame.floor_mass * (pow(grid.size[0], 2) + pow(grid.size[1], 2)) / 12;
    }
    return QP_OK;
}
