#include "solver/arrivals.h"
#include "collision/restitution.h"
#include "solver/preparation.h"

static bool is_in_large_pile(const struct p2_solver *solver, uint32_t body)
{
    return p2_solver_has(solver, body) && p2_island_of(solver, body)->bearing >= P2_PILE_BODIES;
}

/* It looks to the end of the next tick. The body ahead may be stopped dead, so the follower's own
 * speed may close the gap. */
static void note_follower(const struct p2_solver *solver, struct p2_shape_pair both, uint32_t ahead,
                          uint32_t follower)
{
    struct p2_bodies *bodies = solver->bodies;
    struct p2_state *own = &bodies->states.at[follower];
    const struct p2_properties properties = p2_properties_of(bodies, follower);
    const vec way = vec_sub(bodies->states.at[ahead].position, own->position),
              closing = vec_sub(own->velocity, bodies->states.at[ahead].velocity);
    const double time = 2 * bodies->dt, distance = vec_length(way),
                 gap = distance - properties.size - p2_properties_of(bodies, ahead).size;
    struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
    if (gap * distance > time * p2_max(vec_dot(own->velocity, way), vec_dot(closing, way)) ||
        !p2_is_awake(bodies, follower) || !p2_joins_pile(bodies, follower, properties.bounce) ||
        p2_filter_pair(solver->shapes, both, pairs) == 0)
        return;
    const double g = vec_length(bodies->gravity), fastest = vec_length(closing) + g * time;
    if (fastest <= p2_restitution_threshold(bodies, pairs, (struct p2_sides){P2_IN_PILE, 0}, g))
        own->flags |= P2_NEXT_IN_PILE;
}

P2_INLINE void note_pair(const struct p2_solver *solver, struct p2_shape_pair both)
{
    if (both.b >= solver->shapes->first_link)
        return;
    const uint32_t a = p2_body_of_shape(solver->shapes, both.a),
                   b = p2_body_of_shape(solver->shapes, both.b);
    if (solver->islands.island_of.at[a] == solver->islands.island_of.at[b])
        return;
    if (is_in_large_pile(solver, a))
        note_follower(solver, both, a, b);
    else if (is_in_large_pile(solver, b))
        note_follower(solver, both, b, a);
}

void p2_note_arrivals(const struct p2_solver *solver)
{
    const struct p2_contacts *contacts = solver->contacts;
    bool any = false;
    for (size_t i = 0; i < solver->islands.all.count; i++)
        any |= solver->islands.all.at[i].bearing >= P2_PILE_BODIES;
    if (!any)
        return;
    for (size_t k = 0; k < contacts->broad->part_count; k++)
        for (size_t i = 0; i < contacts->broad->parts[k].free_pairs.count; i++)
            note_pair(solver, contacts->broad->parts[k].free_pairs.at[i]);
    for (size_t k = 0; k < contacts->part_count; k++)
        for (size_t i = 0; i < contacts->parts[k].watched.count; i++)
            note_pair(solver, contacts->parts[k].watched.at[i].shapes);
}
