#include "frame/push.h"

#include <math.h>

enum { MAX_HALVINGS = 8 };

/* The mode that moves most mass along the direction. */
static const double *main_shape(const qp_model *model, int direction)
{
    const double *best = model->shapes;
    double most = 0;
    for (size_t k = 0; k < (model->frame.is_space ? 3 : 1); k++) {
        const double *shape = model->shapes + k * model->size;
        double moved = 0;
        for (size_t i = 0; i < model->size; i++)
            moved += model->mass[i] * qp_model_influence(model, i, direction) * shape[i];
        best = fabs(moved) > most ? shape : best;
        most = fmax(most, fabs(moved));
    }
    return best;
}

/* Each joint's mass times its floor's mode shape, height, or one; they sum to one newton. */
static void set_pattern(qp_solver *solver, int pattern)
{
    const qp_model *model = solver->structure.model;
    const double *shape = main_shape(model, solver->direction);
    double total = 0, level = 0;
    for (size_t floor = 0; floor < model->stories; floor++) {
        level += model->heights[floor];
        double share = pattern == QP_BY_MODE
                           ? qp_model_floor_sway(model, shape, floor, solver->direction)
                       : pattern == QP_BY_HEIGHT ? level
                                                 : 1;
        for (size_t i = floor * model->per_floor; i < (floor + 1) * model->per_floor; i++)
            total += solver->pattern[qp_structure_place(&solver->structure, i)] =
                (float)(share * model->mass[i] * qp_model_influence(model, i, solver->direction));
    }
    for (size_t i = 0; i < solver->structure.size; i++)
        solver->pattern[i] /= (float)total;
}

static float roof_of(const qp_solver *solver, const float *vector)
{
    return qp_structure_floor_sway(&solver->structure, vector, solver->structure.model->stories - 1,
                                   solver->direction);
}

static void predict(qp_push *state, float move)
{
    qp_solver *solver = &state->solver;
    solver->load_factor = state->load_factor + move * state->factor_trend;
    for (size_t i = 0; i < solver->structure.size; i++) {
        solver->displacement[i] = state->displacement[i] + move * state->trend[i];
        solver->load[i] = state->load[i] + solver->load_factor * solver->pattern[i];
    }
}

/* Moves the roof to `target`; where that fails, in two halves. */
static bool advance(qp_push *state, float target, int halvings)
{
    qp_solver *solver = &state->solver;
    float from = roof_of(solver, state->displacement), move = target - from;
    predict(state, move);
    state->work = fmaxf(state->work, fabsf(solver->load_factor * target));
    if (qp_solver_balance(solver, state->tolerance * state->work * (float)(1 << 2 * halvings))) {
        move = roof_of(solver, solver->displacement) - from;
        for (size_t i = 0; i < solver->structure.size; i++) {
            state->trend[i] = (solver->displacement[i] - state->displacement[i]) / move;
            state->displacement[i] = solver->displacement[i];
        }
        state->factor_trend = (solver->load_factor - state->load_factor) / move;
        state->load_factor = solver->load_factor;
        return true;
    }
    if (halvings == MAX_HALVINGS || solver->evaluations > state->budget)
        return false;
    predict(state, 0);
    qp_solver_restore(solver);
    return advance(state, from + move / 2, halvings + 1) && advance(state, target, halvings + 1);
}

qp_status qp_push_start(qp_push *state, int pattern, int direction, qp_error *err)
{
    qp_solver *solver = &state->solver;
    qp_structure *structure = &solver->structure;
    float **vectors[] = {&state->displacement, &state->load, &state->trend, &solver->pattern,
                         &solver->pattern_response};
    for (size_t i = 0; i < QP_COUNT(vectors); i++)
        *vectors[i] = qp_structure_vector(structure);
    QP_TRY(qp_arena_check(&structure->arena, err));
    solver->direction = direction;
    set_pattern(solver, pattern);
    memcpy(state->displacement, solver->displacement, structure->size * sizeof(float));
    memcpy(state->load, solver->load, structure->size * sizeof(float));
    qp_floors_solve(&structure->tangent, solver->pattern, solver->pattern_response);
    state->factor_trend = 1 / roof_of(solver, solver->pattern_response);
    for (size_t i = 0; i < structure->size; i++)
        state->trend[i] = state->factor_trend * solver->pattern_response[i];
    state->origin = roof_of(solver, state->displacement);
    state->budget += solver->evaluations;
    return QP_OK;
}

bool qp_push_to(qp_push *state, double roof)
{
    return advance(state, (float)(state->origin + roof), 0);
}

double qp_push_sway(const qp_push *state, size_t floor)
{
    return qp_structure_floor_sway(&state->solver.structure, state->displacement, floor,
                                   state->solver.direction);
}

double qp_push_midr(const qp_push *state)
{
    const qp_model *model = state->solver.structure.model;
    double largest = 0;
    for (size_t floor = 0; floor < model->stories; floor++) {
        double below = floor ? qp_push_sway(state, floor - 1) : 0;
        largest = fmax(largest, fabs(qp_push_sway(state, floor) - below) / model->heights[floor]);
    }
    return largest;
}

void qp_push_free(qp_push *state)
{
    qp_solver_free(&state->solver);
}
