#include "solver/impulses.h"

static uint32_t solved_slot(const struct p2_solver *solver, uint32_t shape)
{
    uint32_t slot = p2_shape_slot(solver->shapes, shape);
    solver->bodies->world->impulse_sums.at[slot].solved =
        p2_shape_is_link(solver->shapes, shape) ||
        p2_is_movable(solver->bodies, p2_carriers_of(solver->shapes, shape).first);
    return slot;
}

static void sum_batch(const struct p2_solver *solver, const struct p2_set *set,
                      const struct p2_batch *batch, bool two_points)
{
    for (size_t lane = 0; lane < P2_BATCH; lane++) {
        size_t index = batch->setup->contact[lane] / sizeof(struct p2_contact);
        if (index == set->idle_contact)
            continue;
        const struct p2_contact *contact = &solver->contacts->contacts.at[index];
        const float second =
            two_points ? ((const struct p2_hull_batch *)(const void *)batch)->second[lane] : 0;
        vec impulse = {batch->normal[lane] + second, batch->tangent[lane]};
        p2_sum_impulse(solver->bodies->world, solved_slot(solver, contact->a),
                       solved_slot(solver, contact->b),
                       vec_rotate(impulse, (vec){batch->nx[lane], batch->ny[lane]}));
    }
}

void p2_sum_contact_impulses(const struct p2_solver *solver, const struct p2_group *group)
{
    for (const struct p2_set *set = solver->sets.at + group->sets.first;
         set < solver->sets.at + group->sets.end; set++)
        for (const struct p2_batches *batches = set->batches;
             batches < set->batches + P2_CONTACT_KINDS; batches++)
            for (size_t i = 0; i < batches->count; i++)
                sum_batch(solver, set,
                          (const void *)((const char *)batches->at + i * batches->stride),
                          p2_has_two_points((uint32_t)(batches - set->batches)));
}
