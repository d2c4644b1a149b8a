#include "level/measure/tallies.h"
#include "level/level.h"
#include "level/slots.h"
#include "query/reactions.h"

/* The table goes by slot, so it grows no larger than the world. */
bool p2_reserve_tallies(phys2d_level *level)
{
    while (level->script->tallied && level->tallies.count < p2_slot_count(level->world))
        if (!P2_PUSH(level->tallies, (struct p2_tally){0}))
            return false;
    return !(level->script->tallied & P2_TALLY_FORCES) || p2_begin_impulse_sums(level->world);
}

struct p2_tally p2_tally_of(const phys2d_level *level, phys2d_id id)
{
    size_t slot = p2_slot_in(id);
    bool is_kept = slot < level->tallies.count && level->tallies.at[slot].id.bits == id.bits;
    return is_kept ? level->tallies.at[slot] : (struct p2_tally){.id = id};
}

/* Takes the slot over from any body that had it before. */
static struct p2_tally *tally_for(phys2d_level *level, phys2d_id id)
{
    struct p2_tally *tally = &level->tallies.at[p2_slot_in(id)];
    *tally = p2_tally_of(level, id);
    return tally;
}

static void count_impacts(phys2d_level *level)
{
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (size_t i = 0; phys2d_event_get(level->world, i, &event) == PHYS2D_OK; i++) {
        if (event.kind == PHYS2D_IMPACT) {
            tally_for(level, event.a)->impacts++;
            tally_for(level, event.b)->impacts++;
        }
    }
}

static void add_forces(phys2d_level *level)
{
    p2_sum_sleeping_contacts(level->world);
    for (phys2d_id id = {0}; (id = phys2d_body_next(level->world, id)).bits;) {
        struct p2_tally *tally = tally_for(level, id);
        if (level->sample_ended)
            *tally = (struct p2_tally){.id = id, .impacts = tally->impacts};
        tally->force = vec_add(tally->force, p2_reaction_of(level->world, id));
        tally->ticks++;
    }
    p2_end_impulse_sums(level->world);
    level->sample_ended = false;
}

void p2_update_tallies(phys2d_level *level)
{
    if (level->script->tallied & P2_TALLY_IMPACTS)
        count_impacts(level);
    if (level->script->tallied & P2_TALLY_FORCES)
        add_forces(level);
}
