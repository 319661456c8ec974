/* Where a section's fibres lie. y runs through the depth and z across the width, from the centre.
 */
#pragma once

#include "frame/model.h"

enum { QP_MAX_POINTS = 64, QP_MAX_BARS = 8 };

typedef struct {
    double y, z, area;
} qp_fibre;

/* A point of concrete carries core, cover, or in a layer both. Those with core come first. */
typedef struct {
    size_t points, core_points, bar_count;
    struct {
        double y, z, core, cover; /* m; areas */
    } concrete[QP_MAX_POINTS];
    qp_fibre bars[QP_MAX_BARS];
} qp_layout;

void qp_section_layout(const qp_frame *frame, const qp_member *member, qp_layout *layout);
