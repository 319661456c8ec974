#include "learn/safetensors.h"

#include "base/random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define METADATA "__metadata__"

static qp_status start(qp_safetensors *file, qp_error *err)
{
    if (!file->header)
        file->header = json_pack("{s{}}", METADATA);
    return file->header ? qp_bytes_add(&file->bytes, "", 0, err) : qp_no_memory(err);
}

qp_status qp_safetensors_add(qp_safetensors *file, const char *name, size_t rows, size_t columns,
                             char **data, qp_error *err)
{
    QP_TRY(start(file, err));
    size_t first = file->bytes.count,
           end = first + (columns ? rows * columns * sizeof(float) : rows);
    json_t *shape = json_pack(columns ? "[II]" : "[I]", (json_int_t)rows, (json_int_t)columns);
    json_t *entry = json_pack("{sssos[II]}", "dtype", columns ? "F32" : "U8", "shape", shape,
                              "data_offsets", (json_int_t)first, (json_int_t)end);
    if (json_object_set_new(file->header, name, entry) != 0)
        return qp_no_memory(err);
    QP_TRY(QP_RESERVE(&file->bytes, end, err));
    file->bytes.count = end;
    *data = file->bytes.at + first;
    return QP_OK;
}

qp_status qp_safetensors_set(qp_safetensors *file, const char *name, json_t *value, qp_error *err)
{
    if (value && !json_is_string(value)) {
        char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
        json_decref(value);
        value = json_string(text);
        free(text);
    }
    qp_status status = start(file, err);
    if (json_object_set_new(json_object_get(file->header, METADATA), name, value) != 0)
        return qp_no_memory(err);
    return status;
}

/* A sum, so that the order of the entries does not matter. */
static void checksum(const qp_safetensors *file, char text[17])
{
    uint64_t sum = 0;
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(file->header, METADATA), name, value)
        if (strcmp(name, "checksum") != 0)
            sum += qp_hash(qp_hash(0, name, strlen(name)), json_string_value(value),
                           json_string_length(value));
    json_object_foreach (file->header, name, value) {
        size_t size;
        const char *data = qp_safetensors_find(file, name, &size);
        sum += data ? qp_hash(qp_hash(0, name, strlen(name)), data, size) : 0;
    }
    snprintf(text, 17, "%016" PRIx64, sum);
}

qp_status qp_safetensors_seal(qp_safetensors *file, qp_error *err)
{
    char sum[17];
    checksum(file, sum);
    return qp_safetensors_set(file, "checksum", json_string(sum), err);
}

qp_status qp_safetensors_write(qp_safetensors *file, qp_bytes *out, qp_error *err)
{
    QP_TRY(qp_safetensors_seal(file, err));
    uint64_t length = json_dumpb(file->header, NULL, 0, JSON_COMPACT),
             padded = (length + 7) / 8 * 8;
    QP_TRY(qp_bytes_add(out, &padded, sizeof padded, err));
    QP_TRY(QP_RESERVE(out, out->count + padded, err));
    memset(out->at + out->count, ' ', padded);
    json_dumpb(file->header, out->at + out->count, length, JSON_COMPACT);
    out->count += padded;
    return qp_bytes_add(out, file->bytes.at, file->bytes.count, err);
}

qp_status qp_safetensors_parse(qp_safetensors *file, qp_error *err)
{
    uint64_t length = 0;
    if (strncmp(file->bytes.at, "#error", 6) == 0)
        return qp_fail(err, "holds no model, as training failed:%.*s",
                       (int)strcspn(file->bytes.at + 6, "\n"), file->bytes.at + 6);
    if (file->bytes.count <= sizeof length || file->bytes.at[sizeof length] != '{')
        return qp_fail(err, "is not a model file, or is damaged");
    memcpy(&length, file->bytes.at, sizeof length);
    if (length <= file->bytes.count - sizeof length)
        file->header = json_loadb(file->bytes.at + sizeof length, length, 0, NULL);
    file->data_start = sizeof length + length;
    return file->header ? QP_OK : qp_fail(err, "is damaged or cut short: its header is not whole");
}

qp_status qp_safetensors_verify(const qp_safetensors *file, qp_error *err)
{
    char sum[17];
    checksum(file, sum);
    if (strcmp(sum, qp_safetensors_text(file, "checksum")) != 0)
        return qp_fail(err, "is damaged or cut short: its checksum does not match");
    return QP_OK;
}

const char *qp_safetensors_text(const qp_safetensors *file, const char *name)
{
    const char *text =
        json_string_value(json_object_get(json_object_get(file->header, METADATA), name));
    return text ? text : "";
}

const char *qp_safetensors_find(const qp_safetensors *file, const char *name, size_t *size)
{
    json_int_t first, end;
    if (json_unpack(json_object_get(file->header, name), "{s[II]}", "data_offsets", &first, &end) ||
        first < 0 || end < first || (size_t)end > file->bytes.count - file->data_start)
        return NULL;
    *size = (size_t)(end - first);
    return file->bytes.at + file->data_start + first;
}

void qp_safetensors_free(qp_safetensors *file)
{
    json_decref(file->header);
    qp_list_free(&file->bytes);
}
