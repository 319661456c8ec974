#include "learn/tabular.h"

#include <math.h>

/* Rows wait until a batch is full, or the pipe has no more for now. */
typedef struct {
    qp_learner *learner;
    qp_cli *cli;
    qp_table_coding coding;
    qp_worker *worker;
    const char *name; /* of the prediction */
    double *values;
    qp_items rows;
    bool *complete;
    size_t incomplete, outside;
} predictor;

static qp_status answer(predictor *run, qp_error *err)
{
    const qp_table_coding *coding = &run->coding;
    qp_batch *batch = &run->worker->batch;
    size_t last = coding->columns.count - 1, count = batch->count;
    if (count)
        qp_worker_pass(run->learner, run->worker);
    batch->count = 0;
    for (size_t i = 0; i < count; i++) {
        qp_item *row = &run->rows.at[i];
        double value = coding->mean[last] + coding->sd[last] * batch->y[i];
        value = coding->logged[last] != 0 ? exp(value) : value;
        if (run->complete[i] && !isfinite(value))
            return qp_item_blame(row,
                                 qp_fail(err, "the prediction overflows; the inputs are far "
                                              "outside the training ranges"),
                                 err);
        QP_TRY(qp_item_blame(
            row, qp_item_add_number(row, run->name, run->complete[i] ? value : NAN, err), err));
        QP_TRY(qp_output_put(&run->cli->output, row, err));
    }
    return QP_OK;
}

static qp_status answer_and_flush(void *context, qp_error *err)
{
    predictor *run = context;
    QP_TRY(answer(run, err));
    return qp_output_flush(&run->cli->output, err);
}

static qp_status take_row(qp_item *row, void *context, qp_error *err)
{
    predictor *run = context;
    const qp_table_coding *coding = &run->coding;
    qp_batch *batch = &run->worker->batch;
    size_t inputs = coding->columns.count - 1, at = batch->count;
    QP_TRY(qp_coding_read(coding, row, inputs, run->values, err));
    bool complete = true, inside = true;
    for (size_t c = 0; c < inputs; c++) {
        complete &= !isnan(run->values[c]);
        inside &= run->values[c] >= coding->lowest[c] && run->values[c] <= coding->highest[c];
    }
    run->complete[at] = complete;
    run->incomplete += !complete;
    run->outside += complete && !inside;
    qp_coding_apply(coding, complete ? run->values : coding->mean,
                    batch->x + at * qp_coding_features(coding));
    qp_item spare = run->rows.at[at]; /* the reader goes on with the one just written */
    run->rows.at[at] = *row;
    run->rows.at[at].prefix = run->cli->prefix;
    *row = spare;
    row->source = NULL;
    bool full =
        ++batch->count == run->learner->kind->at_once || qp_item_is_series(&run->rows.at[at]);
    return full ? answer(run, err) : QP_OK;
}

static void predictor_free(predictor *run)
{
    qp_items_free(&run->rows);
}

qp_status qp_table_predict(qp_learner *learner, qp_cli *cli, qp_error *err)
{
    QP_SCOPED(predictor_free) predictor run = {.learner = learner, .cli = cli};
    QP_TRY(qp_coding_load(&run.coding, learner, err));
    size_t at_once = learner->kind->at_once, inputs = run.coding.columns.count - 1;
    run.name = qp_arena_printf(&cli->arena, "%s_pred", run.coding.columns.at[inputs]);
    run.values = QP_NEW(&cli->arena, double, inputs);
    run.complete = QP_NEW(&cli->arena, bool, at_once);
    QP_TRY(qp_workers_create(learner, 1, false, &cli->arena, &run.worker, err));
    while (run.rows.count < at_once)
        QP_TRY(QP_APPEND(&run.rows, (qp_item){0}, err));
    cli->input.source.before_read = answer_and_flush;
    cli->input.source.context = &run;
    QP_TRY(qp_input_each(&cli->input, take_row, &run, err));
    QP_TRY(answer(&run, err));
    if (run.incomplete)
        qp_note(err, "rows with a missing input, and so no prediction: %zu", run.incomplete);
    if (run.outside)
        qp_note(err, "rows with an input outside its training range: %zu", run.outside);
    return QP_OK;
}
