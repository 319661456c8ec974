/* Trains any network by Adam (Kingma and Ba 2015), halving the rate on a plateau and keeping the
 * weights that validate best. */
#pragma once

#include "learn/learner.h"

/* Both suit qp_kind's `fit`. The second descends the root of the mean squared error. */
qp_status qp_descend(qp_learner *learner, qp_training *training, qp_error *err);
qp_status qp_descend_root(qp_learner *learner, qp_training *training, qp_error *err);

/* The same for each member of an ensemble, whose parameters lie one after another. */
qp_status qp_descend_each(qp_learner *learner, qp_training *training, qp_error *err);

/* What a checkpoint holds beyond the best model. Arrays are laid out as the parameters. */
typedef struct {
    float *best, *momentum, *variance;
    double rate, best_loss, updates;
    double stale; /* epochs since the loss last fell by a thousandth */
} qp_descent;

qp_status qp_checkpoint_save(const qp_learner *learner, const qp_training *training,
                             const qp_descent *descent, qp_error *err);
/* Does nothing where the file does not exist. Refuses one of other data or another model. */
qp_status qp_checkpoint_resume(qp_learner *learner, qp_training *training, qp_descent *descent,
                               qp_error *err);
