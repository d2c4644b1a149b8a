#include "collision/narrow_phase.h"
#include "collision/curves.h"
#include "collision/surfaces.h"

typedef double lanes;
typedef int lane_ints;
#define lanes_of(value) ((double)(value))
#define lanes_pick(first, a, b) ((first) ? (a) : (b))
#define lanes_min p2_min
#define lanes_max p2_max
#define lanes_abs fabs
#define lanes_sqrt sqrt
#define SAT_ROUNDING 1e-9
#include "collision/separating_axes.h"

/* A point that lies right on an edge leaves it on the side of the middle of the world, and two
 * points on one spot part in a direction that comes from their order. */
static vec any_normal(const struct p2_shapes *shapes, const struct p2_pair *pair, vec along,
                      vec point)
{
    if (vec_is_zero(along))
        return p2_rotation((double)((pair->a * 0x9e3779b1U + pair->b) * 0x85ebca6bU >> 20));
    vec normal = vec_unit(vec_perp(along), along);
    double inwards =
        vec_dot(normal, vec_sub(vec_scale(shapes->bodies->world->settings.size, 0.5), point));
    bool flipped = inwards != 0 ? inwards < 0 : normal.x != 0 ? normal.x < 0 : normal.y < 0;
    return flipped ? vec_scale(normal, -1) : normal;
}

/* Returns the distance from a core to a point, and stores its direction. */
static double from_core(const struct p2_shapes *shapes, const struct p2_pair *pair,
                        const struct p2_core *core, vec point, vec *direction)
{
    vec second = core->points[core->count > 1];
    vec away = p2_from_core(core, point);
    double distance = vec_length(away);
    *direction = distance > 0 ? (vec){away.x / distance, away.y / distance}
                              : any_normal(shapes, pair, vec_sub(second, core->points[0]), point);
    return distance;
}

static void collide_point(const struct p2_shapes *shapes, const struct p2_pair *pair,
                          const struct p2_core *a, const struct p2_core *b, struct p2_point *point)
{
    vec away;
    bool own = a->count == 1;
    double distance = from_core(shapes, pair, own ? b : a, (own ? a : b)->points[0], &away);
    point->normal = own ? vec_scale(away, -1) : away;
    point->gap = distance - p2_reach(pair);
    point->position = own ? vec_mul_add(a->points[0], point->normal, pair->a_radius)
                          : vec_mul_add(b->points[0], point->normal, pair->a_radius - distance);
}

static bool is_corner(const struct p2_core *core, vec normal)
{
    for (uint32_t i = 0; core->count > 1 && i < core->count; i++) {
        vec along = vec_sub(core->points[(i + 1) % core->count], core->points[i]);
        if (fabs(vec_dot(along, normal)) <= 1e-9 * (fabs(along.x) + fabs(along.y)))
            return false;
    }
    return true;
}

static struct corners corners_about(struct p2_core core, vec origin)
{
    for (uint32_t i = 0; i < core.count; i++)
        core.points[i] = vec_sub(core.points[i], origin);
    struct p2_exact_hull hull = p2_exact_hull_of(&core);
    struct corners corners;
    _Static_assert(sizeof corners == sizeof hull, "one double is one lane");
    p2_copy_bytes(&corners, &hull, sizeof hull);
    return corners;
}

/* Two boxes of one height meet at their corners first if either is the least bit tilted. Their
 * faces, which are as near, must strike at the same moment. */
static void prefer_faces(struct manifold *found, const struct corners *a, const struct corners *b,
                         const struct placement *at)
{
    const struct xy normal =
        best_face_axis(a, b, at->travel, clearance_of(at), at->tolerance).normal;
    const struct manifold flat =
        clip(facing_edge(a, normal), facing_edge(b, xy_opposite(normal)), normal, at);
    if (!flat.single &&
        fabs(p2_min(flat.gaps[0], flat.gaps[1]) - found->gaps[0]) < at->tolerance / 2)
        *found = flat;
}

static void collide_polygons(const struct p2_pair *pair, const struct p2_core *a,
                             const struct p2_core *b, struct p2_manifold *out)
{
    vec origin = a->points[0];
    struct corners first = corners_about(*a, origin), second = corners_about(*b, origin);
    const struct placement at = {.a_rotation = {1, 0},
                                 .b_rotation = {1, 0},
                                 .a_radius = pair->a_radius,
                                 .b_radius = pair->b_radius,
                                 .tolerance = P2_SLOP * pair->size};
    struct manifold found = collide_hulls(&first, &second, &at);
    if (found.round)
        prefer_faces(&found, &first, &second, &at);
    vec normal = {found.normal.x, found.normal.y};
    size_t deeper = found.gaps[1] < found.gaps[0];
    out->count = found.single ? 1 : 2;
    out->round = found.round;
    for (size_t i = 0; i < out->count; i++) {
        double along = -found.a_normal_arm - (i != deeper ? found.spread : 0);
        vec position = vec_mul_add(vec_scale(normal, found.a_tangent_arm), vec_perp(normal), along);
        out->points[i].normal = normal;
        out->points[i].gap = found.gaps[i != deeper];
        out->points[i].position = vec_add(origin, position);
    }
}

/* A ball's arm is an exact multiple of the normal, so that a normal impulse cannot turn it. */
static vec arm_of(const struct p2_bodies *bodies, uint32_t body, double time, vec position,
                  vec radial)
{
    if (p2_is_ball(bodies, body) || body == bodies->ground)
        return radial;
    return vec_sub(position, p2_path_at(bodies, body, time).position);
}

void p2_collide(const struct p2_shapes *shapes, const struct p2_pair *pair, double time,
                struct p2_manifold *manifold)
{
    struct p2_core a = p2_feature_of(p2_core_at(shapes, pair->a, time), pair->a_corner);
    struct p2_core b = p2_feature_of(p2_core_at(shapes, pair->b, time), pair->b_corner);
    manifold->count = 1;
    manifold->points[0].belt = manifold->points[1].belt = 0;
    manifold->points[0].curvature = manifold->points[1].curvature = 0;
    if (pair->surface & P2_CURVE) {
        p2_collide_curve(shapes, pair, time, manifold);
    } else if (a.count == 1 || b.count == 1) {
        collide_point(shapes, pair, &a, &b, manifold->points);
        manifold->round = is_corner(a.count == 1 ? &b : &a, manifold->points->normal);
    } else {
        collide_polygons(pair, &a, &b, manifold);
    }

    bool link = p2_shape_is_link(shapes, pair->b);
    double along = link ? p2_nearest_fraction(b.points[0], b.points[1], a.points[0]) : 0;
    for (struct p2_point *point = manifold->points; point < manifold->points + manifold->count;
         point++) {
        if (pair->surface & P2_BELT)
            point->belt = p2_belt_slip(shapes, pair->b, point->normal, time);
        point->weights[0] = -1;
        point->weights[1] = 1 - along;
        point->weights[2] = along;
        point->arms[0] = arm_of(shapes->bodies, pair->bodies[0], time, point->position,
                                vec_scale(point->normal, pair->a_radius));
        point->arms[1] = arm_of(shapes->bodies, pair->bodies[1], time, point->position,
                                vec_scale(point->normal, link ? 0 : -pair->b_radius));
        point->arms[2] = (vec){0, 0};
    }
}

/* A face that turns also flings what lies on it, and a corner swings about its anchor. Both are
 * counted as if the corner were a's and the face b's, which is so wherever a ball takes part. */
struct p2_approach p2_approach_of(const struct p2_bodies *bodies, const struct p2_pair *pair,
                                  const struct p2_point *point, double time)
{
    struct p2_approach approach = {.noise = 10 * P2_NOISE, .slip = point->belt};
    double turning = 0;
    for (size_t i = 0; i < 3; i++) {
        uint32_t body = pair->bodies[i];
        if (p2_flags_of(bodies, body) & P2_FIXED)
            continue;
        struct p2_motion path = p2_motion_at(bodies, body, time);
        struct p2_motion real = p2_true_motion_at(bodies, body, time);
        bool ball = p2_is_ball(bodies, body);
        vec arm = ball ? (vec){0, 0} : point->arms[i], swing = vec_perp(arm);
        vec core_arm = i == 0 && !ball ? vec_mul_add(arm, point->normal, -pair->a_radius) : arm;
        vec velocity = vec_mul_add(path.path.velocity, swing, path.spin);
        vec acceleration = vec_mul_add(vec_mul_add(path.path.acceleration, swing, path.spin_rate),
                                       core_arm, -real.spin * real.spin);
        double weight = point->weights[i];
        const vec true_velocity = vec_mul_add(real.path.velocity, swing, real.spin);
        approach.closing -= weight * vec_dot(true_velocity, point->normal);
        approach.sliding += weight * vec_cross(point->normal, true_velocity);
        approach.path_closing -= weight * vec_dot(velocity, point->normal);
        approach.slip += weight * (vec_cross(point->normal, real.path.velocity) +
                                   real.spin * vec_dot(point->arms[i], point->normal));
        approach.pressing -= weight * vec_dot(acceleration, point->normal);
        approach.noise += p2_speed_noise(velocity);
        turning = i == 1 && !ball ? real.spin : turning;
    }
    approach.pressing -= (2 * turning + point->curvature * approach.sliding) * approach.sliding;
    return approach;
}

vec p2_static_hull(const struct p2_shapes *shapes, const struct p2_pair *pair, struct p2_hull *hull)
{
    const struct p2_bodies *bodies = shapes->bodies;
    const struct p2_state *own = &bodies->states.at[pair->bodies[0]];
    vec centre = own->position;
    double speed = fabs(own->velocity.x) + fabs(own->velocity.y) +
                   (fabs(bodies->gravity.x) + fabs(bodies->gravity.y)) * bodies->dt;
    double window = 4 * (p2_properties_of(bodies, pair->bodies[0]).extent + p2_reach(pair) +
                         speed * bodies->dt);
    const struct p2_obstacle *edge = p2_obstacle_of(shapes, pair->b);
    const vec start = pair->b_corner == 1 ? edge->b : edge->a, along = vec_sub(edge->b, edge->a);
    *hull = p2_point_hull;
    if (pair->b_corner != P2_WHOLE || vec_is_zero(along))
        return start;
    const double length = vec_length(along);
    const vec unit = {along.x / length, along.y / length};
    const double before = p2_clamp(vec_dot(vec_sub(centre, start), unit), 0, length),
                 behind = p2_min(before, window), ahead = p2_min(length - before, window);
    const vec from = vec_scale(unit, -behind), to = vec_scale(unit, ahead);
    const float x = (float)unit.x, y = (float)unit.y;
    hull->rectangle = (struct p2_rectangle){{(float)((ahead - behind) / 2)},
                                            {(float)((ahead + behind) / 2)},
                                            {x, y},
                                            1,
                                            (float)p2_max(behind, ahead)};
    hull->x[0] = hull->x[3] = (float)from.x, hull->x[1] = hull->x[2] = (float)to.x;
    hull->y[0] = hull->y[3] = (float)from.y, hull->y[1] = hull->y[2] = (float)to.y;
    hull->nx[0] = hull->ny[1] = y, hull->nx[1] = hull->ny[2] = x;
    hull->nx[2] = hull->ny[3] = -y, hull->nx[3] = hull->ny[0] = -x;
    return vec_mul_add(start, unit, before);
}
