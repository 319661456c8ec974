/* Users' text for markup and scripts. */
#pragma once

#include "base/memory.h"

/* Appends `text` as valid UTF-8 on one line, with '?' for what is not. Each character of `special`
 * is written as the entry of `escapes` in its place. */
qp_status qp_utf8_escape(qp_bytes *out, const char *text, const char *special,
                         const char *const *escapes, qp_error *err);
/* For XML and HTML. */
qp_status qp_utf8_markup(qp_bytes *out, const char *text, qp_error *err);
