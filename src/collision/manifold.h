/* The narrow phase: the one-point manifold of a ball against a ball or an obstacle, and the
 * restitution threshold, which says whether their meeting is an impact or a lasting contact. */
#ifndef P2_MANIFOLD_H
#define P2_MANIFOLD_H

#include "solver/context.h"

/* These are shares of the smaller radius. */
#define P2_TOUCHING 0.01 /* a gap that counts as a touch */
#define P2_BURIED 1e-3   /* how far an end may stick out of a face and not be felt */
#define P2_CRUSHED 0.15  /* a deeper overlap is eased apart even under load */
#define P2_MERGED 1.1    /* above it, two balls were laid as one, and do not hit each other */

/* All of it is of the first ball, as seen from the other thing. */
struct p2_manifold {
    vec normal;
    double distance, reach; /* between centres or centre lines: now, and when touching */
    double radius;          /* the smaller ball's */
    vec velocity;           /* true, spin aside */
    double closing;         /* m/s along the normal, of the true velocity */
    double path_closing;    /* the same, of the path */
    double pressing;        /* m/s² along the normal, of the path */
    double noise;           /* m/s: a closing speed that may be only rounding */
    double bounce, friction;
    uint32_t either, both; /* flags */
    bool round;            /* the other thing is a ball or an end, not a face */
};

/* An obstacle at some time in the slice. */
struct p2_pose {
    vec a, b;
    vec hub, velocity;
    double spin;
};

struct p2_pose p2_pose_of(const phys2d_world *world, const struct p2_obstacle *edge, double time);

static inline vec p2_pose_velocity(const struct p2_pose *pose, vec point)
{
    return vec_mul_add(pose->velocity, vec_perp(vec_sub(point, pose->hub)), pose->spin);
}

struct p2_manifold p2_collide_balls(const struct p2_body_state *a, const struct p2_body_state *b,
                                    double time);
struct p2_manifold p2_collide_edge(const phys2d_world *world, const struct p2_body_state *ball,
                                   const struct p2_obstacle *edge, double time);

static inline bool p2_states_touch(const struct p2_body_state *a, const struct p2_body_state *b)
{
    double near = a->radius + b->radius + P2_TOUCHING * p2_min(a->radius, b->radius);
    return vec_length_squared(vec_sub(a->path.position, b->path.position)) < near * near;
}

static inline bool p2_manifold_is_ideal(const struct p2_manifold *touch)
{
    return touch->bounce == 1 && touch->friction == 0;
}

/* A meeting at or below this speed is a lasting contact. */
double p2_restitution_threshold(const struct p2_context *ctx, const struct p2_manifold *touch);

/* Whether they would touch, and with no more than the quiet speed, if they kept on as they are. */
bool p2_manifold_will_be_slow(const struct p2_context *ctx, const struct p2_manifold *touch);

static inline bool p2_manifold_is_impact(const struct p2_context *ctx,
                                         const struct p2_manifold *touch)
{
    return touch->closing > touch->noise && touch->closing > p2_restitution_threshold(ctx, touch);
}

/* Whether they may come to touch within the slice. */
static inline bool p2_manifold_is_due(const struct p2_context *ctx, const struct p2_manifold *touch,
                                      double pull)
{
    double dt = ctx->slice.dt;
    return touch->distance - touch->reach <
           P2_TOUCHING * touch->radius + (p2_max(touch->closing, 0) + pull * dt / 2) * dt;
}

static inline void p2_note_overlap(struct p2_partition *part, const struct p2_manifold *touch,
                                   struct p2_pair pair)
{
    if (touch->reach - touch->distance > P2_EASED_OVERLAP * touch->radius)
        p2_part_expect(part, P2_PUSH(part->overlaps, pair));
}

/* m/s: no lasting contact is faster, or a substep would be too coarse for it. */
static inline double p2_solver_speed_limit(const struct p2_context *ctx, double radius)
{
    return 4 * radius / ctx->slice.dt;
}

#endif
