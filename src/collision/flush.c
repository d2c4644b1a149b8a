/* A polygon's edges go inwards and its radius grows by as much, which leaves its faces in place. An
 * open outline has no inside, so it shrinks towards a point above its centre of mass. */
#include "collision/flush.h"

static double depth_of(const struct p2_bodies *bodies, uint32_t body)
{
    const struct p2_outline *outline = p2_outline_of(bodies, body);
    return outline->flags & P2_CLOSED ? p2_flush_padding(outline)
                                      : P2_FLUSH_INSET * bodies->states.at[body].radius;
}

bool p2_is_laid_flush(const struct p2_bodies *bodies, uint32_t body, double distance)
{
    return !p2_is_ball(bodies, body) &&
           (p2_flags_of(bodies, body) & (P2_SPAWNED | P2_FLUSH)) == P2_SPAWNED &&
           fabs(distance) < depth_of(bodies, body) / 2;
}

void p2_make_flush(struct p2_bodies *bodies, uint32_t body)
{
    struct p2_state *state = &bodies->states.at[body];
    state->radius += state->flags & P2_FLUSH ? 0 : p2_flush_padding(p2_outline_of(bodies, body));
    state->flags |= P2_FLUSH;
}

/* A rod that lies along a line thereby comes to rest on it, unless that is a wall of the world. */
static vec target_of(const struct p2_bodies *bodies, uint32_t body)
{
    const struct p2_outline *outline = p2_outline_of(bodies, body);
    const vec size = bodies->world->settings.size, rotation = p2_rotation_of(bodies, body, 0),
              centre = p2_outline_to_world(outline, rotation, outline->centre);
    const vec inwards = vec_unit(vec_sub(vec_scale(size, 0.5), centre), (vec){0, 1});
    const double margin = depth_of(bodies, body);
    const bool inside =
        p2_min(p2_min(centre.x, size.x - centre.x), p2_min(centre.y, size.y - centre.y)) > margin;
    const vec up = inside ? vec_unit(vec_scale(bodies->gravity, -1), inwards) : inwards;
    return vec_mul_add(outline->centre, vec_rotate(up, (vec){rotation.x, -rotation.y}),
                       outline->extent / 2);
}

struct p2_inset p2_inset_for(const struct p2_bodies *bodies, uint32_t body)
{
    const struct p2_outline *outline = p2_outline_of(bodies, body);
    const vec *points = bodies->world->points.at + outline->first_point;
    struct p2_inset inset = {points, outline->point_count, outline->flags & P2_CLOSED, 0, {0, 0}};
    if (!(p2_flags_of(bodies, body) & P2_FLUSH))
        return inset;
    double area = 0;
    for (uint32_t i = 2; inset.closed && i < inset.count; i++)
        area += vec_cross(vec_sub(points[i - 1], points[0]), vec_sub(points[i], points[0]));
    inset.depth = area < 0 ? -depth_of(bodies, body) : depth_of(bodies, body);
    inset.target = target_of(bodies, body);
    return inset;
}

/* The mitre of a corner that is sharper than 10 degrees is cut short. */
vec p2_inset_corner(const struct p2_inset *inset, uint32_t index)
{
    const vec *points = inset->points, corner = points[index % inset->count], none = {0, 0};
    if (inset->depth == 0)
        return corner;
    if (!inset->closed)
        return vec_mul_add(corner, vec_unit(vec_sub(inset->target, corner), none), inset->depth);
    const vec before = vec_unit(vec_sub(corner, points[(index + inset->count - 1) % inset->count]),
                                none),
              after = vec_unit(vec_sub(points[(index + 1) % inset->count], corner), none);
    return vec_mul_add(corner, vec_perp(vec_add(before, after)),
                       inset->depth / p2_max(1 + vec_dot(before, after), 1.0 / 64));
}
