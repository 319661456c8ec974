/* One function on several threads at once. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* The calling thread is one of them. Fewer run where the system allows no more. */
qp_status qp_threads_run(size_t count, void *(*work)(void *), void *context, qp_error *err);
