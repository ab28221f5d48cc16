#include "runtime/settings.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/parallel.h"
#include "os/vm.h"
#include "runtime/gate.h"

art_settings_values art_settings;
static atomic_int active_isa; /* a task of the previous epoch may still be reading it */

art_isa art_active_isa(void)
{
    return (art_isa)atomic_load_explicit(&active_isa, memory_order_relaxed);
}

const art_soc *art_active_soc(void)
{
    return art_settings.soc;
}

const char *art_setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

void art_setting_refuse(art_text *error, const char *name, const char *value)
{
    /* A script with CRLF line endings leaves a carriage return, which a terminal would hide. */
    const size_t shown = art_min(strcspn(value, "\r"), 200);
    art_text_add(error, "%s%s='%.*s%s' is not valid; it takes ", error->length ? ". " : "", name,
                 (int)shown, value, strchr(value, '\r') ? "\\r" : "");
}

bool art_parse_number(const char **text, uint64_t *number)
{
    if (**text < '0' || **text > '9') return false;
    for (*number = 0; **text >= '0' && **text <= '9'; ++*text) {
        *number = art_size_add(art_size_mul(*number, 10), (size_t)(**text - '0'));
        if (*number == SIZE_MAX) return false;
    }
    return true;
}

static unsigned read_count(const char *name, unsigned fallback, unsigned most)
{
    const char *value = art_setting(name);
    if (!value) return fallback;
    const char *rest = value;
    uint64_t count;
    if (art_parse_number(&rest, &count) && !*rest && count >= 1 && count <= most)
        return (unsigned)count;
    art_setting_refuse(&art_settings.error, name, value);
    art_text_add(&art_settings.error, "a whole number from 1 to %u", most);
    return fallback;
}

static void read_soc(void)
{
    const char *value = art_setting("ASCENDRT_SOC");
    const art_soc *chosen = value ? art_soc_find(value) : NULL;
    art_settings.soc = chosen ? chosen : art_soc_at(0);
    art_settings.soc_chosen = chosen != NULL;
    if (chosen || !value) return;
    art_setting_refuse(&art_settings.error, "ASCENDRT_SOC", value);
    for (size_t i = 0; art_soc_at(i); i++)
        art_text_add(&art_settings.error, "%s%s", i ? ", " : "one of ", art_soc_at(i)->name);
}

/* 0 if `text` is not a size. */
static size_t parse_size(const char *text)
{
    static const char units[] = "KkMmGgTt";
    uint64_t size;
    if (!art_parse_number(&text, &size)) return 0;
    const char *unit = *text ? strchr(units, *text) : NULL;
    if (unit) {
        size = art_size_mul(size, (size_t)1 << 10 * ((unit - units) / 2 + 1));
        text += strcasecmp(text + 1, "iB") == 0 ? 2 : 1;
    }
    return size <= PTRDIFF_MAX && (!*text || strcasecmp(text, "B") == 0) ? size : 0;
}

static void read_memory(void)
{
    /* The program needs some for itself. */
    art_settings.host_memory = art_vm_available() / 8 * 7 / ART_HUGE_PAGE * ART_HUGE_PAGE;
    const char *value = art_setting("ASCENDRT_MEMORY");
    const size_t chosen = value ? parse_size(value) : 0;
    art_settings.memory_chosen = chosen != 0;
    art_settings.device_memory =
        chosen ? chosen
               : art_min(art_settings.host_memory, (size_t)art_settings.soc->memory_gib << 30);
    if (chosen || !value) return;
    art_setting_refuse(&art_settings.error, "ASCENDRT_MEMORY", value);
    art_text_add(&art_settings.error,
                 "a whole number of bytes above 0, with K, M, G or T, such as 512M");
}

const char *art_isa_name(art_isa isa)
{
#if defined(__aarch64__)
    return isa == ART_ISA_SCALAR ? "scalar" : "neon";
#else
    static const char *const names[] = {"scalar", "baseline", "avx2", "avx512"};
    return names[isa];
#endif
}

static art_isa read_isa(void)
{
    const art_isa best = art_cpu_best_isa();
    const char *value = art_setting("ASCENDRT_ISA");
    if (!value) return best;
    if (best >= ART_ISA_BASELINE && strcasecmp(value, "baseline") == 0) return ART_ISA_BASELINE;
    for (art_isa isa = ART_ISA_SCALAR; isa <= best; isa++)
        if (strcasecmp(value, art_isa_name(isa)) == 0) return isa;
    art_setting_refuse(&art_settings.error, "ASCENDRT_ISA", value);
    for (art_isa isa = ART_ISA_SCALAR; isa <= best; isa++)
        art_text_add(&art_settings.error, "%s%s", isa ? ", " : "on this machine one of ",
                     art_isa_name(isa));
    return best;
}

static uint32_t read_visible_devices(void)
{
    const char *list = getenv("ASCEND_RT_VISIBLE_DEVICES");
    uint32_t count = 0;
    if (!list) {
        for (; count < art_settings.all_devices; count++)
            art_settings.logical_id[count] = (uint8_t)count;
        return count;
    }
    for (uint64_t id; art_parse_number(&list, &id) && id < art_settings.all_devices; list++) {
        if (*list && *list != ',') break;
        if (count && id <= art_settings.logical_id[count - 1]) return 0;
        art_settings.logical_id[count++] = (uint8_t)id;
        if (!*list) break;
    }
    return count;
}

void art_settings_read(void)
{
    art_text_free(&art_settings.error);
    art_settings = (art_settings_values){0};
    read_soc();
    read_memory();
    art_settings.all_devices = read_count("ASCENDRT_DEVICES", 2, ART_MAX_DEVICES);
    art_settings.visible_devices = read_visible_devices();
    art_settings.threads = read_count(
        "ASCENDRT_THREADS", (unsigned)art_min(art_cpu_count(), ART_MAX_THREADS), ART_MAX_THREADS);
    art_parallel_set_threads(art_settings.threads);
    active_isa = (int)read_isa();
}
