/* A flush polygon's edges go inwards and its radius grows by as much, which leaves its faces in
 * place. An open outline has no inside, so it shrinks towards its centre of mass. */
#include "collision/flush.h"
#include "motion/joints.h"
#include "world/filled.h"

#include <float.h>

static double full_padding(const struct p2_outline *polygon)
{
    return 2 * p2_skin_of(polygon->extent) +
           P2_FLUSH_INSET * p2_min(polygon->radius, fabs(polygon->inradius));
}

/* No more than lets p2_inset_corner keep the faces at the sharpest corner in place, but for the
 * 32nd of a skin that even a needle gets. Faces that stood out would drop their load as the polygon
 * ceased to be flush. */
static double true_padding(const struct p2_outline *polygon)
{
    const double sine = polygon->sharpest, full = full_padding(polygon),
                 room = p2_skin_of(polygon->extent) / 32 +
                        p2_radius_of_outline(polygon) * sine * 2 / 3;
    return full * (1 - sine) > room ? room / (1 - sine) : full;
}

/* The furthest that an outline's core is drawn back. */
static double depth_of(const struct p2_bodies *bodies, uint32_t body)
{
    const struct p2_outline *outline = p2_outline_of(bodies, body);
    return outline->flags & P2_CLOSED ? full_padding(outline)
                                      : P2_FLUSH_INSET * bodies->states.at[body].radius;
}

/* Whether a polygon that may become flush needs its full padding to part it from a core that it
 * crosses by that depth, as when the numbers of a slope were rounded. */
static bool is_crossed(const struct p2_bodies *bodies, uint32_t body, double depth)
{
    if ((p2_flags_of(bodies, body) & (P2_SPAWNED | P2_FLUSH | P2_CLOSED | P2_IMMOVABLE)) !=
        (P2_SPAWNED | P2_CLOSED))
        return false;
    return depth > true_padding(p2_outline_of(bodies, body)) / 4;
}

static bool is_flush(const struct p2_bodies *bodies, const struct p2_pair *pair, uint32_t body,
                     double separation)
{
    const uint32_t flags = p2_flags_of(bodies, body);
    if (flags & P2_FLUSH)
        return separation < -P2_GRAZE * pair->size;
    return (flags & P2_SPAWNED) && !p2_is_ball(bodies, body) &&
           fabs(separation + p2_reach(pair)) < depth_of(bodies, body) / 4;
}

static bool is_within_walls(const phys2d_world *world, vec point)
{
    const vec size = world->settings.size;
    return point.x >= 0 && point.y >= 0 && point.x <= size.x && point.y <= size.y;
}

/* A search along links and joints, through the bodies that lie on one line. */
struct leads {
    const struct p2_bodies *bodies;
    vec normal;
    double sum;  /* m: how far those that leave the line lead along the normal */
    bool at_end; /* the body that it has come to lies on the edge's end */
    size_t count;
    uint32_t on_line[4 * P2_FEW_BODIES];
};

static void follow(struct leads *leads, uint32_t body, vec arm)
{
    const struct p2_state *states = leads->bodies->states.at, *first = &states[leads->on_line[0]];
    const double lead =
        vec_dot(vec_sub(vec_add(states[body].position, arm), first->position), leads->normal);
    if (fabs(lead) > P2_SLOP * first->radius) {
        leads->sum += leads->at_end ? 0 : lead;
        return;
    }
    bool wanted = p2_is_movable(leads->bodies, body) && leads->count < P2_COUNT(leads->on_line);
    for (size_t i = 0; wanted && i < leads->count; i++)
        wanted = leads->on_line[i] != body;
    if (wanted)
        leads->on_line[leads->count++] = body;
}

/* All the parts of a machine that lie on a line get the same answer, unless they are very many. A
 * joint leads to the centre of its other body, or to its anchor if that cannot move. A link that
 * leaves the line right at the edge's end goes round that, and says nothing of the side. */
static double lead_of_links(const struct p2_bodies *bodies, uint32_t start,
                            const struct p2_core *edge, vec normal)
{
    struct leads leads = {bodies, normal, 0, false, 1, {start}};
    for (size_t i = 0; i < leads.count; i++) {
        const uint32_t body = leads.on_line[i];
        const struct p2_state *state = &bodies->states.at[body];
        leads.at_end =
            p2_min(vec_length(vec_sub(state->position, edge->points[0])),
                   vec_length(vec_sub(state->position, edge->points[1]))) < P2_SLOP * state->radius;
        for (struct p2_range own = p2_links_of(bodies, body); own.first < own.end; own.first++) {
            const struct p2_link_state *link =
                &bodies->links.at[bodies->links_by_ball.at[own.first]];
            follow(&leads, link->a == body ? link->b : link->a, (vec){0, 0});
        }
        for (struct p2_range own = p2_joints_of(bodies, body); own.first < own.end; own.first++) {
            const uint32_t index = bodies->joints_by_body.at[own.first];
            const struct p2_joint_state *joint = &bodies->joints.at[index];
            const size_t far = joint->ends[0] == body;
            if (p2_is_own_joint(bodies, index))
                follow(&leads, joint->ends[far],
                       p2_is_movable(bodies, joint->ends[far]) ? (vec){0, 0} : joint->arms[far]);
        }
    }
    return fabs(leads.sum) > P2_SLOP * bodies->states.at[start].radius ? leads.sum : 0;
}

/* The side of an edge for a body that lies on it. Each rule counts only if those before it are
 * undecided: within the walls, out of a filled polygon, with its links and joints unless they can
 * pass round the edge's end, ahead of a motor, against gravity, and towards the middle of the
 * world. The last always decides. */
static vec side_of(const struct p2_shapes *shapes, const struct p2_pair *pair,
                   const struct p2_core *edge)
{
    const struct p2_bodies *bodies = shapes->bodies;
    const phys2d_world *world = bodies->world;
    const struct p2_state *own = &bodies->states.at[pair->bodies[0]],
                          *motor = &bodies->states.at[pair->bodies[1]];
    const vec a = edge->points[0], b = edge->points[1],
              normal = vec_unit(vec_perp(vec_sub(b, a)), (vec){0, 1}),
              middle = vec_scale(vec_add(a, b), 0.5),
              step = vec_scale(normal, P2_DEAD_BAND * own->radius);
    const vec velocity = vec_mul_add(
        motor->velocity, vec_perp(vec_sub(own->position, motor->position)), motor->spin);
    const uint32_t slot = p2_shape_slot(shapes, pair->b);
    const bool at_end = fabs(p2_nearest_fraction(a, b, own->position) - 0.5) > 0.5 - P2_SLOP;
    const double votes[] = {
        is_within_walls(world, vec_mul_add(own->position, normal, own->radius)) -
            is_within_walls(world, vec_mul_add(own->position, normal, -own->radius)),
        p2_fills(world, slot, vec_sub(middle, step)) - p2_fills(world, slot, vec_add(middle, step)),
        at_end ? 0 : lead_of_links(bodies, pair->bodies[0], edge, normal),
        vec_dot(velocity, normal),
        -vec_dot(bodies->gravity, normal),
        vec_dot(vec_sub(vec_scale(world->settings.size, 0.5), own->position), normal),
        normal.x != 0 ? normal.x : normal.y};
    size_t rule = 0;
    while (votes[rule] == 0)
        rule++;
    return vec_scale(normal, votes[rule] < 0 ? -1 : 1);
}

/* Whether a joint to something fixed would draw a body's centre back to a line that runs that way.
 */
static bool is_held_on_line(const struct p2_bodies *bodies, uint32_t body, vec along)
{
    for (struct p2_range own = p2_joints_of(bodies, body); own.first < own.end; own.first++) {
        const struct p2_joint_state *joint =
            &bodies->joints.at[bodies->joints_by_body.at[own.first]];
        const size_t end = joint->ends[1] == body;
        const uint32_t kind = p2_kind_of_form(joint->form);
        if (kind != PHYS2D_LINK && !p2_is_movable(bodies, joint->ends[!end]) &&
            (kind == PHYS2D_SLIDER
                 ? fabs(vec_cross(joint->axis, along)) < P2_SLOP * vec_length(along)
                 : kind == PHYS2D_WELD || !joint->swings[end]))
            return true;
    }
    return p2_flags_of(bodies, body) & P2_PIVOTED;
}

/* The same, for the body or one that is welded to it. */
static bool stays_on_line(const struct p2_bodies *bodies, uint32_t body, vec along)
{
    bool held = is_held_on_line(bodies, body, along);
    for (struct p2_range own = p2_joints_of(bodies, body); own.first < own.end; own.first++) {
        const struct p2_joint_state *joint =
            &bodies->joints.at[bodies->joints_by_body.at[own.first]];
        held |= p2_kind_of_form(joint->form) == PHYS2D_WELD &&
                is_held_on_line(bodies, joint->ends[joint->ends[0] == body], along);
    }
    return held;
}

/* Lists a nudge if the centre of a pair's first body is on the second, and that cannot move. A ball
 * with links gets one from any outline, and from a little farther, since a joint that had opened
 * may just have let it go: on the wrong side, its link would be threaded through. No event watches
 * a nudge, so it is very short. */
void p2_note_nudge(struct p2_contacts_part *part, const struct p2_pair *pair)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    const uint32_t body = pair->bodies[0];
    const struct p2_state *own = &bodies->states.at[body];
    const struct p2_range links = p2_links_of(bodies, body);
    const bool linked = links.first < links.end;
    if (!(own->flags & P2_SPAWNED) || (!linked && p2_is_movable(bodies, pair->bodies[1])))
        return;
    const struct p2_core core = p2_core_at(part->shapes, pair->b, 0);
    for (uint32_t i = 0; i < (core.count > 2 ? core.count : core.count - 1); i++) {
        const struct p2_core edge = {{core.points[i], core.points[(i + 1) % core.count]}, 2};
        if (vec_length(p2_from_segment(edge.points[0], edge.points[1], own->position)) >=
                (linked ? P2_GRAZE / 2 : P2_SLOP) * own->radius ||
            stays_on_line(bodies, body, vec_sub(edge.points[1], edge.points[0])))
            continue;
        const struct p2_nudge nudge = {
            body, vec_scale(side_of(part->shapes, pair, &edge), P2_GRAZE * own->radius)};
        part->failed |= !P2_PUSH(part->nudges, nudge);
    }
}

void p2_note_flush(struct p2_contacts_part *part, const struct p2_pair *pair, double separation)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    for (size_t i = 0; i < 2; i++) {
        if (is_flush(bodies, pair, pair->bodies[i], separation))
            part->failed |= !P2_PUSH(part->flush, pair->bodies[i]);
        if (is_crossed(bodies, pair->bodies[i], -separation - p2_reach(pair)))
            part->failed |= !P2_PUSH(part->crossed, pair->bodies[i]);
    }
}

static void pad(struct p2_bodies *bodies, uint32_t body, double padding)
{
    bodies->outline_properties.at[body - bodies->first_outline].padding = padding;
    bodies->states.at[body].radius = p2_radius_of_outline(p2_outline_of(bodies, body)) + padding;
}

/* A mark is cleared only on the evidence of this very moment, since the whole core may lie across
 * another. No path is pending yet, so that flag serves to mark the listed outlines. */
bool p2_part_cores(struct p2_bodies *bodies, const struct p2_contacts *contacts)
{
    struct p2_state *states = bodies->states.at;
    bool any = contacts->broad->shapes->has_flush, changed = false;
    for (size_t k = 0; k < contacts->part_count; k++) {
        const struct p2_contacts_part *part = &contacts->parts[k];
        for (size_t i = 0; i < part->flush.count; i++)
            states[part->flush.at[i]].flags |= P2_PENDING;
        for (size_t i = 0; i < part->nudges.count; i++) {
            vec *position = &states[part->nudges.at[i].body].position;
            *position = vec_add(*position, part->nudges.at[i].move);
        }
        any |= part->flush.count > 0;
        changed |= part->nudges.count > 0;
    }
    for (uint32_t body = bodies->first_outline; any && body < bodies->ground; body++) {
        const uint32_t flags = states[body].flags;
        states[body].flags &= ~(uint32_t)P2_PENDING;
        if (!(flags & P2_PENDING) == !(flags & P2_FLUSH) || (flags & P2_ASLEEP))
            continue;
        states[body].flags ^= P2_FLUSH;
        const bool padded = (states[body].flags & (P2_FLUSH | P2_CLOSED)) == (P2_FLUSH | P2_CLOSED);
        pad(bodies, body, padded ? true_padding(p2_outline_of(bodies, body)) : 0);
        changed = true;
    }
    for (size_t k = 0; k < contacts->part_count; k++) {
        const p2_indices crossed = contacts->parts[k].crossed;
        for (size_t i = 0; i < crossed.count; i++)
            if (states[crossed.at[i]].flags & P2_FLUSH)
                pad(bodies, crossed.at[i], full_padding(p2_outline_of(bodies, crossed.at[i])));
    }
    return changed;
}

struct p2_inset p2_inset_for(const struct p2_bodies *bodies, uint32_t body)
{
    const struct p2_outline *outline = p2_outline_of(bodies, body);
    const vec *points = bodies->world->points.at + outline->first_point;
    if (!(p2_flags_of(bodies, body) & P2_FLUSH))
        return (struct p2_inset){outline, points, 0, 0};
    const double padding = p2_properties_of(bodies, body).padding,
                 depth = outline->flags & P2_CLOSED ? padding : depth_of(bodies, body);
    return (struct p2_inset){outline, points, copysign(depth, outline->inradius),
                             (2 * bodies->states.at[body].radius + padding) / 3};
}

/* The mitre of a sharp corner is cut short, or the true corner could lie across a line that the
 * padded core is clear of. With the full padding, that makes the faces there stand a little too far
 * out. */
vec p2_inset_corner(const struct p2_inset *inset, uint32_t index)
{
    const uint32_t count = inset->outline->point_count;
    const vec *points = inset->points, corner = points[index % count], none = {0, 0};
    if (inset->depth == 0)
        return corner;
    if (!(inset->outline->flags & P2_CLOSED))
        return vec_add(corner,
                       vec_clamp_length(vec_scale(vec_sub(inset->outline->centre, corner), 0.5),
                                        inset->depth));
    const vec before = vec_unit(vec_sub(corner, points[(index + count - 1) % count]), none),
              after = vec_unit(vec_sub(points[(index + 1) % count], corner), none);
    const vec mitre = vec_scale(vec_perp(vec_add(before, after)),
                                inset->depth / (1 + vec_dot(before, after) + DBL_EPSILON));
    return vec_add(corner, vec_clamp_length(mitre, inset->farthest));
}
