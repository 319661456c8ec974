#include "frame/reduce.h"

#include "frame/push.h"
#include "frame/shake.h"

#include <math.h>

static const double ROOF_DRIFTS[QP_PUSH_POINTS] = {0.0006, 0.0015, 0.003, 0.005, 0.0075, 0.01,
                                                   0.014,  0.02,   0.03,  0.045, 0.065};
/* Storey drifts follow the pushover's shape where the largest first passes this. */
static const double SHAPE_DRIFT = 0.015;
/* Fitted to analyses of random frames: the sliding of many cycles over that of one push back, and a
 * higher mode's yield drift over the first's. */
static const double CYCLIC_SLIDING = 0.9, HIGHER_YIELD = 0.6;

typedef struct {
    const qp_model *model;
    double masses[QP_MAX_STORIES], loads[QP_MAX_STORIES]; /* of the floors; for a newton */
    double drifts[QP_MOST_OSCILLATORS][QP_MAX_STORIES];   /* for a metre of each oscillator */
    double *rest, *shape, *force;                         /* of all freedoms */
    double shear_per_acceleration;                        /* at the last point */
} floors;

static size_t set_drifts(floors *self, size_t mode, const double *sways, double factor)
{
    size_t most = 0;
    for (size_t f = 0; f < self->model->stories; f++) {
        double *drifts = self->drifts[mode];
        drifts[f] = factor * (sways[f] - (f ? sways[f - 1] : 0)) / self->model->heights[f];
        most = fabs(drifts[f]) > fabs(drifts[most]) ? f : most;
    }
    return most;
}

static qp_status find_modes(floors *self, qp_solver *solver, qp_reduced *reduced, qp_error *err)
{
    const qp_model *model = self->model;
    size_t count = reduced->springs.count = QP_MIN(model->stories, (size_t)QP_MOST_OSCILLATORS);
    double lambdas[QP_MOST_OSCILLATORS], *shapes, sways[QP_MAX_STORIES];
    QP_TRY(qp_cracked_modes(solver, count, lambdas, &shapes, err));
    reduced->stands = !isnan(*lambdas);
    for (size_t k = 0; k < count && reduced->stands; k++) {
        double moved = 0;
        for (size_t f = 0; f < model->stories; f++) {
            sways[f] = qp_model_floor_sway(model, shapes + k * model->size, f, 0);
            moved += self->masses[f] * sways[f];
        }
        reduced->periods[k] = 2 * M_PI / sqrt(lambdas[k]);
        reduced->drifts[k] = fabs(self->drifts[k][set_drifts(self, k, sways, moved)]);
    }
    return QP_OK;
}

static void copy_displacement(const qp_push *push, double *u)
{
    for (size_t i = 0; i < push->solver.structure.model->size; i++)
        u[i] = push->displacement[qp_structure_place(&push->solver.structure, i)];
}

/* Damping follows the uncracked stiffness, so a shape that strains members more is damped more. */
static double find_straining(const floors *self, const qp_push *push)
{
    const qp_model *model = self->model;
    double stiffness = 0, mass = 0;
    copy_displacement(push, self->shape);
    for (size_t i = 0; i < model->size; i++)
        self->shape[i] -= self->rest[i];
    qp_band_multiply(&model->stiffness, self->shape, self->force);
    for (size_t i = 0; i < model->size; i++) {
        stiffness += self->shape[i] * self->force[i];
        mass += model->mass[i] * self->shape[i] * self->shape[i];
    }
    return stiffness / mass * pow(model->periods[0] / (2 * M_PI), 2);
}

/* Each point's own shape u gives its oscillator: u'Mu / u'M1, and u'f / u'M1. */
static void push_over(floors *self, qp_push *push, qp_reduced *reduced)
{
    const qp_model *model = self->model;
    double sways[QP_MAX_STORIES], height = qp_frame_height(&model->frame);
    for (size_t i = 0; i < model->size; i++)
        self->loads[i / model->per_floor] +=
            push->solver.pattern[qp_structure_place(&push->solver.structure, i)];
    copy_displacement(push, self->rest);
    for (size_t p = 0; p < QP_PUSH_POINTS && qp_push_to(push, ROOF_DRIFTS[p] * height); p++) {
        double moved = 0, squares = 0, work = 0;
        for (size_t f = 0; f < model->stories; f++) {
            sways[f] = qp_push_sway(push, f);
            moved += self->masses[f] * sways[f];
            squares += self->masses[f] * sways[f] * sways[f];
            work += self->loads[f] * sways[f];
        }
        double displacement = squares / moved;
        if (!(displacement > (p ? reduced->displacement[p - 1] : 0)))
            return;
        reduced->displacement[p] = displacement;
        reduced->acceleration[p] = push->load_factor * work / moved;
        reduced->midr[p] = qp_push_midr(push);
        reduced->roof_drift[p] = ROOF_DRIFTS[p];
        reduced->strength = fmax(reduced->strength, reduced->acceleration[p]);
        reduced->points++;
        self->shear_per_acceleration = moved / work;
        if (!p || reduced->midr[p - 1] < SHAPE_DRIFT) {
            reduced->straining = find_straining(self, push);
            reduced->drift_level = ((double)set_drifts(self, 0, sways, 1 / displacement) + 0.5) /
                                   (double)model->stories;
        }
        if (reduced->midr[p] >= QP_COLLAPSE_DRIFT / 2 || push->load_factor <= 0)
            return;
    }
}

static double interpolate(const double *x, const double *y, size_t count, double at)
{
    size_t p = 0;
    while (p < count && x[p] < at)
        p++;
    if (p == 0 || p == count)
        return at * y[p - (p > 0)] / x[p - (p > 0)];
    return y[p - 1] + (at - x[p - 1]) * (y[p] - y[p - 1]) / (x[p] - x[p - 1]);
}

double qp_reduced_at(const qp_reduced *reduced, const double *values, double displacement)
{
    return interpolate(reduced->displacement, values, reduced->points, displacement);
}

static double slope_before(const qp_reduced *reduced, size_t p)
{
    return (reduced->acceleration[p] - (p ? reduced->acceleration[p - 1] : 0)) /
           (reduced->displacement[p] - (p ? reduced->displacement[p - 1] : 0));
}

/* Of the sliding share at a corner: well before yield mostly cracks open. */
static double lateness(const qp_reduced *reduced, size_t p)
{
    return fmin(fmax(0.1 + 1.3 * reduced->displacement[p] / reduced->yield, 0.5), 1);
}

/* The sliding share that best gives the force on the way back to the origin. */
static double push_back(const floors *self, qp_push *push, const qp_reduced *reduced)
{
    static const double places[] = {0.85, 0.6, 0.3, 0};
    size_t last = reduced->points - 1;
    double far = reduced->displacement[last], products = 0, squares = 0;
    double roof = reduced->roof_drift[last] * qp_frame_height(&self->model->frame);
    for (size_t i = 0; i < QP_COUNT(places) && qp_push_to(push, places[i] * roof); i++) {
        double place = places[i] * far, by_sliding = 0;
        for (size_t p = 0; p < last; p++) {
            double corner = reduced->displacement[p];
            double lost = fmax(slope_before(reduced, p) - slope_before(reduced, p + 1), 0);
            by_sliding += lateness(reduced, p) * lost *
                          (fmax(corner - (far - place), -corner) - fmin(place, corner));
        }
        products += by_sliding * (push->load_factor / self->shear_per_acceleration -
                                  qp_reduced_at(reduced, reduced->acceleration, place));
        squares += by_sliding * by_sliding;
    }
    return squares > 0 ? fmin(fmax(products / squares, 0.1), 1.2) : 1;
}

/* A higher mode has the first one's curve, in terms of storey drift, without its softening. */
static qp_yielding make_spring(const qp_model *model, const qp_reduced *reduced, size_t mode)
{
    double faster = pow(reduced->periods[0] / reduced->periods[mode], 2);
    double longer = reduced->drifts[0] / fmax(reduced->drifts[mode], 1e-3 * reduced->drifts[0]);
    longer *= mode ? HIGHER_YIELD : 1;
    double least = mode ? 0.05 * reduced->strength / reduced->yield : -INFINITY;
    double uncracked = faster * pow(2 * M_PI / reduced->t1, 2), slope = slope_before(reduced, 0);
    qp_yielding spring = {.damping =
                              (float)(model->mass_damping + model->stiffness_damping * uncracked *
                                                                (mode ? 1 : reduced->straining)),
                          .limit = (float)(longer * 2 * QP_COLLAPSE_DRIFT / reduced->drifts[0])};
    for (size_t p = 0; p + 1 < reduced->points; p++) {
        double next = fmax(slope_before(reduced, p + 1), least), lost = faster * (slope - next);
        double sliding = CYCLIC_SLIDING * reduced->sliding * lateness(reduced, p);
        spring.corners[p] = (float)(longer * reduced->displacement[p]);
        spring.sliders[p] = (float)(lost > 0 ? sliding * lost : 0);
        spring.cracks[p] = (float)lost - spring.sliders[p];
        slope = next;
    }
    spring.last_slope = (float)(faster * slope);
    return spring;
}

/* In each quarter of the height, the storey that the modes together strain most. */
static void choose_storeys(const floors *self, qp_yielding_set *springs)
{
    static const double usual[QP_MOST_OSCILLATORS] = {1, 0.25, 0.08}; /* sizes of the oscillators */
    size_t stories = self->model->stories;
    for (size_t s = 0; s < QP_MOST_SUMS; s++) {
        size_t first = stories * s / QP_MOST_SUMS;
        double most = -1;
        for (size_t f = first; f < QP_MAX(stories * (s + 1) / QP_MOST_SUMS, first + 1); f++) {
            double size = 0;
            for (size_t k = 0; k < springs->count; k++)
                size = hypot(size, usual[k] * self->drifts[k][f]);
            for (size_t k = 0; k < springs->count && size > most; k++)
                springs->weights[s][k] = (float)self->drifts[k][f];
            most = fmax(most, size);
        }
    }
}

qp_status qp_frame_reduce(const qp_frame *frame, qp_reduced *reduced, qp_error *err)
{
    QP_SCOPED(qp_model_free) qp_model model = {0};
    QP_SCOPED(qp_push_free) qp_push push = {.tolerance = 1e-4F, .budget = 400};
    floors self = {.model = &model};
    if (frame->is_space)
        return qp_fail(err, "estimates are for plane frames; analyse a space frame by nltha");
    QP_TRY(qp_model_build(&model, frame, err));
    *reduced = (qp_reduced){.t1 = model.periods[0]};
    for (size_t i = 0; i < model.size; i++)
        self.masses[i / model.per_floor] += model.mass[i] * qp_model_influence(&model, i, 0);
    QP_TRY(qp_solver_create(&push.solver, &model, &reduced->stands, err));
    if (reduced->stands)
        QP_TRY(find_modes(&self, &push.solver, reduced, err));
    if (!reduced->stands)
        return QP_OK;
    self.rest = QP_NEW(&model.arena, double, 3 * model.size);
    QP_TRY(qp_arena_check(&model.arena, err));
    self.shape = self.rest + model.size;
    self.force = self.shape + model.size;
    QP_TRY(qp_push_start(&push, QP_BY_MODE, 0, err));
    push_over(&self, &push, reduced);
    if (!(reduced->stands = reduced->strength > 0))
        return QP_OK;
    reduced->yield = interpolate(reduced->acceleration, reduced->displacement, reduced->points,
                                 0.6 * reduced->strength) /
                     0.6;
    reduced->sliding = push_back(&self, &push, reduced);
    for (size_t k = 0; k < reduced->springs.count; k++)
        reduced->springs.oscillators[k] = make_spring(&model, reduced, k);
    choose_storeys(&self, &reduced->springs);
    return QP_OK;
}
