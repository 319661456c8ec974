#include "base/random.h"

#include <math.h>

static uint64_t mix(uint64_t z)
{
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

qp_random qp_random_start(uint64_t seed, uint64_t stream)
{
    return (qp_random){mix(mix(seed + 1) + stream)};
}

uint64_t qp_random_bits(qp_random *random)
{
    random->state += 0x9e3779b97f4a7c15U;
    return mix(random->state);
}

double qp_random_uniform(qp_random *random, double low, double high)
{
    return low + (high - low) * ((double)(qp_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

double qp_random_normal(qp_random *random)
{
    double radius = sqrt(-2 * log(qp_random_uniform(random, 0, 1)));
    return radius * cos(qp_random_uniform(random, 0, 2 * M_PI));
}

size_t qp_random_below(qp_random *random, size_t bound)
{
    return (size_t)(qp_random_bits(random) % bound);
}

void qp_random_shuffle(qp_random *random, size_t *order, size_t count, size_t chosen)
{
    for (size_t i = 0; i < chosen && i < count; i++) {
        size_t j = i + qp_random_below(random, count - i), kept = order[i];
        order[i] = order[j];
        order[j] = kept;
    }
}

/* FNV-1a, then mixed. */
uint64_t qp_hash(uint64_t hash, const void *data, size_t length)
{
    const unsigned char *bytes = data;
    hash ^= 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ bytes[i]) * 0x100000001b3U;
    return mix(hash);
}
