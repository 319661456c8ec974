#include "learn/learner.h"

const qp_kind *qp_kind_at(size_t index)
{
    static const qp_kind *const kinds[] = {&qp_mlp, &qp_xgb,       &qp_sdan,   &qp_lstm_model,
                                           &qp_var, &qp_ssm_model, &qp_seq2seq};
    return index < QP_COUNT(kinds) ? kinds[index] : NULL;
}

qp_status qp_learner_build(qp_learner *learner, qp_error *err)
{
    QP_TRY(learner->kind->build(learner, err));
    QP_TRY(qp_arena_check(&learner->arena, err));
    return qp_parameters_allocate(&learner->parameters, err);
}

void qp_learner_free(qp_learner *learner)
{
    if (learner->state && learner->kind->release)
        learner->kind->release(learner);
    json_decref(learner->about);
    qp_parameters_free(&learner->parameters);
    qp_list_free(&learner->blob);
    qp_arena_free(&learner->arena);
}

qp_status qp_workers_create(const qp_learner *learner, size_t count, bool learns, qp_arena *arena,
                            qp_worker **workers, qp_error *err)
{
    size_t most = learner->kind->at_once, outputs = most * qp_output_size(&learner->shape);
    *workers = QP_NEW(arena, qp_worker, count);
    for (size_t i = 0; i < count && !arena->failed; i++)
        (*workers)[i] = (qp_worker){
            .workspace =
                learner->kind->pass ? learner->kind->workspace(learner, learns, arena) : NULL,
            .batch = {.x = QP_NEW(arena, float, most *qp_input_size(&learner->shape)),
                      .y = QP_NEW(arena, float, outputs),
                      .target = learns ? QP_NEW(arena, float, outputs) : NULL,
                      .is_bound = QP_NEW(arena, bool, most)},
        };
    return qp_arena_check(arena, err);
}

void qp_worker_pass(const qp_learner *learner, qp_worker *worker)
{
    unsigned mode = qp_flush_denormals();
    learner->kind->pass(learner, worker->workspace, &worker->batch);
    qp_restore_denormals(mode);
}

void qp_worker_gather(const qp_learner *learner, qp_worker *worker, const qp_examples *examples,
                      const size_t *order, size_t first, size_t count, const uint64_t *seed)
{
    qp_batch *batch = &worker->batch;
    batch->count = count;
    for (size_t i = 0; i < count; i++) {
        size_t index = order ? order[first + i] : first + i;
        qp_random random = qp_random_start(seed ? *seed : 0, index);
        batch->is_bound[i] = examples->gather(examples->source, index, seed ? &random : NULL,
                                              batch->x + i * qp_input_size(&learner->shape),
                                              batch->target + i * qp_output_size(&learner->shape));
    }
}

double qp_learner_loss(const qp_learner *learner, qp_worker *workers, size_t jobs,
                       const qp_examples *examples)
{
    size_t at_once = learner->kind->at_once;
#pragma omp parallel for num_threads((int)jobs)
    for (size_t job = 0; job < jobs; job++) {
        qp_worker worker = workers[job];
        worker.batch.gradient = NULL;
        worker.batch.squares = 0;
        size_t end = examples->count * (job + 1) / jobs;
        for (size_t first = examples->count * job / jobs; first < end; first += at_once) {
            qp_worker_gather(learner, &worker, examples, NULL, first, QP_MIN(at_once, end - first),
                             NULL);
            qp_worker_pass(learner, &worker);
        }
        workers[job].batch.squares = worker.batch.squares;
    }
    double squares = 0;
    for (size_t job = 0; job < jobs; job++)
        squares += workers[job].batch.squares;
    return squares / (double)(examples->count * qp_output_size(&learner->shape));
}

void qp_batch_settle(qp_batch *batch, size_t at, size_t size, float *outputs, size_t stride)
{
    for (size_t i = 0; i < size; i++) {
        float *output = &outputs[i * stride];
        batch->y[at * size + i] = *output;
        if (!batch->target)
            continue;
        *output -= batch->target[at * size + i];
        if (batch->is_bound[at] && *output > 0)
            *output = 0;
        batch->squares += (double)*output * *output;
    }
}
