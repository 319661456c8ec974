/* Words and units in the headers of records. */
#include "record/format.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_NAME = 200 };

const char *qp_line(const qp_record *record, size_t line)
{
    return line < record->lines.count ? record->lines.at[line] : "";
}

size_t qp_line_with(const qp_record *record, size_t from, size_t to, const char *text)
{
    for (size_t line = from; line < to && line < record->lines.count; line++)
        if (strcasestr(record->lines.at[line], text))
            return line;
    return to;
}

const char *qp_text_after(const qp_record *record, size_t from, size_t to, const char *label)
{
    size_t line = qp_line_with(record, from, to, label);
    if (line == to)
        return "";
    const char *after = strcasestr(qp_line(record, line), label) + strlen(label);
    return after + strspn(after, " \t:=");
}

double qp_leading_number(const char *text)
{
    double value;
    return qp_number_scan(text + strspn(text, " \t"), &value) ? value : NAN;
}

const char *qp_trimmed(qp_record *record, const char *text, size_t length)
{
    length = strnlen(text, QP_MIN(length, (size_t)MAX_NAME));
    for (; length && strchr(" \t,\"", *text); length--)
        text++;
    while (length && strchr(" \t,\"", text[length - 1]))
        length--;
    return qp_arena_text(&record->arena, text, length);
}

const char *qp_labelled(qp_record *record, size_t lines, const char *label)
{
    return qp_trimmed(record, qp_text_after(record, 0, lines, label), SIZE_MAX);
}

static bool is_one_of(const char *text, size_t length, const char *words)
{
    for (const char *word = words; *word; word += strspn(word, " ")) {
        size_t size = strcspn(word, " ");
        if (size == length && strncasecmp(text, word, size) == 0)
            return true;
        word += size;
    }
    return false;
}

double qp_unit_in_g(const char *text, size_t length)
{
    static const struct {
        const char *names;
        double size;
    } whole[] = {{"g g's", 1},
                 {"g/10", 0.1},
                 {"%g", 0.01},
                 {"mg", 0.001},
                 {"gal gals", 0.01 / QP_GRAVITY}},
      metres[] = {{"m", 1},     {"cm", 0.01},   {"mm", 0.001}, {"um", 1e-6},
                  {"nm", 1e-9}, {"in", 0.0254}, {"ft", 0.3048}};
    for (size_t i = 0; i < QP_COUNT(whole); i++)
        if (is_one_of(text, length, whole[i].names))
            return whole[i].size;
    const char *slash = memchr(text, '/', length);
    size_t above = slash ? (size_t)(slash - text) : 0;
    if (!slash || !is_one_of(slash + 1, length - above - 1,
                             "s2 s^2 s**2 s/s s\xc2\xb2 s\xb2 sec2 sec^2 sec**2 sec/sec"))
        return NAN;
    for (size_t i = 0; i < QP_COUNT(metres); i++)
        if (is_one_of(text, above, metres[i].names))
            return metres[i].size / QP_GRAVITY;
    return NAN;
}

#define BETWEEN_WORDS " \t,;:.=_()[]\""

static bool has_word(const char *text, const char *words)
{
    for (const char *at = text; *(at += strspn(at, BETWEEN_WORDS));
         at += strcspn(at, BETWEEN_WORDS))
        if (is_one_of(at, strcspn(at, BETWEEN_WORDS), words))
            return true;
    return false;
}

double qp_text_unit(const char *line)
{
    bool announced = false;
    for (const char *at = line; *(at += strspn(at, BETWEEN_WORDS));) {
        size_t length = strcspn(at, BETWEEN_WORDS);
        double unit_g = qp_unit_in_g(at, length);
        /* A lone g could be anything, unless it is bracketed or announced. */
        if (!isnan(unit_g) && (length > 2 || announced || (at > line && strchr("([_", at[-1]))))
            return unit_g;
        announced = is_one_of(at, length, "in of unit units are accel acceleration");
        at += length;
    }
    return NAN;
}

qp_status qp_refuse_other_quantity(const char *text, qp_error *err)
{
    if (strcasestr(text, "acc") || !isnan(qp_text_unit(text)))
        return QP_OK;
    if (has_word(text, "vel veloc velocity velocities cm/s cm/sec m/s m/sec mm/s"))
        return qp_fail(err, "holds velocity, not acceleration");
    if (has_word(text, "dis disp displ displacement displacements"))
        return qp_fail(err, "holds displacement, not acceleration");
    return QP_OK;
}

qp_status qp_header_unit(const qp_record *record, size_t from, size_t to, double *unit_g,
                         qp_error *err)
{
    *unit_g = NAN;
    for (size_t at = to; at-- > from && isnan(*unit_g);) { /* nearest the samples first */
        const char *line = qp_line(record, at);
        if (has_word(line, "pga pgv pgd peak max maximum vs30 shear"))
            continue;
        QP_TRY(qp_refuse_other_quantity(line, err));
        *unit_g = qp_text_unit(line);
    }
    return QP_OK;
}

bool qp_label_is_vertical(const char *label)
{
    size_t length = strlen(label);
    bool seed_code = length == 3 && isalpha((unsigned char)label[0]) && label[2] == 'Z';
    return seed_code ||
           has_word(label, "u up ud u-d ud1 ud2 down dwn dn v v1 v2 v3 ver vert vrt vertical z");
}
