#include "frame/layout.h"

enum { PLANE_LAYERS = 10, SPACE_STRIPS = 6 };

typedef struct {
    double centre, thickness;
} strip;

/* Strips 0 to count - 1 divide the core; the next two are the cover on either face. */
static strip strip_of(double size, double cover, size_t at, size_t count)
{
    double core = size - 2 * cover, n = (double)count;
    if (at < count)
        return (strip){core * (((double)at + 0.5) / n - 0.5), core / n};
    return (strip){(at == count ? -1 : 1) * (size - cover) / 2, cover};
}

static void add_point(qp_layout *layout, double y, double z, double core, double cover)
{
    size_t at = layout->points++;
    layout->concrete[at].y = y;
    layout->concrete[at].z = z;
    layout->concrete[at].core = core;
    layout->concrete[at].cover = cover;
    layout->core_points += core > 0;
}

static void lay_in_layers(const qp_frame *frame, const qp_member *member, qp_layout *layout)
{
    const qp_profile *profile = &member->profile;
    size_t layers = frame->is_space ? SPACE_STRIPS : PLANE_LAYERS;
    for (size_t i = 0; i < layers + 2; i++) {
        strip layer = strip_of(profile->depth, frame->cover, i, layers);
        double core_width = i < layers ? profile->width - 2 * frame->cover : 0;
        add_point(layout, layer.centre, 0, layer.thickness * core_width,
                  layer.thickness * (profile->width - core_width));
    }
    double steel = profile->rho * profile->depth * profile->width;
    double arm = profile->depth / 2 - frame->cover, share = member->is_column ? 3.0 / 8 : 0.5;
    layout->bars[layout->bar_count++] = (qp_fibre){-arm, 0, share * steel};
    layout->bars[layout->bar_count++] = (qp_fibre){arm, 0, share * steel};
    if (member->is_column)
        layout->bars[layout->bar_count++] = (qp_fibre){0, 0, steel / 4};
}

static void lay_in_grid(const qp_frame *frame, const qp_profile *profile, qp_layout *layout)
{
    for (int core = 1; core >= 0; core--)
        for (size_t i = 0; i < SPACE_STRIPS + 2; i++)
            for (size_t j = 0; j < SPACE_STRIPS + 2; j++) {
                strip y = strip_of(profile->depth, frame->cover, i, SPACE_STRIPS);
                strip z = strip_of(profile->width, frame->cover, j, SPACE_STRIPS);
                double area = y.thickness * z.thickness;
                if ((i < SPACE_STRIPS && j < SPACE_STRIPS) == core)
                    add_point(layout, y.centre, z.centre, core * area, (1 - core) * area);
            }
    double area = profile->rho * profile->depth * profile->width / QP_MAX_BARS;
    for (int y = -1; y <= 1; y++)
        for (int z = -1; z <= 1; z++)
            if (y || z)
                layout->bars[layout->bar_count++] =
                    (qp_fibre){y * (profile->depth / 2 - frame->cover),
                               z * (profile->width / 2 - frame->cover), area};
}

void qp_section_layout(const qp_frame *frame, const qp_member *member, qp_layout *layout)
{
    layout->points = layout->core_points = layout->bar_count = 0;
    if (member->axes == 1)
        lay_in_layers(frame, member, layout);
    else
        lay_in_grid(frame, &member->profile, layout);
}
