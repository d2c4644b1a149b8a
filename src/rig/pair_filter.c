/* The rig's collision filter, and each pair's reach, bounce and friction. */
#include "rig/state.h"

/* A fixed point nearer to a hinge than this fraction of their reach is its axle. */
#define AXLE 1e-3

/* A link reaches at most this fraction of the way to a ball that is linked to one of its own. */
#define NEIGHBOUR_REACH 0.99

/* The overlap to stay under, as a fraction of a pair's size. More does not show in rope on rope. */
#define OVERLAP_TOLERANCE 0.01
#define WOVEN_TOLERANCE 0.05

static uint32_t slot_of(const struct p2_rig *rig, uint32_t point)
{
    return rig->nodes.at[point].surface.slot;
}

/* A link between two points, a rigid one for choice, or NULL. */
static const struct p2_link *link_between(struct p2_rig *rig, uint32_t a, uint32_t b)
{
    uint32_t ball = p2_rig_spoke_count(rig, a) <= p2_rig_spoke_count(rig, b) ? a : b;
    uint32_t slot = slot_of(rig, ball == a ? b : a);
    const struct p2_link *found = NULL;
    if (!p2_rig_is_ball(rig, ball))
        return NULL;
    rig->search_budget -= p2_rig_spoke_count(rig, ball);
    for (uint32_t i = rig->first_spoke.at[ball]; i < rig->first_spoke.at[ball + 1]; i++) {
        const struct link *link = &rig->links.at[rig->spokes.at[i]];
        if (!link->gone && (link->source->a == slot || link->source->b == slot))
            if (!found || link->source->stiffness == 0)
                found = link->source;
    }
    return found;
}

static double own_radius(const struct p2_rig *rig, uint32_t point)
{
    return p2_ball_in(rig->world, slot_of(rig, point))->radius;
}

static bool is_pivoted(const struct p2_rig *rig, uint32_t point)
{
    const struct body *body = &rig->bodies.at[rig->points.at[point].body];
    return body->kind == BODY_OUTLINE && body->inverse_mass == 0;
}

/* What is mounted on a fixed thing can never get clear of it, and must not try. */
static double reach_by_hinge(double reach, double distance)
{
    return distance >= reach ? reach : distance > AXLE * reach ? distance / 2 : 0;
}

/* Three things are mounted: a pivoted outline by a fixed point, a link by a fixed point near its
 * hook, and a corner near its outline's pivot by a fixed edge. */
static double mounted_reach(const struct p2_rig *rig, const struct probe *probe)
{
    const struct point *points = rig->points.at;
    const struct point *p = &points[probe->p], *a = &points[probe->a], *b = &points[probe->b];
    if (p->body == GROUND && is_pivoted(rig, probe->a)) {
        vec pivot = rig->bodies.at[a->body].position;
        return reach_by_hinge(probe->reach, vec_length(vec_sub(p->position, pivot)));
    }
    if (p->body == GROUND && (a->body == GROUND || b->body == GROUND)) {
        vec hook = a->body == GROUND ? a->position : b->position;
        return reach_by_hinge(probe->reach, vec_length(vec_sub(p->position, hook)));
    }
    if (a->body == GROUND && b->body == GROUND && is_pivoted(rig, probe->p) &&
        vec_length(rig->nodes.at[probe->p].arm) < probe->reach) {
        vec pivot = rig->bodies.at[p->body].position;
        return reach_by_hinge(probe->reach,
                              vec_length(p2_from_segment(a->position, b->position, pivot)));
    }
    return probe->reach;
}

/* How near the two may come, or 0 if they pass through each other. */
static double reach_of(struct p2_rig *rig, const struct probe *probe)
{
    const struct point *points = rig->points.at;
    uint32_t body = points[probe->p].body, first = points[probe->a].body;
    if (rig->bodies.at[body].gone || rig->bodies.at[first].gone ||
        (body == first && body == points[probe->b].body) ||
        (probe->p >= rig->point_end && probe->a >= rig->point_end && probe->b >= rig->point_end))
        return 0;

    if (probe->a == probe->b) {
        if (!p2_rig_is_ball(rig, probe->p))
            return 0; /* the peg meets the outline's edges instead */
        const struct p2_link *link = link_between(rig, probe->p, probe->a);
        if (link)
            return link->stiffness > 0 ? own_radius(rig, probe->p) + own_radius(rig, probe->a) : 0;
    }
    double reach = mounted_reach(rig, probe);
    if (probe->kind != PAIR_LINK)
        return reach;

    uint32_t ends[] = {probe->a, probe->b};
    for (size_t i = 0; i < P2_COUNT(ends); i++) {
        if (slot_of(rig, probe->p) == slot_of(rig, ends[i]))
            return 0;
        const struct p2_link *link = link_between(rig, probe->p, ends[i]);
        if (link && link->stiffness == 0)
            reach = p2_min(reach, NEIGHBOUR_REACH * link->length);
    }
    return reach;
}

/* The torque of a ball's rolling resistance for each newton that presses it, m. */
static double rolling_of(const struct p2_rig *rig, uint32_t point)
{
    if (!p2_rig_is_ball(rig, point))
        return 0;
    const struct p2_ball *ball = &rig->world->balls.at[rig->bodies.at[point].source];
    return ball->flags & P2_ROLLING ? rig->world->bodies.at[ball->body].rolling * ball->radius : 0;
}

static bool is_knot(const struct p2_rig *rig, uint32_t point)
{
    return p2_rig_is_ball(rig, point) && rig->bodies.at[point].linked &&
           rig->motions.at[point].inverse_inertia == 0;
}

static struct pair describe(const struct p2_rig *rig, const struct probe *probe, uint32_t edge,
                            const struct surface *other)
{
    const struct surface *own = &rig->nodes.at[probe->p].surface;
    struct pair pair = {.bounce = own->bounce * other->bounce,
                        .friction = own->friction * other->friction,
                        .rolling = rolling_of(rig, probe->p),
                        .edge = edge,
                        .seen = P2_NONE};
    if (probe->kind == PAIR_BALLS) {
        pair.size = p2_min(own->radius, other->radius);
        pair.rolling = p2_max(pair.rolling, rolling_of(rig, probe->a));
    } else {
        pair.size = p2_max(probe->p < rig->point_end ? own->radius : 0,
                           edge < rig->edge_end ? other->radius : 0);
    }
    pair.size = p2_min(pair.size, probe->reach);
    pair.linked = probe->kind == PAIR_LINK ||
                  rig->bodies.at[rig->points.at[probe->p].body].linked ||
                  rig->bodies.at[rig->points.at[probe->a].body].linked;
    bool woven = is_knot(rig, probe->p) && (probe->kind == PAIR_LINK || is_knot(rig, probe->a));
    pair.tolerance = (woven ? WOVEN_TOLERANCE : OVERLAP_TOLERANCE) * pair.size;
    return pair;
}

void p2_rig_add_pair(struct p2_rig *rig, uint32_t p, uint32_t edge, uint32_t ball)
{
    struct probe probe = {0, -INFINITY, p, ball, ball, PAIR_BALLS};
    if (edge != P2_NONE) {
        probe.a = rig->edges.at[edge].a;
        probe.b = rig->edges.at[edge].b;
        probe.kind = rig->edges.at[edge].link == P2_NONE ? PAIR_EDGE : PAIR_LINK;
    }
    const struct surface *other =
        edge == P2_NONE ? &rig->nodes.at[ball].surface : &rig->edges.at[edge].surface;
    probe.reach = rig->nodes.at[p].surface.radius + other->radius;
    probe.reach = reach_of(rig, &probe);
    uint32_t index = (uint32_t)rig->pairs.count;
    if (probe.reach == 0 ||
        !p2_rig_got(rig, P2_RESERVE(rig->pairs, index + 1) && P2_PUSH(rig->probes, probe)))
        return;

    struct pair *pair = &rig->pairs.at[rig->pairs.count++];
    *pair = describe(rig, &probe, edge, other);
    uint32_t ends[] = {p, probe.a, probe.b};
    for (size_t i = 0; i < (probe.a == probe.b ? 2U : 3U); i++) {
        pair->next[i] = rig->points.at[ends[i]].first_pair;
        rig->points.at[ends[i]].first_pair = index;
    }
}

/* Drops a point's pairs with one edge, or all of them for P2_NONE. */
static void drop_pairs(struct p2_rig *rig, uint32_t point, uint32_t edge)
{
    for (uint32_t i = rig->points.at[point].first_pair; i != P2_NONE;
         i = p2_rig_next_pair(rig, i, point)) {
        if (edge == P2_NONE || rig->pairs.at[i].edge == edge) {
            rig->probes.at[i].kind = PAIR_GONE;
            rig->probes.at[i].clear = INFINITY;
            rig->pairs.at[i].hold = (struct p2_warm_start){0};
        }
    }
}

void p2_rig_drop_link(struct p2_rig *rig, uint32_t link)
{
    struct row *row = &rig->rows.at[rig->links.at[link].row];
    rig->links.at[link].gone = row->gone = true;
    rig->edges.at[link].solid = false;
    row->direction = (vec){0, 0};
    row->tension = row->excess = row->inverse_length = 0;
    drop_pairs(rig, p2_rig_quieter_end(rig, link), link);
}

void p2_rig_drop_ball(struct p2_rig *rig, uint32_t ball)
{
    rig->bodies.at[ball].gone = true;
    drop_pairs(rig, ball, P2_NONE);
    for (uint32_t i = rig->first_spoke.at[ball]; i < rig->first_spoke.at[ball + 1]; i++)
        p2_rig_drop_link(rig, rig->spokes.at[i]);
}
