/* Trains the members of an ensemble side by side, each from a seed of its own. */
#include "learn/descent.h"

static qp_status train_member(qp_learner *learner, qp_training *training, size_t member,
                              qp_error *err)
{
    QP_SCOPED(qp_learner_free) qp_learner lone = {learner->kind, .shape = learner->shape};
    lone.shape.members = 1;
    qp_cli cli = {.jobs = 1,
                  .seed = training->cli->seed + (long)(member << 32),
                  .progress_at = member ? __builtin_inf() : training->cli->progress_at,
                  .command = training->cli->command};
    QP_SCOPED(qp_training_free)
    qp_training own = {training->train, training->valid, .schedule = training->schedule,
                       .cli = &cli};
    QP_TRY(qp_learner_build(&lone, err));
    QP_TRY(qp_descend(&lone, &own, err));
    memcpy(learner->parameters.values + member * lone.parameters.size, lone.parameters.values,
           lone.parameters.size * sizeof(float));
    if (member == 0) {
        training->cli->progress_shown |= cli.progress_shown;
        training->history = own.history;
        own.history = (qp_doubles){0};
    }
    return QP_OK;
}

qp_status qp_descend_each(qp_learner *learner, qp_training *training, qp_error *err)
{
    long members = learner->shape.members;
    if (members < 2)
        return qp_descend(learner, training, err);
    qp_status status = QP_OK;
#pragma omp parallel for schedule(dynamic) num_threads((int)QP_MIN(training->cli->jobs, members))
    for (long m = 0; m < members; m++) {
        qp_error own = {0};
        qp_status ended = train_member(learner, training, (size_t)m, &own);
#pragma omp critical
        if (ended != QP_OK)
            status = qp_fail(err, "%s", own.message);
        else if (m == 0 && *own.notes)
            qp_note(err, "%.*s", (int)strcspn(own.notes, "\n"), own.notes);
    }
    return status;
}
