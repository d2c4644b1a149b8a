#include "impacts/free_balls.h"
#include "collision/restitution.h"
#include "impacts/neighbour_lists.h"
#include "impacts/new_paths.h"
#include "impacts/predict.h"
#include "impacts/resolve.h"
#include "motion/flight.h"

/* p2_deflect, for a ball that gets no spin. */
P2_INLINE void deflect_ball(struct p2_state *state, double time, p2_axes change)
{
    state->position = p2_vec_of(p2_axes_of(state->position) - change * time);
    state->velocity = p2_vec_of(p2_axes_of(state->velocity) + change);
}

P2_INLINE bool has_offset(const struct p2_bodies *bodies, uint32_t ball)
{
    return (p2_flags_of(bodies, ball) & P2_EXTENDED) &&
           !vec_is_zero(bodies->extensions.at[ball].velocity_offset);
}

/* Two caged balls that no sensor watches predict at once, and are never pending. */
bool p2_resolve_free_balls(struct p2_loop *loop, uint32_t a, uint32_t b)
{
    struct p2_bodies *bodies = loop->bodies;
    const phys2d_world *world = bodies->world;
    struct p2_state *first = &bodies->states.at[a], *second = &bodies->states.at[b];
    const struct p2_ball_material *own = &world->ball_materials.at[a],
                                  *other = &world->ball_materials.at[b];
    const uint32_t flags = first->flags | second->flags;
    if ((flags & ~(uint32_t)(P2_EXTENDED | P2_HAS_HISTORY | P2_STRAYED | P2_KNOT | P2_CAGED)) ||
        own->friction * other->friction > 0 ||
        first->changes + second->changes > P2_UNCOUNTED_IMPACTS || p2_has_resistance(world) ||
        ((flags & P2_EXTENDED) && (has_offset(bodies, a) || has_offset(bodies, b))))
        return false;
    const double now = loop->now;
    p2_axes pulls[] = {p2_axes_of(bodies->gravity), p2_axes_of(bodies->gravity)};
    if (flags & P2_EXTENDED) {
        pulls[0] = p2_axes_of(p2_acceleration_of(bodies, a));
        pulls[1] = p2_axes_of(p2_acceleration_of(bodies, b));
    }
    p2_axes from = p2_axes_of(first->position) +
                   (p2_axes_of(first->velocity) + pulls[0] * (now / 2)) * now,
            to = p2_axes_of(second->position) +
                 (p2_axes_of(second->velocity) + pulls[1] * (now / 2)) * now;
    p2_axes coming = p2_axes_of(first->velocity) + pulls[0] * now,
            going = p2_axes_of(second->velocity) + pulls[1] * now;
    p2_axes normal = (to - from) / vec_length(p2_vec_of(to - from));
    double closing = vec_dot(p2_vec_of(coming - going), p2_vec_of(normal));
    if (!(closing >
          10 * P2_NOISE + p2_speed_noise(p2_vec_of(p2_axes_abs(coming) + p2_axes_abs(going)))))
        return false;
    double impulse =
        (1 + own->bounce * other->bounce) * closing / (own->inverse_mass + other->inverse_mass);
    bool at_once = (first->flags & second->flags & P2_CAGED) && !(flags & P2_EXTENDED) &&
                   bodies->sensed_until.count == 0;
    if (!at_once) {
        p2_will_change(loop, a);
        p2_will_change(loop, b);
    }
    deflect_ball(first, now, normal * (-impulse * own->inverse_mass));
    deflect_ball(second, now, normal * (impulse * other->inverse_mass));
    if (flags & P2_EXTENDED) {
        p2_renew_path(loop, a);
        p2_renew_path(loop, b);
    }
    if (world->impulse_sums.count > 0)
        p2_sum_impulse(bodies->world, bodies->slots.at[a], bodies->slots.at[b],
                       p2_vec_of(normal * impulse));
    p2_report_impact(loop, bodies->slots.at[a], bodies->slots.at[b],
                     p2_vec_of(from + normal * first->radius), p2_vec_of(normal), impulse);
    if (at_once) {
        first->changes++;
        second->changes++;
        p2_predict_both_caged(loop, a, b);
    }
    return true;
}
