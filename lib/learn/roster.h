/* Who trains and who validates, among the rows or series given to train. */
#pragma once

#include "base/index.h"
#include "learn/split.h"

/* Starts zeroed. Members are numbered as they are enrolled. */
typedef struct {
    QP_LIST(uint32_t) recordings;
    QP_LIST(bool) validates;
    size_t valid_count;
    qp_index index;
    qp_bytes label;
} qp_roster;

/* Whether the item may be learned from: its `set` is train or valid, or it has none. */
qp_status qp_roster_admits(const qp_item *item, bool *admitted, qp_error *err);
qp_status qp_roster_enrol(qp_roster *roster, const qp_item *item, qp_error *err);
/* Where none validates, chooses about one in seven: whole recordings if there are several, else
 * single members. A lone member is left to train. */
qp_status qp_roster_settle(qp_roster *roster, long seed, qp_error *err);
void qp_roster_free(qp_roster *roster);
