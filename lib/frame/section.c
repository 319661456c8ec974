#include "frame/section.h"

/* Softening ends after this much crushing (m) over an end point's share of the length. */
static const float COVER_CRUSHING = 0.0033F, CORE_CRUSHING = 0.007F, END_WEIGHT = 0.05F;

static qp_concrete define_concrete(const qp_frame *frame, double strength, float crushing,
                                   qp_vf length)
{
    qp_vf peak_strain = qp_splat((float)(-2 * strength / frame->ec));
    return qp_concrete_define(qp_splat((float)-strength), peak_strain,
                              peak_strain - crushing / (END_WEIGHT * length));
}

void qp_fibres_create(qp_fibres *fibres, const qp_frame *frame, const qp_member *const *members,
                      qp_arena *arena)
{
    qp_layout layout;
    qp_section_layout(frame, members[0], &layout); /* a column, if there is any: the most bars */
    *fibres = (qp_fibres){
        .axes = members[0]->axes,
        .points = layout.points,
        .core_points = layout.core_points,
        .bar_count = layout.bar_count,
        .steel = {(float)frame->es, (float)(frame->fy / frame->es), (float)frame->hardening},
        .places = QP_NEW(arena, struct qp_place, layout.points + layout.bar_count),
    };
    qp_vf length = {0};
    for (int lane = 0; lane < QP_LANES && fibres->places; lane++) {
        length[lane] = (float)members[lane]->length;
        qp_section_layout(frame, members[lane], &layout);
        struct qp_place *place = fibres->places;
        for (size_t i = 0; i < layout.points; i++, place++) {
            place->y[lane] = (float)layout.concrete[i].y;
            place->z[lane] = (float)layout.concrete[i].z;
            place->core[lane] = (float)layout.concrete[i].core;
            place->cover[lane] = (float)layout.concrete[i].cover;
        }
        for (size_t i = 0; i < layout.bar_count; i++, place++) {
            place->y[lane] = (float)layout.bars[i].y;
            place->z[lane] = (float)layout.bars[i].z;
            place->core[lane] = (float)layout.bars[i].area;
        }
    }
    fibres->cover = define_concrete(frame, frame->fc, COVER_CRUSHING, length);
    fibres->core = define_concrete(frame, frame->confinement * frame->fc, CORE_CRUSHING, length);
}

void qp_section_create(qp_section *section, const qp_fibres *fibres, qp_arena *arena)
{
    *section = (qp_section){.concrete = QP_NEW(arena, qp_point_state, fibres->points),
                            .bars = QP_NEW(arena, qp_steel_state, fibres->bar_count)};
    if (arena->failed)
        return;
    for (size_t i = 0; i < fibres->points; i++) {
        section->concrete[i].core.slope = fibres->core.modulus;
        section->concrete[i].cover.slope = fibres->cover.modulus;
    }
    for (size_t i = 0; i < fibres->bar_count; i++)
        qp_steel_start(&fibres->steel, &section->bars[i]);
}

QP_INLINE qp_vf strain_at(const struct qp_place *place, const qp_vf *deformation, int axes)
{
    qp_vf strain = deformation[0] - place->y * deformation[1];
    if (axes == 2)
        strain -= place->z * deformation[2];
    return strain;
}

QP_INLINE void add_fibre(qp_resultants *sum, const struct qp_place *place, qp_response fibre,
                         int axes)
{
    qp_vf about_y = fibre.tangent * place->y;
    sum->force[0] += fibre.stress;
    sum->force[1] -= fibre.stress * place->y;
    sum->tangent[0][0] += fibre.tangent;
    sum->tangent[0][1] -= about_y;
    sum->tangent[1][1] += about_y * place->y;
    if (axes == 1)
        return;
    qp_vf about_z = fibre.tangent * place->z;
    sum->force[2] -= fibre.stress * place->z;
    sum->tangent[0][2] -= about_z;
    sum->tangent[1][2] += about_y * place->z;
    sum->tangent[2][2] += about_z * place->z;
}

QP_INLINE qp_response times(qp_response response, qp_vf area)
{
    return (qp_response){response.stress * area, response.tangent * area};
}

QP_INLINE qp_response try_point(const qp_fibres *fibres, const struct qp_place *place,
                                qp_point_state *point, int trial, qp_vf strain,
                                const qp_vi *crushing, bool has_core, bool has_cover)
{
    qp_response core, cover;
    if (has_core)
        core = times(qp_concrete_try(&fibres->core, &point->core, trial, strain, crushing),
                     place->core);
    if (has_cover)
        cover = times(qp_concrete_try(&fibres->cover, &point->cover, trial, strain, crushing),
                      place->cover);
    if (has_core && has_cover)
        return (qp_response){core.stress + cover.stress, core.tangent + cover.tangent};
    return has_core ? core : cover;
}

QP_INLINE uint64_t try_concrete(const qp_fibres *fibres, qp_point_state *restrict points, int trial,
                                const qp_vf *deformation, qp_resultants *sum, int axes,
                                bool has_core)
{
    bool has_cover = !has_core || axes == 1;
    size_t end = has_core ? fibres->core_points : fibres->points;
    const struct qp_place *restrict places = fibres->places;
    uint64_t crushed = 0;
    for (size_t i = has_core ? 0 : fibres->core_points; i < end; i++) {
        qp_vf strain = strain_at(&places[i], deformation, axes);
        if (!qp_any(strain <= 0)) {
            if (has_core)
                qp_concrete_open(&points[i].core, trial);
            if (has_cover)
                qp_concrete_open(&points[i].cover, trial);
            continue;
        }
        qp_vi crushing = strain < points[i].least;
        qp_response fibre;
        if (__builtin_expect(qp_any(crushing), 0)) {
            crushed |= (uint64_t)1 << i;
            fibre = try_point(fibres, &places[i], &points[i], trial, strain, &crushing, has_core,
                              has_cover);
        } else {
            fibre =
                try_point(fibres, &places[i], &points[i], trial, strain, NULL, has_core, has_cover);
        }
        add_fibre(sum, &places[i], fibre, axes);
    }
    return crushed;
}

QP_INLINE void try_section(const qp_fibres *fibres, qp_section *section, int trial,
                           const qp_vf *given, qp_resultants *resultants, int axes)
{
    qp_vf deformation[3] = {given[0], given[1], given[axes]};
    qp_resultants sum = {0};
    uint64_t turned = 0;
    for (size_t i = 0; i < fibres->bar_count; i++) {
        const struct qp_place *place = &fibres->places[fibres->points + i];
        bool turns;
        qp_response bar = qp_steel_try(&fibres->steel, &section->bars[i], trial,
                                       strain_at(place, deformation, axes), &turns);
        turned |= (uint64_t)turns << i;
        add_fibre(&sum, place, times(bar, place->core), axes);
    }
    section->turned = turned;
    section->crushed =
        try_concrete(fibres, section->concrete, trial, deformation, &sum, axes, true) |
        try_concrete(fibres, section->concrete, trial, deformation, &sum, axes, false);
    for (int i = 0; i <= axes; i++) {
        resultants->force[i] = sum.force[i];
        for (int j = i; j <= axes; j++)
            resultants->tangent[i][j] = sum.tangent[i][j];
    }
}

void qp_section_try(const qp_fibres *fibres, qp_section *section, int trial,
                    const qp_vf *deformation, qp_resultants *resultants)
{
    if (fibres->axes == 1)
        try_section(fibres, section, trial, deformation, resultants, 1);
    else
        try_section(fibres, section, trial, deformation, resultants, 2);
}

void qp_section_commit(const qp_fibres *fibres, qp_section *section, const qp_vf *deformation)
{
    for (uint64_t left = section->turned; left; left &= left - 1) {
        qp_steel_state *bar = &section->bars[__builtin_ctzll(left)];
        bar->branch = bar->turned;
    }
    for (uint64_t left = section->crushed; left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctzll(left);
        qp_point_state *point = &section->concrete[i];
        point->least =
            qp_min(point->least, strain_at(&fibres->places[i], deformation, fibres->axes));
        qp_concrete_crush(&fibres->core, &point->core, point->least);
        qp_concrete_crush(&fibres->cover, &point->cover, point->least);
    }
}
