/* Numbers as text. The locale is never set, so it never matters. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define QP_GRAVITY 9.80665 /* m/s2 */

enum { QP_NUMBER_SIZE = 32 };

/* Reads a finite decimal number at `text`. Returns its end, or NULL. */
const char *qp_number_scan(const char *text, double *value);
/* True where all of `text` is one such number. */
bool qp_number_parse(const char *text, double *value);
/* Ten significant digits, in the style of %g; NaN is empty. Returns the length. */
size_t qp_number_format(double value, char text[QP_NUMBER_SIZE]);
/* The value that qp_number_format's text reads back as. */
double qp_number_round(double value);
/* Within a relative 1e-6. */
bool qp_number_same(double a, double b);
/* Rounds `count` values into bytes that need not be aligned. */
void qp_numbers_round(const double *values, size_t count, void *rounded);
