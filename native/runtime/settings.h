/* The environment variables that the runtime reads. */
#ifndef ART_RUNTIME_SETTINGS_H
#define ART_RUNTIME_SETTINGS_H

#include "os/cpu.h"
#include "os/text.h"
#include "runtime/soc.h"

enum { ART_MAX_DEVICES = 64 };

typedef struct art_settings_values {
    art_text error; /* if not empty, why every call fails; the values are then still usable */
    const art_soc *soc;
    bool soc_chosen;
    uint32_t all_devices;
    uint32_t visible_devices; /* 0 if ASCEND_RT_VISIBLE_DEVICES is bad */
    uint8_t logical_id[ART_MAX_DEVICES];
    size_t device_memory; /* of each */
    size_t host_memory;   /* what the machine can back */
    bool memory_chosen;   /* if not, all devices together get no more than host_memory */
    unsigned threads;
    bool checking;
} art_settings_values;

extern art_settings_values art_settings;

void art_settings_read(void);

/* The variable's value; NULL if it is unset or empty. */
const char *art_setting(const char *name);

/* Adds "NAME='value' is not valid; it takes " to `error`, for the caller to complete. */
void art_setting_refuse(art_text *error, const char *name, const char *value);

/* Reads decimal digits and steps past them. False if there are none or they exceed 64 bits. */
bool art_parse_number(const char **text, uint64_t *number);

const char *art_isa_name(art_isa isa);

#endif
