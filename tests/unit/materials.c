/* usage: materials ANSWERS. Concrete and steel against OpenSees along one strain path. */
#include "check.h"
#include "frame/steel.h"
#include "stream/input.h"

int main(int argc, char **argv)
{
    qp_error err = {0};
    QP_SCOPED(qp_items_free) qp_items rows = {0};
    MUST(qp_table_read(argc > 1 ? argv[1] : "", &rows, &err));
    qp_concrete concrete =
        qp_concrete_define(qp_splat(-25e6F), qp_splat(-0.002F), qp_splat(-0.02F));
    qp_concrete_state fibre = {.slope = concrete.modulus};
    qp_steel steel = {200e9F, 0.002F, 0.01F};
    qp_steel_state bar;
    qp_steel_start(&steel, &bar);
    qp_vf least = {0};
    for (size_t i = 0; i < rows.count; i++) {
        double strain, expected[2];
        MUST(qp_item_need_number(&rows.at[i], "strain", &strain, &err));
        MUST(qp_item_need_number(&rows.at[i], "concrete", &expected[0], &err));
        MUST(qp_item_need_number(&rows.at[i], "steel", &expected[1], &err));
        /* Wild trials come first: a rejected one must leave no trace. */
        float trials[] = {-0.05F, 0.05F, (float)strain}, stress[2];
        bool turned;
        for (size_t t = 0; t < QP_COUNT(trials); t++) {
            qp_vi crushing = qp_splat(trials[t]) < least;
            stress[0] =
                qp_concrete_try(&concrete, &fibre, (int)(i % 2), qp_splat(trials[t]), &crushing)
                    .stress[0];
            stress[1] =
                qp_steel_try(&steel, &bar, (int)(i % 2), qp_splat(trials[t]), &turned).stress[0];
        }
        CHECK_NEAR(stress[0], expected[0], 1e-5 * 25e6);
        CHECK_NEAR(stress[1], expected[1], 1e-5 * 400e6);
        least = qp_min(least, qp_splat((float)strain));
        qp_concrete_crush(&concrete, &fibre, least);
        if (turned)
            bar.branch = bar.turned;
    }
    CHECK(rows.count == 360);
    return failures > 0;
}
