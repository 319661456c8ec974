#include "motion/combine.h"

#include "motion/motion.h"
#include "record/record.h"

#include <string.h>

typedef struct {
    qp_output *output;
    bool in_order;
    qp_items waiting;
    size_t verticals;
} joiner;

static void joiner_free(joiner *join)
{
    qp_items_free(&join->waiting);
}

static bool is_own(const char *name)
{
    return qp_name_is(name, "record") || qp_name_is(name, "component");
}

/* Two records of one recording, alike in all else but their scale. */
static bool are_partners(const qp_item *x, const qp_item *y)
{
    bool distinct = false;
    for (size_t k = 0; k < x->keys.count; k++) {
        const char *name = x->keys.at[k].name;
        bool same = qp_key_same(&x->keys.at[k], &y->keys.at[k]);
        if (!same && !is_own(name) && !qp_name_is(name, "scale"))
            return false;
        distinct |= !same && is_own(name);
    }
    return distinct;
}

static qp_status write_joined(qp_output *output, qp_item *x, qp_item *y, qp_error *err)
{
    if (!qp_number_same(x->step, y->step))
        return qp_fail(err,
                       "its step, %g s, is not that of %s, %g s; resample with gm-process --dt",
                       y->step, qp_item_text(x, "record"), x->step);
    for (size_t k = 0; k < x->keys.count; k++) {
        qp_key *key = &x->keys.at[k];
        double number;
        if (!qp_key_same(key, &y->keys.at[k]))
            key->text = !is_own(key->name) && qp_key_number(key, &number)
                            ? ""
                            : qp_arena_printf(&x->arena, "%s+%s", qp_item_text(x, key->name),
                                              qp_item_text(y, key->name));
    }
    const qp_item parts[] = {*x, *y};
    const double *samples[] = {x->channels.at[0].values, y->channels.at[0].values};
    x->channels.count = 0;
    x->length = QP_MAX(x->length, y->length);
    for (int c = 0; c < 2; c++) {
        double *values;
        QP_TRY(qp_item_add_channel(x, qp_motion_channel(2, c), &values, err));
        memcpy(values, samples[c], parts[c].length * sizeof *values);
    }
    return qp_output_put(output, x, err);
}

static qp_status take_motion(qp_item *item, void *context, qp_error *err)
{
    joiner *join = context;
    const double *values;
    qp_motion_drop_integrals(item);
    QP_TRY(qp_item_need_samples(item, "accel_g", &values, err));
    if (item->channels.count > 1)
        return qp_fail(err, "has channels besides accel_g, which a pair cannot keep");
    if (!join->in_order && !(qp_item_has(item, "event") && qp_item_has(item, "station")))
        return qp_fail(err, "has no event and station to find its partner by; give --in-order");
    if (qp_label_is_vertical(qp_item_text(item, "component"))) {
        join->verticals++;
        return QP_OK;
    }
    qp_motion_keys_drop(item);
    for (qp_item *first = join->waiting.at, *end = first + join->waiting.count; first < end;
         first++)
        if (join->in_order || are_partners(first, item)) {
            QP_SCOPED(qp_item_free) qp_item partner = *first;
            memmove(first, first + 1, (size_t)(end - first - 1) * sizeof *first);
            join->waiting.count--;
            return write_joined(join->output, &partner, item, err);
        }
    return qp_items_add_copy(&join->waiting, item, err);
}

qp_status qp_combine(qp_cli *cli, bool in_order, qp_error *err)
{
    QP_SCOPED(joiner_free) joiner join = {&cli->output, .in_order = in_order};
    QP_TRY(qp_input_each(&cli->input, take_motion, &join, err));
    if (!cli->output.items)
        return qp_fail(err,
                       "no two horizontal motions share an event and a station; see --in-order");
    if (join.verticals)
        qp_note(err, "vertical components left out: %zu", join.verticals);
    if (join.waiting.count)
        qp_note(err, "motions left out for want of a second component: %zu, the first %s",
                join.waiting.count, qp_item_text(join.waiting.at, "record"));
    return QP_OK;
}
