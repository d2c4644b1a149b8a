#include "geometry/polygon.h"
#include "geometry/segments.h"

/* The sums run over the triangles from the first point, whose areas have signs. They are taken
 * about that point, which loses no digits, and then moved to the origin. */
struct p2_moments p2_area_moments(const vec *points, size_t count, vec origin)
{
    vec first = {0, 0}, offset = vec_sub(points[0], origin);
    double total = 0, second = 0;
    for (size_t i = 1; i + 1 < count; i++) {
        vec a = vec_sub(points[i], points[0]), b = vec_sub(points[i + 1], points[0]);
        double twice_area = vec_cross(a, b);
        total += twice_area;
        first = vec_mul_add(first, vec_add(a, b), twice_area);
        second += twice_area * (vec_length_squared(a) + vec_dot(a, b) + vec_length_squared(b));
    }
    if (total == 0)
        return (struct p2_moments){offset, vec_length_squared(offset)};
    first = (vec){first.x / (3 * total), first.y / (3 * total)};
    return (struct p2_moments){vec_add(first, offset), second / (6 * total) +
                                                           2 * vec_dot(first, offset) +
                                                           vec_length_squared(offset)};
}

bool p2_polygon_contains(const vec *points, size_t count, vec point)
{
    bool inside = false;
    for (size_t i = 0; i < count; i++) {
        vec a = points[i], b = points[(i + 1) % count];
        if ((a.y > point.y) != (b.y > point.y))
            inside ^= (vec_cross(vec_sub(b, a), vec_sub(point, a)) > 0) == (b.y > a.y);
    }
    return inside;
}

double p2_sharpest_corner(const vec *points, size_t count)
{
    const vec none = {0, 0};
    double cosine = 1;
    for (size_t i = 0; i < count; i++) {
        const vec corner = points[(i + 1) % count];
        cosine = p2_min(cosine, vec_dot(vec_unit(vec_sub(corner, points[i]), none),
                                        vec_unit(vec_sub(points[(i + 2) % count], corner), none)));
    }
    return sqrt(p2_max(1 + cosine, 0) / 2);
}

static bool has_length(const vec *points, size_t count, size_t edge)
{
    return !vec_is_zero(vec_sub(points[(edge + 1) % count], points[edge]));
}

bool p2_polygon_is_simple(const vec *points, size_t count, vec *where)
{
    size_t edges = 0;
    for (size_t i = 0; i < count; i++)
        edges += has_length(points, count, i);
    *where = points[0];
    for (size_t i = 0; i + 1 < count; i++) {
        struct p2_aabb box = p2_segment_aabb(points[i], points[i + 1], 0);
        size_t onward = 0; /* edges with a length, from this one to the other */
        for (size_t k = i + 1; k < count && has_length(points, count, i); k++) {
            vec c = points[k], d = points[k + 1 < count ? k + 1 : 0];
            if (vec_is_zero(vec_sub(d, c)))
                continue;
            onward++;
            if (!p2_aabbs_overlap(box, p2_segment_aabb(c, d, 0)))
                continue;
            phys2d_meeting_kind kind = phys2d_segments_meet(points[i], points[i + 1], c, d, where);
            bool neighbours = onward == 1 || onward == edges - 1;
            if (kind != (neighbours ? PHYS2D_TOUCH : PHYS2D_APART))
                return false;
        }
    }
    return edges >= 3;
}
