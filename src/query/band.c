#include "query/band.h"

/* rad: how far a band reaches past its ends. */
#define OVERSHOOT 1e-12

static const vec axes[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

struct p2_band p2_band_of(const phys2d_world *world, uint32_t slot)
{
    const struct p2_outline *outline = &world->outlines.at[world->bodies.at[slot].index];
    P2_ASSERT(world->bodies.at[slot].kind == PHYS2D_ARC);
    return (struct p2_band){vec_add(outline->anchor, outline->shift), p2_arc_of(outline, 0),
                            outline->radius};
}

/* The point of the centre line that lies farthest in a direction. */
static vec support(struct p2_band band, vec direction)
{
    return vec_mul_add(band.centre, p2_arc_nearest(band.arc, direction).radial, band.arc.radius);
}

/* The margin allows for the overshoot, and for the rounding of a large angle. */
struct p2_aabb p2_band_aabb(struct p2_band band)
{
    const double slack = band.arc.radius * (2 * OVERSHOOT + 1e-15 * fabs(band.arc.start));
    return p2_segment_aabb((vec){support(band, axes[0]).x, support(band, axes[1]).y},
                           (vec){support(band, axes[2]).x, support(band, axes[3]).y},
                           band.radius + slack);
}

vec p2_band_end(struct p2_band band, int end)
{
    return vec_mul_add(band.centre, p2_rotation(band.arc.start + end * band.arc.sweep),
                       band.arc.radius);
}

double p2_band_distance(struct p2_band band, vec point)
{
    const vec offset = vec_sub(point, band.centre);
    const struct p2_arc_point nearest = p2_arc_nearest(band.arc, offset);
    return nearest.is_end ? vec_length(vec_mul_add(offset, nearest.radial, -band.arc.radius))
                          : fabs(vec_length(offset) - band.arc.radius);
}

bool p2_band_spans(struct p2_band band, vec direction)
{
    const struct p2_arc_point nearest = p2_arc_nearest(band.arc, direction);
    return !nearest.is_end ||
           vec_length(vec_sub(vec_unit(direction, nearest.radial), nearest.radial)) <= OVERSHOOT;
}

/* Whether the centre line crosses the side of a box that runs from a to b, along a unit vector. */
static bool crosses_side(struct p2_band band, vec a, vec b, vec along)
{
    const vec start = vec_sub(a, band.centre), end = vec_sub(b, band.centre);
    const double height = vec_cross(along, start);
    const double square = (band.arc.radius - height) * (band.arc.radius + height);
    for (int side = -1; square >= 0 && side <= 1; side += 2) {
        const double place = side * sqrt(square);
        if (vec_dot(start, along) <= place && place <= vec_dot(end, along) &&
            p2_band_spans(band, vec_mul_add(vec_scale(along, place), vec_perp(along), height)))
            return true;
    }
    return false;
}

/* Unless the centre line crosses a side, it is nearest to the box at a corner, at one of its own
 * ends, or where it runs parallel to a side. */
bool p2_band_overlaps(struct p2_band band, struct p2_aabb box)
{
    const vec corners[] = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    for (size_t i = 0; i < P2_COUNT(corners); i++)
        if (p2_distance_to_aabb(support(band, axes[i]), box) <= band.radius ||
            p2_band_distance(band, corners[i]) <= band.radius ||
            crosses_side(band, corners[i], corners[(i + 1) % 4], axes[i]))
            return true;
    return p2_min(p2_distance_to_aabb(p2_band_end(band, 0), box),
                  p2_distance_to_aabb(p2_band_end(band, 1), box)) <= band.radius;
}
