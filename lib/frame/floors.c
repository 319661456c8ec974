#include "frame/floors.h"

static size_t block_size(const qp_floors *floors)
{
    return floors->width * floors->stride;
}

void qp_floors_create(qp_floors *floors, size_t count, size_t width, qp_arena *arena)
{
    *floors = (qp_floors){.count = count, .width = width, .stride = qp_vectors(width) * QP_LANES};
    size_t size = count * block_size(floors);
    floors->own = QP_NEW(arena, float, 3 * size + block_size(floors));
    if (!floors->own)
        return;
    floors->coupling = floors->own + size;
    floors->transposed = floors->coupling + size;
    floors->scratch = floors->transposed + size;
}

void qp_floors_clear(qp_floors *floors)
{
    memset(floors->own, 0, 2 * floors->count * block_size(floors) * sizeof(float));
}

size_t qp_floors_entry(const qp_floors *floors, size_t i, size_t j)
{
    size_t row_floor = i / floors->stride, column_floor = j / floors->stride;
    if (row_floor >= floors->count || column_floor > row_floor)
        return (size_t)(floors->scratch - floors->own);
    size_t block = row_floor + (row_floor == column_floor ? 0 : floors->count);
    return block * block_size(floors) + i % floors->stride * floors->stride + j % floors->stride;
}

/* Gauss-Jordan, in place and without exchanges. */
static size_t invert(float *block, size_t width, size_t stride)
{
    size_t negative = 0;
    qp_vi lanes;
    for (int i = 0; i < QP_LANES; i++)
        lanes[i] = i;
    for (size_t k = 0; k < width; k++) {
        qp_vf *pivot_row = (qp_vf *)(block + k * stride);
        float pivot = block[k * stride + k], per_pivot = 1 / pivot;
        size_t home = k / QP_LANES, vectors = stride / QP_LANES;
        qp_vi is_k = lanes == (int32_t)(k % QP_LANES);
        negative += !(pivot > 0);
        pivot_row[home] = qp_select(is_k, qp_splat(1), pivot_row[home]);
        for (size_t v = 0; v < vectors; v++)
            pivot_row[v] *= per_pivot;
        for (size_t i = 0; i < width; i++) {
            qp_vf *row = (qp_vf *)(block + i * stride);
            float factor = block[i * stride + k];
            if (i == k || factor == 0)
                continue;
            row[home] = qp_where(~is_k, row[home]);
            qp_add_multiple((float *)row, -factor, (float *)pivot_row, stride);
        }
    }
    return negative;
}

/* to += sign x sparse x dense */
static void add_product(float *to, float sign, const float *sparse, const float *dense,
                        size_t width, size_t stride)
{
    for (size_t i = 0; i < width; i++)
        for (size_t k = 0; k < width; k++)
            if (sparse[i * stride + k] != 0)
                qp_add_multiple(to + i * stride, sign * sparse[i * stride + k], dense + k * stride,
                                stride);
}

size_t qp_floors_factor(qp_floors *floors)
{
    size_t width = floors->width, stride = floors->stride, size = block_size(floors);
    size_t negative = invert(floors->own, width, stride);
    for (size_t s = 1; s < floors->count; s++) {
        float *own = floors->own + s * size, *coupling = floors->coupling + s * size;
        float *transposed = floors->transposed + s * size, *gain = floors->scratch;
        memset(gain, 0, size * sizeof *gain);
        add_product(gain, 1, coupling, own - size, width, stride);
        for (size_t i = 0; i < width; i++)
            for (size_t j = 0; j < width; j++)
                transposed[j * stride + i] = gain[i * stride + j];
        add_product(own, -1, coupling, transposed, width, stride);
        memcpy(coupling, gain, size * sizeof *gain);
        negative += invert(own, width, stride);
    }
    return negative;
}

/* The sum over k of x[k] times row k, for one vector of columns; widths are multiples of three. */
QP_INLINE qp_vf combine(const float *rows, const float *x, size_t width, size_t stride)
{
    qp_vf a = {0}, b = {0}, c = {0};
    for (size_t k = 0; k < width; k += 3, rows += 3 * stride) {
        a += x[k] * *(const qp_vf *)rows;
        b += x[k + 1] * *(const qp_vf *)(rows + stride);
        c += x[k + 2] * *(const qp_vf *)(rows + 2 * stride);
    }
    return a + b + c;
}

void qp_floors_solve(const qp_floors *floors, const float *load, float *solution)
{
    size_t width = floors->width, stride = floors->stride, size = block_size(floors);
    memcpy(solution, load, floors->count * stride * sizeof *load);
    for (size_t s = 1; s < floors->count; s++) {
        float *y = solution + s * stride;
        for (size_t i = 0; i < stride; i += QP_LANES)
            *(qp_vf *)(y + i) -=
                combine(floors->transposed + s * size + i, y - stride, width, stride);
    }
    for (size_t s = floors->count; s-- > 0;) {
        float *y = solution + s * stride;
        for (size_t i = 0; i < stride; i += QP_LANES) {
            qp_vf x = combine(floors->own + s * size + i, y, width, stride);
            if (s + 1 < floors->count)
                x -= combine(floors->coupling + (s + 1) * size + i, y + stride, width, stride);
            *(qp_vf *)(floors->scratch + i) = x;
        }
        for (size_t i = 0; i < stride; i += QP_LANES)
            *(qp_vf *)(y + i) = *(qp_vf *)(floors->scratch + i);
    }
}
