/* Two bodies that press only on each other, such as a ball and the cart that it rolls in, do not
 * start a pile. They do if one is caught between its support and a much greater mass, where it
 * could have impacts without end. */
#include "solver/piles.h"

static bool is_caught(const struct p2_solver *solver, uint32_t body)
{
    return (solver->islands.demands.at[body].anchored ||
            (p2_flags_of(solver->bodies, body) & P2_LINKED)) &&
           p2_island_of(solver, body)->heaviest *
                   p2_properties_of(solver->bodies, body).inverse_mass >
               P2_UNEVEN_MASSES;
}

/* An island of a few bodies lies in one partition, so no other thread counts for it. */
void p2_note_piles(struct p2_solver *solver, const struct p2_set *set)
{
    enum { CLEAR, COUNT, MARK };
    for (int pass = CLEAR, last = CLEAR; pass <= last; pass++) {
        for (const struct p2_member *member = solver->members.at + set->members.first;
             member < solver->members.at + set->members.end; member++) {
            if (!member->in_pile)
                continue;
            struct p2_island *island = p2_island_of(solver, member->body);
            uint32_t *flags = &solver->bodies->states.at[member->body].flags;
            if (island->size > P2_FEW_BODIES || (*flags & P2_IN_PILE) ||
                (pass == MARK && island->pressed > 2))
                *flags |= P2_NEXT_IN_PILE;
            if (island->size > P2_FEW_BODIES)
                continue;
            last = MARK;
            if (pass == CLEAR)
                island->pressed = 0;
            if (pass == COUNT)
                island->pressed += is_caught(solver, member->body) ? 2 : 1;
        }
    }
}
