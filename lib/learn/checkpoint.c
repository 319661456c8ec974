/* A checkpoint is the best model so far, with all that training needs to go on as if unbroken. */
#include "base/file.h"
#include "learn/descent.h"
#include "learn/model_file.h"

#include <string.h>
#include <unistd.h>

static qp_status pack(const qp_learner *learner, const qp_training *training,
                      const qp_descent *descent, qp_safetensors *file, qp_error *err)
{
    const qp_parameters *parameters = &learner->parameters;
    QP_TRY(qp_model_pack(learner, descent->best, file, err));
    QP_TRY(qp_tensors_pack(parameters, "latest.", parameters->values, file, err));
    QP_TRY(qp_tensors_pack(parameters, "momentum.", descent->momentum, file, err));
    QP_TRY(qp_tensors_pack(parameters, "variance.", descent->variance, file, err));
    json_t *history = json_array();
    for (size_t i = 0; i < training->history.count; i++)
        json_array_append_new(history, json_real(training->history.at[i]));
    return qp_safetensors_set(file, "descent",
                              json_pack("[ffffo]", descent->rate, descent->best_loss,
                                        descent->updates, descent->stale, history),
                              err);
}

qp_status qp_checkpoint_save(const qp_learner *learner, const qp_training *training,
                             const qp_descent *descent, qp_error *err)
{
    QP_SCOPED(qp_safetensors_free) qp_safetensors file = {0};
    QP_SCOPED(qp_list_free) qp_bytes bytes = {0};
    QP_TRY(pack(learner, training, descent, &file, err));
    QP_TRY(qp_safetensors_write(&file, &bytes, err));
    return qp_file_replace(training->checkpoint, bytes.at, bytes.count, err);
}

static qp_status resume(qp_learner *learner, qp_training *training, qp_descent *descent,
                        qp_error *err)
{
    QP_SCOPED(qp_safetensors_free) qp_safetensors file = {0}, expected = {0};
    const qp_parameters *parameters = &learner->parameters;
    QP_TRY(qp_model_open(training->checkpoint, &file, err));
    QP_TRY(qp_model_pack(learner, parameters->values, &expected, err));
    static const char *const same[] = {"model", "architecture", "data"};
    for (size_t i = 0; i < QP_COUNT(same); i++)
        if (strcmp(qp_safetensors_text(&file, same[i]), qp_safetensors_text(&expected, same[i])) !=
            0)
            return qp_fail(err,
                           "is a checkpoint of another run: its %s differs; remove it to start "
                           "again",
                           same[i]);
    json_auto_t *state = json_loads(qp_safetensors_text(&file, "descent"), 0, NULL);
    json_t *history;
    if (json_unpack(state, "[FFFFo]", &descent->rate, &descent->best_loss, &descent->updates,
                    &descent->stale, &history) != 0)
        return qp_fail(err, "is a model, not a checkpoint");
    for (size_t i = 0; i < json_array_size(history); i++)
        QP_TRY(QP_APPEND(&training->history, json_number_value(json_array_get(history, i)), err));
    QP_TRY(qp_tensors_unpack(parameters, "", descent->best, &file, err));
    QP_TRY(qp_tensors_unpack(parameters, "latest.", parameters->values, &file, err));
    QP_TRY(qp_tensors_unpack(parameters, "momentum.", descent->momentum, &file, err));
    return qp_tensors_unpack(parameters, "variance.", descent->variance, &file, err);
}

qp_status qp_checkpoint_resume(qp_learner *learner, qp_training *training, qp_descent *descent,
                               qp_error *err)
{
    if (access(training->checkpoint, F_OK) != 0)
        return QP_OK;
    QP_TRY_IN(resume(learner, training, descent, err), err, "%s", training->checkpoint);
    qp_note(err, "resumed from %s after epoch %zu", training->checkpoint,
            training->history.count / QP_LOSS_COLUMNS);
    return QP_OK;
}
