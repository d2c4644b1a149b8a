/* The worst overlap among balls and outlines, each taken as one or more convex parts. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

#define MAX_POINTS 4

/* Whatever lies within `radius` of a point, an edge or a convex polygon. */
struct part {
    size_t piece, count;
    phys2d_vec points[MAX_POINTS];
    double radius;
    phys2d_vec low, high; /* the corners of its bounding box */
};

/* The least of the points' projections on a direction. */
static double lowest(const struct part *part, phys2d_vec direction)
{
    double least = INFINITY;
    for (size_t i = 0; i < part->count; i++)
        least = fmin(least, part->points[i].x * direction.x + part->points[i].y * direction.y);
    return least;
}

/* The space between the projections of two parts on an axis, their radii aside. */
static double gap_along(const struct part *a, const struct part *b, phys2d_vec axis)
{
    double length = hypot(axis.x, axis.y);
    if (length == 0)
        return -INFINITY;
    phys2d_vec on = {axis.x / length, axis.y / length}, back = {-on.x, -on.y};
    return fmax(lowest(a, on) + lowest(b, back), lowest(a, back) + lowest(b, on));
}

static phys2d_vec normal(const struct part *part, size_t edge)
{
    phys2d_vec along = minus(part->points[(edge + 1) % part->count], part->points[edge]);
    return (phys2d_vec){-along.y, along.x};
}

/* The axis that best separates convex shapes is an edge's normal, or joins two of their points. */
static double depth(const struct part *a, const struct part *b)
{
    double gap = gap_along(a, b, (phys2d_vec){1, 0}); /* for two balls with one centre */
    for (size_t j = 0; j < b->count; j++)
        gap = fmax(gap, gap_along(a, b, normal(b, j)));
    for (size_t i = 0; i < a->count; i++) {
        gap = fmax(gap, gap_along(a, b, normal(a, i)));
        for (size_t j = 0; j < b->count; j++)
            gap = fmax(gap, gap_along(a, b, minus(a->points[i], b->points[j])));
    }
    return a->radius + b->radius - gap;
}

/* The radius of a ball or rod, or the distance from a polygon's centre to its nearest face. */
static double half_width(const struct piece *piece, const struct part *part, phys2d_vec centre)
{
    if (!is_free(piece))
        return INFINITY;
    if (!is_convex_solid(piece))
        return part->radius;
    double least = INFINITY;
    for (size_t i = 0; i < part->count; i++) {
        phys2d_vec n = normal(part, i), arm = minus(part->points[i], centre);
        least = fmin(least, fabs(n.x * arm.x + n.y * arm.y) / hypot(n.x, n.y));
    }
    return least + part->radius;
}

static size_t part_count(const struct piece *piece)
{
    if (is_joint(piece))
        return 0;
    return piece->body.kind == PHYS2D_BALL || is_convex_solid(piece) ? 1 : edge_count(piece);
}

static struct part part_of(const struct piece *piece, struct state now, size_t index)
{
    const phys2d_body *body = &piece->body;
    struct part part = {.count = 1, .points = {now.position}, .radius = body->radius};
    if (body->kind != PHYS2D_BALL) {
        part.count = is_convex_solid(piece) ? body->point_count : 2;
        if (part.count > MAX_POINTS)
            fail("a free polygon has too many points to measure its overlap");
        for (size_t i = 0; i < part.count; i++)
            part.points[i] = carried(piece, now, body->points[(index + i) % body->point_count]);
    }
    part.low.x = lowest(&part, (phys2d_vec){1, 0}) - part.radius;
    part.low.y = lowest(&part, (phys2d_vec){0, 1}) - part.radius;
    part.high.x = part.radius - lowest(&part, (phys2d_vec){-1, 0});
    part.high.y = part.radius - lowest(&part, (phys2d_vec){0, -1});
    return part;
}

static int by_left_side(const void *a, const void *b)
{
    double first = ((const struct part *)a)->low.x, second = ((const struct part *)b)->low.x;
    return (first > second) - (first < second);
}

static bool joined(const struct piece *pieces, size_t count, size_t a, size_t b)
{
    for (const struct piece *piece = pieces; piece < pieces + count; piece++)
        if (is_joint(piece) &&
            ((piece->a == a && piece->b == b) || (piece->a == b && piece->b == a)))
            return true;
    return false;
}

double worst_overlap(const struct piece *pieces, const struct state *states, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += part_count(&pieces[i]);
    struct part *parts = allocate(total, sizeof *parts), *end = parts;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < part_count(&pieces[i]); j++, end++) {
            *end = part_of(&pieces[i], states[i], j);
            end->piece = i;
        }
    qsort(parts, total, sizeof *parts, by_left_side);

    double worst = 0;
    for (const struct part *a = parts; a < end; a++)
        for (const struct part *b = a + 1; b < end && b->low.x < a->high.x; b++) {
            if (b->low.y > a->high.y || a->low.y > b->high.y || a->piece == b->piece)
                continue;
            double width = fmin(half_width(&pieces[a->piece], a, states[a->piece].position),
                                half_width(&pieces[b->piece], b, states[b->piece].position));
            double share = depth(a, b) / width;
            if (share > worst && !joined(pieces, count, a->piece, b->piece))
                worst = share;
        }
    free(parts);
    return worst;
}
