/* The working copy of every body for one tick. The world changes only when a tick is committed.
 *
 * Bodies are numbered: the world's balls, then its outlines that move, then the ground, which
 * stands for every fixed outline. A body moves on a parabola, with an angle that is quadratic in
 * time. It has no clock of its own: its state says where its present path was at the start of the
 * tick, and all times count from there. */
#ifndef P2_BODIES_H
#define P2_BODIES_H

#include "base/simd.h"
#include "base/thread_pool.h"
#include "geometry/time_of_impact.h"
#include "motion/tuning.h"
#include "world/pins.h"

/* Bits of a state's flags, above those that the world keeps. */
enum {
    P2_WORLD_FLAGS = 0xffff | P2_LAYERED,
    P2_MOTOR = 1 << 16,
    P2_EXTENDED = 1 << 17,    /* its extension is filled in */
    P2_CONSTRAINED = 1 << 18, /* lasting contacts or links shape its path */
    P2_IN_ZONE = 1 << 19,     /* it moves with an impact zone */
    P2_PENDING = 1 << 20, /* its path has changed, and its next events are yet to be predicted */
    P2_STRAYED = 1 << 21, /* the first lists of pairs may lack some of its neighbours */
    P2_SLICED = 1 << 22,  /* the solver gives it a new path more than once in the tick */
    P2_HEAPED = 1 << 23,  /* it was laid on too many others to hit them */
    P2_HAS_HISTORY = 1 << 29, /* its history is filled in */

    /* What P2_SUPPORTED, P2_IN_PILE, P2_OVERLAPPED and P2_SPAWNED will be in the next tick. */
    P2_NEXT_SUPPORTED = 1 << 24,
    P2_NEXT_IN_PILE = 1 << 25,
    P2_NEXT_OVERLAPPED = 1 << 26,
    P2_NEXT_SPAWNED = 1 << 27,

    P2_IMMOVABLE = P2_FIXED | P2_MOTOR,

    /* A ball with no other flags falls freely. */
    P2_FREE_FALL = P2_CAGED | P2_KNOT | P2_STRAYED | P2_PENDING | P2_HAS_HISTORY,

    /* A pair can be a lasting contact only if one of its bodies has one of these. */
    P2_ENGAGED =
        P2_SUPPORTED | P2_IN_PILE | P2_LINKED | P2_FORCED | P2_OVERLAPPED | P2_SPAWNED | P2_ASLEEP
};

/* One more, which no enum can hold: a joint of its mechanism has snapped in this tick. */
#define P2_LOOSENED (1U << 31)

/* All that a body in free fall needs. It fills one cache line. */
struct p2_state {
    _Alignas(P2_CACHE_LINE) vec position; /* of a ball's centre, or an outline's anchor */
    vec velocity;
    double angle, spin; /* the angle is from where the tick began */
    double radius;      /* that it collides with */
    uint32_t changes;   /* of its path: a prediction made before the last one is void */
    uint32_t flags;
};

/* The rest, for a body that feels more than gravity.
 *
 * A path must end where the solver took the body, so it cannot also have the right velocity: the
 * offsets make up the difference. Depenetration and the guarantee against tunnelling change the
 * path and the offset together, which moves a body and gives it no speed. */
struct p2_extension {
    _Alignas(P2_CACHE_LINE) vec acceleration;
    vec velocity_offset;
    double spin_rate, spin_offset;
    double until; /* when its path or its bound runs out */
    double end;   /* when the solver gives it a new path, or else the end of the tick */
};

/* What a body's events have come to since the tick began, or since the solver last moved it. */
struct p2_history {
    double losses;      /* see P2_COLLAPSE_LOSSES */
    double last_impact; /* its time, or less than 0 */
    uint32_t zone;
    bool struck;        /* it has taken a blow */
    bool crushed;       /* it has been in the impact zone of a motor */
    uint32_t doublings; /* of the length of its bound */
};

/* A link's working copy. It fills one cache line, and is all that a plain link needs. */
struct p2_link_state {
    _Alignas(P2_CACHE_LINE) uint32_t a; /* bodies */
    uint32_t b;
    double radius; /* that it collides with */
    double length;
    struct p2_link_load load;
    bool ghost, rigid, springy, breakable;
    bool snapped;
    bool is_joint;     /* see jointed_links.h */
    int8_t taken_side; /* 1 while the event loop watches its length: see impacts/limits.h */
};

struct p2_properties {
    double inverse_mass, inverse_inertia;
    double bounce, friction;
    double size;    /* m: see tuning.h */
    double extent;  /* m, from its anchor to the farthest point of its core */
    uint32_t slot;  /* P2_NONE for the ground */
    double padding; /* as in struct p2_outline */
};

/* A joint's working copy. Its vectors are in world axes, and all is as at the start of the tick. */
struct p2_joint_state {
    uint32_t ends[2]; /* bodies */
    uint32_t form;    /* see motion/joints.h */
    vec arms[2];      /* from each to its anchor */
    struct p2_joint_load load;
    double size;    /* m: see tuning.h */
    double turning; /* 1/(kg m): the most that a newton at an anchor turns its body, in rad/s² */
    float agility;  /* 1/(kg m²): the greatest inverse inertia of a body that it lets swing, about
                       itself or on a link */
    bool swings[2]; /* whether its anchor moves as that body turns */
    bool looped;    /* its mechanism has a closed loop */
    bool limp; /* its mechanism is a free tree of more than a few like bodies and plain hinges */
    bool has_motor;    /* of its own, or for one of its bodies */
    int8_t taken_side; /* -1 while the event loop watches its min, and 1 for its max */
    vec axis;          /* a plain hinge has none of the rest */
    double angle, length;
    double busy_until; /* s: when its motor will have paid for the impacts that it was rigid to */
};

/* A ball that its links keep near the core of another body: see mounts.h. */
struct p2_mount {
    uint32_t ball, host; /* a body, and a slot */
    uint32_t earlier;    /* the mount of that ball which was found before, or P2_NONE */
    double distance;     /* m: the farthest that it can be */
    double spare;        /* m past the host's surface, within which it still counts as not clear */
};

/* A run of indices. */
struct p2_range {
    uint32_t first, end;
};

/* clang-format off */
#define P2_BODIES_ARRAYS(X) \
    X(P2_ARRAY(struct p2_state), states) \
    X(P2_ARRAY(struct p2_extension), extensions) \
    X(P2_ARRAY(struct p2_history), histories) \
    X(p2_indices, slots) /* by body, but for the ground */ \
    X(P2_ARRAY(struct p2_properties), outline_properties) /* and then the ground's */ \
    X(P2_ARRAY(vec), rotations) /* by outline, at the start of the tick */ \
    X(P2_ARRAY(struct p2_link_state), links) \
    X(P2_ARRAY(struct p2_link_record), link_records) /* by link, if springy or breakable */ \
    X(p2_indices, balls_by_slot) /* if there are links: a table that stays in the cache */ \
    X(p2_indices, link_starts) /* by ball, if there are links: where its own begin in the next */ \
    X(p2_indices, links_by_ball) \
    X(p2_indices, solid_links) /* those that are no ghosts */ \
    X(p2_indices, lone_links) /* see jointed_links.h */ \
    X(P2_ARRAY(struct p2_mount), mounts) \
    X(p2_indices, last_mounts) /* by ball, if there are mounts */ \
    X(P2_ARRAY(struct p2_joint_state), joints) \
    X(p2_indices, joint_starts) /* by body, as link_starts */ \
    X(p2_indices, joints_by_body) \
    X(p2_indices, joined_by_body) /* as the last: the joint's other body, or P2_NONE for a link */ \
    X(P2_ARRAY(double), sensed_until) /* by body, if there are sensors */
/* clang-format on */

struct p2_bodies {
    phys2d_world *world;
    struct p2_thread_pool *pool;
    double start, dt; /* s: when the tick begins, and how long it is */
    vec gravity;
    double shortest_link; /* m */
    bool snapped;         /* a link or a joint has */
    bool pins_stale;      /* a joint has, since the pins were found */
    bool has_limits;      /* see p2_joint_has_limit */
    bool has_short_links; /* one is shorter than the sum of its balls' radii */
    bool indices_current; /* the slots, links and joints are those of the last tick */
    uint32_t first_free_ball, first_outline, ground;
    uint32_t flags;           /* of all that can move, at the start */
    phys2d_counters counters; /* the world's, with this tick's added */
    struct p2_pins pins;
    P2_DECLARE_ARRAYS(P2_BODIES_ARRAYS)
};

/* A body's place and the velocity of its path at one time. */
struct p2_motion {
    struct p2_path path;
    double angle, spin, spin_rate;
};

/* Copies the world's bodies and links. False if out of memory. */
bool p2_bodies_load(struct p2_bodies *bodies, phys2d_world *world);

/* m: the least radius of an outline of that extent: see P2_MIN_THICKNESS. */
static inline double p2_skin_of(double extent)
{
    return P2_MIN_THICKNESS * 2 * extent;
}

/* The radius that a free outline collides with, unless it is flush. */
double p2_radius_of_outline(const struct p2_outline *outline);

/* Writes the bodies back as they are at the end of the tick. It cannot fail. */
void p2_bodies_commit(struct p2_bodies *bodies);

/* Work on `count` items is cut into this many parts. It depends on the count alone, and each job
 * writes only to its own part, so the number of threads changes no result. */
size_t p2_part_count(size_t count);

static inline struct p2_range p2_part_range(size_t count, size_t parts, size_t part)
{
    return (struct p2_range){(uint32_t)(count * part / parts),
                             (uint32_t)(count * (part + 1) / parts)};
}

/* The body of a ball's or an outline's slot. */
static inline uint32_t p2_body_of_slot(const struct p2_bodies *bodies, uint32_t slot)
{
    const struct p2_body *body = &bodies->world->bodies.at[slot];
    if (body->kind == PHYS2D_BALL)
        return body->index;
    return body->index < bodies->world->moving_outlines ? bodies->first_outline + body->index
                                                        : bodies->ground;
}

static inline bool p2_is_ball(const struct p2_bodies *bodies, uint32_t body)
{
    return body < bodies->first_outline;
}

static inline const struct p2_outline *p2_outline_of(const struct p2_bodies *bodies, uint32_t body)
{
    return &bodies->world->outlines.at[body - bodies->first_outline];
}

static inline phys2d_id p2_id_of_body(const struct p2_bodies *bodies, uint32_t body)
{
    return p2_id_of(bodies->world, bodies->slots.at[body]);
}

static inline uint32_t p2_flags_of(const struct p2_bodies *bodies, uint32_t body)
{
    return bodies->states.at[body].flags;
}

static inline bool p2_is_movable(const struct p2_bodies *bodies, uint32_t body)
{
    return !(p2_flags_of(bodies, body) & P2_IMMOVABLE);
}

P2_INLINE struct p2_properties p2_properties_of_ball(const struct p2_bodies *bodies, size_t ball)
{
    const struct p2_ball_material *material = &bodies->world->ball_materials.at[ball];
    return (struct p2_properties){material->inverse_mass,
                                  material->inverse_inertia,
                                  material->bounce,
                                  material->friction,
                                  bodies->states.at[ball].radius,
                                  0,
                                  bodies->slots.at[ball],
                                  0};
}

P2_INLINE struct p2_properties p2_properties_of(const struct p2_bodies *bodies, uint32_t body)
{
    return p2_is_ball(bodies, body) ? p2_properties_of_ball(bodies, body)
                                    : bodies->outline_properties.at[body - bodies->first_outline];
}

/* The links of a ball, as a range of links_by_ball. */
static inline struct p2_range p2_links_of(const struct p2_bodies *bodies, uint32_t body)
{
    if (!(p2_flags_of(bodies, body) & P2_LINKED) || body + 2 >= bodies->link_starts.count)
        return (struct p2_range){0, 0};
    return (struct p2_range){bodies->link_starts.at[body], bodies->link_starts.at[body + 1]};
}

/* The body of any slot. For a link that is a ball of it, which can move if either can. For a joint
 * or a slot that is not in use it is the ground. */
static inline uint32_t p2_body_behind(const struct p2_bodies *bodies, uint32_t slot)
{
    const struct p2_body *entry = &bodies->world->bodies.at[slot];
    if (entry->generation % 2 == 0 || p2_is_joint(entry->kind))
        return bodies->ground;
    if (entry->kind != PHYS2D_LINK)
        return p2_body_of_slot(bodies, slot);
    const struct p2_link_state *link = &bodies->links.at[entry->index];
    return p2_is_movable(bodies, link->a) ? link->a : link->b;
}

/* The solver takes a link unless each of its balls is fixed or asleep. */
static inline bool p2_link_is_awake(const struct p2_bodies *bodies,
                                    const struct p2_link_state *link)
{
    uint32_t dormant = P2_FIXED | P2_ASLEEP;
    return !(p2_flags_of(bodies, link->a) & dormant) || !(p2_flags_of(bodies, link->b) & dormant);
}

P2_INLINE vec p2_acceleration_of(const struct p2_bodies *bodies, uint32_t body)
{
    uint32_t flags = p2_flags_of(bodies, body);
    if (flags & P2_EXTENDED)
        return bodies->extensions.at[body].acceleration;
    return flags & (P2_IMMOVABLE | P2_ASLEEP) ? (vec){0, 0} : bodies->gravity;
}

P2_INLINE double p2_until(const struct p2_bodies *bodies, uint32_t body)
{
    return p2_flags_of(bodies, body) & P2_EXTENDED ? bodies->extensions.at[body].until : bodies->dt;
}

P2_INLINE struct p2_extension *p2_extend(struct p2_bodies *bodies, uint32_t body)
{
    struct p2_extension *extension = &bodies->extensions.at[body];
    if (!(p2_flags_of(bodies, body) & P2_EXTENDED)) {
        *extension = (struct p2_extension){.acceleration = p2_acceleration_of(bodies, body),
                                           .until = bodies->dt,
                                           .end = bodies->dt};
        bodies->states.at[body].flags |= P2_EXTENDED;
    }
    return extension;
}

P2_INLINE struct p2_history p2_history_of(const struct p2_bodies *bodies, uint32_t body)
{
    return p2_flags_of(bodies, body) & P2_HAS_HISTORY ? bodies->histories.at[body]
                                                      : (struct p2_history){.last_impact = -1};
}

/* The same, to be changed. */
P2_INLINE struct p2_history *p2_record(struct p2_bodies *bodies, uint32_t body)
{
    bodies->histories.at[body] = p2_history_of(bodies, body);
    bodies->states.at[body].flags |= P2_HAS_HISTORY;
    return &bodies->histories.at[body];
}

P2_INLINE struct p2_path p2_path_at(const struct p2_bodies *bodies, uint32_t body, double time)
{
    const struct p2_state *state = &bodies->states.at[body];
    return p2_path_later(
        (struct p2_path){state->position, state->velocity, p2_acceleration_of(bodies, body)}, time);
}

P2_INLINE struct p2_motion p2_motion_at(const struct p2_bodies *bodies, uint32_t body, double time)
{
    const struct p2_state *state = &bodies->states.at[body];
    double rate = state->flags & P2_EXTENDED ? bodies->extensions.at[body].spin_rate : 0;
    return (struct p2_motion){p2_path_at(bodies, body, time),
                              state->angle + (state->spin + rate * time / 2) * time,
                              state->spin + rate * time, rate};
}

/* The same, with the body's true velocity and spin in place of its path's. */
P2_INLINE struct p2_motion p2_true_motion_at(const struct p2_bodies *bodies, uint32_t body,
                                             double time)
{
    struct p2_motion motion = p2_motion_at(bodies, body, time);
    if (p2_flags_of(bodies, body) & P2_EXTENDED) {
        const struct p2_extension *extension = &bodies->extensions.at[body];
        motion.path.velocity = vec_add(motion.path.velocity, extension->velocity_offset);
        motion.spin += extension->spin_offset;
    }
    return motion;
}

/* Puts a body on a new path from `time` on. */
P2_INLINE void p2_set_motion(struct p2_bodies *bodies, uint32_t body, double time,
                             struct p2_motion motion)
{
    struct p2_extension *extension = p2_extend(bodies, body);
    struct p2_state *state = &bodies->states.at[body];
    struct p2_path path = p2_path_later(motion.path, -time);
    state->position = path.position;
    state->velocity = path.velocity;
    state->angle = motion.angle - (motion.spin - motion.spin_rate * time / 2) * time;
    state->spin = motion.spin - motion.spin_rate * time;
    extension->acceleration = path.acceleration;
    extension->spin_rate = motion.spin_rate;
}

/* Adds to the velocity and spin of a body's path at `time`. */
P2_INLINE void p2_deflect(struct p2_state *state, double time, vec velocity, double spin)
{
    state->position = vec_mul_add(state->position, velocity, -time);
    state->velocity = vec_add(state->velocity, velocity);
    state->angle -= spin * time;
    state->spin += spin;
}

/* The same, but it leaves the true velocity and spin as they are. */
static inline void p2_deflect_path(struct p2_bodies *bodies, uint32_t body, double time,
                                   vec velocity, double spin)
{
    struct p2_extension *extension = p2_extend(bodies, body);
    p2_deflect(&bodies->states.at[body], time, velocity, spin);
    extension->velocity_offset = vec_sub(extension->velocity_offset, velocity);
    extension->spin_offset -= spin;
}

/* Whether gravity or a push can swing a body about its pivot. */
static inline bool p2_swings(const struct p2_bodies *bodies, uint32_t body)
{
    if ((p2_flags_of(bodies, body) & (P2_PIVOTED | P2_ASLEEP)) != P2_PIVOTED)
        return false;
    const struct p2_outline *outline = p2_outline_of(bodies, body);
    return !vec_is_zero(vec_sub(outline->centre, outline->anchor));
}

/* An outline's rotation from how it was laid, once it has turned by `angle` in this tick. Anything
 * else has a core that no rotation changes. */
static inline vec p2_rotation_of(const struct p2_bodies *bodies, uint32_t body, double angle)
{
    if (p2_is_ball(bodies, body) || body == bodies->ground)
        return (vec){1, 0};
    return p2_rotated(bodies->rotations.at[body - bodies->first_outline], angle);
}

#endif
