/* Applying forces and impulses to a body, and setting its velocity or position.
 * Waking that one body is enough, since the next tick wakes all that it touches. */
#include "world/ranges.h"
#include "world/world.h"

/* The ball or the outline that an id names, and neither for a link or joint. */
struct target {
    struct p2_body *body;
    struct p2_ball *ball;
    struct p2_outline *outline;
    uint32_t *flags;
};

static phys2d_status find_target(phys2d_world *world, phys2d_id id, vec value, double limit,
                                 struct target *target)
{
    uint32_t slot = p2_slot_of(world, id);
    if (slot == P2_NONE)
        return PHYS2D_ERR_ID;
    struct p2_body *body = &world->bodies.at[slot];
    if (p2_joins(body->kind) || (body->flags & PHYS2D_WALL))
        return PHYS2D_ERR_KIND;
    struct p2_ball *ball = body->kind == PHYS2D_BALL ? &world->balls.at[body->index] : NULL;
    struct p2_outline *outline = ball ? NULL : &world->outlines.at[body->index];
    *target = (struct target){body, ball, outline, ball ? &ball->flags : &outline->flags};
    return p2_vec_within(value, limit) ? PHYS2D_OK : PHYS2D_ERR_RANGE;
}

static phys2d_status find_dynamic_target(phys2d_world *world, phys2d_id id, vec force,
                                         struct target *target)
{
    phys2d_status status = find_target(world, id, force, PHYS2D_MAX_FORCE, target);
    if (status != PHYS2D_OK)
        return status;
    bool yields = target->ball ? !(target->ball->flags & P2_FIXED) : target->body->mass > 0;
    return yields ? PHYS2D_OK : PHYS2D_ERR_KIND;
}

static void wake(phys2d_world *world, struct target target)
{
    p2_wake(target.flags);
    world->disturbed = true;
}

/* Lists a body among those whose forces the next tick clears. False if out of memory. */
static bool begin_push(phys2d_world *world, phys2d_id id, struct target target)
{
    if (!p2_is_pushed(target.body) && !P2_PUSH(world->pushed, p2_slot_of(world, id)))
        return false;
    *target.flags |= P2_FORCED;
    wake(world, target);
    return true;
}

/* About the centre of mass. */
static double moment_of(struct target target, vec force, vec point)
{
    const struct p2_outline *outline = target.outline;
    vec centre = outline
                     ? p2_outline_to_world(outline, p2_rotation(outline->angle), outline->centre)
                     : target.ball->position;
    return vec_cross(vec_sub(point, centre), force);
}

static phys2d_status add_force(phys2d_world *world, phys2d_id id, vec force, bool traction)
{
    struct target target;
    phys2d_status status = find_dynamic_target(world, id, force, &target);
    if (status != PHYS2D_OK)
        return status;
    if (traction && !target.ball)
        return PHYS2D_ERR_KIND;
    if (!begin_push(world, id, target))
        return PHYS2D_ERR_MEMORY;
    vec *sum = traction ? &target.body->drive : &target.body->force;
    *sum = vec_add(*sum, force);
    return PHYS2D_OK;
}

phys2d_status phys2d_body_push(phys2d_world *world, phys2d_id id, phys2d_vec force)
{
    return add_force(world, id, force, false);
}

phys2d_status phys2d_body_drive(phys2d_world *world, phys2d_id id, phys2d_vec force)
{
    return add_force(world, id, force, true);
}

phys2d_status phys2d_body_push_at(phys2d_world *world, phys2d_id id, phys2d_vec force,
                                  phys2d_vec point)
{
    struct target target;
    phys2d_status status = find_target(world, id, point, PHYS2D_MAX_COORDINATE, &target);
    if (status == PHYS2D_OK)
        status = phys2d_body_push(world, id, force);
    if (status == PHYS2D_OK)
        target.body->torque += moment_of(target, force, point);
    return status;
}

phys2d_status phys2d_body_torque(phys2d_world *world, phys2d_id id, double torque)
{
    struct target target;
    phys2d_status status = find_dynamic_target(world, id, (vec){torque, 0}, &target);
    if (status != PHYS2D_OK)
        return status;
    if (*target.flags & P2_KNOT)
        return PHYS2D_ERR_KIND;
    if (!begin_push(world, id, target))
        return PHYS2D_ERR_MEMORY;
    target.body->torque += torque;
    return PHYS2D_OK;
}

static vec clamp_to_limit(vec velocity)
{
    double fastest = p2_max(fabs(velocity.x), fabs(velocity.y));
    return fastest > P2_SPEED_LIMIT ? vec_scale(velocity, P2_SPEED_LIMIT / fastest) : velocity;
}

phys2d_status phys2d_body_kick(phys2d_world *world, phys2d_id id, phys2d_vec impulse)
{
    struct target target;
    phys2d_status status = find_dynamic_target(world, id, impulse, &target);
    if (status != PHYS2D_OK)
        return status;
    struct p2_ball *ball = target.ball;
    struct p2_outline *outline = target.outline;
    if (ball) {
        double inverse_mass = p2_material_of(world, ball)->inverse_mass;
        ball->velocity = clamp_to_limit(vec_mul_add(ball->velocity, impulse, inverse_mass));
    } else {
        double turning = outline->inverse_inertia * vec_cross(p2_outline_arm(outline), impulse);
        outline->spin = p2_clamp(outline->spin + turning, -PHYS2D_MAX_SPIN, PHYS2D_MAX_SPIN);
        outline->velocity =
            clamp_to_limit(vec_mul_add(outline->velocity, impulse, outline->inverse_mass));
    }
    wake(world, target);
    return PHYS2D_OK;
}

phys2d_status phys2d_body_kick_at(phys2d_world *world, phys2d_id id, phys2d_vec impulse,
                                  phys2d_vec point)
{
    struct target target;
    phys2d_status status = find_target(world, id, point, PHYS2D_MAX_COORDINATE, &target);
    if (status == PHYS2D_OK)
        status = phys2d_body_kick(world, id, impulse);
    if (status != PHYS2D_OK)
        return status;
    double *spin = target.outline ? &target.outline->spin : &target.ball->spin;
    double inverse_inertia = target.outline ? target.outline->inverse_inertia
                                            : p2_material_of(world, target.ball)->inverse_inertia;
    *spin = p2_clamp(*spin + inverse_inertia * moment_of(target, impulse, point), -PHYS2D_MAX_SPIN,
                     PHYS2D_MAX_SPIN);
    return PHYS2D_OK;
}

static void set_outline_velocity(phys2d_world *world, struct p2_outline *outline, vec velocity)
{
    vec arm = p2_outline_arm(outline);
    if (p2_outline_is_free(outline) && outline->inverse_mass == 0) {
        if (vec_length_squared(arm) > 0)
            outline->spin = p2_clamp(vec_cross(arm, velocity) / vec_length_squared(arm),
                                     -PHYS2D_MAX_SPIN, PHYS2D_MAX_SPIN);
        return;
    }
    outline->velocity = vec_mul_add(velocity, vec_perp(arm), -outline->spin);
    world->wake_all |= !p2_outline_is_free(outline);
    if ((outline->flags & P2_FIXED) && !vec_is_zero(velocity)) {
        outline->flags &= ~(uint32_t)P2_FIXED;
        world->unsorted = world->obstacles_stale = true;
    }
}

phys2d_status phys2d_body_set_velocity(phys2d_world *world, phys2d_id id, phys2d_vec velocity)
{
    struct target target;
    phys2d_status status = find_target(world, id, velocity, PHYS2D_MAX_SPEED, &target);
    if (status != PHYS2D_OK)
        return status;
    if (target.body->role != PHYS2D_SOLID || (target.body->flags & PHYS2D_FIXED))
        return PHYS2D_ERR_KIND;
    if (target.ball)
        target.ball->velocity = velocity;
    else
        set_outline_velocity(world, target.outline, velocity);
    wake(world, target);
    return PHYS2D_OK;
}

phys2d_status phys2d_body_move(phys2d_world *world, phys2d_id id, phys2d_vec position)
{
    struct target target;
    phys2d_status status = find_target(world, id, position, PHYS2D_MAX_COORDINATE, &target);
    if (status != PHYS2D_OK)
        return status;
    if (target.ball) {
        target.ball->position = position;
    } else {
        vec centre = vec_add(target.outline->anchor, p2_outline_arm(target.outline));
        target.outline->shift = vec_sub(position, centre);
    }
    if (*target.flags & P2_FIXED)
        world->obstacles_stale = true;
    else
        *target.flags |= P2_OVERLAPPED | P2_SPAWNED;
    wake(world, target);
    world->wake_all = true;
    p2_note_change(&world->proxies, p2_slot_of(world, id), P2_EDITED);
    return PHYS2D_OK;
}
