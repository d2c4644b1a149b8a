/* The public getters of bodies, which build the public records from those of body.h. */
#include "base/record.h"
#include "world/traits.h"

static void describe_ball(const phys2d_world *world, const struct p2_body *body, phys2d_body *out)
{
    const struct p2_ball *ball = &world->balls.at[body->index];
    out->radius = ball->radius;
    out->bounce = p2_material_of(world, ball)->bounce;
    out->friction = p2_material_of(world, ball)->friction;
    out->velocity = ball->velocity;
    out->angle = ball->angle;
    out->spin = ball->spin;
    out->position = ball->position;
    out->rolling = body->rolling;
    out->max_speed = body->max_speed;
}

static void describe_outline(const phys2d_world *world, const struct p2_body *body,
                             phys2d_body *out)
{
    const struct p2_outline *outline = &world->outlines.at[body->index];
    out->radius = outline->radius;
    out->bounce = outline->bounce;
    out->friction = outline->friction;
    out->velocity = outline->velocity;
    out->angle = outline->angle;
    out->spin = outline->spin;
    out->points = world->points.at + outline->first_point;
    out->point_count = outline->point_count;
    out->shift = outline->shift;
    if (body->flags & PHYS2D_PIVOTED)
        out->pivot = outline->anchor;
    if (body->kind == PHYS2D_ARC)
        out->position = outline->anchor;
    out->arc_radius = outline->arc_radius;
    out->arc_from = outline->arc_from;
    out->arc_to = outline->arc_to;
}

static void describe_link(const phys2d_world *world, const struct p2_body *body, phys2d_body *out)
{
    const struct p2_link *link = &world->links.at[body->index];
    out->radius = link->radius;
    out->a = p2_id_of(world, link->a);
    out->b = p2_id_of(world, link->b);
    out->length = link->length;
    out->stiffness = link->stiffness;
    out->damping = link->damping;
    out->strength = link->strength;
}

phys2d_status phys2d_body_get(const phys2d_world *world, phys2d_id id, phys2d_body *body)
{
    uint32_t slot = p2_slot_of(world, id);
    if (slot == P2_NONE)
        return PHYS2D_ERR_ID;
    const struct p2_body *held = &world->bodies.at[slot];
    phys2d_body out =
        phys2d_body_of(held->kind == P2_ANCHORED_LINK ? PHYS2D_LINK : (phys2d_kind)held->kind);
    out.name = p2_name_of(world, slot);
    out.role = held->role;
    out.color = held->color;
    out.flags = held->flags;
    out.mass = held->mass;
    out.user_data = held->user_data;
    p2_describe_traits(held, &out);
    if (held->kind == PHYS2D_BALL)
        describe_ball(world, held, &out);
    else if (held->kind == PHYS2D_LINK)
        describe_link(world, held, &out);
    else if (p2_is_joint(held->kind))
        p2_describe_joint(world, &world->joints.at[held->index], &out);
    else
        describe_outline(world, held, &out);
    return p2_record_copy(body, &out);
}

static phys2d_motion ball_motion(const phys2d_world *world, const struct p2_body *body)
{
    const struct p2_ball *ball = &world->balls.at[body->index];
    bool spins = !(ball->flags & (P2_KNOT | P2_FIXED));
    return (phys2d_motion){.position = ball->position,
                           .velocity = ball->velocity,
                           .angle = ball->angle,
                           .spin = ball->spin,
                           .inertia =
                               spins ? body->mass * ball->radius * ball->radius * body->inertia : 0,
                           .can_move = !(ball->flags & P2_FIXED),
                           .awake = p2_ball_is_awake(world, ball)};
}

static phys2d_motion outline_motion(const phys2d_world *world, const struct p2_body *body)
{
    const struct p2_outline *outline = &world->outlines.at[body->index];
    vec arm = p2_outline_arm(outline);
    double about_anchor = p2_outline_is_free(outline) ? 1 / outline->inverse_inertia : 0;
    return (phys2d_motion){
        .position = p2_outline_to_world(outline, p2_rotation(outline->angle), outline->centre),
        .velocity = vec_mul_add(outline->velocity, vec_perp(arm), outline->spin),
        .angle = outline->angle,
        .spin = outline->spin,
        .inertia = p2_max(0, about_anchor - body->mass * vec_length_squared(arm)),
        .can_move = !(outline->flags & P2_FIXED),
        .awake = p2_outline_is_awake(world, outline)};
}

/* The heading feeds nothing in the simulation, so it may use the C library's arc tangent. */
static phys2d_motion link_motion(const phys2d_world *world, const struct p2_body *body)
{
    const struct p2_link *link = &world->links.at[body->index];
    const struct p2_ball *a = p2_ball_in(world, link->a), *b = p2_ball_in(world, link->b);
    vec along = vec_sub(b->position, a->position);
    double turning = vec_cross(along, vec_sub(b->velocity, a->velocity));
    return (phys2d_motion){
        .position = vec_mul_add(a->position, along, 0.5),
        .velocity = vec_scale(vec_add(a->velocity, b->velocity), 0.5),
        .angle = atan2(along.y, along.x),
        .spin = vec_length_squared(along) > 0 ? turning / vec_length_squared(along) : 0,
        .tension = link->load.tension};
}

phys2d_status phys2d_body_motion(const phys2d_world *world, phys2d_id id, phys2d_motion *motion)
{
    uint32_t slot = p2_slot_of(world, id);
    if (slot == P2_NONE)
        return PHYS2D_ERR_ID;
    const struct p2_body *body = &world->bodies.at[slot];
    phys2d_motion out = body->kind == PHYS2D_BALL   ? ball_motion(world, body)
                        : body->kind == PHYS2D_LINK ? link_motion(world, body)
                        : p2_is_joint(body->kind)
                            ? p2_joint_motion(world, &world->joints.at[body->index])
                            : outline_motion(world, body);
    out.struct_size = sizeof out;
    return p2_record_copy(motion, &out);
}

static size_t point_count(const phys2d_world *world, const struct p2_body *body)
{
    if (body->kind == PHYS2D_BALL)
        return 1;
    return p2_joins(body->kind) ? 2 : world->outlines.at[body->index].point_count;
}

phys2d_status phys2d_body_point(const phys2d_world *world, phys2d_id id, size_t index,
                                phys2d_vec *point)
{
    uint32_t slot = p2_slot_of(world, id);
    if (slot == P2_NONE)
        return PHYS2D_ERR_ID;
    const struct p2_body *body = &world->bodies.at[slot];
    if (!point || index >= point_count(world, body))
        return PHYS2D_ERR_RANGE;
    if (body->kind == PHYS2D_BALL) {
        *point = world->balls.at[body->index].position;
    } else if (body->kind == PHYS2D_LINK) {
        const struct p2_link *link = &world->links.at[body->index];
        *point = p2_ball_in(world, index == 0 ? link->a : link->b)->position;
    } else if (p2_is_joint(body->kind)) {
        *point = p2_joint_point(world, &world->joints.at[body->index], index);
    } else {
        const struct p2_outline *outline = &world->outlines.at[body->index];
        *point = p2_outline_to_world(outline, p2_rotation(outline->angle),
                                     world->points.at[outline->first_point + index]);
    }
    return PHYS2D_OK;
}

size_t phys2d_body_count(const phys2d_world *world)
{
    return world->body_count;
}

static phys2d_id neighbour(const phys2d_world *world, phys2d_id id, bool forwards)
{
    uint32_t slot = p2_slot_of(world, id);
    if (slot != P2_NONE)
        slot = forwards ? world->bodies.at[slot].next : world->bodies.at[slot].previous;
    else if (id.bits == 0)
        slot = forwards ? world->first_body : world->last_body;
    return slot == P2_NONE ? (phys2d_id){0} : p2_id_of(world, slot);
}

phys2d_id phys2d_body_next(const phys2d_world *world, phys2d_id id)
{
    return neighbour(world, id, true);
}

phys2d_id phys2d_body_previous(const phys2d_world *world, phys2d_id id)
{
    return neighbour(world, id, false);
}
