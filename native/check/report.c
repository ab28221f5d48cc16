#include "check/report.h"

#include <stdio.h>
#include <stdlib.h>

#include "os/symbols.h"

static const char no_memory[] =
    "ascendrt: a finding was made, but no memory was left to describe it\n";

static ascendrtSite resolve(const art_site *site)
{
    const char *call = site->call ? site->call : "";
    if (site->file) return (ascendrtSite){call, site->file, site->line};
    const art_place found = art_locate(site->address);
    return (ascendrtSite){call, found.file, found.line};
}

void art_add_site(art_text *text, const ascendrtSite *site)
{
    art_text_add(text, "%s", *site->file ? site->file : "an unknown place");
    if (site->line) art_text_add(text, ":%u", site->line);
}

art_actor art_actor_of(const art_party *party, int other_device)
{
    art_actor actor = {"the host"};
    if (party->stream == ART_ON_HOST) return actor;
    if (party->device || other_device)
        snprintf(actor.name, sizeof actor.name, "stream %d of device %d", party->stream,
                 party->device);
    else
        snprintf(actor.name, sizeof actor.name, "stream %d", party->stream);
    return actor;
}

static void add_party(art_text *text, const art_party *party, const ascendrtSite *site,
                      int other_device)
{
    if (!party->label) return;
    art_text_add(text, "  %-7s ", party->label);
    if (party->stream != ART_ON_HOST)
        art_text_add(text, "%s, ", art_actor_of(party, other_device).name);
    art_text_add(text, "%s", *site->call ? site->call : "host code");
    if (party->argument)
        art_text_add(text, ", %s %s,", party->in_kernel ? "in" : "argument", party->argument);
    art_text_add(text, " at ");
    art_add_site(text, site);
    art_text_add(text, "\n");
}

static void add_memory(art_text *text, const art_mistake *mistake, const ascendrtSite *allocated)
{
    const art_block *block = mistake->block;
    art_text_add(text, "  memory  ");
    if (mistake->size)
        art_text_add(
            text, "bytes [%td, %td) of ", (ptrdiff_t)mistake->offset,
            (ptrdiff_t)art_min(mistake->offset + art_min(mistake->size, PTRDIFF_MAX), PTRDIFF_MAX));
    art_text_add(text, "allocation #%llu (%zu bytes, ", (unsigned long long)block->serial,
                 block->size);
    if (block->arena->kind == ART_PINNED_MEMORY)
        art_text_add(text, "pinned host memory)\n");
    else
        art_text_add(text, "device %d)\n", block->device);
    art_text_add(text, "          allocated by %s at ", allocated->call);
    art_add_site(text, allocated);
    art_text_add(text, "\n");
}

void art_finding_describe(const art_mistake *mistake, const char *headline,
                          ascendrtFinding *finding)
{
    finding->site = resolve(&mistake->here.site);
    finding->other = resolve(&mistake->other.site);
    finding->allocated = resolve(mistake->block ? &mistake->block->allocated_at : &(art_site){0});
    finding->allocation = mistake->block ? mistake->block->serial : 0;
    finding->offset = mistake->offset;
    finding->size = mistake->size;

    art_text text = {0};
    art_text_add(&text, "ascendrt: %s: %s%s\n", finding->kind,
                 finding->isError ? "" : "warning: ", headline);
    if (mistake->block) add_memory(&text, mistake, &finding->allocated);
    add_party(&text, &mistake->other, &finding->other, mistake->here.device);
    add_party(&text, &mistake->here, &finding->site, mistake->other.device);
    if (mistake->cause) art_text_add(&text, "  cause   %s\n", mistake->cause);
    if (mistake->fix) art_text_add(&text, "  fix     %s\n", mistake->fix);
    finding->report = text.chars ? text.chars : no_memory;
}

void art_finding_free(ascendrtFinding *finding)
{
    if (finding->report != no_memory) free((void *)finding->report);
}

static void add_json_site(art_text *json, const char *key, const ascendrtSite *site)
{
    art_text_add(json, ",\"%s\":{\"call\":", key);
    art_text_add_json(json, site->call);
    art_text_add(json, ",\"file\":");
    art_text_add_json(json, site->file);
    art_text_add(json, ",\"line\":%u}", site->line);
}

void art_finding_as_json(const ascendrtFinding *finding, art_text *json)
{
    art_text_add(json, "{\"kind\":\"%s\",\"isError\":%s,\"count\":%llu,\"report\":", finding->kind,
                 finding->isError ? "true" : "false", (unsigned long long)finding->count);
    art_text_add_json(json, finding->report);
    add_json_site(json, "site", &finding->site);
    add_json_site(json, "other", &finding->other);
    add_json_site(json, "allocated", &finding->allocated);
    art_text_add(json, ",\"allocation\":%llu,\"offset\":%llu,\"size\":%llu}\n",
                 (unsigned long long)finding->allocation, (unsigned long long)finding->offset,
                 (unsigned long long)finding->size);
}
