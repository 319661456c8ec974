#include "frame/pushover.h"

#include "frame/shake.h"
#include "frame/solver.h"

#include <math.h>

enum { MODE, TRIANGULAR, UNIFORM };
enum { MAX_HALVINGS = 8, EVALUATIONS_PER_STEP = 400 };

/* A step ends with less than this share of the work done so far unbalanced. */
static const float TOLERANCE = 1e-9F;

typedef struct {
    double displacement, shear, midr; /* of the roof, m; N; the largest storey drift */
} point;

typedef struct {
    qp_solver solver;
    float *displacement, *load, *trend; /* committed; the last step's, for a metre at the roof */
    float load_factor, factor_trend, work;
    size_t budget;
    QP_LIST(point) curve;
    const char *status;
} push;

static void push_free(push *state)
{
    qp_solver_free(&state->solver);
    qp_list_free(&state->curve);
}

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
        double share = pattern == MODE ? qp_model_floor_sway(model, shape, floor, solver->direction)
                       : pattern == TRIANGULAR ? level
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

static void predict(push *state, float move)
{
    qp_solver *solver = &state->solver;
    solver->load_factor = state->load_factor + move * state->factor_trend;
    for (size_t i = 0; i < solver->structure.size; i++) {
        solver->displacement[i] = state->displacement[i] + move * state->trend[i];
        solver->load[i] = state->load[i] + solver->load_factor * solver->pattern[i];
    }
}

/* Moves the roof to `target`; where that fails, in two halves. */
static bool advance(push *state, float target, int halvings)
{
    qp_solver *solver = &state->solver;
    float from = roof_of(solver, state->displacement), move = target - from;
    predict(state, move);
    state->work = fmaxf(state->work, fabsf(solver->load_factor * target));
    if (qp_solver_balance(solver, TOLERANCE * state->work * (float)(1 << 2 * halvings))) {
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

static qp_status start(push *state, const qp_pushover_request *request, qp_error *err)
{
    qp_solver *solver = &state->solver;
    qp_structure *structure = &solver->structure;
    float **vectors[] = {&state->displacement, &state->load, &state->trend, &solver->pattern,
                         &solver->pattern_response};
    for (size_t i = 0; i < QP_COUNT(vectors); i++)
        *vectors[i] = qp_structure_vector(structure);
    QP_TRY(qp_arena_check(&structure->arena, err));
    solver->direction = request->direction;
    set_pattern(solver, request->pattern);
    memcpy(state->displacement, solver->displacement, structure->size * sizeof(float));
    memcpy(state->load, solver->load, structure->size * sizeof(float));
    qp_floors_solve(&structure->tangent, solver->pattern, solver->pattern_response);
    state->factor_trend = 1 / roof_of(solver, solver->pattern_response);
    for (size_t i = 0; i < structure->size; i++)
        state->trend[i] = state->factor_trend * solver->pattern_response[i];
    state->budget = solver->evaluations + EVALUATIONS_PER_STEP * (size_t)request->steps;
    return QP_OK;
}

static double largest_drift(const push *state)
{
    const qp_structure *structure = &state->solver.structure;
    double largest = 0, below = 0;
    for (size_t floor = 0; floor < structure->model->stories; floor++) {
        double sway =
            qp_structure_floor_sway(structure, state->displacement, floor, state->solver.direction);
        largest = fmax(largest, fabs(sway - below) / structure->model->heights[floor]);
        below = sway;
    }
    return largest;
}

static qp_status trace(push *state, const qp_pushover_request *request, qp_error *err)
{
    double origin = roof_of(&state->solver, state->displacement);
    double step = request->drift * qp_frame_height(&state->solver.structure.model->frame) /
                  (double)request->steps;
    for (long i = 1; i <= request->steps; i++) {
        if (!advance(state, (float)(origin + step * (double)i), 0)) {
            state->status = "diverged";
            break;
        }
        point now = {step * (double)i, state->load_factor, largest_drift(state)};
        QP_TRY(QP_APPEND(&state->curve, now, err));
        if (now.midr >= QP_COLLAPSE_DRIFT || now.shear <= 0) {
            state->status = "collapse";
            break;
        }
    }
    return QP_OK;
}

/* The displacement at which the curve passes `shear`, between points `at - 1` and `at`. */
static double passing(const point *curve, size_t at, double shear)
{
    double share = (shear - curve[at - 1].shear) / (curve[at].shear - curve[at - 1].shear);
    return curve[at - 1].displacement +
           share * (curve[at].displacement - curve[at - 1].displacement);
}

static double area_to(const point *curve, size_t count, double end)
{
    double area = 0;
    for (size_t i = 1; i < count && curve[i - 1].displacement < end; i++) {
        double width = curve[i].displacement - curve[i - 1].displacement;
        double share = fmin((end - curve[i - 1].displacement) / width, 1);
        area += share * width *
                (curve[i - 1].shear + share / 2 * (curve[i].shear - curve[i - 1].shear));
    }
    return area;
}

/* Elastic and then flat: the secant at 60% of the peak, and the same area up to the ultimate
 * displacement, where a fifth of the strength is lost or the curve ends. */
static qp_status add_bilinear(const push *state, double weight, qp_item *item, qp_error *err)
{
    const point *curve = state->curve.at;
    size_t count = state->curve.count, peak = 0, rise = 1, fall;
    for (size_t i = 1; i < count; i++)
        peak = curve[i].shear > curve[peak].shear ? i : peak;
    double most = peak ? curve[peak].shear : NAN, ultimate = NAN, yield = NAN, stiffness = NAN;
    if (peak) {
        while (curve[rise].shear < 0.6 * most)
            rise++;
        for (fall = peak; fall < count && curve[fall].shear > 0.8 * most;)
            fall++;
        stiffness = 0.6 * most / passing(curve, rise, 0.6 * most);
        ultimate = fall < count ? passing(curve, fall, 0.8 * most) : curve[count - 1].displacement;
        double spare = ultimate * ultimate - 2 * area_to(curve, count, ultimate) / stiffness;
        yield = ultimate - sqrt(fmax(spare, 0));
    }
    qp_named values[] = {{"peak_shear", most},
                         {"strength_ratio", most / weight},
                         {"yield_shear", stiffness * yield},
                         {"yield_disp", yield},
                         {"ultimate_disp", ultimate},
                         {"ductility", ultimate / yield}};
    return qp_item_add_numbers(item, values, QP_COUNT(values), err);
}

static qp_status write_curve(const push *state, double height, qp_item *item, qp_output *output,
                             qp_error *err)
{
    QP_SCOPED(qp_item_free) qp_item row = {0};
    for (const point *at = state->curve.at; at < state->curve.at + state->curve.count; at++) {
        qp_named values[] = {{"roof_disp", at->displacement},
                             {"roof_drift", at->displacement / height},
                             {"base_shear", at->shear},
                             {"midr", at->midr}};
        QP_TRY(qp_item_borrow(&row, item, err));
        QP_TRY(qp_item_add_numbers(&row, values, QP_COUNT(values), err));
        QP_TRY(qp_output_put(output, &row, err));
    }
    return QP_OK;
}

qp_status qp_pushover(qp_item *item, const qp_pushover_request *request, qp_output *output,
                      qp_error *err)
{
    static const char *const patterns[] = {"mode", "triangular", "uniform"};
    QP_SCOPED(qp_model_free) qp_model model = {0};
    QP_SCOPED(push_free) push state = {.status = "ok"};
    bool stands;
    QP_TRY(qp_model_read(&model, item, err));
    if (request->direction >= model.directions)
        return qp_fail(err, "a plane frame has no direction y");
    if (qp_item_is_series(item) && !request->summary)
        return qp_fail(err, "needs a table of frames; motions pass only with --summary");
    QP_TRY(qp_solver_create(&state.solver, &model, &stands, err));
    QP_TRY(QP_APPEND(&state.curve, (point){0}, err));
    if (stands) {
        QP_TRY(start(&state, request, err));
        QP_TRY(trace(&state, request, err));
    }
    double weight = 0;
    for (size_t i = 0; i < model.size; i++)
        weight -= model.gravity[i];
    QP_TRY(qp_item_add_text(item, "pattern", patterns[request->pattern], err));
    QP_TRY(qp_item_add_text(item, "pushover_status", stands ? state.status : "unstable", err));
    QP_TRY(add_bilinear(&state, weight, item, err));
    return request->summary ? qp_output_put(output, item, err)
                            : write_curve(&state, qp_frame_height(&model.frame), item, output, err);
}
