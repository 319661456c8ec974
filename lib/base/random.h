/* Seeded random numbers (SplitMix64; Steele, Lea and Flood 2014) and hashes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} qp_random;

/* Streams of one seed are independent, so work can be divided without changing any draw. */
qp_random qp_random_start(uint64_t seed, uint64_t stream);
uint64_t qp_random_bits(qp_random *random);
/* In (low, high). */
double qp_random_uniform(qp_random *random, double low, double high);
double qp_random_normal(qp_random *random);
size_t qp_random_below(qp_random *random, size_t bound);
/* Moves a uniform sample of `chosen` entries to the front. */
void qp_random_shuffle(qp_random *random, size_t *order, size_t count, size_t chosen);

uint64_t qp_hash(uint64_t hash, const void *data, size_t length);
