#include "world/overlays.h"

/* Lines are compared on a grid of this many steps to a metre or a radian, so that rounding does not
 * part them. */
static const double STEPS = 0x1p30;

/* m: farther from the origin, a step of slope could part two slanted edges by a body's radius. */
static const double FARTHEST = 1e4;

/* Any more edges than this at one place are left alone, which bounds the work. */
enum { MAX_OVERLAID = 16 };

/* A jointed body misses the one that it is joined to, and so needs what lies under that. */
static bool takes_part(const phys2d_world *world, const struct p2_obstacle *edge)
{
    const struct p2_body *body = &world->bodies.at[edge->body];
    return body->role == PHYS2D_SOLID && body->kind != PHYS2D_ARC && body->first_joint == P2_NONE &&
           (edge->a.x == edge->b.x || edge->a.y == edge->b.y ||
            p2_max(vec_length(edge->a), vec_length(edge->b)) < FARTHEST);
}

static struct p2_edge_span span_of(const phys2d_world *world, uint32_t index)
{
    const struct p2_obstacle *edge = &world->obstacles.at[index];
    const vec unit = vec_unit(vec_sub(edge->b, edge->a), (vec){1, 0}),
              steps = {round(unit.x * STEPS), round(unit.y * STEPS)};
    const double sign = (steps.x != 0 ? steps.x : steps.y) < 0 ? -1 : 1;
    const vec direction = vec_scale(steps, sign), first = sign > 0 ? edge->a : edge->b,
              last = sign > 0 ? edge->b : edge->a;
    return (struct p2_edge_span){direction,
                                 round(sign * vec_cross(unit, first) * STEPS),
                                 {vec_dot(direction, first), first},
                                 {vec_dot(direction, last), last},
                                 index,
                                 edge->body};
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_lines(const phys2d_world *world, const struct p2_edge_span *a,
                         const struct p2_edge_span *b)
{
    const struct p2_body *first = &world->bodies.at[a->body], *second = &world->bodies.at[b->body];
    int order = compare(a->direction.y, b->direction.y);
    order = order ? order : compare(a->direction.x, b->direction.x);
    order = order ? order : compare(a->offset, b->offset);
    order = order
                ? order
                : compare(world->obstacles.at[a->edge].radius, world->obstacles.at[b->edge].radius);
    order = order ? order : compare(first->layer, second->layer);
    return order ? order : compare(first->hits, second->hits);
}

static int by_line_and_start(const void *first, const void *second, const void *context)
{
    const struct p2_edge_span *a = first, *b = second;
    int order = compare_lines(context, a, b);
    order = order ? order : compare(a->from.along, b->from.along);
    return order ? order : compare(a->edge, b->edge);
}

/* A polygon is taken for what bears the other edge, as a pillar bears a deck. */
static int rank_of(const struct p2_body *body)
{
    if (body->flags & PHYS2D_WALL)
        return 0;
    return body->belt != 0 || body->boost > 0 ? 3 : body->kind == PHYS2D_POLYGON ? 1 : 2;
}

static bool covers(const phys2d_world *world, const struct p2_edge_span *a,
                   const struct p2_edge_span *b)
{
    int order = rank_of(&world->bodies.at[b->body]) - rank_of(&world->bodies.at[a->body]);
    order = order ? order : compare(a->to.along - a->from.along, b->to.along - b->from.along);
    return order ? order < 0 : a->edge < b->edge;
}

/* A piece runs the way of its edge. Each needs a number of its own for the contact cache, and that
 * must still tell the edge, so it is raised by `turn` times the body's count of edges. */
static bool keep(phys2d_world *world, const struct p2_edge_span *span, struct p2_line_point from,
                 struct p2_line_point to, uint32_t turn)
{
    struct p2_obstacle *edge = &world->obstacles.at[span->edge], piece = *edge;
    const bool forwards = vec_dot(vec_sub(edge->b, edge->a), span->direction) > 0;
    *(forwards ? &piece.a : &piece.b) = (from.along == span->from.along ? span->from : from).point;
    *(forwards ? &piece.b : &piece.a) = (to.along == span->to.along ? span->to : to).point;
    piece.body = span->body;
    if (edge->body == P2_NONE) {
        *edge = piece;
        return true;
    }
    piece.number += turn * p2_edge_count(&world->outlines.at[world->bodies.at[span->body].index]);
    return P2_PUSH(world->obstacles, piece);
}

/* Goes along one line, from each end of a span to the next. Those from `first` to `next` hold the
 * place that it has reached, and `top` has covered the others since `since`. */
static bool sweep(phys2d_world *world, struct p2_edge_span *first, struct p2_edge_span *end)
{
    struct p2_edge_span top = {.edge = P2_NONE};
    struct p2_line_point since = first->from;
    uint32_t turn = 0;
    for (struct p2_edge_span *next = first; first < end;) {
        struct p2_line_point at = next < end ? next->from : first->to;
        for (const struct p2_edge_span *span = first; span < next; span++)
            at = span->to.along < at.along ? span->to : at;
        for (; next < end && next->from.along <= at.along; next++) {
            if (next - first < MAX_OVERLAID)
                world->obstacles.at[next->edge].body = P2_NONE;
            else
                *next = *first++;
        }
        struct p2_edge_span best = {.edge = P2_NONE};
        for (struct p2_edge_span *span = first; span < next; span++) {
            if (span->to.along <= at.along)
                *span = *first++;
            else if (best.edge == P2_NONE || covers(world, span, &best))
                best = *span;
        }
        if (best.edge == top.edge)
            continue;
        if (top.edge != P2_NONE && !keep(world, &top, since, at, ++turn))
            return false;
        top = best, since = at;
    }
    return true;
}

bool p2_cut_covered_edges(phys2d_world *world)
{
    if (!P2_RESERVE(world->edge_spans, world->obstacles.count))
        return false;
    struct p2_edge_span *spans = world->edge_spans.at;
    size_t count = 0;
    for (uint32_t i = 0; i < world->obstacles.count; i++) {
        spans[count] = span_of(world, i);
        count += takes_part(world, &world->obstacles.at[i]) &&
                 spans[count].from.along < spans[count].to.along;
    }
    p2_sort(spans, count, sizeof *spans, by_line_and_start, world);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_lines(world, &spans[first], &spans[end]) == 0)
            end++;
        if (!sweep(world, spans + first, spans + end))
            return false;
    }
    return true;
}
