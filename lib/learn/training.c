#include "base/file.h"
#include "learn/learner.h"

#include <math.h>

qp_schedule qp_schedule_complete(qp_schedule given, const qp_kind *kind)
{
    const qp_schedule *usual = &kind->usual;
    return (qp_schedule){given.epochs < 0 ? usual->epochs : given.epochs,
                         given.batch < 0 ? usual->batch : given.batch,
                         given.patience < 0 ? usual->patience : given.patience,
                         isnan(given.rate) ? usual->rate : given.rate};
}

void qp_training_report(const qp_learner *learner, const qp_training *training, qp_error *err)
{
    if (training->is_reported)
        return;
    size_t epochs = training->history.count / QP_LOSS_COLUMNS, best = 0;
    const double *valid_loss = training->history.at + 1;
    for (size_t e = 1; e < epochs; e++)
        best = valid_loss[e * QP_LOSS_COLUMNS] < valid_loss[best * QP_LOSS_COLUMNS] ? e : best;
    char size[64] = "";
    if (learner->parameters.size)
        snprintf(size, sizeof size, " of %zu parameters",
                 qp_parameters_count(&learner->parameters));
    qp_note(err, "%s%s on %zu examples; loss %.4g on %zu others, at epoch %zu of %zu",
            learner->kind->name, size, training->train.count, valid_loss[best * QP_LOSS_COLUMNS],
            training->valid.count, best + 1, epochs);
}

qp_status qp_training_write_loss(const qp_training *training, const char *path, qp_error *err)
{
    QP_SCOPED(qp_list_free) qp_bytes text = {0};
    QP_SCOPED(qp_item_free) qp_item row = {0};
    for (size_t e = 0; e < training->history.count / QP_LOSS_COLUMNS; e++) {
        const double *at = training->history.at + e * QP_LOSS_COLUMNS;
        qp_named values[] = {{"epoch", (double)e + 1},
                             {"train_loss", at[0]},
                             {"valid_loss", at[1]},
                             {"rate", at[2]}};
        qp_item_clear(&row);
        QP_TRY(qp_item_add_numbers(&row, values, QP_COUNT(values), err));
        if (e == 0)
            QP_TRY(qp_csv_put_header(&text, &row, err));
        QP_TRY(qp_csv_put_row(&text, &row, err));
    }
    return qp_file_replace(path, text.at, text.count, err);
}

void qp_training_free(qp_training *training)
{
    qp_list_free(&training->history);
    qp_list_free(&training->series);
}
