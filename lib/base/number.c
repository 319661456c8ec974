#include "base/number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Powers of ten that a double holds exactly: one operation with them rounds correctly. */
enum { EXACT_POWERS = 22, DIGITS = 10 };
static const double power[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *scan_digits(const char *at, uint64_t *digits)
{
    for (; is_digit(*at); at++)
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    return at;
}

const char *qp_number_scan(const char *text, double *value)
{
    const char *first = text + (*text == '-' || *text == '+');
    uint64_t digits = 0;
    const char *at = scan_digits(first, &digits);
    long count = at - first, exponent = 0;
    if (*at == '.') {
        const char *fraction = at + 1;
        at = scan_digits(fraction, &digits);
        exponent = fraction - at;
        count -= exponent;
    }
    if (count == 0)
        return NULL;
    if (*at == 'e' || *at == 'E') {
        const char *start = at + 1 + (at[1] == '-' || at[1] == '+');
        uint64_t stated = 0;
        const char *end = scan_digits(start, &stated);
        if (end > start) {
            long size = end - start > 6 ? 999999 : (long)stated;
            exponent += at[1] == '-' ? -size : size;
            at = end;
        }
    }
    if (count > 19 || digits >> 53 || exponent < -EXACT_POWERS || exponent > EXACT_POWERS) {
        *value = strtod(text, NULL);
        return isfinite(*value) ? at : NULL;
    }
    double size = (double)(int64_t)digits;
    size = exponent < 0 ? size / power[-exponent] : size * power[exponent];
    *value = *text == '-' ? -size : size;
    return at;
}

bool qp_number_parse(const char *text, double *value)
{
    const char *end = qp_number_scan(text, value);
    return end && !*end;
}

/* size ~ digits / 10^places, with ten digits. False outside the range of the exact powers. */
static inline bool ten_digits(double size, double *digits, int *places)
{
    if (!(size >= 1e-12 && size < 1e9))
        return false;
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    int decade = (((int)(bits >> 52) - 1023) * 1233) >> 12; /* 1233 / 4096 = log10(2) */
    *places = DIGITS - 1 - decade;
    *places -= size * power[*places] >= 9999999999.5;
    *digits = nearbyint(size * power[*places]);
    return true;
}

size_t qp_number_format(double value, char text[QP_NUMBER_SIZE])
{
    double rounded;
    int places;
    if (!ten_digits(fabs(value), &rounded, &places)) {
        if (value != 0 && !isnan(value))
            return (size_t)snprintf(text, QP_NUMBER_SIZE, "%.10g", value);
        memcpy(text, value == 0 ? "0" : "\0", 2);
        return value == 0;
    }
    char digits[2 * DIGITS] = {0};
    uint32_t high = (uint32_t)((uint64_t)rounded / 100000);
    uint32_t low = (uint32_t)((uint64_t)rounded % 100000);
    for (int i = 4; i >= 0; i--, high /= 10, low /= 10) {
        digits[i] = (char)('0' + high % 10);
        digits[i + 5] = (char)('0' + low % 10);
    }
    int count = DIGITS, decade = DIGITS - 1 - places;
    while (digits[count - 1] == '0')
        count--;

    char *at = text;
    *at = '-';
    at += value < 0;
    if (decade < 0 && decade >= -4) {
        memcpy(at, "0.000", 6);
        at += 1 - decade;
        memcpy(at, digits, DIGITS);
        at += count;
    } else {
        int whole = decade < 0 ? 1 : decade + 1;
        memcpy(at, digits, DIGITS);
        at[whole] = '.';
        memcpy(at + whole + 1, digits + whole, DIGITS);
        at += count > whole ? count + 1 : whole;
        if (decade < 0) {
            *at++ = 'e';
            *at++ = '-';
            *at++ = (char)('0' + -decade / 10);
            *at++ = (char)('0' + -decade % 10);
        }
    }
    *at = '\0';
    return (size_t)(at - text);
}

double qp_number_round(double value)
{
    double digits;
    int places;
    if (ten_digits(fabs(value), &digits, &places))
        return copysign(digits / power[places], value);
    if (value == 0 || !isfinite(value))
        return value + 0.0; /* -0 becomes 0 */
    char text[QP_NUMBER_SIZE];
    qp_number_format(value, text);
    return strtod(text, NULL);
}

bool qp_number_same(double a, double b)
{
    return fabs(a - b) <= 1e-6 * fmax(fabs(a), fabs(b));
}

void qp_numbers_round(const double *values, size_t count, void *rounded)
{
    for (size_t i = 0; i < count; i++) {
        double value = qp_number_round(values[i]);
        memcpy((char *)rounded + i * sizeof value, &value, sizeof value);
    }
}
