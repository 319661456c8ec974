/* nltha: the nonlinear response of each motion's frame. */
#include "frame/shake.h"
#include "stream/map.h"

typedef struct {
    bool history, stories;
    long substeps;
} settings;

static const qp_option options[] = {
    {"history", QP_FLAG(settings, history), .help = "write the response in time"},
    {"stories", QP_FLAG(settings, stories), .help = "write a row, or a series, for each storey"},
    {"substeps", QP_INTEGER(settings, substeps, 1, 100), .fallback = "1",
     .help = "divide each of the record's steps"},
    {0},
};

static qp_status analyse(qp_item *motion, qp_output *output, const void *context, qp_error *err)
{
    const settings *set = context;
    QP_SCOPED(qp_model_free) qp_model model = {0};
    QP_SCOPED(qp_response_free) qp_frame_response response = {0};
    qp_ground ground;
    QP_TRY(qp_model_read(&model, motion, err));
    QP_TRY(qp_ground_read(motion, &model, &ground, err));
    QP_TRY(qp_response_create(&response, &model, ground.length, set->history, err));
    QP_TRY(qp_shake(&model, &ground, (size_t)set->substeps, &response, err));
    if (!qp_item_key(motion, "t1"))
        QP_TRY(qp_item_add_number(motion, "t1", model.periods[0], err));
    return qp_response_write(&response, set->stories, motion, output, err);
}

static qp_status run(qp_cli *cli, void *set, qp_error *err)
{
    return qp_map(cli, analyse, set, err);
}

int main(int argc, char **argv)
{
    static const qp_command command = {
        .name = "nltha",
        .summary = "Nonlinear time-history analysis of reinforced-concrete frames",
        .example = "gm-synth --binary | pair <(frame-sample --count 2) | nltha",
        .options = options,
        .traits = QP_TABLE_FILTER | QP_USES_CORES,
        .run = run,
    };
    return qp_cli_main(&command, &(settings){0}, argc, argv);
}
