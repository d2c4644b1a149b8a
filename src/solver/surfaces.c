#include "solver/surfaces.h"
#include "collision/surfaces.h"

void p2_note_surface(const struct p2_solver *solver, struct p2_set *set,
                     const struct p2_contact *contact, struct p2_hull_batch *batch, size_t lane)
{
    struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
    p2_filter_pair(solver->shapes, p2_ordered_pair(contact->a, contact->b), pairs);
    if (pairs->surface & P2_BELT)
        set->failed |= !P2_PUSH(set->surfaces, (struct p2_surface_contact){batch, lane, pairs[0]});
}

void p2_run_belts(const struct p2_solver *solver, const struct p2_set *set, double time)
{
    for (size_t i = 0; i < set->surfaces.count; i++) {
        const struct p2_surface_contact *own = &set->surfaces.at[i];
        struct p2_batch *batch = &own->batch->all;
        vec normal = {batch->nx[own->lane], batch->ny[own->lane]};
        batch->slip[own->lane] += (float)p2_belt_slip(solver->shapes, own->pair.b, normal, time);
    }
}
