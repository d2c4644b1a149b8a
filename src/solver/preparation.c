#include "solver/preparation.h"
#include "solver/member_forces.h"

void p2_prepare_members(struct p2_solver *solver, struct p2_set *set, double h)
{
    const struct p2_bodies copy = *solver->bodies, *bodies = &copy;
    const struct p2_records records = solver->records;
    const struct p2_island *islands = solver->islands.all.at;
    const uint32_t *body_of = solver->body_of.at, *island_of = solver->islands.island_of.at;
    struct p2_member *members = solver->members.at;
    struct p2_rooms *rooms = solver->rooms.at;
    const bool floor = bodies->world->settings.floor > 0;
    set->all_in_pile = true;
    if (set->members.end % P2_BLOCK)
        rooms[set->members.end / P2_BLOCK] = (struct p2_rooms){0};
    for (size_t i = set->members.first, end = set->members.end; i < end; i++) {
        const uint32_t body = body_of[i], flags = p2_flags_of(bodies, body);
        const struct p2_island *island = &islands[island_of[body]];
        const struct p2_properties own = p2_properties_of(bodies, body);
        const double rim = p2_rim_of(bodies, body);
        struct p2_state *state = &bodies->states.at[body];
        P2_PREFETCH_AHEAD(&members[i]);
        P2_PREFETCH_AHEAD(state);
        members[i].body = body;
        members[i].rim = rim;
        records.rotations[i] = (p2_quad){1};
        records.masses[i] = p2_quad_of((p2_axes){own.inverse_mass, own.inverse_inertia * rim * rim},
                                       (p2_axes){P2_JAMMED_LOAD * h * island->force, 0});
        rooms[i / P2_BLOCK].size[i % P2_BLOCK] = (float)own.size;
        rooms[i / P2_BLOCK].extent[i % P2_BLOCK] = (float)own.extent;

        /* Only the first bounds of an engaged body last the tick, with a margin for the solver. */
        if (!(flags & P2_ENGAGED) || p2_until(bodies, body) < bodies->dt)
            state->flags |= P2_STRAYED;
        if (island->bearing >= P2_PILE_BODIES && p2_joins_pile(bodies, body, own.bounce))
            state->flags |= P2_NEXT_IN_PILE;
        else
            set->all_in_pile = false;
        if (!island->anchored)
            set->failed |= !P2_PUSH(set->adrift, (uint32_t)i);
        if (floor || (flags & (P2_FORCED | P2_ROLLING | P2_PIVOTED)))
            p2_add_member_forces(solver, set, (uint32_t)i, h);
    }
}
