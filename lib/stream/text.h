/* Lines of numbers in free format, as records and matrices hold them. */
#pragma once

#include "base/memory.h"

typedef QP_LIST(char *) qp_lines;

/* Splits in place, at LF, CR, or any run of CR before an LF. A Ctrl-Z ends the text. Refuses an
 * empty text, and one with NUL bytes at its start. */
qp_status qp_lines_split(qp_bytes *bytes, qp_lines *lines, qp_error *err);
/* Where the lines of numbers from `from` hold no decimal point, turns their decimal commas into
 * points. */
void qp_lines_use_points(qp_lines *lines, size_t from);
/* Appends a line's numbers, parted by spaces, commas, semicolons or their signs. `rest` is the
 * first text that is none, or NULL. */
qp_status qp_line_numbers(char *line, qp_doubles *numbers, const char **rest, qp_error *err);
/* The same for fields of `width` characters, which may touch. */
qp_status qp_line_fields(char *line, size_t width, qp_doubles *numbers, const char **rest,
                         qp_error *err);
