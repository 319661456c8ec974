#include "frame/shake.h"

#include "frame/solver.h"

#include <math.h>

enum { MAX_HALVINGS = 6, EVALUATIONS_PER_STEP = 40, SPARE_EVALUATIONS = 20000 };

/* A step ends with less than this share of the largest kinetic energy so far unbalanced. */
static const float TOLERANCE = 1e-7F;

typedef struct {
    qp_solver solver;
    float *weight;                                 /* the gravity loads */
    float *displacement, *velocity, *acceleration; /* committed */
    float *trend;                                  /* mean acceleration over the last step */
    float rise[2];                                 /* of the ground's acceleration over it */
    float *drag[2]; /* the damping force on the whole frame, for a unit velocity of each freedom */
    float kinetic;  /* the largest so far, J */
    size_t budget;  /* of evaluations */
} motion;

static void motion_free(motion *state)
{
    qp_solver_free(&state->solver);
}

#define VECTORS(floats) ((qp_vf *)(floats))

/* Sets the trial state at the end of a step by the last step's trend. What that leaves unbalanced
 * is mostly inertia, known from second differences if the resisting forces go on as they were;
 * correcting for it first lets most steps end on one evaluation. */
static void predict(motion *state, float dt, const float from[2], const float to[2])
{
    qp_solver *solver = &state->solver;
    float bend[2] = {to[0] - from[0] - state->rise[0], to[1] - from[1] - state->rise[1]};
    for (size_t i = 0; i < solver->structure.size / QP_LANES; i++) {
        qp_vf v = VECTORS(state->velocity)[i], a = VECTORS(state->acceleration)[i];
        qp_vf trend = VECTORS(state->trend)[i], mass = VECTORS(solver->mass)[i];
        qp_vf along_x = VECTORS(solver->influence[0])[i],
              along_y = VECTORS(solver->influence[1])[i];
        VECTORS(solver->displacement)
        [i] = VECTORS(state->displacement)[i] + dt * (v + dt / 2 * trend);
        VECTORS(solver->velocity)[i] = v + dt * trend;
        VECTORS(solver->acceleration)[i] = 2 * trend - a;
        VECTORS(solver->load)
        [i] = VECTORS(state->weight)[i] - mass * (to[0] * along_x + to[1] * along_y);
        VECTORS(solver->residual)
        [i] = -mass * (bend[0] * along_x + bend[1] * along_y + 4 * (trend - a));
    }
    solver->factored &= solver->per_velocity == 2 / dt;
    solver->per_velocity = 2 / dt;
    solver->per_acceleration = 4 / (dt * dt);
    if (solver->factored)
        qp_solver_anticipate(solver);
    for (int d = 0; d < 2; d++)
        state->rise[d] = to[d] - from[d];
}

static void accept(motion *state, float dt)
{
    qp_solver *solver = &state->solver;
    qp_vf kinetic = {0};
    for (size_t i = 0; i < solver->structure.size / QP_LANES; i++) {
        qp_vf v = VECTORS(solver->velocity)[i], mass = VECTORS(solver->mass)[i];
        VECTORS(state->trend)[i] = (v - VECTORS(state->velocity)[i]) * (1 / dt);
        VECTORS(state->displacement)[i] = VECTORS(solver->displacement)[i];
        VECTORS(state->velocity)[i] = v;
        VECTORS(state->acceleration)[i] = qp_where(mass > 0, VECTORS(solver->acceleration)[i]);
        kinetic += mass * v * v;
    }
    state->kinetic = fmaxf(state->kinetic, qp_sum(kinetic) / 2);
}

static void interpolate(const float from[2], const float to[2], float share, float between[2])
{
    for (int d = 0; d < 2; d++)
        between[d] = from[d] + share * (to[d] - from[d]);
}

/* One step, between two ground accelerations; where it fails, its two halves. */
static bool advance(motion *state, float dt, const float from[2], const float to[2], int halvings)
{
    qp_solver *solver = &state->solver;
    predict(state, dt, from, to);
    if (qp_solver_balance(solver, TOLERANCE * state->kinetic)) {
        accept(state, dt);
        return solver->evaluations < state->budget;
    }
    if (halvings == MAX_HALVINGS || solver->evaluations >= state->budget)
        return false;
    memset(state->trend, 0, solver->structure.size * sizeof(float));
    predict(state, dt / 2, from, from);
    qp_solver_restore(solver);
    float middle[2];
    interpolate(from, to, 0.5F, middle);
    return advance(state, dt / 2, from, middle, halvings + 1) &&
           advance(state, dt / 2, middle, to, halvings + 1);
}

/* The sum of the ground columns' resisting forces: all inertia and damping forces, reversed. */
static double base_shear(const motion *state, int direction, float ground)
{
    const qp_solver *solver = &state->solver;
    double shear = -qp_solver_dot(solver, state->drag[direction], state->velocity);
    for (size_t i = 0; i < solver->structure.size; i++)
        shear -=
            solver->influence[direction][i] * solver->mass[i] * (state->acceleration[i] + ground);
    return shear;
}

/* Returns the largest drift. */
static double note(const motion *state, const float ground[2], qp_frame_response *response)
{
    const qp_structure *structure = &state->solver.structure;
    double largest = 0;
    for (int d = 0; d < structure->model->directions; d++) {
        for (size_t floor = 0; floor < structure->model->stories; floor++) {
            float relative = qp_structure_floor_sway(structure, state->acceleration, floor, d);
            double drift =
                qp_response_note(response, d, floor,
                                 qp_structure_floor_sway(structure, state->displacement, floor, d),
                                 (relative + ground[d]) * (1 / QP_GRAVITY));
            largest = QP_MAX(largest, fabs(drift));
        }
        if (response->base_shear[d])
            response->base_shear[d][response->samples] = base_shear(state, d, ground[d]);
    }
    response->samples++;
    return largest;
}

static qp_status start(motion *state, qp_error *err)
{
    qp_structure *structure = &state->solver.structure;
    const qp_model *model = structure->model;
    float **vectors[] = {&state->weight,       &state->displacement, &state->velocity,
                         &state->acceleration, &state->trend,        &state->drag[0],
                         &state->drag[1]};
    for (size_t i = 0; i < QP_COUNT(vectors); i++)
        *vectors[i] = qp_structure_vector(structure);
    double *sway = QP_NEW(&structure->arena, double, model->size);
    double *force = QP_NEW(&structure->arena, double, model->size);
    QP_TRY(qp_arena_check(&structure->arena, err));
    memcpy(state->weight, state->solver.load, structure->size * sizeof(float));
    memcpy(state->displacement, state->solver.displacement, structure->size * sizeof(float));
    for (int d = 0; d < model->directions; d++) {
        for (size_t i = 0; i < model->size; i++)
            sway[i] = qp_model_influence(model, i, d);
        qp_band_multiply(&model->stiffness, sway, force);
        for (size_t i = 0; i < model->size; i++)
            state->drag[d][qp_structure_place(structure, i)] =
                (float)(model->stiffness_damping * force[i] +
                        model->mass_damping * model->mass[i] * sway[i]);
    }
    return QP_OK;
}

static qp_outcome run(motion *state, const qp_ground *ground, size_t substeps,
                      qp_frame_response *response)
{
    float dt = (float)(ground->step / (double)substeps), before[2] = {0}, now[2] = {0};
    state->budget = SPARE_EVALUATIONS + EVALUATIONS_PER_STEP * substeps * ground->length;
    note(state, now, response); /* at rest: the first sample exerts no force */
    for (size_t i = 1; i < ground->length; i++) {
        for (int d = 0; d < 2; d++) {
            before[d] = now[d];
            now[d] = ground->accel_g[d] ? (float)(QP_GRAVITY * ground->accel_g[d][i]) : 0;
        }
        for (size_t k = 0; k < substeps; k++) {
            float from[2], to[2];
            interpolate(before, now, (float)k / (float)substeps, from);
            interpolate(before, now, (float)(k + 1) / (float)substeps, to);
            if (!advance(state, dt, from, to, 0))
                return QP_DIVERGED;
        }
        if (note(state, now, response) >= QP_COLLAPSE_DRIFT)
            return QP_COLLAPSED;
    }
    return QP_ENDED;
}

qp_status qp_shake(qp_item *item, const qp_shake_request *request, qp_output *output, qp_error *err)
{
    QP_SCOPED(qp_model_free) qp_model model = {0};
    qp_ground ground;
    QP_TRY(qp_model_read(&model, item, err));
    QP_TRY(qp_ground_read(item, model.directions, &ground, err));
    QP_SCOPED(qp_response_free)
    qp_frame_response response = {model.stories, model.directions, model.heights,
                                  .length = ground.length};
    QP_SCOPED(motion_free) motion state = {0};
    bool stands;
    QP_TRY(qp_response_create(&response, request->history, err));
    QP_TRY(qp_solver_create(&state.solver, &model, &stands, err));
    QP_TRY(start(&state, err));
    unsigned mode = qp_flush_denormals();
    response.outcome =
        stands ? run(&state, &ground, (size_t)request->substeps, &response) : QP_UNSTABLE;
    qp_restore_denormals(mode);
    if (!qp_item_key(item, "t1"))
        QP_TRY(qp_item_add_number(item, "t1", model.periods[0], err));
    return qp_response_write(&response, request->stories, item, output, err);
}
