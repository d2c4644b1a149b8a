#include "geometry/segments.h"

#include "geometry/exact_sum.h"

#include <float.h>

/* Each product in p2_orientation carries three roundings of half an epsilon, and their difference a
 * fourth, which cannot change its sign. Twice epsilon covers those, and the bound's own. */
#define ORIENTATION_ERROR (2 * DBL_EPSILON)

struct segment {
    vec first, last; /* in order of x, then y */
};

/* (b - a) x (point - a), multiplied out so that nothing is rounded before the end. */
static struct p2_scaled exact_area(vec a, vec b, vec point)
{
    struct p2_exact sum = {0};
    const vec corners[] = {a, b, point, a};
    for (int i = 0; i < 3; i++) {
        p2_exact_add_product(&sum, corners[i].x, corners[i + 1].y);
        p2_exact_add_product(&sum, -corners[i].y, corners[i + 1].x);
    }
    return p2_exact_round_scaled(&sum);
}

static int sign_of(double number)
{
    return (number > 0) - (number < 0);
}

static bool is_same(vec a, vec b)
{
    return a.x == b.x && a.y == b.y;
}

int p2_orientation(vec a, vec b, vec point)
{
    vec along = vec_sub(b, a), offset = vec_sub(point, a);
    double left = along.x * offset.y, right = along.y * offset.x;

    /* DBL_MIN covers what underflow loses. After an overflow the comparison is false. */
    if (fabs(left - right) > ORIENTATION_ERROR * (fabs(left) + fabs(right)) + DBL_MIN)
        return sign_of(left - right);

    /* Shared ends, and level or upright lines, are common and need no arithmetic. */
    if (is_same(point, b) || ((along.x == 0 || offset.y == 0) && (along.y == 0 || offset.x == 0)))
        return 0;
    return sign_of(exact_area(a, b, point).fraction);
}

/* Along any one line, this is the order of its points. */
static bool is_before(vec a, vec b)
{
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

static struct segment in_order(vec a, vec b)
{
    return is_before(b, a) ? (struct segment){b, a} : (struct segment){a, b};
}

static double halfway(double a, double b)
{
    return isfinite(a + b) ? (a + b) / 2 : a / 2 + b / 2;
}

static phys2d_meeting_kind meet_on_one_line(struct segment s, struct segment t, vec *point)
{
    vec from = is_before(s.first, t.first) ? t.first : s.first;
    vec to = is_before(s.last, t.last) ? s.last : t.last;
    if (is_before(to, from))
        return PHYS2D_APART;
    *point = (vec){halfway(from.x, to.x), halfway(from.y, to.y)};
    return is_same(from, to) ? PHYS2D_TOUCH : PHYS2D_OVERLAP;
}

/* A strict order, so that the crossing is the same whichever segment was given first. */
static bool is_shorter(struct segment s, struct segment t)
{
    double s_length = s.last.x - s.first.x + fabs(s.last.y - s.first.y);
    double t_length = t.last.x - t.first.x + fabs(t.last.y - t.first.y);
    return s_length != t_length ? s_length < t_length : is_before(s.first, t.first);
}

/* The ends p and q of s lie at distances in the ratio u : v on either side of t, so
 *     crossing = (v p + u q) / (u + v).
 * With u and v from exact areas nothing cancels, however nearly parallel the segments are. */
static vec crossing(struct segment s, struct segment t)
{
    struct p2_scaled p_area = exact_area(t.first, t.last, s.first);
    struct p2_scaled q_area = exact_area(t.first, t.last, s.last);

    /* Scaled to at most a half each, they cannot make a sum overflow. */
    int scale = 1 + (p_area.exponent > q_area.exponent ? p_area.exponent : q_area.exponent);
    double u = ldexp(fabs(p_area.fraction), p_area.exponent - scale);
    double v = ldexp(fabs(q_area.fraction), q_area.exponent - scale);
    vec point = {(v * s.first.x + u * s.last.x) / (u + v),
                 (v * s.first.y + u * s.last.y) / (u + v)};

    /* Rounding must not take it out of either's box: on an upright segment, x is then exact. */
    struct p2_aabb a = p2_segment_aabb(s.first, s.last, 0), b = p2_segment_aabb(t.first, t.last, 0);
    return (vec){p2_clamp(point.x, p2_max(a.low.x, b.low.x), p2_min(a.high.x, b.high.x)),
                 p2_clamp(point.y, p2_max(a.low.y, b.low.y), p2_min(a.high.y, b.high.y))};
}

/* Stores the shared point of any meeting but a crossing, which costs more. */
static phys2d_meeting_kind classify(struct segment s, struct segment t, vec *point)
{
    int t_first = p2_orientation(s.first, s.last, t.first),
        t_last = p2_orientation(s.first, s.last, t.last);
    if (t_first * t_last > 0)
        return PHYS2D_APART;
    int s_first = p2_orientation(t.first, t.last, s.first),
        s_last = p2_orientation(t.first, t.last, s.last);
    if (s_first * s_last > 0)
        return PHYS2D_APART;

    if (t_first && t_last && s_first && s_last)
        return PHYS2D_CROSS;
    if (!t_first && !t_last && !s_first && !s_last)
        return meet_on_one_line(s, t, point);
    *point = !t_first ? t.first : !t_last ? t.last : !s_first ? s.first : s.last;
    return PHYS2D_TOUCH;
}

static bool are_finite(vec a, vec b)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(b.x) && isfinite(b.y);
}

phys2d_meeting_kind phys2d_segments_meet(phys2d_vec a, phys2d_vec b, phys2d_vec c, phys2d_vec d,
                                         phys2d_vec *point)
{
    if (!p2_aabbs_overlap(p2_segment_aabb(a, b, 0), p2_segment_aabb(c, d, 0)) ||
        !are_finite(a, b) || !are_finite(c, d))
        return PHYS2D_APART;

    struct segment s = in_order(a, b), t = in_order(c, d);
    vec shared = {0, 0};
    phys2d_meeting_kind kind = classify(s, t, &shared);
    if (point && kind == PHYS2D_CROSS)
        shared = is_shorter(s, t) ? crossing(s, t) : crossing(t, s);
    if (point && kind != PHYS2D_APART)
        *point = shared;
    return kind;
}
