#include "solver/arrivals.h"
#include "solver/preparation.h"

/* A body that is landing on a large pile. Its wake is all within reach of the segment from its
 * tail to its position. */
struct leader {
    uint32_t body;
    vec tail, position;
    double size, reach;
    double speed; /* past the mean velocity of its island */
};

static bool has_corner_in_wake(const struct p2_shapes *shapes, uint32_t shape,
                               const struct leader *leader)
{
    const struct p2_core core = p2_core_at(shapes, shape, 0);
    for (size_t i = 0; i < core.count; i++)
        if (vec_length(p2_from_segment(leader->tail, leader->position, core.points[i])) <
            leader->reach + p2_shape_radius(shapes, shape))
            return true;
    return false;
}

/* A follower has at least half its leader's size, and moves much as that does. It has little bounce
 * on the leader, and also on its own kind, since it may well strike another. */
static bool follows(const struct p2_solver *solver, const struct leader *leader, uint32_t shape,
                    uint32_t body)
{
    const struct p2_bodies *bodies = solver->bodies;
    const struct p2_properties own = p2_properties_of(bodies, body);
    const vec passing =
        vec_sub(bodies->states.at[body].velocity, bodies->states.at[leader->body].velocity);
    const uint32_t ahead = p2_shapes_of(solver->shapes, leader->body).first;
    struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
    return p2_is_awake(bodies, body) && p2_joins_pile(bodies, body, own.bounce) &&
           own.size >= leader->size / 2 && vec_length(passing) < leader->speed / 2 &&
           has_corner_in_wake(solver->shapes, shape, leader) &&
           p2_filter_pair(solver->shapes, p2_ordered_pair(ahead, shape), pairs) > 0 &&
           p2_max(pairs->bounce, own.bounce * own.bounce) <= P2_MIN_RESTITUTION;
}

/* The broad phase's list of pairs would not do in place of a search, since far bodies can change
 * which pairs it holds. */
static void note_followers(const struct p2_solver *solver, const struct leader *leader)
{
    const struct p2_broad_phase *broad = solver->contacts->broad;
    const uint32_t *island_of = solver->islands.island_of.at;
    const size_t count = p2_search_grids(
        broad, p2_segment_aabb(leader->tail, leader->position, leader->reach), broad->found.at);
    for (const uint32_t *shape = broad->found.at; shape < broad->found.at + count; shape++) {
        if (p2_shape_is_link(solver->shapes, *shape))
            continue;
        const uint32_t body = p2_body_of_shape(solver->shapes, *shape);
        if (island_of[body] != island_of[leader->body] &&
            !(p2_flags_of(solver->bodies, body) & P2_NEXT_IN_PILE) &&
            follows(solver, leader, *shape, body))
            solver->bodies->states.at[body].flags |= P2_NEXT_IN_PILE;
    }
}

static bool has_large_pile(const struct p2_islands *islands)
{
    for (size_t i = 0; i < islands->all.count; i++)
        if (islands->all.at[i].bearing >= P2_PILE_BODIES)
            return true;
    return false;
}

/* A body counts as landing while it moves fast past its island and bears fewer than two loads. */
void p2_note_arrivals(const struct p2_solver *solver)
{
    const struct p2_bodies *bodies = solver->bodies;
    if (!has_large_pile(&solver->islands))
        return;
    const struct p2_demand *demands = solver->islands.demands.at;
    for (uint32_t body = bodies->first_free_ball, end = bodies->ground; body < end; body++) {
        if (demands[body].loads > 1 || !p2_solver_has(solver, body))
            continue;
        const struct p2_island *island = p2_island_of(solver, body);
        if (island->bearing < P2_PILE_BODIES)
            continue;
        const struct p2_state *state = &bodies->states.at[body];
        const struct p2_properties own = p2_properties_of(bodies, body);
        const vec velocity = vec_mul_add(state->velocity, island->velocities, -1.0 / island->size);
        const double speed = vec_length(velocity), reach = P2_WAKE * own.size;
        if (speed * P2_WAKE_TICKS * bodies->dt > reach && p2_joins_pile(bodies, body, own.bounce))
            note_followers(solver, &(struct leader){
                                       body, vec_mul_add(state->position, velocity, -reach / speed),
                                       state->position, own.size, reach, speed});
    }
}
