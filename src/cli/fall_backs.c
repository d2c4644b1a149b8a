#include "cli/fall_backs.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

static const struct {
    size_t counter, body; /* their offsets in phys2d_counters */
    const char *name, *effect;
} KINDS[] = {
    {offsetof(phys2d_counters, inelastic_collapses),
     offsetof(phys2d_counters, inelastic_collapse_body), "inelastic collapse",
     "impacts came without end, so some did not bounce"},
    {offsetof(phys2d_counters, impact_zones), offsetof(phys2d_counters, impact_zone_body),
     "impact zone", "jammed bodies were moved as one, so that none would cross"},
    {offsetof(phys2d_counters, substep_limits), offsetof(phys2d_counters, substep_limit_body),
     "substep limit",
     "a load or a speed needed more substeps than a tick allows, so contacts and links may give"},
    {offsetof(phys2d_counters, crowded_starts), offsetof(phys2d_counters, crowded_start_body),
     "dense start",
     "bodies lay in too dense a heap, so they pass through each other until they have parted"},
};

enum { KIND_COUNT = sizeof KINDS / sizeof *KINDS };

static phys2d_counters counters_of(const phys2d_world *world)
{
    phys2d_counters counters = PHYS2D_INIT(phys2d_counters);
    (void)phys2d_world_counters(world, &counters);
    return counters;
}

/* NULL if the body has gone. */
static const char *name_at(const phys2d_world *world, size_t offset)
{
    const phys2d_counters counters = counters_of(world);
    phys2d_id id;
    memcpy(&id, (const char *)&counters + offset, sizeof id);
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    return phys2d_body_get(world, id, &body) == PHYS2D_OK ? body.name : NULL;
}

unsigned cli_fall_backs(const phys2d_world *world)
{
    const phys2d_counters counters = counters_of(world);
    unsigned taken = 0;
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        uint64_t count;
        memcpy(&count, (const char *)&counters + KINDS[kind].counter, sizeof count);
        taken |= count > 0 ? 1U << kind : 0;
    }
    return taken;
}

bool cli_next_fall_back(const phys2d_world *world, unsigned *told, char text[CLI_FALL_BACK_SIZE])
{
    unsigned untold = cli_fall_backs(world) & ~*told;
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        if (!(untold & 1U << kind))
            continue;
        *told |= 1U << kind;
        const char *name = name_at(world, KINDS[kind].body);
        (void)snprintf(text, CLI_FALL_BACK_SIZE, "At %g s, %s%s%s%s (see \"%s\" in phys2d(7)).",
                       phys2d_world_time(world), KINDS[kind].effect,
                       name ? "; one of the bodies is \"" : "", name ? name : "", name ? "\"" : "",
                       KINDS[kind].name);
        return true;
    }
    return false;
}
