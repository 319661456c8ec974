#include "base/index.h"
#include "record/record.h"

#include <string.h>

enum { MAX_FOLDERS = 32 };

static const char *name_with(const char *path, int folders, bool extension, qp_arena *arena)
{
    const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
    const char *dot = strrchr(file, '.'), *start = file;
    for (; folders > 0 && start > path; folders--)
        for (start--; start > path && start[-1] != '/';)
            start--;
    const char *end = extension || !dot || dot == file ? file + strlen(file) : dot;
    return strcmp(path, "-") == 0 ? "stdin" : qp_arena_text(arena, start, (size_t)(end - start));
}

/* Marks the names that occur more than once. */
static qp_status find_clashes(const char **names, size_t count, bool *clashes, bool *any,
                              qp_error *err)
{
    QP_SCOPED(qp_index_free) qp_index index = {0};
    QP_SCOPED(qp_list_free) qp_sizes firsts = {0};
    *any = false;
    for (size_t i = 0, number; i < count; i++) {
        QP_TRY(qp_index_add(&index, names[i], &number, err));
        clashes[i] = number < firsts.count;
        if (clashes[i])
            *any = clashes[firsts.at[number]] = true;
        else
            QP_TRY(QP_APPEND(&firsts, i, err));
    }
    return QP_OK;
}

qp_status qp_record_names(const qp_texts *paths, const char **names, qp_arena *arena, qp_error *err)
{
    size_t count = paths->count;
    bool *extension = QP_NEW(arena, bool, count), *clashes = QP_NEW(arena, bool, count), any;
    QP_TRY(qp_arena_check(arena, err));
    /* Files of one folder that differ only in their extensions keep them. */
    for (size_t i = 0; i < count; i++)
        names[i] = name_with(paths->at[i], MAX_FOLDERS, false, arena);
    QP_TRY(find_clashes(names, count, extension, &any, err));
    for (int folders = 0; folders <= MAX_FOLDERS; folders++) {
        for (size_t i = 0; i < count; i++)
            if (!folders || clashes[i])
                names[i] = name_with(paths->at[i], folders, extension[i], arena);
        QP_TRY(find_clashes(names, count, clashes, &any, err));
        if (!any)
            return qp_arena_check(arena, err);
    }
    size_t twice = 0;
    while (!clashes[twice])
        twice++;
    return qp_misuse(err, "%s is given twice", paths->at[twice]);
}
