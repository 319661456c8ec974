#include "modal/modes.h"

#include "signal/samples.h"

#include <math.h>
#include <string.h>

void qp_modes_allocate(qp_modes *modes, size_t count, size_t size, int directions)
{
    modes->size = size;
    modes->count = count;
    modes->directions = directions;
    modes->omega = QP_NEW(&modes->arena, double, count);
    modes->zeta = QP_NEW(&modes->arena, double, count);
    modes->shapes = QP_NEW(&modes->arena, double, count *size);
    for (int d = 0; d < directions; d++)
        modes->participation[d] = QP_NEW(&modes->arena, double, count);
}

void qp_modes_set_rayleigh(qp_modes *modes, double a, double b)
{
    for (size_t k = 0; k < modes->count; k++)
        modes->zeta[k] = (a / modes->omega[k] + b * modes->omega[k]) / 2;
}

void qp_modes_keep(qp_modes *modes, size_t count, double share)
{
    double reached[2] = {0};
    size_t kept = 0;
    for (bool enough = false; !enough && kept < modes->count; kept++) {
        enough = true;
        for (int d = 0; d < modes->directions; d++) {
            reached[d] += pow(modes->participation[d][kept], 2);
            enough &= reached[d] >= (share - 1e-9) * modes->total_mass[d];
        }
    }
    modes->count = count ? QP_MIN(count, kept) : kept;
}

void qp_modes_keep_visible(qp_modes *modes)
{
    size_t kept = 0;
    for (size_t k = 0; k < modes->count; k++) {
        double size = qp_samples_peak(modes->shapes + k * modes->size, modes->size);
        double gain = size * modes->total_mass[0];
        for (int d = 0; d < modes->directions; d++)
            gain = fmax(gain, fabs(modes->participation[d][k]));
        if (gain * size < 1e-5)
            continue;
        modes->omega[kept] = modes->omega[k];
        modes->zeta[kept] = modes->zeta[k];
        for (int d = 0; d < modes->directions; d++)
            modes->participation[d][kept] = modes->participation[d][k];
        memmove(modes->shapes + kept++ * modes->size, modes->shapes + k * modes->size,
                modes->size * sizeof(double));
    }
    modes->count = kept;
}

void qp_modes_free(qp_modes *modes)
{
    qp_arena_free(&modes->arena);
}
