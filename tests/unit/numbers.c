/* Numbers as text against the C library, and the vector functions against libm. */
#include "base/number.h"
#include "base/random.h"
#include "base/vector.h"
#include "check.h"

#include <stdlib.h>

static void check_text(double value)
{
    char ours[QP_NUMBER_SIZE], theirs[64];
    double parsed;
    CHECK(qp_number_format(value, ours) == strlen(ours));
    CHECK(qp_number_parse(ours, &parsed) && parsed == strtod(ours, NULL));
    CHECK(parsed == qp_number_round(value) && parsed == qp_number_round(parsed));
    CHECK_NEAR(parsed, value, 5.0001e-10 * fabs(value));
    snprintf(theirs, sizeof theirs, "%.10g", parsed);
    CHECK(strcmp(ours, theirs) == 0);
    snprintf(theirs, sizeof theirs, "%.17g", value);
    CHECK(qp_number_parse(theirs, &parsed) && parsed == value);
    double rounded[9], values[9] = {value, -value, 0, 1e-20, 1e20, value, NAN, 1.5, value};
    qp_numbers_round(values, 9, rounded);
    for (int i = 0; i < 9; i++)
        CHECK(rounded[i] == qp_number_round(values[i]) || (i == 6 && isnan(rounded[i])));
}

int main(void)
{
    qp_random random = qp_random_start(1, 0);
    for (int i = 0; i < 100000; i++)
        check_text(qp_random_normal(&random) * pow(10, qp_random_uniform(&random, -25, 25)));
    for (int power = -20; power <= 20; power++)
        for (int step = -3; step <= 3; step++)
            check_text(pow(10, power) * (1 + step * 2.5e-11));
    const char *refused[] = {"",  "nan", "inf", "1e999", "0x10", "1.2.3",
                             "-", ".",   "1e",  "1 2",   "1,5"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        CHECK(!qp_number_parse(refused[i], &(double){0}));
    for (int i = 0; i < 10000; i++) {
        float x = (float)qp_random_uniform(&random, -60, 60), y = exp2f(x);
        CHECK_NEAR(qp_exp2(qp_splat(x))[0], exp2((double)x), 5e-7 * y);
        CHECK_NEAR(qp_log2(qp_splat(y))[QP_LANES - 1], log2((double)y), 3e-7 + 1e-7 * fabsf(x));
    }
    return failures > 0;
}
