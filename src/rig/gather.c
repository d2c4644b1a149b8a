/* Copies the cast, and the obstacles that it comes near, into bodies, points and edges. */
#include "rig/state.h"

/* A line of no thickness has no side to be pushed to, so what moves is at least this thick: as a
 * share of its length, and of its distance from the origin, where doubles grow coarse. */
#define THINNEST 2e-4
#define THINNEST_FAR_OUT 1e-12
#define THINNEST_OF_ALL 1e-9 /* m */

/* A point's surroundings are as large as its radius, or this fraction of its edge. */
#define EDGE_SCALE 0.02

static double least_radius(double length, vec place)
{
    return p2_max(THINNEST * length,
                  THINNEST_FAR_OUT * (fabs(place.x) + fabs(place.y)) + THINNEST_OF_ALL);
}

static bool reserve_points(struct p2_rig *rig, size_t count)
{
    return p2_rig_got(rig, P2_RESERVE(rig->points, count) && P2_RESERVE(rig->nodes, count) &&
                               P2_RESERVE(rig->bounds, count) && P2_RESERVE(rig->outlooks, count));
}

static bool reserve_bodies(struct p2_rig *rig, size_t count)
{
    return p2_rig_got(rig, P2_RESERVE(rig->bodies, count) && P2_RESERVE(rig->motions, count));
}

static uint32_t add_body(struct p2_rig *rig, enum body_kind kind, uint32_t source, vec position,
                         struct motion motion)
{
    uint32_t index = (uint32_t)rig->bodies.count++;
    rig->motions.at[rig->motions.count++] = motion;
    rig->bodies.at[index] = (struct body){.kind = (uint8_t)kind,
                                          .source = source,
                                          .position = position,
                                          .end = position,
                                          .origin = position,
                                          .end_turn = {1, 0},
                                          .inverse_mass = motion.inverse_mass,
                                          .first_point = (uint32_t)rig->points.count};
    if (p2_rig_can_move(rig, index))
        rig->bodies.at[index].pull = rig->world->settings.gravity;
    return index;
}

static uint32_t add_point(struct p2_rig *rig, uint32_t body, vec position, struct surface surface)
{
    uint32_t index = (uint32_t)rig->points.count++;
    vec arm = vec_sub(position, rig->bodies.at[body].origin);
    const struct motion *motion = &rig->motions.at[body];
    vec velocity = vec_mul_add(motion->velocity, vec_perp(arm), motion->spin);
    rig->points.at[index] = (struct point){position, velocity, position, 0, body, P2_NONE};
    rig->outlooks.at[index] = 0;
    rig->nodes.at[rig->nodes.count++] = (struct node){surface, arm, surface.radius, index, 0};
    rig->bounds.at[rig->bounds.count++] = (struct bound){position, {0, 0}, 0, INFINITY};
    rig->bodies.at[body].point_count++;
    return index;
}

static void add_edge(struct p2_rig *rig, uint32_t a, uint32_t b, struct surface surface)
{
    rig->edges.at[rig->edges.count++] = (struct edge){surface, a, b, P2_NONE, P2_NONE, 0, 0, true};
    double length = vec_length(vec_sub(rig->points.at[b].position, rig->points.at[a].position));
    struct node *nodes = rig->nodes.at;
    nodes[a].kin = b;
    nodes[b].kin = a;
    nodes[a].size = p2_max(nodes[a].size, EDGE_SCALE * length);
    nodes[b].size = p2_max(nodes[b].size, EDGE_SCALE * length);
}

static struct surface ball_surface(const phys2d_world *world, const struct p2_ball *ball)
{
    const struct p2_properties *properties = p2_properties_of(world, ball);
    return (struct surface){ball->radius, properties->bounce, properties->friction, ball->body, 0};
}

static void load_ball(struct p2_rig *rig, uint32_t source)
{
    const struct p2_ball *ball = &rig->world->balls.at[source];
    struct motion motion = {.velocity = ball->velocity,
                            .spin = ball->spin,
                            .inverse_mass = rig->world->ball_properties.at[source].inverse_mass,
                            .inverse_inertia = p2_ball_inverse_inertia(rig->world, ball)};
    uint32_t body = add_body(rig, BODY_BALL, source, ball->position, motion);
    rig->ball_bodies.at[source] = body;
    rig->bodies.at[body].special = ball->flags & P2_FORCED;
    rig->bodies.at[body].crowded = ball->flags & P2_CROWDED;
    rig->bodies.at[body].touching = ball->flags & P2_SUPPORTED && !(ball->flags & P2_LINKED);
    add_point(rig, body, ball->position, ball_surface(rig->world, ball));
}

static struct motion outline_motion(const struct p2_outline *outline)
{
    return (struct motion){.velocity = outline->velocity,
                           .spin = outline->spin,
                           .inverse_mass = outline->inverse_mass,
                           .inverse_inertia = outline->inverse_inertia};
}

static void load_outline(struct p2_rig *rig, uint32_t source)
{
    const struct p2_outline *outline = &rig->world->outlines.at[source];
    vec anchor = vec_add(outline->anchor, outline->shift), turn = p2_rotation(outline->angle);
    uint32_t body = add_body(rig, BODY_OUTLINE, source, anchor, outline_motion(outline));
    rig->bodies.at[body].crowded = outline->flags & P2_CROWDED;
    rig->bodies.at[body].touching = outline->flags & P2_SUPPORTED;

    double radius = p2_max(outline->radius, least_radius(2 * outline->extent, anchor));
    for (uint32_t i = 0; i < outline->point_count; i++) {
        vec laid = rig->world->points.at[outline->first_point + i];
        add_point(rig, body, p2_outline_to_world(outline, turn, laid),
                  (struct surface){radius, outline->bounce, outline->friction, outline->body, i});
    }
}

static void load_outline_edges(struct p2_rig *rig, const struct body *body)
{
    uint32_t first = body->first_point;
    for (uint32_t i = 0; i < p2_edge_count(&rig->world->outlines.at[body->source]); i++)
        add_edge(rig, first + i, first + (i + 1) % body->point_count,
                 rig->nodes.at[first + i].surface);
}

/* The point for a link's ball. One that the cast does not list gets a fixed point of its own. */
static uint32_t link_end(struct p2_rig *rig, uint32_t slot)
{
    uint32_t source = rig->world->bodies.at[slot].index, body = rig->ball_bodies.at[source];
    if (body != P2_NONE) {
        rig->bodies.at[body].linked = true;
        return body;
    }
    const struct p2_ball *ball = &rig->world->balls.at[source];
    return add_point(rig, GROUND, ball->position, ball_surface(rig->world, ball));
}

static void load_link(struct p2_rig *rig, const struct p2_link *link)
{
    uint32_t a = link_end(rig, link->a), b = link_end(rig, link->b);
    struct surface *first = &rig->nodes.at[a].surface, *second = &rig->nodes.at[b].surface;
    double radius = p2_max(link->radius, least_radius(link->length, rig->points.at[a].position));
    add_edge(rig, a, b,
             (struct surface){radius, (first->bounce + second->bounce) / 2,
                              (first->friction + second->friction) / 2, link->body, 0});

    struct edge *edge = &rig->edges.at[rig->edges.count - 1];
    edge->link = (uint32_t)rig->links.count;
    edge->solid = !(link->flags & P2_GHOST);
    rig->links.at[rig->links.count++] =
        (struct link){link, P2_NONE, {P2_NONE, P2_NONE}, link->filtered_tension, false};
    rig->breakable |= link->strength > 0;
    rig->bodies.at[rig->points.at[a].body].springs += link->stiffness;
    rig->bodies.at[rig->points.at[b].body].springs += link->stiffness;

    /* A ball stands in for the round ends of its links. */
    if (edge->solid) {
        first->radius = p2_max(first->radius, radius);
        second->radius = p2_max(second->radius, radius);
    }
}

/* A counting sort. The counts lie two places up, so that placing leaves each start in its own. */
static void list_spokes(struct p2_rig *rig)
{
    if (!p2_rig_got(rig, P2_RESIZE(rig->first_spoke, rig->points.count + 2) &&
                             P2_RESIZE(rig->spokes, 2 * rig->edges.count)))
        return;
    P2_ZERO(rig->first_spoke);
    uint32_t *first = rig->first_spoke.at;
    for (uint32_t i = 0; i < rig->edge_end; i++) {
        first[rig->edges.at[i].a + 2]++;
        first[rig->edges.at[i].b + 2]++;
    }
    for (size_t i = 2; i < rig->first_spoke.count; i++)
        first[i] += first[i - 1];
    for (uint32_t i = 0; i < rig->edge_end; i++) {
        rig->spokes.at[first[rig->edges.at[i].a + 1]++] = i;
        rig->spokes.at[first[rig->edges.at[i].b + 1]++] = i;
    }
}

/* Makes sure that a map has an entry for each of `count` things. New maps hold P2_NONE. */
static bool widen(p2_indices *map, size_t count)
{
    if (map->count >= count)
        return true;
    if (!P2_RESIZE(*map, count))
        return false;
    P2_FILL_NONE(*map);
    return true;
}

/* A world may be far larger than the cast, so only the entries that were used are cleared. */
static bool clear_maps(struct p2_rig *rig)
{
    for (size_t i = 0; i < rig->edges.count; i++)
        if (rig->edges.at[i].source != P2_NONE)
            rig->obstacle_edges.at[rig->edges.at[i].source] = P2_NONE;
    for (size_t i = 0; i < rig->bodies.count; i++) {
        if (rig->bodies.at[i].kind == BODY_BALL)
            rig->ball_bodies.at[rig->bodies.at[i].source] = P2_NONE;
        if (rig->bodies.at[i].kind == BODY_MOTOR)
            rig->motor_bodies.at[rig->bodies.at[i].source] = P2_NONE;
    }
    rig->edges.count = rig->bodies.count = 0;
    return widen(&rig->obstacle_edges, rig->world->obstacles.count) &&
           widen(&rig->ball_bodies, rig->world->balls.count) &&
           widen(&rig->motor_bodies, rig->world->moving_outlines);
}

static bool make_room(struct p2_rig *rig, const struct p2_cast *cast)
{
    size_t corners = 0, links = cast->links.count;
    for (size_t i = 0; i < cast->outlines.count; i++)
        corners += rig->world->outlines.at[cast->outlines.at[i]].point_count;
    rig->ball_end = (uint32_t)cast->balls.count + 1;
    rig->body_end = rig->ball_end + (uint32_t)cast->outlines.count;
    rig->point_end = rig->ball_end + (uint32_t)corners;
    rig->motions.count = rig->links.count = 0;
    rig->points.count = rig->nodes.count = rig->bounds.count = 0;
    rig->probes.count = rig->pairs.count = rig->contacts.count = 0;
    return p2_rig_got(rig, clear_maps(rig) && reserve_bodies(rig, rig->body_end) &&
                               reserve_points(rig, rig->point_end + 2 * links) &&
                               P2_RESERVE(rig->edges, links + corners) &&
                               P2_RESERVE(rig->links, links) && P2_RESERVE(rig->rows, links) &&
                               P2_RESERVE(rig->hub_chains, links));
}

static void weigh_cast(struct p2_rig *rig)
{
    rig->least_inverse_mass = 1 / PHYS2D_MIN_MASS;
    rig->total_mass = 0;
    for (uint32_t i = 1; i < rig->body_end; i++) {
        double inverse_mass = rig->bodies.at[i].inverse_mass;
        if (inverse_mass > 0) {
            rig->least_inverse_mass = p2_min(rig->least_inverse_mass, inverse_mass);
            rig->total_mass += 1 / inverse_mass;
        }
    }
}

void p2_rig_gather(struct p2_rig *rig, const struct p2_cast *cast)
{
    if (!make_room(rig, cast))
        return;
    rig->breakable = rig->overlapped = false;
    rig->stamp = 0;
    add_body(rig, BODY_GROUND, P2_NONE, (vec){0, 0}, (struct motion){0});
    add_point(rig, GROUND, (vec){0, 0}, (struct surface){0});
    for (size_t i = 0; i < cast->balls.count; i++)
        load_ball(rig, cast->balls.at[i]);
    for (size_t i = 0; i < cast->outlines.count; i++)
        load_outline(rig, cast->outlines.at[i]);
    for (size_t i = 0; i < cast->links.count; i++)
        load_link(rig, &rig->world->links.at[cast->links.at[i]]);
    for (uint32_t i = rig->ball_end; i < rig->body_end; i++)
        load_outline_edges(rig, &rig->bodies.at[i]);
    rig->edge_end = (uint32_t)rig->edges.count;
    list_spokes(rig);
    weigh_cast(rig);
}

static uint32_t motor_body(struct p2_rig *rig, uint32_t source)
{
    if (rig->motor_bodies.at[source] == P2_NONE) {
        const struct p2_outline *outline = &rig->world->outlines.at[source];
        uint32_t index = add_body(rig, BODY_MOTOR, source, vec_add(outline->anchor, outline->shift),
                                  outline_motion(outline));
        struct body *body = &rig->bodies.at[index];
        body->position = vec_mul_add(body->origin, outline->velocity, rig->step_context.now);
        body->angle = outline->spin * rig->step_context.now;
        p2_rig_plan_body(rig, index);
        rig->motor_bodies.at[source] = index;
    }
    return rig->motor_bodies.at[source];
}

/* `place` is where the end was when the slice began. */
static uint32_t obstacle_end(struct p2_rig *rig, uint32_t body, vec place, struct surface surface)
{
    uint32_t point = add_point(rig, body, place, surface);
    if (body != GROUND) {
        const struct body *motor = &rig->bodies.at[body];
        vec arm = vec_rotate(rig->nodes.at[point].arm, p2_rotation(motor->angle));
        rig->points.at[point].position = vec_add(motor->position, arm);
        p2_rig_plan_point(rig, point);
    }
    return point;
}

uint32_t p2_rig_obstacle_edge(struct p2_rig *rig, uint32_t obstacle)
{
    if (rig->obstacle_edges.at[obstacle] != P2_NONE)
        return rig->obstacle_edges.at[obstacle];
    if (!reserve_bodies(rig, rig->bodies.count + 1) ||
        !reserve_points(rig, rig->points.count + 2) ||
        !p2_rig_got(rig, P2_RESERVE(rig->edges, rig->edges.count + 1)))
        return P2_NONE;

    const struct p2_obstacle *source = &rig->world->obstacles.at[obstacle];
    uint32_t body = source->motor == P2_NONE ? GROUND : motor_body(rig, source->motor);
    struct surface surface = {source->radius, source->bounce, source->friction, source->body,
                              2 * source->key};
    uint32_t a = obstacle_end(rig, body, source->a, surface), b = a;
    surface.number++;
    if (!vec_is_zero(vec_sub(source->b, source->a)))
        b = obstacle_end(rig, body, source->b, surface);

    uint32_t edge = (uint32_t)rig->edges.count;
    add_edge(rig, a, b, surface);
    rig->edges.at[edge].source = obstacle;
    return rig->obstacle_edges.at[obstacle] = edge;
}
