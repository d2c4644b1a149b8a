/* The one law of bounce: the speed at or below which a meeting is a lasting contact. */
#ifndef P2_RESTITUTION_H
#define P2_RESTITUTION_H

#include "collision/contact_cache.h"
#include "collision/surfaces.h"
#include "motion/joints.h"

/* The flags of a pair's two sides, over their bodies that can move. */
struct p2_sides {
    uint32_t either, both;
};

P2_INLINE struct p2_sides p2_sides_of(const struct p2_bodies *bodies, const struct p2_pair *pair)
{
    uint32_t flags[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        flags[i] =
            p2_is_movable(bodies, pair->bodies[i]) ? p2_flags_of(bodies, pair->bodies[i]) : 0;
    return (struct p2_sides){flags[0] | flags[1] | flags[2], flags[0] & (flags[1] | flags[2])};
}

static inline bool p2_is_elastic(const struct p2_pair *pair)
{
    return pair->bounce == 1 && pair->friction == 0;
}

/* What presses a pair together. A supported body does not fall, so gravity may press the other
 * against it even where the two paths fall alike. Bodies that overlap count as supported, since a
 * saved moment does not say which are. The gap is in sizes. */
static inline double p2_pressure(const struct p2_bodies *bodies, struct p2_sides sides, double gap,
                                 vec normal, double pressing)
{
    if (!(sides.either & P2_SUPPORTED) && gap >= -P2_DEAD_BAND)
        return p2_max(pressing, 0);
    vec g = bodies->gravity;
    return p2_max(pressing,
                  p2_max(fabs(vec_dot(g, normal)), P2_SIDEWAYS_PRESSURE * (fabs(g.x) + fabs(g.y))));
}

/* How soon a free outline of the pair has turned as far as it may in a slice, or infinity. */
static inline double p2_time_to_turn(const struct p2_bodies *bodies, const struct p2_pair *pair,
                                     double time)
{
    double spin = 0;
    for (size_t i = 0; i < 2; i++)
        if (!p2_is_ball(bodies, pair->bodies[i]) && p2_is_movable(bodies, pair->bodies[i]))
            spin = p2_max(spin, fabs(p2_motion_at(bodies, pair->bodies[i], time).spin));
    return spin > 0 ? P2_SUBSTEP_TURN * P2_SLICE / spin : INFINITY;
}

/* Whether a pair is in free flight, and can be pressed together only by the turning of an outline.
 */
static inline bool p2_turns_in_flight(const struct p2_bodies *bodies, const struct p2_pair *pair,
                                      double time)
{
    return !(p2_sides_of(bodies, pair).either &
             (P2_SUPPORTED | P2_CONSTRAINED | P2_FORCED | P2_LINKED)) &&
           p2_is_movable(bodies, pair->bodies[1]) && isfinite(p2_time_to_turn(bodies, pair, time));
}

/* Whether a point may close its gap in that time. It may go half as far again, as it does if it has
 * gained its speed evenly over the same time. */
static inline bool p2_may_close(double gap, double closing, double time)
{
    return gap < 1.5 * closing * time;
}

/* The slowest rebound that is followed: a slower one would be over within the tick. */
static inline double p2_min_rebound(const struct p2_bodies *bodies, const struct p2_pair *pair,
                                    double pressure)
{
    return pressure * bodies->dt / 2 * (p2_is_elastic(pair) ? P2_ELASTIC_THRESHOLD : 1);
}

/* Whether a body is part of a rope, a cloth or a ragdoll, which gives way where it is struck. Other
 * links and joints can put much more mass behind that point than the contact's spring suits, and
 * the solver would throw it back. */
static inline bool p2_is_limp(const struct p2_bodies *bodies, uint32_t body)
{
    const struct p2_range own = p2_joints_of(bodies, body);
    if (own.first < own.end)
        return bodies->joints.at[bodies->joints_by_body.at[own.first]].limp;
    return (p2_flags_of(bodies, body) & (P2_LINKED | P2_KNOT)) == (P2_LINKED | P2_KNOT);
}

/* Whether a body is in a pile that is large, is falling or has collapsed. */
static inline bool p2_is_in_deep_pile(const struct p2_bodies *bodies, uint32_t body)
{
    return (p2_flags_of(bodies, body) & P2_IN_PILE) &&
           (!bodies->world->cache->islands.at[p2_properties_of(bodies, body).slot].stands ||
            p2_history_of(bodies, body).losses > P2_COLLAPSE_LOSSES);
}

/* Whether a pair would bounce but for a pile of a few bodies. */
static inline bool p2_is_lightly_piled(const struct p2_bodies *bodies, const struct p2_pair *pair)
{
    return pair->bounce > 0 && !p2_is_in_deep_pile(bodies, pair->bodies[0]) &&
           !p2_is_in_deep_pile(bodies, pair->bodies[1]) &&
           !p2_is_in_deep_pile(bodies, pair->bodies[2]);
}

/* An elastic pair needs both its bodies in a pile, unless it is a loaded outline and its ground. */
static inline bool p2_meets_pile(const struct p2_bodies *bodies, const struct p2_pair *pair,
                                 struct p2_sides sides)
{
    const bool grounded =
        !p2_is_ball(bodies, pair->bodies[0]) && !p2_is_movable(bodies, pair->bodies[1]);
    return (p2_is_elastic(pair) && !grounded ? sides.both : sides.either) & P2_IN_PILE;
}

/* Outside a pile it is the speed that gives the slowest rebound. A body does not bounce on a pile
 * unless it strikes hard, and two bodies of a pile do not bounce at all, as long as the solver can
 * follow their speed, which is up to a size in a substep. Nor does a limp body with no bounce.
 *
 * A level blow among a few bodies is excepted, as it is not driven into what bears them. Its
 * threshold stays high enough for a body that the others wedge sideways to come to rest. */
static inline double p2_restitution_threshold(const struct p2_bodies *bodies,
                                              const struct p2_pair *pair, struct p2_sides sides,
                                              double pressure)
{
    double limit = P2_SLICE * pair->size / bodies->dt;
    double rebound = p2_min_rebound(bodies, pair, pressure);
    if (pair->surface & P2_BUMPER)
        return rebound;
    if (pair->bounce == 0 && (sides.either & P2_LINKED) &&
        ((sides.either & P2_IN_PILE) || p2_is_limp(bodies, pair->bodies[0]) ||
         p2_is_limp(bodies, pair->bodies[1])))
        return limit * P2_MAX_SLICES;
    if (!p2_meets_pile(bodies, pair, sides))
        return rebound / p2_max(pair->bounce, P2_MIN_RESTITUTION);
    const double g = vec_length(bodies->gravity);
    if (pressure < P2_LEVEL_BLOW * g && p2_is_lightly_piled(bodies, pair))
        return p2_min_rebound(bodies, pair, g) / P2_MIN_RESTITUTION;
    if (pair->bounce == 0 || ((sides.both & P2_IN_PILE) && !p2_is_elastic(pair)))
        return p2_max(limit, rebound);
    double pull = p2_max(pressure, g);
    return p2_max(p2_min(P2_PILE_REBOUND * sqrt(pull * pair->size) / pair->bounce, limit), rebound);
}

/* Whether one side of a pair may have far more mass behind it than the other. The solver would
 * throw that mass back from a blow. */
static inline bool p2_is_uneven(const struct p2_bodies *bodies, const struct p2_pair *pair,
                                struct p2_sides sides)
{
    const double a = p2_properties_of(bodies, pair->bodies[0]).inverse_mass,
                 b = p2_properties_of(bodies, pair->bodies[1]).inverse_mass;
    return (sides.either & (P2_LINKED | P2_PIVOTED)) ||
           (a * b > 0 && p2_max(a, b) > P2_UNEVEN_MASSES * p2_min(a, b));
}

static inline bool p2_was_among_few(const struct p2_bodies *bodies, uint32_t body)
{
    return bodies->world->cache->islands.at[p2_properties_of(bodies, body).slot].few;
}

/* The speed at or below which a meeting is a lasting contact. That is the restitution threshold,
 * but an uneven blow on a pile of a few bodies is an impact, though it may not bounce. */
static inline double p2_contact_threshold(const struct p2_bodies *bodies,
                                          const struct p2_pair *pair, struct p2_sides sides,
                                          double pressure)
{
    const uint32_t piled = pair->bodies[!(p2_flags_of(bodies, pair->bodies[0]) & P2_IN_PILE)];
    if ((p2_flags_of(bodies, piled) & ~sides.both & P2_IN_PILE) &&
        p2_was_among_few(bodies, piled) && p2_is_uneven(bodies, pair, sides))
        sides.either ^= P2_IN_PILE;
    return p2_restitution_threshold(bodies, pair, sides, pressure);
}

static inline double p2_losses_of(const struct p2_bodies *bodies, const struct p2_pair *pair)
{
    double most = 0;
    for (size_t i = 0; i < 3; i++)
        most = p2_max(most, p2_history_of(bodies, pair->bodies[i]).losses);
    return most;
}

#endif
