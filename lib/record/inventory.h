/* A channel's sensitivity, from FDSN StationXML. */
#pragma once

#include "base/memory.h"

typedef struct {
    const char *network, *station, *location, *channel;
    const char *time; /* ISO 8601, UTC */
} qp_channel_epoch;

typedef struct {
    bool found;
    double sensitivity, dip; /* counts a unit; degrees down from level */
    char units[32];
} qp_sensor;

/* Leaves `sensor` as it is where the file has no such channel at that time. */
qp_status qp_inventory_find(const char *path, const qp_channel_epoch *wanted, qp_sensor *sensor,
                            qp_error *err);
