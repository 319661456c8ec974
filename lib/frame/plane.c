/* A plane frame. Each joint has a horizontal and a vertical displacement, and a rotation. */
#include "frame/model.h"

/* Level 0 is the ground. */
static void connect(const qp_model *model, qp_member *member, int end, size_t level, size_t line)
{
    for (int k = 0; k < 3; k++)
        member->freedom[3 * end + k] =
            level ? (int)((level - 1) * model->per_floor + 3 * line) + k : QP_FIXED;
}

static qp_status add_column(qp_model *model, size_t story, size_t line, qp_error *err)
{
    const qp_frame *frame = &model->frame;
    double length = model->heights[story];
    qp_member column = {.axes = 1,
                        .is_column = true,
                        .profile = frame->column,
                        .length = length,
                        .row = {{0, -1, 0, 0, 1, 0}, [3] = {1, 0, 0, -1, 0, 0}},
                        .per_axial = {1 / length}};
    connect(model, &column, 0, story, line);
    connect(model, &column, 1, story + 1, line);
    qp_member_set_bending(&column, 1, column.row[3], 2, 1);
    double weight = QP_UNIT_WEIGHT * frame->column.depth * frame->column.width * length;
    for (int end = story ? 0 : 1; end < 2; end++)
        model->gravity[column.freedom[3 * end + 1]] -= weight / 2;
    return QP_APPEND(&model->members, column, err);
}

static qp_status add_beam(qp_model *model, size_t story, size_t bay, qp_error *err)
{
    const qp_frame *frame = &model->frame;
    qp_member beam = {.axes = 1,
                      .profile = frame->beam,
                      .length = frame->bay_width,
                      .line_load = qp_frame_line_load(frame),
                      .row = {{-1, 0, 0, 1, 0, 0}}};
    qp_member_set_bending(&beam, 1, (double[]){0, -1, 0, 0, 1, 0}, 2, 1);
    for (int end = 0; end < 2; end++) {
        connect(model, &beam, end, story + 1, bay + (size_t)end);
        model->gravity[beam.freedom[3 * end + 1]] -= beam.line_load * beam.length / 2;
    }
    return QP_APPEND(&model->members, beam, err);
}

qp_status qp_layout_plane(qp_model *model, qp_error *err)
{
    size_t bays = (size_t)model->frame.bays;
    model->directions = 1;
    model->sway_joints = bays + 1;
    QP_TRY(qp_model_allocate(model, 3 * (bays + 1), err));
    for (size_t story = 0; story < model->stories; story++)
        for (size_t line = 0; line <= bays; line++)
            QP_TRY(add_column(model, story, line, err));
    for (size_t story = 0; story < model->stories; story++)
        for (size_t bay = 0; bay < bays; bay++)
            QP_TRY(add_beam(model, story, bay, err));
    for (size_t i = 0; i < model->size; i += 3)
        model->mass[i] = model->mass[i + 1] = -model->gravity[i + 1] / QP_GRAVITY;
    return QP_OK;
}
