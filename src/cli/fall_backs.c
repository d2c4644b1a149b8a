#include "cli/fall_backs.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

static const struct {
    size_t counter; /* its offset in phys2d_counters */
    const char *name, *effect;
} KINDS[] = {
    {offsetof(phys2d_counters, inelastic_collapses), "inelastic collapse",
     "impacts came without end, so some did not bounce"},
    {offsetof(phys2d_counters, impact_zones), "impact zone",
     "jammed bodies were moved as one, so that none would cross"},
    {offsetof(phys2d_counters, substep_limits), "substep limit",
     "a load or a speed needed more substeps than a tick allows, so contacts and links may give"},
    {offsetof(phys2d_counters, crowded_starts), "dense start",
     "bodies lay in too dense a heap, so they pass through each other until they have parted"},
};

enum { KIND_COUNT = sizeof KINDS / sizeof *KINDS };

unsigned cli_fall_backs(const phys2d_world *world)
{
    phys2d_counters counters = PHYS2D_INIT(phys2d_counters);
    (void)phys2d_world_counters(world, &counters);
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
        (void)snprintf(text, CLI_FALL_BACK_SIZE, "At %g s, %s (see \"%s\" in phys2d(7)).",
                       phys2d_world_time(world), KINDS[kind].effect, KINDS[kind].name);
        return true;
    }
    return false;
}
