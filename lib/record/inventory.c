#include "record/inventory.h"

#include "base/file.h"
#include "record/format.h"

#include <expat.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FILE = 256 << 20, TO_THE_SECOND = 19 };

typedef struct {
    const qp_channel_epoch *wanted;
    qp_sensor *sensor;
    bool in_network, in_station, in_channel, in_sensitivity, in_input;
    char text[64];
} search;

static const char *attribute(const char **pairs, const char *name)
{
    for (; *pairs; pairs += 2)
        if (strcmp(*pairs, name) == 0)
            return pairs[1] + strspn(pairs[1], " -");
    return "";
}

static const char *local_name(const char *name)
{
    return strchr(name, ':') ? strchr(name, ':') + 1 : name;
}

static void enter(void *context, const char *tag, const char **pairs)
{
    search *at = context;
    const qp_channel_epoch *wanted = at->wanted;
    const char *name = local_name(tag), *code = attribute(pairs, "code"),
               *end = attribute(pairs, "endDate");
    at->text[0] = '\0';
    if (strcmp(name, "Network") == 0)
        at->in_network = strcmp(code, wanted->network) == 0;
    else if (strcmp(name, "Station") == 0)
        at->in_station = at->in_network && strcmp(code, wanted->station) == 0;
    else if (strcmp(name, "Channel") == 0)
        at->in_channel = at->in_station && strcmp(code, wanted->channel) == 0 &&
                         strcmp(attribute(pairs, "locationCode"), wanted->location) == 0 &&
                         strncmp(attribute(pairs, "startDate"), wanted->time, TO_THE_SECOND) <= 0 &&
                         (!*end || strncmp(wanted->time, end, TO_THE_SECOND) < 0);
    at->in_sensitivity |= at->in_channel && strcmp(name, "InstrumentSensitivity") == 0;
    at->in_input |= at->in_sensitivity && strcmp(name, "InputUnits") == 0;
}

static void collect(void *context, const char *text, int length)
{
    search *at = context;
    size_t used = strlen(at->text);
    for (int i = 0; i < length && used + 1 < sizeof at->text; i++)
        if ((unsigned char)text[i] > ' ')
            at->text[used++] = text[i];
    at->text[used] = '\0';
}

static void leave(void *context, const char *tag)
{
    search *at = context;
    const char *name = local_name(tag);
    if (at->in_channel && strcmp(name, "Dip") == 0)
        at->sensor->dip = qp_leading_number(at->text);
    if (at->in_sensitivity && strcmp(name, "Value") == 0) {
        at->sensor->sensitivity = qp_leading_number(at->text);
        at->sensor->found = true;
    }
    if (at->in_input && strcmp(name, "Name") == 0)
        snprintf(at->sensor->units, sizeof at->sensor->units, "%s", at->text);
    at->in_input &= strcmp(name, "InputUnits") != 0;
    at->in_sensitivity &= strcmp(name, "InstrumentSensitivity") != 0;
    at->in_channel &= strcmp(name, "Channel") != 0;
}

qp_status qp_inventory_find(const char *path, const qp_channel_epoch *wanted, qp_sensor *sensor,
                            qp_error *err)
{
    QP_SCOPED(qp_list_free) qp_bytes bytes = {0};
    QP_TRY_IN(qp_file_read(path, MAX_FILE, &bytes, err), err, "%s", path);
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser)
        return qp_no_memory(err);
    search at = {.wanted = wanted, .sensor = sensor};
    XML_SetUserData(parser, &at);
    XML_SetElementHandler(parser, enter, leave);
    XML_SetCharacterDataHandler(parser, collect);
    qp_status status = QP_OK;
    if (XML_Parse(parser, bytes.at, (int)bytes.count, true) != XML_STATUS_OK)
        status =
            qp_fail(err, "%s line %lu: %s", path, (unsigned long)XML_GetCurrentLineNumber(parser),
                    XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    return status;
}
