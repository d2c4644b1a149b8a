#include "impacts/reclaim.h"
#include "collision/restitution.h"
#include "impacts/meetings.h"

/* A belt or a curve needs its lane. */
static bool would_bounce(const struct p2_loop *loop, const struct p2_contact *contact)
{
    struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
    const size_t count =
        p2_filter_pair(loop->shapes, p2_ordered_pair(contact->a, contact->b), pairs);
    for (const struct p2_pair *pair = pairs; pair < pairs + count; pair++)
        if (pair->a == contact->a && pair->a_corner == contact->a_corner &&
            pair->b_corner == contact->b_corner)
            return !pair->surface && pair->bounce > 0 && p2_would_bounce(loop, pair);
    return false;
}

/* A pile keeps its contacts: its bounces are approximate anyway, and would cost many events. */
static void reclaim_lane(struct p2_loop *loop, uint32_t pace, const struct p2_set *set,
                         const struct p2_listed_batch *listed, size_t lane)
{
    struct p2_solver *solver = loop->solver;
    const struct p2_contact *contact = p2_contact_in(solver, set, listed->setup, lane);
    if (!contact)
        return;
    const uint32_t flags = p2_flags_of(loop->bodies, contact->bodies[0]) |
                           p2_flags_of(loop->bodies, contact->bodies[1]);
    if (flags & P2_IN_PILE)
        return;
    const bool struck = p2_history_of(loop->bodies, contact->bodies[0]).struck ||
                        p2_history_of(loop->bodies, contact->bodies[1]).struck;
    if (!struck || !would_bounce(loop, contact))
        return;
    const struct p2_watch_entry entry = {{.shapes = p2_ordered_pair(contact->a, contact->b)},
                                         {P2_NONE}};
    loop->failed |= !P2_PUSH(loop->watched[pace], entry);
    p2_drop_contact(solver, set, listed, lane);
}

void p2_reclaim_contacts(struct p2_loop *loop, uint32_t pace)
{
    const struct p2_solver *solver = loop->solver;
    const struct p2_group *group = &solver->groups[pace];
    if (group->pace.is_pile || !(loop->struck_paces >> pace & 1))
        return;
    for (const struct p2_set *set = solver->sets.at + group->sets.first;
         set < solver->sets.at + group->sets.end; set++)
        for (size_t i = 0; i < set->order.count; i++)
            for (size_t lane = 0; lane < set->kernels->width; lane++)
                reclaim_lane(loop, pace, set, &set->order.at[i], lane);
    loop->struck_paces &= ~((uint64_t)1 << pace);
}
