/* What the solver does once in a tick: laying out its work, and remembering what its members bore.
 */
#include "solver/solver.h"
#include "solver/arrivals.h"
#include "solver/member_forces.h"

/* Neither of these two reads what the other writes. */
static void lay_out(void *context, size_t part)
{
    struct p2_solver *solver = context;
    if (part == 0)
        solver->formed = p2_form_groups(solver);
    else
        p2_note_arrivals(solver);
}

bool p2_solver_begin(struct p2_solver *solver, const struct p2_shapes *shapes,
                     struct p2_contacts *contacts)
{
    solver->bodies = shapes->bodies;
    solver->shapes = shapes;
    solver->contacts = contacts;
    solver->chain_kernels = p2_choose_chain_kernels(solver->bodies->world->widest_lanes);
    solver->set_count = 0;
    p2_fill_bytes(solver->groups, 0, sizeof solver->groups);
    if (!p2_find_islands(&solver->islands, solver->bodies, contacts))
        return false;
    if (solver->islands.all.count == 0)
        return true;
    p2_thread_pool_run(solver->bodies->pool, lay_out, solver, 2);
    return solver->formed && p2_fill_sets(solver) && p2_build_link_rows(solver) &&
           p2_build_gangs(solver);
}

void p2_solver_commit(const struct p2_solver *solver)
{
    const uint32_t *body_of = solver->body_of.at, *slots = solver->bodies->slots.at;
    struct p2_last_island *last = solver->bodies->world->cache->islands.at;
    for (const struct p2_group *group = solver->groups; group < solver->groups + P2_PACES;
         group++) {
        const uint8_t taken = (uint8_t)group->pace.slices;
        for (uint32_t k = group->sets.first; k < group->sets.end; k++) {
            const struct p2_set *set = &solver->sets.at[k];
            p2_remember_member_forces(solver, set, p2_substep_of(solver, group));
            for (struct p2_range own = set->members; own.first < own.end; own.first++) {
                const struct p2_island *island = p2_island_of(solver, body_of[own.first]);
                const bool few = island->size <= P2_FEW_BODIES;
                last[slots[body_of[own.first]]] =
                    (struct p2_last_island){taken, few, few && island->anchored};
            }
        }
    }
}

void p2_solver_free(struct p2_solver *solver)
{
    for (size_t i = 0; i < solver->sets.count; i++)
        P2_FREE_ARRAYS(P2_SET_ARRAYS, &solver->sets.at[i]);
    P2_FREE_ARRAYS(P2_ISLANDS_ARRAYS, &solver->islands);
    P2_FREE_ARRAYS(P2_MECHANISMS_ARRAYS, &solver->mechanisms);
    P2_FREE_ARRAYS(P2_SOLVER_ARRAYS, solver);
}
