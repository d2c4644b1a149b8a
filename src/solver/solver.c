/* What the solver does once in a tick: preparing its members, and remembering what they bore. */
#include "solver/solver.h"
#include "collision/bounds.h"
#include "solver/member_forces.h"

struct preparation {
    struct p2_solver *solver;
    const struct p2_group *group;
};

static struct p2_fat_bound fat_bound_of(const struct p2_solver *solver, uint32_t body)
{
    const struct p2_bodies *bodies = solver->bodies;
    const struct p2_properties *own = &bodies->outline_properties.at[body - bodies->first_outline];
    uint32_t flags = p2_flags_of(bodies, body);
    struct p2_motion motion = p2_motion_at(bodies, body, 0);
    struct p2_aabb box = p2_travel_box(motion.path, solver->contacts->broad->drift, bodies->dt);
    double margin = p2_bound_margin(own->size, box, flags);
    return (struct p2_fat_bound){vec_mul_add(motion.path.position, vec_add(box.low, box.high), 0.5),
                                 (float)((box.high.x - box.low.x) / 2 + margin),
                                 (float)((box.high.y - box.low.y) / 2 + margin),
                                 (float)p2_turn_bound(&motion, bodies->dt), (float)own->extent};
}

static void prepare_members(void *context, size_t index)
{
    const struct preparation *job = context;
    struct p2_solver *solver = job->solver;
    const struct p2_bodies copy = *solver->bodies, *bodies = &copy;
    const struct p2_records records = solver->records;
    struct p2_set *set = &solver->sets.at[job->group->sets.first + index];
    const double h = p2_substep_of(solver, job->group);
    const bool floor = bodies->world->settings.floor > 0;
    set->all_in_pile = true;
    for (uint32_t i = set->members.first, end = set->members.end; i < end; i++) {
        struct p2_member *member = &solver->members.at[i];
        const uint32_t body = member->body, flags = p2_flags_of(bodies, body);
        const struct p2_island *island = p2_island_of(solver, body);
        struct p2_properties own = p2_properties_of(bodies, body);
        double rim = member->rim = p2_is_ball(bodies, body) ? own.size : 1;
        member->has_margin = (flags & P2_ENGAGED) &&
                             (!(flags & P2_EXTENDED) || p2_until(bodies, body) == bodies->dt);
        records.rotations[i] = (p2_quad){1};
        records.masses[i] = p2_quad_of((p2_axes){own.inverse_mass, own.inverse_inertia * rim * rim},
                                       (p2_axes){P2_JAMMED_LOAD * h * island->force, 0});
        if (!p2_is_ball(bodies, body))
            solver->fat_bounds.at[body - bodies->first_outline] = fat_bound_of(solver, body);
        if (island->bearing >= P2_PILE_BODIES && own.bounce < 1 && !(flags & P2_LINKED))
            bodies->states.at[body].flags |= P2_NEXT_IN_PILE;
        else
            set->all_in_pile = false;
        if (!island->anchored)
            set->failed |= !P2_PUSH(set->adrift, i);
        if (floor || (flags & (P2_FORCED | P2_ROLLING | P2_PIVOTED)))
            p2_add_member_forces(solver, set, i, h);
    }
    p2_build_batches(solver, set, h);
}

bool p2_solver_begin(struct p2_solver *solver, const struct p2_shapes *shapes,
                     struct p2_contacts *contacts)
{
    solver->bodies = shapes->bodies;
    solver->shapes = shapes;
    solver->contacts = contacts;
    solver->kernels = p2_choose_solver_kernels(solver->bodies->world->widest_lanes);
    solver->set_count = 0;
    p2_fill_bytes(solver->groups, 0, sizeof solver->groups);
    if (!p2_find_islands(&solver->islands, solver->bodies, contacts))
        return false;
    if (solver->islands.all.count == 0)
        return true;
    if (!p2_form_groups(solver))
        return false;
    for (const struct p2_group *group = solver->groups; group < solver->groups + P2_PACES;
         group++) {
        if (group->members.end == 0)
            continue;
        struct preparation job = {solver, group};
        p2_thread_pool_run(solver->bodies->pool, prepare_members, &job,
                           group->sets.end - group->sets.first - 1);
        p2_build_batches(solver, &solver->sets.at[group->sets.end - 1],
                         p2_substep_of(solver, group));
    }
    for (uint32_t i = 0; i < solver->set_count; i++)
        if (solver->sets.at[i].failed)
            return false;
    return p2_build_link_rows(solver) && p2_build_mechanisms(solver);
}

void p2_solver_commit(const struct p2_solver *solver)
{
    const struct p2_bodies *bodies = solver->bodies;
    for (const struct p2_group *group = solver->groups; group < solver->groups + P2_PACES;
         group++) {
        for (uint32_t k = group->sets.first; k < group->sets.end; k++) {
            const struct p2_set *set = &solver->sets.at[k];
            p2_remember_member_forces(solver, set, p2_substep_of(solver, group));
            for (uint32_t i = set->members.first; i < set->members.end; i++)
                bodies->world->cache->slices
                    .at[p2_properties_of(bodies, solver->members.at[i].body).slot] =
                    (uint8_t)group->pace.slices;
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
