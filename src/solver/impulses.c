#include "solver/impulses.h"

static uint32_t solved_slot(const struct p2_solver *solver, uint32_t shape)
{
    uint32_t slot = p2_shape_slot(solver->shapes, shape);
    solver->bodies->world->impulse_sums.at[slot].solved =
        p2_shape_is_link(solver->shapes, shape) ||
        p2_is_movable(solver->bodies, p2_carriers_of(solver->shapes, shape).first);
    return slot;
}

static void sum_batch(const struct p2_solver *solver, const struct p2_set *set, uint32_t kind,
                      size_t first)
{
    struct p2_hull_batch *batch = p2_batch_at(set->batches[kind], kind, first);
    for (size_t lane = 0; lane < set->kernels->width; lane++) {
        const struct p2_contact *contact =
            p2_contact_in(solver, set, set->batches[kind].setups + first, lane);
        if (!contact)
            continue;
        const float second = p2_has_two_points(kind) ? P2_LANE(set, batch, second, lane) : 0;
        const vec impulse = {P2_LANE(set, batch, all.normal, lane) + second,
                             P2_LANE(set, batch, all.tangent, lane)};
        p2_sum_impulse(solver->bodies->world, solved_slot(solver, contact->a),
                       solved_slot(solver, contact->b),
                       vec_rotate(impulse, p2_normal_of(set, &batch->all, lane)));
    }
}

void p2_sum_contact_impulses(const struct p2_solver *solver, const struct p2_group *group)
{
    for (const struct p2_set *set = solver->sets.at + group->sets.first;
         set < solver->sets.at + group->sets.end; set++)
        for (uint32_t kind = 0; kind < P2_CONTACT_KINDS; kind++)
            for (size_t first = 0; first < set->batches[kind].count; first += set->kernels->width)
                sum_batch(solver, set, kind, first);
}
