#include "frame/pushover.h"

#include "frame/push.h"
#include "frame/shake.h"

#include <math.h>

enum { EVALUATIONS_PER_STEP = 400 };

typedef struct {
    double displacement, shear, midr; /* of the roof, m; N; the largest storey drift */
} point;

typedef struct {
    qp_push push;
    QP_LIST(point) curve;
    const char *status;
} push;

static void push_free(push *state)
{
    qp_push_free(&state->push);
    qp_list_free(&state->curve);
}

static qp_status trace(push *state, const qp_pushover_request *request, qp_error *err)
{
    double step = request->drift * qp_frame_height(&state->push.solver.structure.model->frame) /
                  (double)request->steps;
    for (long i = 1; i <= request->steps; i++) {
        if (!qp_push_to(&state->push, step * (double)i)) {
            state->status = "diverged";
            break;
        }
        point now = {step * (double)i, state->push.load_factor, qp_push_midr(&state->push)};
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
    QP_SCOPED(push_free)
    push state = {{1e-9F, .budget = EVALUATIONS_PER_STEP * (size_t)request->steps}, .status = "ok"};
    bool stands;
    QP_TRY(qp_model_read(&model, item, err));
    if (request->direction >= model.directions)
        return qp_fail(err, "a plane frame has no direction y");
    if (qp_item_is_series(item) && !request->summary)
        return qp_fail(err, "needs a table of frames; motions pass only with --summary");
    QP_TRY(qp_solver_create(&state.push.solver, &model, &stands, err));
    QP_TRY(QP_APPEND(&state.curve, (point){0}, err));
    if (stands) {
        QP_TRY(qp_push_start(&state.push, request->pattern, request->direction, err));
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
