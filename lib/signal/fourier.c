#include "signal/fourier.h"

#define kiss_fft_scalar float
#include <kissfft/kiss_fftr.h>

static void *plan(int size, int inverse, qp_arena *arena)
{
    size_t bytes = 0;
    kiss_fftr_alloc(size, inverse, NULL, &bytes);
    void *memory = qp_arena_take(arena, bytes, 1);
    return memory ? kiss_fftr_alloc(size, inverse, memory, &bytes) : NULL;
}

qp_status qp_fourier_create(qp_fourier *fourier, size_t length, qp_arena *arena, qp_error *err)
{
    int size = kiss_fftr_next_fast_size_real((int)QP_MAX(length, (size_t)4));
    *fourier = (qp_fourier){.size = (size_t)size,
                            .bins = (size_t)size / 2 + 1,
                            .samples = QP_NEW(arena, float, (size_t)size),
                            .forward = plan(size, 0, arena),
                            .inverse = plan(size, 1, arena)};
    return qp_arena_check(arena, err);
}

void qp_fourier_forward(const qp_fourier *fourier, const double *x, size_t length,
                        float complex *spectrum)
{
    for (size_t i = 0; i < fourier->size; i++)
        fourier->samples[i] = i < length ? (float)x[i] : 0;
    kiss_fftr(fourier->forward, fourier->samples, (kiss_fft_cpx *)spectrum);
}

void qp_fourier_inverse(const qp_fourier *fourier, const float complex *spectrum, double *x,
                        size_t length)
{
    kiss_fftri(fourier->inverse, (const kiss_fft_cpx *)spectrum, fourier->samples);
    for (size_t i = 0; i < length; i++)
        x[i] = fourier->samples[i] / (double)fourier->size;
}
