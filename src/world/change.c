/* Changing the size, mass, material and motion of a body in place. Its id, name and links stay. */
#include "base/record.h"
#include "world/ranges.h"
#include "world/traits.h"

static void set_flag(uint32_t *flags, uint32_t flag, bool on)
{
    *flags = on ? *flags | flag : *flags & ~flag;
}

static void change_ball(phys2d_world *world, struct p2_body *body, const phys2d_body *given)
{
    struct p2_ball *ball = &world->balls.at[body->index];
    bool fixed = ball->flags & P2_FIXED;
    if (!fixed && given->radius > ball->radius)
        ball->flags |= P2_OVERLAPPED | P2_SPAWNED;
    ball->radius = given->radius;
    ball->velocity = given->velocity;
    ball->angle = given->angle;
    ball->spin = given->spin;
    body->mass = given->mass;
    body->rolling = given->rolling;
    body->max_speed = given->max_speed;
    *p2_material_of(world, ball) = p2_ball_material_from(given, ball->flags);
    set_flag(&ball->flags, P2_ROLLING, given->rolling > 0);
    set_flag(&ball->flags, P2_FORCED, given->max_speed > 0 || p2_is_pushed(body));
    world->obstacles_stale |= fixed;
}

static void change_outline(phys2d_world *world, struct p2_body *body, const phys2d_body *given)
{
    struct p2_outline *outline = &world->outlines.at[body->index];
    if (given->mass > 0) {
        outline->inverse_mass = body->flags & PHYS2D_PIVOTED ? 0 : 1 / given->mass;
        outline->inverse_inertia *= body->mass / given->mass;
    }
    bool fixed = given->mass == 0 && vec_is_zero(given->velocity) && given->spin == 0;
    if (given->radius > outline->radius || given->angle != outline->angle)
        outline->flags |= P2_OVERLAPPED | P2_SPAWNED;
    outline->flags =
        fixed ? (outline->flags & P2_CLOSED) | P2_FIXED : outline->flags & ~(uint32_t)P2_FIXED;
    outline->radius = given->radius;
    outline->velocity = given->velocity;
    outline->angle = given->angle;
    outline->spin = given->spin;
    outline->bounce = given->bounce;
    outline->friction = given->friction;
    body->mass = given->mass;
    world->obstacles_stale |= given->mass == 0;
    world->outlines_unsorted = true;
}

static void change_link(phys2d_world *world, const struct p2_body *body, const phys2d_body *given)
{
    struct p2_link *link = &world->links.at[body->index];
    vec apart = vec_sub(p2_ball_in(world, link->a)->position, p2_ball_in(world, link->b)->position);
    link->length = p2_link_length(given, apart, link->length);
    link->radius = given->radius;
    link->stiffness = given->stiffness;
    link->damping = given->damping;
    link->strength = given->strength;
    link->load = (struct p2_link_load){0};
    link->record = (struct p2_link_record){0};
}

/* The body as it is, with every field that may change taken from another record. */
static phys2d_body merge(phys2d_body body, const phys2d_body *from)
{
    body.color = from->color;
    body.user_data = from->user_data;
    body.radius = from->radius;
    body.layer = from->layer;
    body.hits = from->hits;
    body.inertia = from->inertia;
    body.belt = from->belt;
    body.boost = from->boost;
    p2_complete_traits(&body);
    if (p2_joins(body.kind)) {
        uint64_t zero = body.kind == PHYS2D_LINK && from->length == 0 ? PHYS2D_ZERO_LENGTH : 0;
        body.flags = (body.flags & ~(uint64_t)PHYS2D_ZERO_LENGTH) | (from->flags & zero);
        body.min = from->min;
        body.max = from->max;
        body.speed = from->speed;
        body.max_torque = from->max_torque;
        body.max_force = from->max_force;
        body.length = from->length;
        body.stiffness = from->stiffness;
        body.damping = from->damping;
        body.strength = from->strength;
        return body;
    }
    body.mass = from->mass;
    body.bounce = from->bounce;
    body.friction = from->friction;
    body.velocity = from->velocity;
    body.angle = from->angle;
    body.spin = from->spin;
    if (body.kind == PHYS2D_BALL) {
        body.rolling = from->rolling;
        body.max_speed = from->max_speed;
    }
    return body;
}

static bool layers_alike(const phys2d_body *a, const phys2d_body *b)
{
    return a->layer == b->layer && a->hits == b->hits;
}

/* Bodies that passed through each other may now overlap, and must ease apart as if just laid. */
static void note_new_overlaps(phys2d_world *world, const struct p2_body *body)
{
    uint32_t *flags = body->kind == PHYS2D_BALL ? &world->balls.at[body->index].flags
                      : p2_joins(body->kind)    ? NULL
                                                : &world->outlines.at[body->index].flags;
    if (flags && !(*flags & P2_FIXED))
        *flags |= P2_OVERLAPPED | P2_SPAWNED;
}

static bool moves_alike(const phys2d_body *a, const phys2d_body *b)
{
    return a->radius == b->radius && a->length == b->length && a->stiffness == b->stiffness &&
           a->damping == b->damping && a->strength == b->strength && a->mass == b->mass &&
           a->bounce == b->bounce && a->friction == b->friction && a->angle == b->angle &&
           a->velocity.x == b->velocity.x && a->velocity.y == b->velocity.y && a->spin == b->spin &&
           a->rolling == b->rolling && a->max_speed == b->max_speed && a->inertia == b->inertia &&
           a->belt == b->belt && a->boost == b->boost && layers_alike(a, b) &&
           a->flags == b->flags && a->min == b->min && a->max == b->max && a->speed == b->speed &&
           a->max_torque == b->max_torque && a->max_force == b->max_force;
}

phys2d_status phys2d_body_set(phys2d_world *world, phys2d_id id, const phys2d_body *body)
{
    phys2d_body before = PHYS2D_INIT(phys2d_body);
    if (phys2d_body_get(world, id, &before) != PHYS2D_OK)
        return PHYS2D_ERR_ID;
    phys2d_body given = before;
    if (p2_record_copy(&given, body) != PHYS2D_OK)
        return PHYS2D_ERR_RANGE;
    given = merge(before, &given);
    if (before.flags & PHYS2D_WALL)
        return PHYS2D_ERR_KIND;
    if (p2_body_fault(&given))
        return PHYS2D_ERR_RANGE;
    if ((given.mass > 0) != (before.mass > 0))
        return PHYS2D_ERR_KIND;

    /* A colour or user data alone wakes nothing, so that it cannot change a run. */
    struct p2_body *held = &world->bodies.at[p2_slot_of(world, id)];
    held->color = (uint8_t)given.color;
    held->user_data = given.user_data;
    if (moves_alike(&given, &before))
        return PHYS2D_OK;
    if (given.kind == PHYS2D_BALL)
        change_ball(world, held, &given);
    else if (p2_is_joint(held->kind))
        p2_change_joint(world, &world->joints.at[held->index], &given);
    else if (given.kind == PHYS2D_LINK)
        change_link(world, held, &given);
    else
        change_outline(world, held, &given);
    if (given.kind == PHYS2D_LINK)
        held->flags = (uint16_t)given.flags;
    p2_store_traits(world, p2_slot_of(world, id), &given);
    if (!layers_alike(&given, &before))
        note_new_overlaps(world, held);
    world->unsorted = world->disturbed = world->wake_all = true;
    p2_note_change(&world->proxies, p2_slot_of(world, id), P2_EDITED);
    return PHYS2D_OK;
}
