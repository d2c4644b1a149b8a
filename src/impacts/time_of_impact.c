/* The time of impact of a pair, which is the continuous collision detection of the ball solver.
 *
 * Free balls meet at the exact moment that they touch. A held ball does so only for an impact;
 * otherwise it may sink a little further, where a guard stops it. Each guard lies less than half
 * way to a floor, so no number of them can take a ball through anything. */
#include "collision/manifold.h"
#include "impacts/trajectory.h"

/* These are shares of the smaller radius. */
#define ALLOWANCE 0.01       /* how much further a guard lies */
#define CROWD_ALLOWANCE 0.05 /* between balls of a crowd */
#define GRAZE 0.01           /* a held ball does not feel an end that it would only graze so */
#define BALL_FLOOR 1.0       /* the deepest that a ball gets in another */
#define EDGE_FLOOR 0.5       /* and in an obstacle */

/* An allowance shrinks with the overlap, which at this depth leaves only this fraction of it. */
#define STINGY_DEPTH 0.2
#define MIN_ALLOWANCE 0.1

/* Of the reach: how near to it a turning edge counts as there. */
#define CLOSE_ENOUGH 1e-10

enum { MAX_ADVANCES = 32 };

static double guard_reach(const struct p2_manifold *touch, double allowance, double floor)
{
    double near = p2_min(touch->distance, touch->reach);
    double room = p2_max(near - (touch->reach - floor * touch->radius), 0);
    double left = p2_max(1 - (touch->reach - near) / (STINGY_DEPTH * touch->radius), MIN_ALLOWANCE);
    return near - p2_min(allowance * left * touch->radius, room / 3);
}

/* Things that were laid touching do touch, though rounding may have left a gap. */
static double with_tolerance(double reach, double square, vec place)
{
    double loose = reach * (1 + 1e-10) + 0x1p-50 * (fabs(place.x) + fabs(place.y));
    return square <= loose * loose ? loose : reach;
}

/* Whether things that touch at this moment need an event for it. */
static bool needs_event(const struct p2_context *ctx, const struct p2_manifold *touch)
{
    if (touch->either & P2_CONSTRAINED)
        return touch->path_closing > touch->noise && p2_manifold_is_impact(ctx, touch);
    return touch->path_closing > touch->noise || touch->pressing > 0;
}

double p2_toi_balls(const struct p2_context *ctx, const struct p2_trajectory *a,
                    const struct p2_trajectory *b)
{
    struct p2_encounter pair = p2_encounter_of(a, b);
    struct p2_path path = pair.path;
    double now = a->time, dt = pair.dt, reach = pair.reach,
           square = vec_length_squared(path.position);
    double t = p2_toi_point(path, with_tolerance(reach, square, a->path.position), dt);
    if (t > dt || (t > 0 && square > reach * reach && !((a->flags | b->flags) & P2_CONSTRAINED)))
        return now + t;

    struct p2_body_state spares[2];
    struct p2_manifold touch = p2_collide_balls(p2_state_view(ctx, a->index, &spares[0]),
                                                p2_state_view(ctx, b->index, &spares[1]), now + t);
    touch.distance = sqrt(square);
    if (touch.distance < reach - P2_MERGED * touch.radius)
        return INFINITY;
    if (needs_event(ctx, &touch))
        return now + t;
    double allowance = touch.either & (P2_CROWDED | P2_OVERLAPPED) ? CROWD_ALLOWANCE : ALLOWANCE;

    /* Among balls laid overlapping, easing may press one overlap deeper to undo another. The next
     * slice sees to that. */
    if ((touch.either & P2_SPAWN_OVERLAP) && touch.closing * dt < allowance * touch.radius)
        return INFINITY;
    double guard = guard_reach(&touch, allowance, BALL_FLOOR);
    if (vec_is_zero(path.velocity) && vec_is_zero(path.acceleration))
        return INFINITY;
    return now + p2_toi_point(path, guard, dt);
}

/* Seen from a turning edge, a ball accelerates by at most |a| + 2 |ω v| + ω² ρ, and its distance
 * from the edge is convex in its place. So each step may go to where a parabola would touch. If the
 * steps run out, the time that they reached is one to look again at. */
static double approach_turning(const struct p2_context *ctx, const struct p2_body_state *ball,
                               const struct p2_obstacle *edge, double reach, double now, double end)
{
    const phys2d_world *world = ctx->world;
    struct p2_path path = p2_state_path(ball, now);
    struct p2_pose pose = p2_pose_of(world, edge, now);
    double dt = end - now, spin = fabs(pose.spin), pull = vec_length(path.acceleration);
    double speed = vec_length(vec_sub(path.velocity, pose.velocity)) + pull * dt;
    double arm = vec_length(vec_sub(path.position, pose.hub));
    double bound = pull + 2 * spin * speed + spin * spin * (arm + speed * dt);
    double outside = arm - reach - world->outlines.at[edge->motor].extent;

    double t = outside > 0 ? now + outside / speed : now;
    for (int i = 0; i < MAX_ADVANCES && t <= end; i++) {
        struct p2_manifold touch = p2_collide_edge(world, ball, edge, t);
        double height = p2_max(touch.distance - reach, 0);
        if (height <= CLOSE_ENOUGH * reach && touch.path_closing >= 0)
            return t;
        t += p2_toi_plane(height, -touch.path_closing, -bound);
    }
    return t <= end ? t : INFINITY;
}

static double approach_edge(const struct p2_context *ctx, const struct p2_body_state *ball,
                            const struct p2_obstacle *edge, double reach, double now)
{
    struct p2_path path = p2_state_path(ball, now);
    struct p2_pose pose = p2_pose_of(ctx->world, edge, now);
    double end = p2_max(ball->until, now);
    if (pose.spin != 0)
        return approach_turning(ctx, ball, edge, reach, now, end);
    path.velocity = vec_sub(path.velocity, pose.velocity);
    if (vec_is_zero(path.velocity) && vec_is_zero(path.acceleration))
        return INFINITY;
    return now + p2_toi_segment(path, pose.a, pose.b, reach, end - now);
}

static bool only_grazes(const struct p2_manifold *touch)
{
    double sideways = fabs(vec_cross(touch->velocity, touch->normal)) * touch->distance;
    return touch->round && (touch->either & P2_CONSTRAINED) &&
           sideways > (touch->reach - GRAZE * touch->radius) * vec_length(touch->velocity);
}

double p2_toi_edge(const struct p2_context *ctx, const struct p2_body_state *ball,
                   const struct p2_obstacle *edge, double now)
{
    struct p2_manifold start = p2_collide_edge(ctx->world, ball, edge, now);
    double reach =
        with_tolerance(start.reach, start.distance * start.distance, ball->path.position);
    if (start.distance == 0)
        return start.path_closing > 0 || start.pressing > 0 ? now : INFINITY;
    bool resting = (ball->flags & P2_CONSTRAINED) && start.distance <= reach;
    double t = resting ? now : approach_edge(ctx, ball, edge, reach, now);
    if (isinf(t) || (t > now && !(ball->flags & P2_CONSTRAINED)))
        return t;
    struct p2_manifold touch = t > now ? p2_collide_edge(ctx->world, ball, edge, t) : start;
    if (needs_event(ctx, &touch) && !only_grazes(&touch))
        return t;
    return approach_edge(ctx, ball, edge, guard_reach(&start, ALLOWANCE, EDGE_FLOOR), now);
}
