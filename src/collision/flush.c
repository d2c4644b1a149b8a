/* A polygon's edges go inwards and its radius grows by as much, which leaves its faces in place. An
 * open outline has no inside, so it shrinks towards a point above its centre of mass. */
#include "collision/flush.h"

#include <float.h>

static double depth_of(const struct p2_bodies *bodies, uint32_t body)
{
    const struct p2_outline *outline = p2_outline_of(bodies, body);
    return outline->flags & P2_CLOSED ? p2_flush_padding(outline)
                                      : P2_FLUSH_INSET * bodies->states.at[body].radius;
}

bool p2_is_flush(const struct p2_bodies *bodies, const struct p2_pair *pair, size_t side,
                 double separation)
{
    const uint32_t body = pair->bodies[side], flags = p2_flags_of(bodies, body);
    if (flags & P2_FLUSH)
        return separation < -P2_GRAZE * pair->size;
    return (flags & P2_SPAWNED) && !p2_is_ball(bodies, body) &&
           fabs(separation + p2_reach(pair)) < depth_of(bodies, body) / 4;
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

/* A body's mark is cleared only on the evidence of this very moment, since its whole core may lie
 * across another. */
bool p2_mark_flush(struct p2_bodies *bodies, const struct p2_contacts *contacts)
{
    struct p2_state *states = bodies->states.at;
    bool any = contacts->broad->shapes->has_flush, changed = false;
    for (size_t k = 0; k < contacts->part_count; k++) {
        const p2_indices listed = contacts->parts[k].flush;
        for (size_t i = 0; i < listed.count; i++)
            states[listed.at[i]].flags |= P2_PENDING;
        any |= listed.count > 0;
    }
    for (uint32_t body = bodies->first_outline; any && body < bodies->ground; body++) {
        const uint32_t flags = states[body].flags;
        states[body].flags &= ~(uint32_t)P2_PENDING;
        if (!(flags & P2_PENDING) == !(flags & P2_FLUSH) || (flags & P2_ASLEEP))
            continue;
        struct p2_outline *outline = &bodies->world->outlines.at[body - bodies->first_outline];
        if (!(flags & P2_FLUSH))
            outline->flush_target = target_of(bodies, body);
        states[body].flags ^= P2_FLUSH;
        states[body].radius = p2_radius_of_outline(outline, states[body].flags);
        changed = true;
    }
    return changed;
}

struct p2_inset p2_inset_for(const struct p2_bodies *bodies, uint32_t body)
{
    const struct p2_outline *outline = p2_outline_of(bodies, body);
    const vec *points = bodies->world->points.at + outline->first_point;
    struct p2_inset inset = {points,
                             outline->point_count,
                             outline->flags & P2_CLOSED,
                             0,
                             (bodies->states.at[body].radius + p2_flush_padding(outline)) / 2,
                             outline->flush_target};
    if (!(p2_flags_of(bodies, body) & P2_FLUSH))
        return inset;
    double area = 0;
    for (uint32_t i = 2; inset.closed && i < inset.count; i++)
        area += vec_cross(vec_sub(points[i - 1], points[0]), vec_sub(points[i], points[0]));
    inset.depth = area < 0 ? -depth_of(bodies, body) : depth_of(bodies, body);

    return inset;
}

/* The mitre of a sharp corner is cut short, or the true corner could lie across a line that the
 * padded core is clear of. */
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
    const vec mitre = vec_scale(vec_perp(vec_add(before, after)),
                                inset->depth / (1 + vec_dot(before, after) + DBL_EPSILON));
    return vec_add(corner, vec_clamp_length(mitre, inset->farthest));
}
