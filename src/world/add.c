/* Adding a body, and computing its mass properties. All that can fail precedes the first change. */
#include "world/add.h"
#include "base/record.h"
#include "geometry/polygon.h"
#include "world/arcs.h"
#include "world/names.h"
#include "world/ranges.h"
#include "world/traits.h"

static phys2d_body defaults_of(phys2d_kind kind)
{
    phys2d_body body = {.struct_size = sizeof body,
                        .kind = kind,
                        .bounce = 1,
                        .friction = 1,
                        .min = -INFINITY,
                        .max = INFINITY};
    if (kind == PHYS2D_BALL) {
        body.radius = 0.5;
        body.mass = 1;
        body.bounce = 0.8;
        body.friction = 0.3;
    } else if (kind == PHYS2D_LINK) {
        body.radius = 0.05;
    }
    p2_complete_traits(&body);
    return body;
}

phys2d_status phys2d_body_defaults(phys2d_body *body, phys2d_kind kind)
{
    if ((unsigned)kind > PHYS2D_ARC)
        return PHYS2D_ERR_RANGE;
    phys2d_body defaults = defaults_of(kind);
    return p2_record_copy(body, &defaults);
}

static phys2d_status check_ends(const phys2d_world *world, const phys2d_body *link)
{
    uint32_t ends[] = {p2_slot_of(world, link->a), p2_slot_of(world, link->b)};
    for (size_t i = 0; i < P2_COUNT(ends); i++) {
        if (ends[i] == P2_NONE)
            return PHYS2D_ERR_ID;
        const struct p2_body *end = &world->bodies.at[ends[i]];
        if (end->kind != PHYS2D_BALL || end->role != PHYS2D_SOLID)
            return PHYS2D_ERR_KIND;
    }
    vec apart = vec_sub(p2_ball_in(world, ends[0])->position, p2_ball_in(world, ends[1])->position);
    bool has_length =
        link->length > 0 || (link->flags & PHYS2D_ZERO_LENGTH) || vec_length_squared(apart) > 0;
    return ends[0] != ends[1] && has_length ? PHYS2D_OK : PHYS2D_ERR_RANGE;
}

/* The points may be the world's own, read back from another body, so they move with the pool. */
static phys2d_status make_room_for_points(phys2d_world *world, phys2d_body *body)
{
    size_t total = world->points.count + body->point_count;
    size_t wall_points = world->settings.walls ? 8 : 0;
    if (total - world->dead_points > PHYS2D_MAX_POINTS + wall_points || total > UINT32_MAX)
        return PHYS2D_ERR_LIMIT;
    size_t offset = ((uintptr_t)body->points - (uintptr_t)world->points.at) / sizeof(vec);
    if (!P2_RESERVE(world->outlines, world->outlines.count + 1) ||
        !P2_RESERVE(world->points, total))
        return PHYS2D_ERR_MEMORY;
    if (offset < world->points.count)
        body->points = world->points.at + offset;
    return PHYS2D_OK;
}

bool p2_make_room_for_balls(phys2d_world *world, size_t count)
{
    return P2_RESERVE(world->bodies, world->bodies.count + count) &&
           P2_RESERVE(world->balls, world->balls.count + count) &&
           P2_RESERVE(world->ball_materials, world->ball_materials.count + count);
}

static phys2d_status make_room(phys2d_world *world, phys2d_body *body)
{
    if (world->body_count >= PHYS2D_MAX_BODIES + 4 * world->settings.walls ||
        ((body->flags & PHYS2D_ATTRACTS) && world->attractors == PHYS2D_MAX_ATTRACTORS))
        return PHYS2D_ERR_LIMIT;
    if (body->kind == PHYS2D_BALL)
        return p2_make_room_for_balls(world, 1) ? PHYS2D_OK : PHYS2D_ERR_MEMORY;
    if (!P2_RESERVE(world->bodies, world->bodies.count + 1))
        return PHYS2D_ERR_MEMORY;
    if (p2_needs_joint(world, body))
        return P2_RESERVE(world->joints, world->joints.count + 1) ? PHYS2D_OK : PHYS2D_ERR_MEMORY;
    if (body->kind == PHYS2D_LINK)
        return P2_RESERVE(world->links, world->links.count + 1) ? PHYS2D_OK : PHYS2D_ERR_MEMORY;
    return make_room_for_points(world, body);
}

static uint32_t take_slot(phys2d_world *world, const phys2d_body *body)
{
    uint32_t slot = world->free_body, generation = 1;
    if (slot == P2_NONE) {
        slot = (uint32_t)world->bodies.count++;
    } else {
        P2_ASSERT(world->bodies.at[slot].generation % 2 == 0);
        world->free_body = world->bodies.at[slot].next;
        generation += world->bodies.at[slot].generation;
    }
    P2_ASSERT(slot < world->bodies.capacity);
    world->bodies.at[slot] = (struct p2_body){.generation = generation,
                                              .previous = world->last_body,
                                              .next = P2_NONE,
                                              .first_link = P2_NONE,
                                              .first_joint = P2_NONE,
                                              .added = (uint32_t)world->ticks,
                                              .user_data = body->user_data,
                                              .kind = (uint8_t)body->kind,
                                              .role = (uint8_t)body->role,
                                              .color = (uint8_t)body->color,
                                              .flags = (uint16_t)body->flags};
    if (world->last_body == P2_NONE)
        world->first_body = slot;
    else
        world->bodies.at[world->last_body].next = slot;
    world->last_body = slot;
    world->body_count++;
    return slot;
}

static void add_ball(phys2d_world *world, uint32_t slot, const phys2d_body *given)
{
    struct p2_body *body = &world->bodies.at[slot];
    body->index = (uint32_t)world->balls.count++;
    body->mass = given->mass;
    body->rolling = given->rolling;
    body->max_speed = given->max_speed;

    bool fixed = (given->flags & PHYS2D_FIXED) || given->role != PHYS2D_SOLID;
    world->balls.at[body->index] = (struct p2_ball){
        .position = given->position,
        .velocity = given->velocity,
        .radius = given->radius,
        .angle = given->angle,
        .spin = given->spin,
        .body = slot,
        .flags = (fixed ? P2_FIXED : P2_OVERLAPPED | P2_SPAWNED) |
                 (given->max_speed > 0 ? P2_FORCED : 0U) | (given->rolling > 0 ? P2_ROLLING : 0U) |
                 (given->flags & PHYS2D_KNOT ? P2_KNOT : 0U)};
    world->ball_materials.at[world->ball_materials.count++] =
        p2_ball_material_from(given, world->balls.at[body->index].flags);
    world->attractors += (given->flags & PHYS2D_ATTRACTS) != 0;
    world->obstacles_stale |= fixed;
    world->wake_all |= fixed;
}

/* An outline is a uniform wire, or a uniform plate if it is filled. */
static struct p2_moments moments_about(const phys2d_body *body, vec origin)
{
    if (body->flags & PHYS2D_FILLED)
        return p2_area_moments(body->points, body->point_count, origin);
    struct p2_moments sum = {{0, 0}, 0};
    double total = 0;
    size_t edges = body->point_count - (body->kind != PHYS2D_POLYGON);
    for (size_t i = 0; i < edges; i++) {
        vec a = vec_sub(body->points[i], origin);
        vec b = vec_sub(body->points[(i + 1) % body->point_count], origin);
        double length = vec_length(vec_sub(b, a));
        total += length;
        sum.first = vec_mul_add(sum.first, vec_add(a, b), length / 2);
        sum.second += length * (vec_length_squared(a) + vec_dot(a, b) + vec_length_squared(b)) / 3;
    }
    if (total > 0)
        return (struct p2_moments){{sum.first.x / total, sum.first.y / total}, sum.second / total};

    /* An outline of no length is a disc. */
    vec place = vec_sub(body->points[0], origin);
    return (struct p2_moments){place, vec_length_squared(place) + body->radius * body->radius / 2};
}

/* Twice the area over the perimeter, which is exact if a circle touches every side. */
static double inradius_of(const phys2d_body *polygon)
{
    double twice_area = 0, perimeter = 0;
    for (size_t i = 0; i < polygon->point_count; i++) {
        vec a = vec_sub(polygon->points[i], polygon->points[0]);
        vec b = vec_sub(polygon->points[(i + 1) % polygon->point_count], polygon->points[0]);
        twice_area += vec_cross(a, b);
        perimeter += vec_length(vec_sub(b, a));
    }
    return perimeter > 0 ? twice_area / perimeter : 0;
}

static void compute_mass_properties(struct p2_outline *outline, const phys2d_body *given)
{
    bool pivoted = given->flags & PHYS2D_PIVOTED;
    outline->centre = vec_add(given->points[0], moments_about(given, given->points[0]).first);
    if (given->kind == PHYS2D_ARC) {
        outline->centre = given->position;
        outline->arc_radius = given->arc_radius;
        outline->arc_from = given->arc_from;
        outline->arc_to = given->arc_to;
    }
    outline->anchor = pivoted ? given->pivot : outline->centre;
    for (size_t i = 0; i < given->point_count; i++)
        outline->extent =
            p2_max(outline->extent, vec_length(vec_sub(given->points[i], outline->anchor)));
    if (given->mass == 0)
        return;
    if (given->kind == PHYS2D_POLYGON) {
        outline->inradius = inradius_of(given);
        outline->sharpest = p2_sharpest_corner(given->points, given->point_count);
    }
    double min_gyration = PHYS2D_MIN_RADIUS * PHYS2D_MIN_RADIUS / 2;
    double gyration = p2_max(moments_about(given, outline->anchor).second, min_gyration);
    outline->inverse_mass = pivoted ? 0 : 1 / given->mass;
    outline->inverse_inertia = 1 / (given->mass * gyration);
}

static void add_outline(phys2d_world *world, uint32_t slot, const phys2d_body *given)
{
    struct p2_body *body = &world->bodies.at[slot];
    body->index = (uint32_t)world->outlines.count++;
    body->mass = given->mass;

    bool fixed = given->mass == 0 && vec_is_zero(given->velocity) && given->spin == 0;
    struct p2_outline *outline = &world->outlines.at[body->index];
    *outline = (struct p2_outline){
        .shift = given->shift,
        .velocity = given->velocity,
        .angle = given->angle,
        .spin = given->spin,
        .radius = given->radius,
        .bounce = given->bounce,
        .friction = given->friction,
        .first_point = (uint32_t)world->points.count,
        .point_count = (uint32_t)given->point_count,
        .body = slot,
        .flags = (fixed ? P2_FIXED : P2_OVERLAPPED | P2_SPAWNED) |
                 (given->mass > 0 && (given->flags & PHYS2D_PIVOTED) ? P2_PIVOTED : 0U) |
                 (given->kind == PHYS2D_POLYGON ? P2_CLOSED : 0U)};
    compute_mass_properties(outline, given);
    p2_copy_bytes(world->points.at + world->points.count, given->points,
                  given->point_count * sizeof(vec));
    world->points.count += given->point_count;
    world->filled += (given->flags & PHYS2D_FILLED) != 0;
    world->outlines_unsorted = true;
    world->obstacles_stale |= given->mass == 0;
    world->wake_all |= given->mass == 0;
}

/* Puts a link first in the list of the ball at one of its ends. */
static void attach(phys2d_world *world, struct p2_link *link, size_t end)
{
    uint32_t slot = end ? link->b : link->a;
    struct p2_body *body = &world->bodies.at[slot];
    link->previous[end] = P2_NONE;
    link->next[end] = body->first_link;
    if (body->first_link != P2_NONE) {
        struct p2_link *next = p2_link_in(world, body->first_link);
        next->previous[next->b == slot] = link->body;
    }
    body->first_link = link->body;
    body->link_count++;
    struct p2_ball *ball = p2_ball_in(world, slot);
    ball->flags |= P2_LINKED;
    p2_wake(&ball->flags);
}

static void add_link(phys2d_world *world, uint32_t slot, const phys2d_body *given)
{
    const struct p2_ball *a = p2_ball_in(world, p2_slot_of(world, given->a));
    const struct p2_ball *b = p2_ball_in(world, p2_slot_of(world, given->b));
    world->bodies.at[slot].index = (uint32_t)world->links.count;
    world->links.at[world->links.count++] =
        (struct p2_link){.a = a->body,
                         .b = b->body,
                         .body = slot,
                         .flags = given->flags & PHYS2D_GHOST ? P2_GHOST : 0U,
                         .pulls_only = given->flags & PHYS2D_SLACK,
                         .radius = given->radius,
                         .length = p2_link_length(given, vec_sub(b->position, a->position), 0),
                         .stiffness = given->stiffness,
                         .damping = given->damping,
                         .strength = given->strength};
    attach(world, p2_link_in(world, slot), 0);
    attach(world, p2_link_in(world, slot), 1);
    world->wake_all |= (a->flags & b->flags & P2_FIXED) != 0;
}

static phys2d_status check_joined(const phys2d_world *world, const phys2d_body *body)
{
    if (p2_needs_joint(world, body))
        return p2_check_joint(world, body);
    return body->kind == PHYS2D_LINK ? check_ends(world, body) : PHYS2D_OK;
}

const char *phys2d_body_fault(const phys2d_world *world, const phys2d_body *body)
{
    phys2d_body given = defaults_of(PHYS2D_BALL);
    if (p2_record_copy(&given, body) != PHYS2D_OK)
        return "struct_size";
    p2_complete_traits(&given);
    const char *fault = p2_body_fault(&given);
    if (fault || !world || check_joined(world, &given) != PHYS2D_ERR_RANGE)
        return fault;
    return given.a.bits == given.b.bits ? "b" : "length";
}

phys2d_status phys2d_body_add(phys2d_world *world, const phys2d_body *body, phys2d_id *id)
{
    phys2d_body given = defaults_of(PHYS2D_BALL);
    if (!world || p2_record_copy(&given, body) != PHYS2D_OK)
        return PHYS2D_ERR_RANGE;
    p2_complete_traits(&given);
    if (p2_body_fault(&given))
        return PHYS2D_ERR_RANGE;
    vec chords[P2_ARC_CHORDS + 1];
    if (given.kind == PHYS2D_ARC)
        p2_lay_arc(&given, chords);
    struct p2_name name;
    bool is_joint = p2_needs_joint(world, &given);
    if (given.length > 0)
        given.flags &= ~(uint64_t)PHYS2D_ZERO_LENGTH;
    phys2d_status status = check_joined(world, &given);
    if (status == PHYS2D_OK)
        status = p2_name_choose(world, given.name, (phys2d_kind)given.kind, &name);
    if (status == PHYS2D_OK)
        status = make_room(world, &given);
    if (status != PHYS2D_OK)
        return status;

    uint32_t slot = take_slot(world, &given);
    p2_name_give(world, slot, &name);
    if (given.kind == PHYS2D_BALL)
        add_ball(world, slot, &given);
    else if (is_joint)
        p2_add_joint(world, slot, &given);
    else if (given.kind == PHYS2D_LINK)
        add_link(world, slot, &given);
    else
        add_outline(world, slot, &given);
    p2_store_traits(world, slot, &given);
    world->unsorted = world->disturbed = true;
    if (id)
        *id = p2_id_of(world, slot);
    return PHYS2D_OK;
}
