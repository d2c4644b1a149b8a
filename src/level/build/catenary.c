/* The discrete catenary.
 *
 * At rest, every link has the same tension h across gravity, and each carries one knot's weight
 * more along it than the last. In units of that weight, link i of n points along
 *     (h, v + i - (n - 1) / 2),
 * and h and v are whatever brings the last knot to the rope's end. Newton's method finds them. */
#include "level/build/catenary.h"

enum { MAX_TRIALS = 200, BISECTIONS = 60 };

/* The miss at the far end that is left to the last link, as a fraction of the rope's length. */
static const double CLOSE_ENOUGH = 1e-12;

/* Where a pull takes the rope's end, in links, and how that changes with the pull. */
struct reach {
    vec end;
    double across, mixed, along; /* d end.x / dh,  d end.x / dv = d end.y / dh,  d end.y / dv */
};

static double from_middle(size_t index, size_t links)
{
    return (double)index - (double)(links - 1) / 2;
}

static struct reach reach_of(vec pull, size_t links)
{
    struct reach reach = {0};
    for (size_t i = 0; i < links; i++) {
        vec tension = {pull.x, pull.y + from_middle(i, links)};
        double inverse = 1 / vec_length(tension);
        vec unit = vec_scale(tension, inverse);
        reach.end = vec_add(reach.end, unit);
        reach.across += unit.y * unit.y * inverse;
        reach.mixed -= unit.x * unit.y * inverse;
        reach.along += unit.x * unit.x * inverse;
    }
    return reach;
}

static vec newton_step(const struct reach *reach, vec miss)
{
    double determinant = reach->across * reach->along - reach->mixed * reach->mixed;
    return (vec){(reach->along * miss.x - reach->mixed * miss.y) / determinant,
                 (reach->across * miss.y - reach->mixed * miss.x) / determinant};
}

/* False if no pull keeps every link taut. A step that makes the miss worse is halved. */
static bool find_pull(vec end, size_t links, vec *pull)
{
    double count = (double)links, fraction = 1;
    *pull = vec_scale(end, end.x / sqrt(12 * (count * count - vec_length_squared(end))));
    struct reach reach = reach_of(*pull, links);
    for (int trial = 0; trial < MAX_TRIALS; trial++) {
        vec miss = vec_sub(end, reach.end);
        if (vec_length(miss) <= CLOSE_ENOUGH * count)
            return true;
        vec next = vec_mul_add(*pull, newton_step(&reach, miss), fraction);
        struct reach tried = reach_of(next, links);
        if (next.x > 0 && vec_length_squared(vec_sub(end, tried.end)) < vec_length_squared(miss)) {
            *pull = next;
            reach = tried;
            fraction = p2_min(1, 2 * fraction);
        } else {
            fraction /= 2;
        }
    }
    return false;
}

static bool hang(vec *knots, size_t links, double spacing, vec down)
{
    vec chord = vec_scale(vec_sub(knots[links], knots[0]), 1 / spacing);
    vec up = vec_scale(down, -1);
    vec across = vec_perp(vec_dot(vec_perp(up), chord) > 0 ? up : down);
    vec end = {vec_dot(chord, across), vec_dot(chord, up)}, pull;

    /* With its ends less than a link apart sideways, it would hang folded on itself. */
    if (end.x < 1 || !find_pull(end, links, &pull))
        return false;
    vec arm = {0, 0};
    for (size_t i = 0; i + 1 < links; i++) {
        arm = vec_add(arm, vec_unit((vec){pull.x, pull.y + from_middle(i, links)}, across));
        knots[i + 1] =
            vec_mul_add(vec_mul_add(knots[0], across, spacing * arm.x), up, spacing * arm.y);
    }
    return true;
}

/* An arc of n links, each turned by a from the last, spans sin(n a / 2) / sin(a / 2) of them. */
static double turn_to_span(double span, size_t links)
{
    double low = 0, high = P2_FULL_TURN / 2 / (double)links;
    for (int i = 0; i < BISECTIONS; i++) {
        double half = (low + high) / 2;
        if (p2_rotation((double)links * half).y > span * p2_rotation(half).y)
            low = half;
        else
            high = half;
    }
    return 2 * low;
}

static void bow(vec *knots, size_t links, double spacing, vec down, vec inward)
{
    vec chord = vec_sub(knots[links], knots[0]), ahead = vec_unit(chord, vec_perp(down));
    double side = vec_cross(down, ahead) != 0 ? vec_cross(down, ahead) : vec_cross(inward, ahead);
    double turn = turn_to_span(vec_length(chord) / spacing, links) * (side < 0 ? -1 : 1);
    vec arm = {0, 0};
    for (size_t i = 0; i + 1 < links; i++) {
        arm = vec_add(arm, vec_rotate(ahead, p2_rotation(turn * from_middle(i, links))));
        knots[i + 1] = vec_mul_add(knots[0], arm, spacing);
    }
}

void p2_catenary(vec *knots, size_t links, double spacing, vec down, vec inward)
{
    if (!hang(knots, links, spacing, down))
        bow(knots, links, spacing, down, inward);
}
