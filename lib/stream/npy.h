/* Constants of the binary encoding: see quakepipe-stream(5). */
#pragma once

#define QP_NPY_MAGIC "\x93NUMPY"
#define QP_NPY_START "_start"
#define QP_NPY_STEP "_step"
#define QP_NPY_ARRAYS "_arrays"
#define QP_NPY_VERSION "_version"

enum { QP_NPY_MAGIC_SIZE = 6, QP_STREAM_VERSION = 1 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "streams hold little-endian numbers");
