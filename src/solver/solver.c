/* What the solver does once in a tick: preparing its members, and remembering what they bore. */
#include "solver/solver.h"
#include "collision/bounds.h"
#include "solver/member_forces.h"

struct preparation {
    struct p2_solver *solver;
    const struct p2_group *group;
};

/* A body that was not engaged, or whose first bound ends early, has no room at all. */
P2_INLINE struct p2_room room_of(const struct p2_solver *solver, uint32_t body,
                                 const struct p2_properties *own)
{
    const struct p2_bodies *bodies = solver->bodies;
    uint32_t flags = p2_flags_of(bodies, body);
    struct p2_motion motion = p2_motion_at(bodies, body, 0);
    struct p2_aabb box = p2_travel_box(motion.path, solver->contacts->broad->drift, bodies->dt);
    bool has_room = (flags & P2_ENGAGED) && p2_until(bodies, body) == bodies->dt;
    double margin = has_room ? p2_bound_margin(own->size, box, flags) : -INFINITY;
    return (struct p2_room){vec_mul_add(motion.path.position, vec_add(box.low, box.high), 0.5),
                            (float)((box.high.x - box.low.x) / 2 + margin),
                            (float)((box.high.y - box.low.y) / 2 + margin),
                            (float)p2_turn_bound(&motion, bodies->dt), (float)own->extent};
}

static void prepare_members(void *context, size_t index)
{
    const struct preparation *job = context;
    struct p2_solver *solver = job->solver;
    const struct p2_bodies *bodies = solver->bodies;
    struct p2_set *set = &solver->sets.at[job->group->sets.first + index];
    double h = p2_substep_of(solver, job->group);
    bool floor = bodies->world->settings.floor > 0;
    for (uint32_t i = set->members.first; i < set->members.end; i++) {
        struct p2_member *member = &solver->members.at[i];
        struct p2_properties own = p2_properties_of(bodies, member->body);
        member->rim = p2_is_ball(bodies, member->body) ? own.size : 1;
        solver->rooms.at[i] = room_of(solver, member->body, &own);
        solver->records.rotations[i] = (p2_quad){1};
        solver->records.masses[i] = (p2_quad){
            (float)own.inverse_mass, (float)(own.inverse_inertia * member->rim * member->rim),
            (float)(P2_JAMMED_LOAD * h) * p2_island_of(solver, member->body)->force};
        if (floor || (p2_flags_of(bodies, member->body) & (P2_FORCED | P2_ROLLING | P2_PIVOTED)))
            p2_add_member_forces(solver, set, i, h);
    }
    p2_build_batches(solver, set);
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
        p2_build_batches(solver, &solver->sets.at[group->sets.end - 1]);
    }
    for (uint32_t i = 0; i < solver->set_count; i++)
        if (solver->sets.at[i].failed)
            return false;
    return p2_build_link_rows(solver) && p2_build_mechanisms(solver);
}

void p2_solver_commit(const struct p2_solver *solver)
{
    const struct p2_bodies *bodies = solver->bodies;
    p2_remember_links(solver);
    for (const struct p2_group *group = solver->groups; group < solver->groups + P2_PACES;
         group++) {
        for (uint32_t k = group->sets.first; k < group->sets.end; k++) {
            const struct p2_set *set = &solver->sets.at[k];
            p2_remember_member_forces(solver, set, p2_substep_of(solver, group));
            for (uint32_t i = set->members.first; i < set->members.end; i++)
                bodies->world->cache->slots
                    .at[p2_properties_of(bodies, solver->members.at[i].body).slot]
                    .slices = group->pace.slices;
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
