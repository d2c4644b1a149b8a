/* Zones are ranked: the ground's first, then the motors', and then the free ones by mass. A body
 * only ever moves to a zone of higher rank, so the joining ends. */
#include "impacts/zones.h"
#include "collision/narrow_phase.h"
#include "impacts/predict.h"
#include "solver/joints/joint.h"

/* Whether a body is a motor that turns by less than a radian in the shortest substep. */
static bool can_be_followed(const struct p2_bodies *bodies, uint32_t body)
{
    return (p2_flags_of(bodies, body) & P2_MOTOR) &&
           fabs(bodies->states.at[body].spin) * bodies->dt < P2_SLICE * P2_MAX_SLICES;
}

/* The zone that a body is in, or would be in by itself. A pivoted body can only stop. A free zone
 * takes the true velocity, since that of a jammed path can be many times as great. */
static struct p2_zone zone_of(const struct p2_loop *loop, uint32_t body)
{
    const struct p2_bodies *bodies = loop->bodies;
    uint32_t flags = p2_flags_of(bodies, body);
    if (flags & P2_IN_ZONE)
        return loop->zones.at[bodies->histories.at[body].zone];
    if (flags & (P2_IMMOVABLE | P2_PIVOTED))
        return (struct p2_zone){.anchor = can_be_followed(bodies, body) ? body : bodies->ground,
                                .first = P2_NONE,
                                .mass = INFINITY};
    return (struct p2_zone){.anchor = P2_NONE,
                            .first = P2_NONE,
                            .mass = 1 / p2_properties_of(bodies, body).inverse_mass,
                            .velocity = p2_true_motion_at(bodies, body, loop->now).path.velocity};
}

static bool outranks(struct p2_zone a, struct p2_zone b)
{
    return a.anchor != P2_NONE && b.anchor != P2_NONE ? a.anchor > b.anchor : a.mass > b.mass;
}

/* A pair's third body is the ground, unless it is a link's. */
static size_t body_count(const struct p2_loop *loop, const struct p2_pair *pair)
{
    return p2_shape_is_link(loop->shapes, pair->b) ? 3 : 2;
}

static size_t leader_of(const struct p2_loop *loop, const struct p2_pair *pair)
{
    size_t leader = 0;
    for (size_t i = 1; i < body_count(loop, pair); i++)
        leader = outranks(zone_of(loop, pair->bodies[i]), zone_of(loop, pair->bodies[leader]))
                     ? i
                     : leader;
    return leader;
}

bool p2_zones_settle(const struct p2_loop *loop, const struct p2_pair *pair)
{
    struct p2_zone leader = zone_of(loop, pair->bodies[leader_of(loop, pair)]);
    for (size_t i = 0; i < body_count(loop, pair); i++) {
        uint32_t flags = p2_flags_of(loop->bodies, pair->bodies[i]);
        struct p2_zone own = zone_of(loop, pair->bodies[i]);
        bool same =
            own.anchor == leader.anchor && (own.anchor != P2_NONE || own.first == leader.first);
        if (!(flags & P2_IMMOVABLE) && !((flags & P2_IN_ZONE) && same))
            return false;
        P2_ASSERT((flags & P2_IMMOVABLE) || own.anchor < loop->bodies->ground ||
                  vec_is_zero(vec_sub(p2_path_at(loop->bodies, pair->bodies[i], loop->now).velocity,
                                      own.velocity)));
    }
    return true;
}

static bool drives_jam(const struct p2_bodies *bodies, uint32_t body, const struct p2_zone *zone)
{
    return p2_properties_of(bodies, body).inverse_mass * P2_UNEVEN_MASSES * zone->jammed_mass < 1;
}

/* The ground stops only the bodies that jam, and the far heavier ones that would drive them on.
 * Otherwise each jam would take the momentum of a whole heap. */
static bool is_stopped(const struct p2_bodies *bodies, uint32_t body, const struct p2_zone *zone)
{
    const struct p2_history *history = &bodies->histories.at[body];
    return history->crushed || history->losses > P2_ZONE_LOSSES || drives_jam(bodies, body, zone);
}

/* What a body that is stopped keeps of its velocity. A floor does not stop a ball that ploughs
 * through the bricks on it. A true wedge jams again as the next tick begins, before the ball has
 * got anywhere, and then takes all. */
static vec sliding_of(const struct p2_loop *loop, uint32_t body, const struct p2_zone *zone,
                      vec velocity)
{
    const double along = vec_dot(velocity, zone->along),
                 speed = fabs(along) - zone->friction * fabs(vec_cross(velocity, zone->along));
    const bool advances =
        speed * loop->now > P2_DEAD_BAND * p2_properties_of(loop->bodies, body).size;
    return vec_scale(zone->along,
                     advances && drives_jam(loop->bodies, body, zone) ? copysign(speed, along) : 0);
}

/* A motor's frame is followed along parabolas, each for a short turn. */
void p2_follow_zone(struct p2_loop *loop, uint32_t body)
{
    struct p2_bodies *bodies = loop->bodies;
    struct p2_extension *extension = &bodies->extensions.at[body];
    const struct p2_zone *zone = &loop->zones.at[bodies->histories.at[body].zone];
    struct p2_motion real = p2_true_motion_at(bodies, body, loop->now);
    struct p2_motion path = {{real.path.position, zone->velocity, {0, 0}}, real.angle, 0, 0};
    extension->until = extension->end;
    if (zone->anchor < bodies->ground) {
        struct p2_motion motor = p2_motion_at(bodies, zone->anchor, loop->now);
        vec arm = vec_sub(real.path.position, motor.path.position);
        path.path.velocity = vec_mul_add(motor.path.velocity, vec_perp(arm), motor.spin);
        path.path.acceleration = vec_scale(arm, -motor.spin * motor.spin);
        path.spin = p2_flags_of(bodies, body) & P2_KNOT ? 0 : motor.spin;
        double lasts =
            p2_max(P2_SUBSTEP_TURN / fabs(motor.spin), bodies->dt / (P2_SLICE * P2_MAX_SLICES));
        extension->until = p2_min(extension->end, loop->now + lasts);
    }
    p2_set_motion(bodies, body, loop->now, path);

    /* In a free zone it gets at once what its forces would have given it. */
    const double left = zone->anchor == P2_NONE ? extension->end - loop->now : 0;
    extension->velocity_offset =
        vec_mul_add(vec_sub(real.path.velocity, path.path.velocity), real.path.acceleration, left);
    extension->spin_offset = real.spin - path.spin + real.spin_rate * left;
    if (zone->anchor != P2_NONE && is_stopped(bodies, body, zone)) {
        extension->velocity_offset = sliding_of(loop, body, zone, real.path.velocity);
        extension->spin_offset = 0;
    }
}

static void enrol(struct p2_loop *loop, uint32_t body, uint32_t index)
{
    struct p2_zone *zone = &loop->zones.at[index];
    loop->failed |= !P2_PUSH(loop->zone_entries, (struct p2_zone_entry){body, zone->first});
    if (loop->failed)
        return;
    zone->first = (uint32_t)loop->zone_entries.count - 1;
    zone->mass += 1 / p2_properties_of(loop->bodies, body).inverse_mass;
    p2_will_change(loop, body);
    p2_extend(loop->bodies, body);
    p2_record(loop->bodies, body)->zone = index;
    loop->bodies->histories.at[body].crushed |= zone->anchor < loop->bodies->ground;
    loop->bodies->states.at[body].flags |= P2_IN_ZONE | P2_CONSTRAINED | P2_NEXT_SUPPORTED;
    p2_follow_zone(loop, body);
}

static bool is_in(const struct p2_bodies *bodies, uint32_t body, uint32_t zone)
{
    return (p2_flags_of(bodies, body) & P2_IN_ZONE) && bodies->histories.at[body].zone == zone;
}

/* A free zone moves over whole. One that has an anchor gives up only this body. */
static void move_over(struct p2_loop *loop, uint32_t body, uint32_t to)
{
    const struct p2_bodies *bodies = loop->bodies;
    if (!(p2_flags_of(bodies, body) & P2_IN_ZONE) || zone_of(loop, body).anchor != P2_NONE) {
        enrol(loop, body, to);
        return;
    }
    uint32_t from = bodies->histories.at[body].zone;
    for (uint32_t i = loop->zones.at[from].first; i != P2_NONE; i = loop->zone_entries.at[i].next)
        if (is_in(bodies, loop->zone_entries.at[i].body, from))
            enrol(loop, loop->zone_entries.at[i].body, to);
}

static bool has_opened(const struct p2_loop *loop, uint32_t joint)
{
    const struct p2_bodies *bodies = loop->bodies;
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    const struct p2_joint_drive *drive = &bodies->world->joints.at[joint].drive;
    const struct p2_coordinates all = p2_coordinates_at(bodies, joint, loop->now);
    for (uint32_t i = 0; i < all.count; i++) {
        const double value = all.at[i].value,
                     error =
                         i < all.locked ? value : value - p2_clamp(value, drive->min, drive->max);
        if (fabs(error) > P2_MAX_STRETCH * (vec_is_zero(all.at[i].direction) ? 1 : own->size))
            return true;
    }
    return false;
}

/* Whether a body is tied to something that cannot move, and following a motor has torn a joint
 * open. */
static bool is_held(const struct p2_loop *loop, uint32_t body)
{
    if (!p2_solver_has(loop->solver, body) || !p2_island_of(loop->solver, body)->tied.held)
        return false;
    for (struct p2_range own = p2_joints_of(loop->bodies, body); own.first < own.end; own.first++)
        if (p2_is_own_joint(loop->bodies, loop->bodies->joints_by_body.at[own.first]) &&
            has_opened(loop, loop->bodies->joints_by_body.at[own.first]))
            return true;
    return false;
}

static uint32_t choose_leader(const struct p2_loop *loop, const struct p2_pair *pair)
{
    const uint32_t leader = pair->bodies[leader_of(loop, pair)];
    for (size_t i = 0;
         zone_of(loop, leader).anchor < loop->bodies->ground && i < body_count(loop, pair); i++)
        if (is_held(loop, pair->bodies[i]))
            return loop->bodies->ground;
    return leader;
}

void p2_join_zone(struct p2_loop *loop, const struct p2_pair *pair)
{
    struct p2_bodies *bodies = loop->bodies;
    uint32_t leader = choose_leader(loop, pair), zone = (uint32_t)loop->zones.count;
    if (p2_flags_of(bodies, leader) & P2_IN_ZONE) {
        zone = bodies->histories.at[leader].zone;
    } else {
        struct p2_zone fresh = zone_of(loop, leader);
        fresh.mass = fresh.anchor == P2_NONE ? 0 : INFINITY;
        fresh.jammed_mass = 1 / p2_max(p2_properties_of(bodies, pair->bodies[0]).inverse_mass,
                                       p2_properties_of(bodies, pair->bodies[1]).inverse_mass);
        if (pair->b & P2_STATIC) {
            struct p2_manifold manifold;
            p2_collide(loop->shapes, pair, loop->now, &manifold);
            fresh.along = vec_perp(manifold.points->normal);
            fresh.friction = pair->friction;
        }
        loop->failed |= !P2_PUSH(loop->zones, fresh);
        bodies->counters.impact_zones++;
        bodies->counters.impact_zone_body = p2_id_of_body(bodies, p2_movable_of(bodies, pair, 0));
    }
    for (size_t i = 0; !loop->failed && i < body_count(loop, pair); i++)
        if (p2_is_movable(bodies, pair->bodies[i]) && !is_in(bodies, pair->bodies[i], zone))
            move_over(loop, pair->bodies[i], zone);
}
