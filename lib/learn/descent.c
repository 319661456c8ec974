#include "learn/descent.h"

#include <math.h>

static const double MOMENTUM = 0.9, MEMORY = 0.999, MAX_NORM = 5;

typedef struct {
    qp_learner *learner;
    qp_training *training;
    bool descends_root;
    size_t jobs, *order;
    qp_worker *workers;
    double *norms; /* squared, of each job's part of the gradient */
    qp_descent state;
} trainer;

/* A job's share of the parameters, in vectors. */
static size_t part_start(const trainer *run, size_t job)
{
    /* NOLINTNEXTLINE(*DivideZero): there is a job */
    return run->learner->parameters.size / QP_LANES * job / run->jobs;
}

static void find_gradient(trainer *run, size_t job, size_t first, size_t count, uint64_t seed)
{
    qp_worker worker = run->workers[job];
    size_t end = first + count * (job + 1) / run->jobs, at_once = run->learner->kind->at_once;
    worker.batch.squares = 0;
    for (size_t at = first + count * job / run->jobs; at < end; at += at_once) {
        qp_worker_gather(run->learner, &worker, &run->training->train, run->order, at,
                         QP_MIN(at_once, end - at), &seed);
        qp_worker_pass(run->learner, &worker);
    }
    run->workers[job].batch.squares = worker.batch.squares;
}

/* Sums this job's part of all gradients into the first worker's. */
static void sum_gradients(trainer *run, size_t job)
{
    qp_vf *total = (qp_vf *)run->workers[0].batch.gradient, squares = {0};
    size_t first = part_start(run, job), end = part_start(run, job + 1);
    for (size_t other = 1; other < run->jobs; other++) {
        qp_vf *part = (qp_vf *)run->workers[other].batch.gradient;
        for (size_t i = first; i < end; i++) {
            total[i] += part[i];
            part[i] = qp_splat(0);
        }
    }
    for (size_t i = first; i < end; i++)
        squares += total[i] * total[i];
    run->norms[job] = qp_sum(squares);
}

static double batch_squares(const trainer *run)
{
    double squares = 0;
    for (size_t job = 0; job < run->jobs; job++)
        squares += run->workers[job].batch.squares;
    return squares;
}

static void update(trainer *run, size_t job, size_t count, double updates)
{
    double values = (double)(count * qp_output_size(&run->learner->shape)), norm = 0;
    double by_loss =
        run->descends_root ? 1 / sqrt(values * batch_squares(run) + 1e-30) : 2 / values;
    for (size_t other = 0; other < run->jobs; other++)
        norm += run->norms[other];
    float scale = (float)fmin(by_loss, MAX_NORM / sqrt(norm));
    float settled = (float)sqrt(1 - pow(MEMORY, updates)), floor = 1e-8F * settled;
    float rate = (float)(run->state.rate / (1 - pow(MOMENTUM, updates))) * settled;
    double epochs = (double)count / (double)run->training->train.count;
    float kept = (float)(1 - run->learner->kind->decay * epochs * run->state.rate /
                                 run->training->schedule.rate);
    float *restrict gradient = run->workers[0].batch.gradient;
    float *restrict weights = run->learner->parameters.values;
    float *restrict momentum = run->state.momentum, *restrict variance = run->state.variance;
    size_t end = part_start(run, job + 1) * QP_LANES;
    unsigned mode = qp_flush_denormals();
    for (size_t i = part_start(run, job) * QP_LANES; i < end; i++) {
        float slope = scale * gradient[i];
        gradient[i] = 0;
        momentum[i] += (float)(1 - MOMENTUM) * (slope - momentum[i]);
        variance[i] += (float)(1 - MEMORY) * (slope * slope - variance[i]);
        weights[i] = kept * weights[i] - rate * momentum[i] / (sqrtf(variance[i]) + floor);
    }
    qp_restore_denormals(mode);
}

#define EACH_JOB(job)                                                                              \
    _Pragma("omp for schedule(static, 1)") for (size_t job = 0; job < run->jobs; job++)

/* Returns the mean squared error over the epoch's batches. */
static double run_epoch(trainer *run, size_t epoch)
{
    const qp_training *training = run->training;
    size_t count = training->train.count, batch = (size_t)training->schedule.batch;
    size_t batches = (count + batch - 1) / batch;
    qp_random random = qp_random_start((uint64_t)training->cli->seed, epoch);
    for (size_t i = 0; i < count; i++)
        run->order[i] = i;
    qp_random_shuffle(&random, run->order, count, count);
    uint64_t seed = qp_random_bits(&random);
    double squares = 0;
#pragma omp parallel num_threads((int)run->jobs)
    for (size_t b = 0; b < batches; b++) {
        size_t first = b * batch, size = QP_MIN(batch, count - first);
        EACH_JOB (job)
            qp_parameters_reverse(&run->learner->parameters, job, run->jobs);
        EACH_JOB (job)
            find_gradient(run, job, first, size, seed);
        EACH_JOB (job)
            sum_gradients(run, job);
        EACH_JOB (job) {
            update(run, job, size, run->state.updates + (double)b + 1);
            if (job > 0)
                continue;
            squares += batch_squares(run);
            qp_cli_progress(training->cli, "epoch %zu, %zu%%, best validation loss %.4g", epoch,
                            100 * b / batches, run->state.best_loss);
        }
    }
    run->state.updates += (double)batches;
    return squares / (double)(count * qp_output_size(&run->learner->shape));
}

static qp_status prepare(trainer *run, qp_arena *arena, qp_error *err)
{
    qp_learner *learner = run->learner;
    qp_training *training = run->training;
    size_t size = learner->parameters.size;
    if (!training->schedule.batch)
        training->schedule.batch = QP_MIN(QP_MAX((long)training->train.count / 512 * 8, 16), 256);
    /* A thread pays only where its share of a batch outweighs waiting for the others. */
    size_t work = (size_t)training->schedule.batch * (size_t)learner->shape.steps * size;
    run->jobs = QP_MAX(QP_MIN((size_t)training->cli->jobs, work >> 20), (size_t)1);
    run->jobs = QP_MIN(run->jobs, ((size_t)training->schedule.batch + 3) / 4);
    QP_TRY(qp_workers_create(learner, run->jobs, true, arena, &run->workers, err));
    for (size_t job = 0; job < run->jobs; job++)
        run->workers[job].batch.gradient = QP_NEW(arena, float, size);
    run->norms = QP_NEW(arena, double, run->jobs);
    run->order = QP_NEW(arena, size_t, training->train.count);
    run->state = (qp_descent){.best = QP_NEW(arena, float, size),
                              .momentum = QP_NEW(arena, float, size),
                              .variance = QP_NEW(arena, float, size),
                              .rate = training->schedule.rate,
                              .best_loss = INFINITY};
    QP_TRY(qp_arena_check(arena, err));
    qp_random random = qp_random_start((uint64_t)training->cli->seed, 0);
    qp_parameters_draw(&learner->parameters, &random);
    if (learner->kind->prime)
        learner->kind->prime(learner);
    return training->checkpoint ? qp_checkpoint_resume(learner, training, &run->state, err) : QP_OK;
}

static qp_status conclude_epoch(trainer *run, double train_loss, double valid_loss, qp_error *err)
{
    qp_descent *state = &run->state;
    qp_training *training = run->training;
    double row[QP_LOSS_COLUMNS] = {train_loss, valid_loss, state->rate};
    for (int i = 0; i < QP_LOSS_COLUMNS; i++)
        QP_TRY(QP_APPEND(&training->history, row[i], err));
    state->stale = valid_loss < 0.999 * state->best_loss ? 0 : state->stale + 1;
    if (valid_loss < state->best_loss) {
        state->best_loss = valid_loss;
        memcpy(state->best, run->learner->parameters.values,
               run->learner->parameters.size * sizeof(float));
    }
    long plateau = QP_MAX(training->schedule.patience * 3 / 10, 1);
    if (state->stale > 0 && (long)state->stale % plateau == 0)
        state->rate /= 2;
    return training->checkpoint ? qp_checkpoint_save(run->learner, training, state, err) : QP_OK;
}

static qp_status descend(trainer run, qp_error *err)
{
    QP_SCOPED(qp_arena_free) qp_arena arena = {0};
    qp_training *training = run.training;
    QP_TRY(prepare(&run, &arena, err));
    for (size_t epoch = training->history.count / QP_LOSS_COLUMNS + 1;
         epoch <= (size_t)training->schedule.epochs &&
         (long)run.state.stale < training->schedule.patience;
         epoch++) {
        double train_loss = run_epoch(&run, epoch);
        double valid_loss = qp_learner_loss(run.learner, run.workers, run.jobs, &training->valid);
        if (!isfinite(train_loss + valid_loss)) {
            if (isinf(run.state.best_loss))
                return qp_fail(err,
                               "the loss turned NaN or infinite in the first epoch; lower --rate");
            qp_note(err,
                    "the loss turned NaN or infinite in epoch %zu, so training stopped; the "
                    "best weights so far are kept",
                    epoch);
            break;
        }
        if (run.descends_root)
            QP_TRY(conclude_epoch(&run, sqrt(train_loss), sqrt(valid_loss), err));
        else
            QP_TRY(conclude_epoch(&run, train_loss, valid_loss, err));
    }
    memcpy(run.learner->parameters.values, run.state.best,
           run.learner->parameters.size * sizeof(float));
    return QP_OK;
}

qp_status qp_descend(qp_learner *learner, qp_training *training, qp_error *err)
{
    return descend((trainer){.learner = learner, .training = training}, err);
}

qp_status qp_descend_root(qp_learner *learner, qp_training *training, qp_error *err)
{
    return descend((trainer){.learner = learner, .training = training, .descends_root = true}, err);
}
