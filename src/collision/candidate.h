/* What is found out about a pair that is near, and how it is then recorded: its last load, the
 * substeps that it asks for, its overlap, and its impact. classify.c and piles.c share this. */
#ifndef P2_CANDIDATE_H
#define P2_CANDIDATE_H

#include "collision/curves.h"
#include "collision/restitution.h"

static inline double square(double value)
{
    return value * value;
}

static inline struct p2_shape_pair shapes_of(const struct p2_pair *pair)
{
    return p2_ordered_pair(pair->a, pair->b);
}

/* The velocity of one body's anchor past the point of another that is there. */
static inline vec p2_velocity_past(const struct p2_state *a, const struct p2_state *b)
{
    return vec_mul_add(vec_sub(a->velocity, b->velocity),
                       vec_perp(vec_sub(a->position, b->position)), -b->spin);
}

static inline uint32_t piece_number(uint32_t piece, uint8_t corner)
{
    return (piece * (P2_WHOLE + 1) + P2_WHOLE - corner) & 0xffff;
}

static inline uint32_t feature_number(const struct p2_shapes *shapes, uint32_t shape,
                                      uint8_t corner)
{
    uint32_t piece = shape & P2_STATIC                   ? p2_obstacle_of(shapes, shape)->number
                     : p2_shape_is_convex(shapes, shape) ? p2_convex_of(shapes, shape)->number
                                                         : 0;
    return piece_number(piece, corner);
}

static inline enum p2_contact_kind kind_of(const struct p2_shapes *shapes,
                                           const struct p2_pair *pair)
{
    if (p2_shape_is_link(shapes, pair->b))
        return P2_LINK_CONTACT;
    if (!p2_is_movable(shapes->bodies, pair->bodies[1]))
        return P2_FIXED_CONTACT;
    if (p2_shape_is_ball(shapes, pair->b))
        return P2_DISC_CONTACT;
    return p2_shape_is_ball(shapes, pair->a) ? P2_POINT_CONTACT : P2_HULL_CONTACT;
}

/* What the cache knows a pair by. */
struct load_key {
    uint32_t owner, partner, features;
};

static inline struct load_key key_of(const struct p2_shapes *shapes, const struct p2_pair *pair)
{
    uint32_t a = feature_number(shapes, pair->a, pair->a_corner);
    uint32_t b = feature_number(shapes, pair->b, pair->b_corner);
    struct p2_shape_pair both = shapes_of(pair);
    return (struct load_key){p2_shape_slot(shapes, both.a), p2_shape_slot(shapes, both.b),
                             both.a == pair->a ? a << 16 | b : b << 16 | a};
}

static inline struct p2_load load_of(const struct p2_shapes *shapes, const struct p2_pair *pair)
{
    const struct p2_cache *cache = shapes->bodies->world->cache;
    const struct load_key key = key_of(shapes, pair);
    const struct p2_load *old = p2_cache_find(cache, key.owner, key.partner, key.features);
    return old ? *old
               : p2_new_load(cache, key.owner, key.partner, key.features,
                             kind_of(shapes, pair) == P2_HULL_CONTACT);
}

/* About how much a unit of impulse at a body's rim changes the speed there. */
static inline double mobility_of(const struct p2_bodies *bodies, uint32_t body)
{
    struct p2_properties own = p2_properties_of(bodies, body);
    if (p2_flags_of(bodies, body) & P2_PIVOTED)
        return own.inverse_inertia * square(own.extent + own.size);
    return own.inverse_mass;
}

/* What decides the rest, once a pair is known to be near. */
struct candidate {
    struct p2_load load;
    double mobilities[2];
    double gap, closing; /* of the point that touches first */
    struct p2_sides sides;
    uint32_t lighter_flags;
};

static inline struct candidate candidate_of(const struct p2_shapes *shapes,
                                            const struct p2_pair *pair)
{
    const struct p2_bodies *bodies = shapes->bodies;
    struct candidate candidate = {.load = load_of(shapes, pair),
                                  .mobilities = {mobility_of(bodies, pair->bodies[0]),
                                                 p2_max(mobility_of(bodies, pair->bodies[1]),
                                                        mobility_of(bodies, pair->bodies[2]))},
                                  .sides = p2_sides_of(bodies, pair)};
    candidate.lighter_flags =
        p2_flags_of(bodies, pair->bodies[candidate.mobilities[1] > candidate.mobilities[0]]);
    return candidate;
}

/* m/s²: the mean load, as the acceleration that it would give the pair. */
P2_INLINE double load_acceleration(const struct candidate *candidate)
{
    return p2_mean_load(&candidate->load) * (candidate->mobilities[0] + candidate->mobilities[1]);
}

/* A contact is a spring of stiffness m / h², for substeps h. So a load a squeezes it by a h², and a
 * impact at v by v h, or by v h sqrt(M/m) if a heavy body strikes a light one that is supported. */
P2_INLINE double rate_squared_for(const struct p2_bodies *bodies, const struct candidate *candidate,
                                  double size, double friction)
{
    double light = p2_max(candidate->mobilities[0], candidate->mobilities[1]);
    double heavy = p2_min(candidate->mobilities[0], candidate->mobilities[1]);
    double load = load_acceleration(candidate), impact = 0;
    if (candidate->sides.both & P2_IN_PILE)
        load = p2_max(
            load, P2_SURGE_WEIGHT *
                      ((candidate->load.normal[0] + candidate->load.normal[1]) * (light + heavy) -
                       (friction < P2_FLUID_FRICTION ? 0 : load)));
    bool meets = candidate->gap < P2_GRAZE * size + candidate->closing * bodies->dt;
    if (meets && !p2_is_loaded(&candidate->load)) {
        double ratio = heavy > 0 && (candidate->lighter_flags & P2_ENGAGED) ? light / heavy : 1;
        if (heavy > 0)
            impact = square(p2_max(candidate->closing, 0) / P2_IMPACT_SQUEEZE) * ratio / size;
        if (candidate->sides.either & P2_SPAWNED)
            load = p2_max(load, ratio * vec_length(bodies->gravity));
    }
    return p2_max(load / P2_LOAD_SQUEEZE, impact) / size;
}

/* The solver pushes an overlap out only as fast as gravity and its load can stop it again, so one
 * that lacks either is left to depenetration. So is one that was laid, which must give no speed,
 * unless it is in a pile, whose weight would renew it for ever. A joint may hold a body where it
 * was laid on something fixed, and the push would then grow until it jams. */
static inline void note_overlap(struct p2_contacts_part *part, struct p2_shape_pair shapes,
                                uint32_t body, const struct candidate *candidate, double size)
{
    double overlap = -candidate->gap, dt = part->shapes->bodies->dt;
    bool slight =
        load_acceleration(candidate) * P2_PUSH_STOPPING_TIME * dt * dt < P2_PUSH_RATE * overlap;
    const uint32_t flags = candidate->sides.either;
    const struct p2_range joints = p2_joints_of(part->shapes->bodies, body);
    const bool mounted = (shapes.b & P2_STATIC) && joints.first < joints.end,
               laid = (flags & P2_SPAWNED) && (mounted || !(flags & P2_IN_PILE));
    if (slight || laid || overlap > p2_deepest_pushed(part->shapes->bodies) * size)
        part->failed |= !P2_PUSH(part->overlaps, shapes);
    else if (overlap > P2_SLEEP_OVERLAP * size)
        part->failed |= !P2_PUSH(part->squeezed, body);
}

P2_INLINE void push_contact(struct p2_contacts_part *part, struct p2_contact contact,
                            struct candidate *candidate)
{
    contact.loaded = p2_is_loaded(&candidate->load);
    candidate->load.pushes = !(candidate->sides.either & P2_SPAWNED);
    part->failed |= !P2_PUSH(part->contacts, contact) || !P2_PUSH(part->loads, candidate->load);
}

/* An outline that turns, and anything that slides over a link or over short edges, asks for more
 * substeps: a round should pass at most one edge, of a track or of a rim that rolls, and a link's
 * own thickness. */
static inline double rate_for_motion(const struct p2_shapes *shapes, const struct p2_pair *pair,
                                     vec velocity)
{
    const struct p2_bodies *bodies = shapes->bodies;
    if (pair->surface & P2_CURVE)
        return p2_curve_rate(shapes, pair);
    double rate = 0;
    for (size_t i = 0; i < 2; i++) {
        const uint32_t body = pair->bodies[i];
        if (p2_is_ball(bodies, body) || body == bodies->ground)
            continue;
        const struct p2_range edges = p2_shapes_of(shapes, body);
        const double per_radian =
            p2_is_movable(bodies, body) ? (edges.end - edges.first) / P2_FULL_TURN : 0;
        rate = p2_max(rate, fabs(bodies->states.at[body].spin) *
                                p2_max(1 / P2_SUBSTEP_TURN, P2_ROUND * per_radian));
    }
    double length = p2_shape_is_link(shapes, pair->b) ? p2_reach(pair) : 0;
    if (pair->b & P2_STATIC) {
        const struct p2_obstacle *edge = p2_obstacle_of(shapes, pair->b);
        length = vec_length(vec_sub(edge->b, edge->a));
    }
    if (length == 0)
        return rate;
    return p2_max(rate,
                  P2_ROUND * vec_length(velocity) / p2_max(length, P2_CONTACT_MARGIN * pair->size));
}

static inline void add_contact(struct p2_contacts_part *part, const struct p2_pair *pair,
                               struct candidate *candidate, vec velocity)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    enum p2_contact_kind kind = kind_of(part->shapes, pair);
    double rate_squared = p2_max(rate_squared_for(bodies, candidate, pair->size, pair->friction),
                                 square(rate_for_motion(part->shapes, pair, velocity)));

    /* With such a size, the seams of a floor are smooth however deep in it a body was laid. */
    const uint32_t laid = P2_FLUSH | P2_SPAWNED;
    const bool sunk = kind == P2_FIXED_CONTACT && (candidate->sides.either & laid) == laid;
    struct p2_contact contact = {(float)pair->a_radius,
                                 (float)pair->b_radius,
                                 (float)(sunk ? p2_reach(pair) / P2_GRAZE : pair->size),
                                 (float)pair->friction,
                                 pair->a,
                                 pair->b,
                                 {p2_movable_of(bodies, pair, 0), p2_movable_of(bodies, pair, 1)},
                                 (float)p2_min(rate_squared, 1e30),
                                 kind,
                                 0,
                                 pair->a_corner,
                                 pair->b_corner,
                                 kind == P2_FIXED_CONTACT ||
                                     !p2_is_movable(bodies, pair->bodies[0])};
    push_contact(part, contact, candidate);
}

/* For the contact that was added last. */
static inline void note_impact(struct p2_contacts_part *part, const struct p2_pair *pair,
                               const struct candidate *candidate)
{
    const struct p2_shapes *shapes = part->shapes;
    const struct p2_bodies *bodies = shapes->bodies;
    struct p2_manifold manifold;
    double time = p2_max(candidate->gap / candidate->closing, 0);
    p2_collide(shapes, pair, time, &manifold);
    bool swapped = pair->a & P2_STATIC;
    struct p2_solver_impact impact = {
        {p2_shape_slot(shapes, swapped ? pair->b : pair->a),
         p2_shape_slot(shapes, swapped ? pair->a : pair->b)},
        {p2_movable_of(bodies, pair, 0), p2_movable_of(bodies, pair, 1)},
        (uint32_t)part->contacts.count - 1,
        time,
        candidate->closing / (candidate->mobilities[0] + candidate->mobilities[1]),
        manifold.points[0].position,
        vec_scale(manifold.points[0].normal, swapped ? -1 : 1)};
    if (manifold.points[0].gap < P2_GRAZE * pair->size)
        part->failed |= !P2_PUSH(part->impacts, impact);
}

/* Whether a pair without a load will meet within that many ticks, and faster than a tick's fall. */
P2_INLINE bool is_impact(const struct p2_bodies *bodies, const struct candidate *candidate,
                         double ticks)
{
    double travel = candidate->closing * bodies->dt * ticks;
    return travel > candidate->gap && !p2_is_loaded(&candidate->load) &&
           candidate->closing > 1e-6 &&
           square(candidate->closing) > vec_length_squared(bodies->gravity) * square(bodies->dt);
}

#endif
