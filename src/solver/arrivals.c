#include "solver/arrivals.h"
#include "solver/preparation.h"

/* A capsule about the way that a body has come by. */
struct wake {
    uint32_t shape, body;
    vec from, to;
    double half_width;
};

static bool lies_in(const struct p2_shapes *shapes, const struct wake *wake, uint32_t shape)
{
    const struct p2_core core = p2_core_at(shapes, shape, 0);
    const double reach = wake->half_width + p2_shape_radius(shapes, shape);
    for (size_t i = 0; i < core.count; i++)
        if (vec_length_squared(p2_from_segment(wake->from, wake->to, core.points[i])) <
            reach * reach)
            return true;
    return false;
}

/* The body ahead may be gone by then, so the follower must have little bounce on its own kind too.
 */
static bool follows(const struct p2_solver *solver, const struct wake *wake, uint32_t shape,
                    uint32_t body)
{
    const struct p2_bodies *bodies = solver->bodies;
    const double own = p2_properties_of(bodies, body).bounce;
    struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
    if (!p2_is_awake(bodies, body) || !p2_joins_pile(bodies, body, own) ||
        !lies_in(solver->shapes, wake, shape) ||
        p2_filter_pair(solver->shapes, p2_ordered_pair(wake->shape, shape), pairs) == 0)
        return false;
    const double bounce = p2_max(pairs->bounce, own * own),
                 speed = vec_length(vec_sub(bodies->states.at[body].velocity,
                                            bodies->states.at[wake->body].velocity));
    return bounce <= P2_MIN_RESTITUTION &&
           bounce * speed <= P2_PILE_REBOUND * sqrt(vec_length(bodies->gravity) * pairs->size);
}

/* The first pairs would not do in place of a search, since far bodies can change which they are. */
static void note_followers(const struct p2_solver *solver, uint32_t body)
{
    const struct p2_bodies *bodies = solver->bodies;
    const struct p2_state *state = &bodies->states.at[body];
    const double reach = P2_WAKE * p2_properties_of(bodies, body).size,
                 speed = vec_length(state->velocity);
    if (speed * P2_WAKE_TICKS * bodies->dt < reach)
        return;
    const struct wake wake = {p2_shapes_of(solver->shapes, body).first, body,
                              vec_mul_add(state->position, state->velocity, -reach / speed),
                              state->position, reach};
    const struct p2_broad_phase *broad = solver->contacts->broad;
    const uint32_t *island_of = solver->islands.island_of.at;
    const size_t count = p2_search_grids(
        broad, p2_segment_aabb(wake.from, wake.to, wake.half_width), broad->found.at);
    for (const uint32_t *shape = broad->found.at; shape < broad->found.at + count; shape++) {
        if (p2_shape_is_link(solver->shapes, *shape))
            continue;
        const uint32_t other = p2_body_of_shape(solver->shapes, *shape);
        if (island_of[other] != island_of[body] && follows(solver, &wake, *shape, other))
            bodies->states.at[other].flags |= P2_NEXT_IN_PILE;
    }
}

/* A body that bears two loads has landed. */
void p2_note_arrivals(const struct p2_solver *solver)
{
    const struct p2_islands *islands = &solver->islands;
    for (uint32_t body = solver->bodies->first_free_ball; body < solver->bodies->ground; body++)
        if (islands->demands.at[body].loads <= 1 && p2_solver_has(solver, body) &&
            p2_island_of(solver, body)->bearing >= P2_PILE_BODIES)
            note_followers(solver, body);
}
