#include "base/threads.h"

#include "base/memory.h"

#include <pthread.h>

qp_status qp_threads_run(size_t count, void *(*work)(void *), void *context, qp_error *err)
{
    QP_SCOPED(qp_arena_free) qp_arena arena = {0};
    pthread_t *threads = QP_NEW(&arena, pthread_t, count);
    QP_TRY(qp_arena_check(&arena, err));
    size_t started = 0;
    while (started + 1 < count && pthread_create(&threads[started], NULL, work, context) == 0)
        started++;
    work(context);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    return QP_OK;
}
