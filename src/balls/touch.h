/* How a ball stands to another ball, or to an obstacle, at one moment; and the rule that says
 * whether their meeting is an impact or a lasting contact. */
#ifndef P2_TOUCH_H
#define P2_TOUCH_H

#include "balls/flock.h"

/* These are shares of the smaller radius. */
#define P2_TOUCHING 0.01 /* a gap that counts as a touch */
#define P2_BURIED 1e-3   /* how far an end may stick out of a face and not be felt */
#define P2_CRUSHED 0.15  /* a deeper overlap is eased apart even under load */
#define P2_MERGED 1.1    /* above it, two balls were laid as one, and do not hit each other */

/* All of it is of the first ball, as seen from the other thing. */
struct p2_touch {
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
    return vec_step(pose->velocity, vec_left(vec_sub(point, pose->hub)), pose->spin);
}

struct p2_touch p2_touch_balls(const struct p2_track *a, const struct p2_track *b, double time);
struct p2_touch p2_touch_edge(const phys2d_world *world, const struct p2_track *ball,
                              const struct p2_obstacle *edge, double time);

static inline bool p2_tracks_touch(const struct p2_track *a, const struct p2_track *b)
{
    double near = a->radius + b->radius + P2_TOUCHING * p2_min(a->radius, b->radius);
    return vec_square(vec_sub(a->path.position, b->path.position)) < near * near;
}

static inline bool p2_touch_is_ideal(const struct p2_touch *touch)
{
    return touch->bounce == 1 && touch->friction == 0;
}

/* A meeting at or below this speed is a lasting contact. */
double p2_quiet_speed(const struct p2_flock *flock, const struct p2_touch *touch);

/* Whether they would touch, and with no more than the quiet speed, if they kept on as they are. */
bool p2_touch_will_be_quiet(const struct p2_flock *flock, const struct p2_touch *touch);

static inline bool p2_touch_is_impact(const struct p2_flock *flock, const struct p2_touch *touch)
{
    return touch->closing > touch->noise && touch->closing > p2_quiet_speed(flock, touch);
}

/* Whether they may come to touch within the slice. */
static inline bool p2_touch_is_due(const struct p2_flock *flock, const struct p2_touch *touch,
                                   double pull)
{
    double span = flock->slice.span;
    return touch->distance - touch->reach <
           P2_TOUCHING * touch->radius + (p2_max(touch->closing, 0) + pull * span / 2) * span;
}

static inline void p2_note_overlap(struct p2_part *part, const struct p2_touch *touch,
                                   struct p2_pair pair)
{
    if (touch->reach - touch->distance > P2_EASED_OVERLAP * touch->radius)
        p2_part_expect(part, P2_PUSH(part->overlaps, pair));
}

/* m/s: no lasting contact is faster, or a substep would be too coarse for it. */
static inline double p2_solver_speed_limit(const struct p2_flock *flock, double radius)
{
    return 4 * radius / flock->slice.span;
}

#endif
