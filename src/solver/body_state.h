/* A ball's working copy for one slice. The world itself changes only once the slice has worked. */
#ifndef P2_BODY_STATE_H
#define P2_BODY_STATE_H

#include "geometry/time_of_impact.h"
#include "solver/cache.h"
#include "world/forces.h"

/* For the few helpers whose calls would cost more than their work. */
#define P2_INLINE static inline __attribute__((always_inline))

/* For the passes over every ball, which work on x and y together. */
typedef double double2 __attribute__((vector_size(16)));
typedef float float2 __attribute__((vector_size(8)));

/* Bits of a body state's flags, above those of its ball. */
enum {
    P2_BALL_FLAGS = 0xffff,
    P2_CONSTRAINED = 1 << 17, /* contacts shape its path, so it may sink a little between events */
    P2_PENDING = 1 << 18,     /* its path has changed, and its next events are yet to be found */
    P2_SMOTHERED = 1 << 19,   /* it lies in too many balls to hit them, and is only eased apart */
    P2_STALLED = 1 << 20,     /* it has had too many events, and stands still for the slice */
    P2_ANCHORED = 1 << 21,    /* its events lead back to a fixed obstacle */
    P2_DRIVEN = 1 << 22,      /* and to a motor */
    P2_IN_OVERFLOW = 1 << 23, /* its swept bound is in the overflow grid, not the grid */
    P2_WAS_LAID = 1 << 24,    /* it began the slice with P2_SPAWN_OVERLAP */
    P2_ANY_BALL = 1 << 25,    /* never stored: it lets a mask match every ball */
    P2_ELSEWHERE = P2_LINKED | P2_RIGGED,
    P2_ABSENT = P2_ELSEWHERE | P2_REMOVED
};

/* What most passes need comes first. */
struct p2_body_state {
    struct p2_path path; /* from `time` on */
    double radius;
    uint32_t flags;
    uint32_t body; /* its slot */
    double bounce, friction;
    uint32_t first_load, load_count;
    double time;
    double until; /* when its swept bound ends, or its forces change */
    double inverse_mass;
    double angle, spin, spin_rate;
    vec velocity_offset; /* its true velocity less its path's; 0 unless it is held */
    uint16_t losses;     /* what its events in this slice have cost of its budget */
    uint8_t doublings;   /* of its swept bound */
    uint32_t stamp;      /* its changes of path: a prediction with an older one is void */
    uint32_t home;       /* its index in world->balls */
    uint32_t member;     /* while pending: its place among the balls of the present moment */
};

struct p2_circle {
    vec centre;
    double radius;
};

/* What a ball that touches nothing does next. */
struct p2_flight {
    vec acceleration;
    double lasts; /* s, at most the time asked about */
};

struct p2_flight p2_flight_under_forces(const phys2d_world *world, const struct p2_ball *ball,
                                        vec velocity, double dt);

/* A ball whose flags, with P2_ANY_BALL, have one of these feels more than gravity. */
static inline uint32_t p2_forced_flags(const phys2d_world *world)
{
    return world->settings.floor > 0 || world->settings.drag > 0 ? P2_ANY_BALL : P2_FORCED;
}

static inline struct p2_path p2_state_path(const struct p2_body_state *body_state, double time)
{
    return p2_path_later(body_state->path, time - body_state->time);
}

static inline vec p2_state_velocity(const struct p2_body_state *body_state)
{
    return vec_add(body_state->path.velocity, body_state->velocity_offset);
}

/* The change in the speed of its rim, for a unit of impulse along it. */
static inline double p2_state_rim_mobility(const struct p2_body_state *body_state)
{
    return body_state->flags & P2_KNOT ? 0 : 2 * body_state->inverse_mass;
}

struct p2_state {
    struct p2_path path;
    double angle, spin;
};

static inline struct p2_state p2_state_at_time(const phys2d_world *world,
                                               const struct p2_body_state *body_state, double time)
{
    double dt = time - body_state->time, spin = body_state->spin + body_state->spin_rate * dt;
    if (world->settings.floor > 0 && !(body_state->flags & P2_CONSTRAINED))
        spin = p2_ball_braked_spin(world, &world->balls.at[body_state->home], spin, dt);
    return (struct p2_state){p2_path_later(body_state->path, dt),
                             body_state->angle + (body_state->spin + spin) / 2 * dt, spin};
}

#endif
