#include "collision/curves.h"
#include "world/arcs.h"

/* An arc as it stands and moves at one time. */
struct moving_arc {
    struct p2_arc arc;
    vec centre, velocity;
    double spin, belt;
};

bool p2_shape_is_curve(const struct p2_shapes *shapes, uint32_t shape)
{
    if (!(shape & P2_STATIC) && !p2_shape_is_convex(shapes, shape))
        return false;
    uint32_t number = shape & P2_STATIC ? p2_obstacle_of(shapes, shape)->number
                                        : p2_convex_of(shapes, shape)->number;
    return number == P2_CURVE_PIECE &&
           shapes->bodies->world->bodies.at[p2_shape_slot(shapes, shape)].kind == PHYS2D_ARC;
}

static struct moving_arc arc_at(const struct p2_shapes *shapes, const struct p2_pair *pair,
                                double time)
{
    const phys2d_world *world = shapes->bodies->world;
    const struct p2_body *slot = &world->bodies.at[p2_shape_slot(shapes, pair->b)];
    const struct p2_outline *outline = &world->outlines.at[slot->index];
    struct p2_motion motion = {.path.position = vec_add(outline->anchor, outline->shift)};
    if (!(pair->b & P2_STATIC))
        motion = p2_motion_at(shapes->bodies, pair->bodies[1], time);
    return (struct moving_arc){p2_arc_of(outline, motion.angle), motion.path.position,
                               motion.path.velocity, motion.spin, slot->belt};
}

static vec velocity_at(const struct moving_arc *own, vec radial)
{
    return vec_mul_add(own->velocity, vec_perp(radial), own->spin * own->arc.radius);
}

static struct p2_curve_touch touch_face(const struct moving_arc *own, vec radial,
                                        double from_centre)
{
    double side = from_centre > own->arc.radius ? 1 : -1;
    return (struct p2_curve_touch){.normal = vec_scale(radial, -side),
                                   .point = vec_mul_add(own->centre, radial, own->arc.radius),
                                   .distance = fabs(from_centre - own->arc.radius),
                                   .curvature = side / p2_max(from_centre, PHYS2D_MIN_RADIUS),
                                   .pivot_velocity = own->velocity,
                                   .velocity = velocity_at(own, radial),
                                   .belt = -side * own->belt};
}

static struct p2_curve_touch touch_arc(const struct moving_arc *own, const struct p2_pair *pair,
                                       vec position)
{
    vec offset = vec_sub(position, own->centre);
    struct p2_arc_point nearest = p2_arc_nearest(own->arc, offset);
    if (!nearest.is_end)
        return touch_face(own, nearest.radial, vec_length(offset));
    vec toward = vec_sub(vec_scale(nearest.radial, own->arc.radius), offset);
    vec normal = vec_unit(toward, nearest.radial), end_velocity = velocity_at(own, nearest.radial);
    return (struct p2_curve_touch){normal,
                                   vec_add(position, toward),
                                   vec_length(toward),
                                   1 / p2_max(vec_length(toward), pair->a_radius / 2),
                                   end_velocity,
                                   end_velocity,
                                   own->belt * vec_dot(normal, nearest.radial),
                                   true};
}

static struct p2_curve_touch touch_at(const struct p2_shapes *shapes, const struct p2_pair *pair,
                                      double time)
{
    struct moving_arc own = arc_at(shapes, pair, time);
    return touch_arc(&own, pair, p2_path_at(shapes->bodies, pair->a, time).position);
}

/* Whether a ball beyond an end runs along its tangent at the height of a face, and either goes
 * towards the arc or has only just left it. */
static bool is_on_tangent(const struct moving_arc *own, const struct p2_pair *pair, vec end,
                          struct p2_glide ball)
{
    vec offset = vec_sub(ball.position, own->centre);
    vec velocity = vec_sub(ball.velocity, velocity_at(own, end));
    double beyond = vec_cross(end, offset), along = vec_cross(end, velocity);
    double height = fabs(vec_dot(end, offset) - own->arc.radius) - p2_reach(pair);
    return beyond * along < along * along * ball.dt && fabs(height) < P2_GRAZE * pair->size &&
           fabs(vec_dot(end, velocity)) < P2_GENTLE_CORNER * fabs(along);
}

/* If only a fraction f of the ball's glide is on the arc, its path bends by f (2 - f) as much. */
struct p2_curve_touch p2_follow_curve(const struct p2_shapes *shapes, const struct p2_pair *pair,
                                      double time, struct p2_glide ball)
{
    struct moving_arc own = arc_at(shapes, pair, time);
    struct p2_curve_touch touch = touch_arc(&own, pair, ball.position);
    vec offset = vec_sub(ball.position, own.centre);
    vec travel = vec_scale(vec_sub(ball.velocity, touch.velocity), touch.is_end ? 0 : ball.dt);
    struct p2_arc_point next = p2_arc_nearest(own.arc, vec_add(offset, travel));
    if (touch.is_end && is_on_tangent(&own, pair, next.radial, ball)) {
        touch = touch_face(&own, next.radial, vec_dot(next.radial, offset));
        touch.point = vec_mul_add(ball.position, touch.normal, touch.distance);
        touch.curvature = 0;
    } else if (!touch.is_end && next.is_end && touch.curvature < 0) {
        double fraction = p2_min(fabs(vec_cross(offset, next.radial)) / vec_length(travel), 1);
        touch.curvature *= fraction * (2 - fraction);
    }
    return touch;
}

void p2_collide_curve(const struct p2_shapes *shapes, const struct p2_pair *pair, double time,
                      struct p2_manifold *manifold)
{
    vec position = p2_path_at(shapes->bodies, pair->a, time).position;
    struct p2_curve_touch touch = touch_at(shapes, pair, time);
    manifold->round = touch.is_end;
    manifold->points[0] =
        (struct p2_point){.normal = touch.normal,
                          .position = vec_mul_add(position, touch.normal, pair->a_radius),
                          .gap = touch.distance - p2_reach(pair),
                          .belt = touch.belt,
                          .curvature = touch.is_end ? 0 : touch.curvature};
}

/* A supported ball that will run onto the arc within the tick is judged by the end's tangent. */
void p2_measure_curve(const struct p2_shapes *shapes, struct p2_proximity *proximity)
{
    const struct p2_bodies *bodies = shapes->bodies;
    const struct p2_state *ball = &bodies->states.at[proximity->pair.a];
    struct p2_curve_touch touch = touch_at(shapes, &proximity->pair, 0);
    double travel = vec_length(vec_sub(ball->velocity, touch.velocity)) * bodies->dt;
    if (touch.is_end && (ball->flags & P2_ENGAGED) &&
        touch.distance < p2_reach(&proximity->pair) + 2 * travel)
        touch = p2_follow_curve(shapes, &proximity->pair, 0,
                                (struct p2_glide){ball->position, ball->velocity, 0});
    proximity->velocity = vec_sub(ball->velocity, touch.pivot_velocity);
    proximity->normal = touch.normal;
    proximity->separation = proximity->gaps[0] = touch.distance - p2_reach(&proximity->pair);
    proximity->closing[0] = vec_dot(proximity->velocity, touch.normal);
    proximity->round = touch.is_end;
    proximity->curvature = touch.is_end ? 0 : touch.curvature;
}

double p2_curve_rate(const struct p2_shapes *shapes, const struct p2_pair *pair)
{
    const struct p2_state *ball = &shapes->bodies->states.at[pair->a];
    struct moving_arc own = arc_at(shapes, pair, 0);
    double radius =
        p2_max(vec_length(vec_sub(ball->position, own.centre)), P2_CONTACT_MARGIN * pair->size);
    double turning = vec_length(vec_sub(ball->velocity, own.velocity)) / radius;
    return p2_max(turning, fabs(own.spin)) / P2_SUBSTEP_TURN;
}

double p2_curve_distance(const struct p2_shapes *shapes, const struct p2_pair *pair, double time)
{
    return touch_at(shapes, pair, time).distance;
}

double p2_curve_time(const struct p2_shapes *shapes, const struct p2_pair *pair, double distance,
                     double from, double to)
{
    struct moving_arc own = arc_at(shapes, pair, from);
    struct p2_path path = p2_path_at(shapes->bodies, pair->a, from);
    path.position = vec_sub(path.position, own.centre);
    path.velocity = vec_sub(path.velocity, own.velocity);
    return from + p2_toi_arc(path, own.arc, own.spin, distance, to - from);
}
