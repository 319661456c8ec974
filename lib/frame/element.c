#include "frame/element.h"

static const float PLACE[QP_SECTIONS] = {0, 0.17267316F, 0.5F, 0.82732684F, 1};
static const float WEIGHT[QP_SECTIONS] = {0.05F, 49.0F / 180, 16.0F / 45, 49.0F / 180, 0.05F};

/* Loops here run over two to twelve entries that are known when compiling. */
#define EACH(i, from, to) _Pragma("GCC unroll 12") for (int i = (from); i < (to); i++)

void qp_element_create(qp_element *element, const qp_model *model, const qp_member *const *members,
                       int live, qp_arena *arena)
{
    int axes = element->axes = members[0]->axes;
    qp_fibres_create(&element->fibres, &model->frame, members, arena);
    for (int s = 0; s < QP_SECTIONS; s++)
        qp_section_create(&element->sections[s], &element->fibres, arena);
    for (int lane = 0; lane < QP_LANES; lane++) {
        const qp_member *member = members[lane];
        double length = member->length, stiffness[QP_MAX_ROWS][QP_MAX_ROWS];
        qp_member_stiffness(model, member, stiffness);
        element->length[lane] = (float)length;
        element->weight[lane] = lane < live ? (float)length : 0;
        element->midspan_moment[lane] = (float)(member->line_load * length * length / 8);
        for (int i = 0; i < QP_ROWS(axes); i++) {
            for (int k = 0; k < QP_ENDS(axes); k++)
                element->row[i][k][lane] = (float)member->row[i][k];
            for (int j = 0; j < QP_ROWS(axes); j++)
                element->damping[i][j][lane] = (float)(model->stiffness_damping * stiffness[i][j]);
        }
        for (int i = 0; i < QP_SIDE(axes); i++) {
            element->elastic[i][lane] = (float)member->elastic[i];
            element->per_axial[i][lane] = (float)member->per_axial[i];
        }
    }
}

/* Entry (i, j) of a symmetric matrix that holds its upper triangle. */
#define SYMMETRIC(matrix, i, j) (matrix)[QP_MIN(i, j)][QP_MAX(i, j)]

/* Inverts a symmetric positive definite matrix in place, by sweeping. */
QP_INLINE void invert(qp_vf a[QP_MAX_BASIC][QP_MAX_BASIC], int size)
{
    EACH (k, 0, size) {
        qp_vf per_pivot = 1 / a[k][k], ratio[QP_MAX_BASIC];
        EACH (i, 0, size)
            ratio[i] = SYMMETRIC(a, i, k) * per_pivot;
        EACH (i, 0, size)
            EACH (j, i, size)
                if (i != k && j != k)
                    a[i][j] -= ratio[i] * SYMMETRIC(a, j, k);
        EACH (i, 0, size)
            SYMMETRIC(a, i, k) = i == k ? -per_pivot : ratio[i];
    }
    EACH (i, 0, size)
        EACH (j, i, size)
            a[i][j] = -a[i][j];
}

/* Basic force j gives the section force `component(j)`, times `share(j, place)`. */
QP_INLINE int component(int j)
{
    return (j + 1) / 2;
}

QP_INLINE float share(int j, float place)
{
    return j == 0 ? 1 : j % 2 ? place - 1 : place;
}

QP_INLINE void interpolate(const qp_vf *basic, float place, qp_vf *force, int axes)
{
    force[0] = basic[0];
    EACH (i, 1, axes + 1)
        force[i] = (place - 1) * basic[2 * i - 1] + place * basic[(ptrdiff_t)2 * i];
}

QP_INLINE void basic_forces(const qp_element *element, const qp_vf *deformation, qp_vf *force,
                            int axes)
{
    EACH (i, 0, QP_BASIC(axes)) {
        force[i] = qp_splat(0);
        EACH (j, 0, QP_BASIC(axes))
            force[i] += SYMMETRIC(element->stiffness, i, j) * (deformation[j] - element->rest[j]);
    }
}

QP_INLINE void move_section(qp_station *station, const qp_pass *pass, const qp_vf *force, int axes)
{
    qp_vf *deformation = station->deformation[pass->trial];
    EACH (i, 0, axes + 1) {
        if (pass->move == QP_ADVANCE) {
            qp_vf target = station->rest[i];
            EACH (j, 0, axes + 1)
                target += SYMMETRIC(station->flexibility, i, j) * force[j];
            station->change[i] = target - deformation[i];
            deformation[i] = target;
        } else if (pass->move == QP_RETREAT) {
            deformation[i] -= pass->retreat * station->change[i];
        } else {
            deformation[i] = station->deformation[!pass->trial][i];
        }
    }
}

/* Linearises the sections about their trial state, and the element about them. Each section's
 * forces lose the span's load, which leaves the part that the basic forces must balance. */
QP_INLINE void linearise(qp_element *element, const qp_pass *pass, qp_resultants *resultants,
                         int axes)
{
    qp_vf flexibility[QP_MAX_BASIC][QP_MAX_BASIC], rest[QP_MAX_BASIC];
    EACH (j, 0, QP_BASIC(axes)) {
        rest[j] = qp_splat(0);
        EACH (k, j, QP_BASIC(axes))
            flexibility[j][k] = qp_splat(0);
    }
    EACH (s, 0, QP_SECTIONS) {
        qp_station *station = &element->stations[s];
        qp_vf f[QP_MAX_BASIC][QP_MAX_BASIC], *force = resultants[s].force;
        force[1] -= 4 * PLACE[s] * (1 - PLACE[s]) * pass->gravity * element->midspan_moment;
        EACH (i, 0, axes + 1)
            EACH (j, i, axes + 1)
                f[i][j] = resultants[s].tangent[i][j];
        invert(f, axes + 1);
        EACH (i, 0, axes + 1) {
            qp_vf unloaded = station->deformation[pass->trial][i];
            EACH (j, 0, axes + 1)
                unloaded -= SYMMETRIC(f, i, j) * force[j];
            station->rest[i] = unloaded;
            EACH (j, i, axes + 1)
                station->flexibility[i][j] = f[i][j];
        }
        EACH (j, 0, QP_BASIC(axes)) {
            float weight = WEIGHT[s] * share(j, PLACE[s]);
            rest[j] += weight * station->rest[component(j)];
            EACH (k, j, QP_BASIC(axes))
                flexibility[j][k] += weight * share(k, PLACE[s]) * f[component(j)][component(k)];
        }
    }
    invert(flexibility, QP_BASIC(axes));
    qp_vf per_length = 1 / element->length;
    EACH (j, 0, QP_BASIC(axes)) {
        element->rest[j] = rest[j] * element->length;
        EACH (k, j, QP_BASIC(axes))
            element->stiffness[j][k] = flexibility[j][k] * per_length;
    }
}

QP_INLINE void add_unbalance(const qp_element *element, qp_pass *pass, const qp_vf *basic,
                             const qp_resultants *resultants, int axes)
{
    qp_vf energy = {0}, slope = {0};
    EACH (s, 0, QP_SECTIONS) {
        const qp_station *station = &element->stations[s];
        qp_vf lacking[3];
        interpolate(basic, PLACE[s], lacking, axes);
        EACH (i, 0, axes + 1)
            lacking[i] -= resultants[s].force[i];
        EACH (i, 0, axes + 1) {
            qp_vf weighted = WEIGHT[s] * lacking[i], strain = {0};
            EACH (j, 0, axes + 1)
                strain += SYMMETRIC(station->flexibility, i, j) * lacking[j];
            energy += weighted * strain;
            slope += weighted * station->change[i];
        }
    }
    pass->energy += element->weight * energy;
    pass->slope += element->weight * slope;
}

QP_INLINE void evaluate(qp_element *element, qp_pass *pass, const qp_vf *displacement,
                        const qp_vf *velocity, qp_vf *end_force, int axes)
{
    qp_vf deformation[QP_MAX_ROWS], rate[QP_MAX_ROWS], force[QP_MAX_ROWS];
    EACH (i, 0, QP_ROWS(axes)) {
        deformation[i] = rate[i] = qp_splat(0);
        EACH (k, 0, QP_ENDS(axes)) {
            deformation[i] += element->row[i][k] * displacement[k];
            rate[i] += element->row[i][k] * velocity[k];
        }
    }
    basic_forces(element, deformation, force, axes);
    EACH (s, 0, QP_SECTIONS) {
        qp_vf section_force[3];
        interpolate(force, PLACE[s], section_force, axes);
        move_section(&element->stations[s], pass, section_force, axes);
    }
    qp_resultants resultants[QP_SECTIONS];
    for (int s = 0; s < QP_SECTIONS; s++)
        qp_section_try(&element->fibres, &element->sections[s], pass->trial,
                       element->stations[s].deformation[pass->trial], &resultants[s]);
    linearise(element, pass, resultants, axes);
    basic_forces(element, deformation, force, axes);
    add_unbalance(element, pass, force, resultants, axes);

    element->axial_force = force[0];
    EACH (i, 0, QP_SIDE(axes))
        force[QP_BASIC(axes) + i] = (element->elastic[i] + element->per_axial[i] * force[0]) *
                                    deformation[QP_BASIC(axes) + i];
    EACH (i, 0, QP_ROWS(axes))
        EACH (j, 0, QP_ROWS(axes))
            if (i == j ||
                (i < QP_BASIC(axes) && j < QP_BASIC(axes) && component(i) == component(j)))
                force[i] += element->damping[i][j] * rate[j];
    EACH (k, 0, QP_ENDS(axes)) {
        qp_vf sum = {0};
        EACH (i, 0, QP_ROWS(axes))
            sum += element->row[i][k] * force[i];
        end_force[k] = sum;
    }
}

void qp_element_evaluate(qp_element *element, qp_pass *pass, const qp_vf *displacement,
                         const qp_vf *velocity, qp_vf *force)
{
    if (element->axes == 1)
        evaluate(element, pass, displacement, velocity, force, 1);
    else
        evaluate(element, pass, displacement, velocity, force, 2);
}

void qp_element_commit(qp_element *element, int trial)
{
    for (int s = 0; s < QP_SECTIONS; s++)
        if (element->sections[s].crushed | element->sections[s].turned)
            qp_section_commit(&element->fibres, &element->sections[s],
                              element->stations[s].deformation[trial]);
}

void qp_element_tangent(const qp_element *element, float per_velocity,
                        qp_vf tangent[QP_MAX_ROWS][QP_MAX_ROWS])
{
    int basic = QP_BASIC(element->axes), rows = QP_ROWS(element->axes);
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < rows; j++) {
            tangent[i][j] = per_velocity * element->damping[i][j];
            if (i < basic && j < basic)
                tangent[i][j] += SYMMETRIC(element->stiffness, i, j);
        }
        if (i >= basic)
            tangent[i][i] +=
                element->elastic[i - basic] + element->per_axial[i - basic] * element->axial_force;
    }
}
