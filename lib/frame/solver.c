#include "frame/solver.h"

#include <math.h>

enum { MAX_EVALUATIONS = 60, MAX_RETREATS = 4, GRAVITY_STEPS = 10 };

/* The tangent is factored again once an iteration leaves more than this share of the energy. */
static const float SLOW = 0.1F;
/* A step has overshot where the energy rises at its end by this share of how it fell at first. */
static const float OVERSHOOT = 0.8F;

float qp_solver_dot(const qp_solver *solver, const float *a, const float *b)
{
    return qp_dot(a, b, solver->structure.size);
}

static void evaluate(qp_solver *solver, qp_pass *pass)
{
    float drag = (float)solver->structure.model->mass_damping;
    const qp_vf *load = (qp_vf *)solver->load, *mass = (qp_vf *)solver->mass;
    const qp_vf *v = (qp_vf *)solver->velocity, *a = (qp_vf *)solver->acceleration;
    for (size_t i = 0; i < solver->structure.size / QP_LANES; i++)
        ((qp_vf *)solver->residual)[i] = load[i] - mass[i] * (a[i] + drag * v[i]);
    pass->gravity = solver->gravity;
    qp_structure_resist(&solver->structure, pass, solver->displacement, solver->velocity,
                        solver->residual);
    solver->evaluations++;
}

static size_t factor(qp_solver *solver)
{
    float drag = (float)solver->structure.model->mass_damping;
    size_t negative =
        qp_structure_factor(&solver->structure, solver->per_velocity,
                            solver->per_acceleration + drag * solver->per_velocity, solver->mass);
    if (solver->pattern)
        qp_floors_solve(&solver->structure.tangent, solver->pattern, solver->pattern_response);
    solver->factored = true;
    return negative;
}

/* Under displacement control, changes the load so that the correction leaves the roof in place. */
static void hold_roof(qp_solver *solver)
{
    const qp_structure *structure = &solver->structure;
    size_t roof = structure->model->stories - 1;
    float change =
        -qp_structure_floor_sway(structure, solver->correction, roof, solver->direction) /
        qp_structure_floor_sway(structure, solver->pattern_response, roof, solver->direction);
    solver->load_factor += change;
    qp_add_multiple(solver->load, change, solver->pattern, structure->size);
    qp_add_multiple(solver->residual, change, solver->pattern, structure->size);
    qp_add_multiple(solver->correction, change, solver->pattern_response, structure->size);
}

/* Solves for the correction, and returns the energy that it and the sections' would release. */
static float correct(qp_solver *solver, const qp_pass *pass)
{
    qp_floors_solve(&solver->structure.tangent, solver->residual, solver->correction);
    if (solver->pattern)
        hold_roof(solver);
    return fabsf(qp_solver_dot(solver, solver->correction, solver->residual)) +
           qp_sum(pass->energy);
}

static void move(qp_solver *solver, float share)
{
    qp_vf *u = (qp_vf *)solver->displacement, *v = (qp_vf *)solver->velocity;
    qp_vf *a = (qp_vf *)solver->acceleration;
    float per_velocity = solver->per_velocity, per_acceleration = solver->per_acceleration;
    for (size_t i = 0; i < solver->structure.size / QP_LANES; i++) {
        qp_vf step = share * ((qp_vf *)solver->correction)[i];
        u[i] += step;
        v[i] += per_velocity * step;
        a[i] += per_acceleration * step;
    }
}

void qp_solver_anticipate(qp_solver *solver)
{
    qp_floors_solve(&solver->structure.tangent, solver->residual, solver->correction);
    move(solver, 1);
}

/* Evaluates at the end of a Newton step that began with the slope -energy. A fibre that stiffens
 * on the way makes it overshoot: it is then shortened, by false position on the slope. */
static void search_line(qp_solver *solver, qp_pass *pass, float energy)
{
    pass->move = QP_ADVANCE;
    evaluate(solver, pass);
    float length = 1;
    for (int i = 0; i < MAX_RETREATS; i++) {
        float slope =
            -qp_solver_dot(solver, solver->correction, solver->residual) - qp_sum(pass->slope);
        if (!(slope > OVERSHOOT * energy))
            return;
        float shorter = length * fmaxf(energy / (energy + slope), 0.1F);
        pass->move = QP_RETREAT;
        pass->retreat = length - shorter;
        move(solver, shorter - length);
        length = shorter;
        evaluate(solver, pass);
    }
}

/* The last correction moves the joints but is not evaluated: the fibres commit within the
 * tolerance of it, and the next step's first evaluation takes up the difference. */
bool qp_solver_balance(qp_solver *solver, float tolerance)
{
    size_t limit = solver->evaluations + MAX_EVALUATIONS;
    qp_pass pass = {.move = QP_ADVANCE};
    float before = INFINITY;
    evaluate(solver, &pass);
    tolerance += solver->noise;
    while (solver->evaluations < limit) {
        bool fresh = !solver->factored;
        if (fresh)
            factor(solver);
        float energy = correct(solver, &pass);
        if (!fresh && energy > tolerance && energy > SLOW * before) {
            factor(solver);
            energy = correct(solver, &pass);
        }
        if (!isfinite(energy))
            break;
        move(solver, 1);
        if (energy <= tolerance) {
            qp_structure_commit(&solver->structure);
            return true;
        }
        before = energy;
        search_line(solver, &pass, energy);
    }
    return false;
}

void qp_solver_restore(qp_solver *solver)
{
    evaluate(solver, &(qp_pass){.move = QP_RESTORE});
    solver->factored = false;
}

/* Hardening steel would hold any load at some deformation, so standing also means that no section
 * is crushed through or bent like a hinge. */
static bool is_intact(const qp_structure *structure)
{
    for (size_t e = 0; e < structure->element_count; e++) {
        const qp_element *element = &structure->elements[e];
        for (int s = 0; s < QP_SECTIONS; s++) {
            const qp_vf *deformation = element->stations[s].deformation[!structure->trial];
            qp_vf turn = qp_abs(deformation[1]) * element->length * 0.05F;
            if (qp_any((deformation[0] * element->fibres.core.per_peak_strain > 1.5F) |
                       (turn > 0.05F)))
                return false;
        }
    }
    return true;
}

static bool apply_gravity(qp_solver *solver)
{
    const qp_model *model = solver->structure.model;
    qp_solver_restore(solver);
    for (int step = 1; step <= GRAVITY_STEPS; step++) {
        solver->gravity = (float)step / GRAVITY_STEPS;
        for (size_t i = 0; i < model->size; i++)
            solver->load[qp_structure_place(&solver->structure, i)] =
                solver->gravity * (float)model->gravity[i];
        /* The energy of this step's load sets the scale. */
        qp_pass pass = {.move = QP_RESTORE};
        evaluate(solver, &pass);
        if (!solver->factored)
            factor(solver);
        float energy = correct(solver, &pass);
        move(solver, 1);
        if (!qp_solver_balance(solver, (step < GRAVITY_STEPS ? 1e-3F : 1e-7F) * energy))
            return false;
        solver->noise = 1e-9F * energy;
    }
    return factor(solver) == 0 && is_intact(&solver->structure);
}

qp_status qp_solver_create(qp_solver *solver, const qp_model *model, bool *stands, qp_error *err)
{
    qp_structure *structure = &solver->structure;
    QP_TRY(qp_structure_create(structure, model, err));
    float **vectors[] = {&solver->mass,         &solver->load,         &solver->influence[0],
                         &solver->influence[1], &solver->displacement, &solver->velocity,
                         &solver->acceleration, &solver->residual,     &solver->correction};
    for (size_t i = 0; i < QP_COUNT(vectors); i++)
        *vectors[i] = qp_structure_vector(structure);
    QP_TRY(qp_arena_check(&structure->arena, err));
    for (size_t i = 0; i < model->size; i++) {
        size_t place = qp_structure_place(structure, i);
        solver->mass[place] = (float)model->mass[i];
        for (int d = 0; d < model->directions; d++)
            solver->influence[d][place] = (float)qp_model_influence(model, i, d);
    }
    *stands = apply_gravity(solver);
    return QP_OK;
}

void qp_solver_free(qp_solver *solver)
{
    qp_structure_free(&solver->structure);
}

qp_status qp_cracked_modes(qp_solver *solver, size_t count, double *lambdas, double **shapes,
                           qp_error *err)
{
    const qp_model *model = solver->structure.model;
    qp_arena *arena = &solver->structure.arena;
    qp_band tangent = model->stiffness;
    tangent.at = QP_NEW(arena, double, tangent.size *(tangent.half + 1));
    *shapes = QP_NEW(arena, double, count * model->size);
    QP_TRY(qp_arena_check(arena, err));
    qp_structure_tangent_band(&solver->structure, &tangent);
    qp_error buckled;
    if (qp_band_lowest_modes(&tangent, model->mass, count, lambdas, *shapes, &buckled) != QP_OK)
        *lambdas = NAN;
    return QP_OK;
}

qp_status qp_cracked_period(const qp_model *model, double *period, qp_error *err)
{
    QP_SCOPED(qp_solver_free) qp_solver solver = {0};
    bool stands;
    double lambda = NAN, *shape;
    QP_TRY(qp_solver_create(&solver, model, &stands, err));
    if (stands)
        QP_TRY(qp_cracked_modes(&solver, 1, &lambda, &shape, err));
    *period = 2 * M_PI / sqrt(lambda);
    return QP_OK;
}
