/* The records of bodies: balls, outlines and the links between balls. Joints are in joints.h.
 * Unlike Box2D's, a body is one shape, so there is no separate record for shapes.
 *
 * Every body has a slot, which is its identity and never moves, as in a generational arena. The
 * slot points into a dense array of the body's kind, whose records are sorted and moved freely. */
#ifndef P2_BODY_H
#define P2_BODY_H

#include "base/array.h"
#include "geometry/vec.h"

/* Limits on velocity, m/s along each axis, and on spin, rad/s. They keep every number finite. */
#define P2_SPEED_LIMIT 1e8
#define P2_SPIN_LIMIT 1e12

/* A uniform disc has I = m r²/2. */
#define P2_DISC_INERTIA 0.5

/* A slot: a body's identity, and its cold data. */
struct p2_body {
    uint32_t generation;     /* odd while in use */
    uint32_t index;          /* in balls, outlines, links or joints */
    uint32_t previous, next; /* in the order of adding; `next` also chains the free slots */
    uint32_t name;           /* an offset in world->names */
    uint32_t first_link;     /* of a ball: a slot, or P2_NONE */
    uint32_t link_count;     /* of a ball */
    uint32_t first_joint;    /* of a ball or outline: a slot, or P2_NONE */
    uint32_t added;          /* the low bits of the tick before which it was added */
    uint32_t hits;
    uint16_t flags; /* these are as in phys2d_body */
    uint8_t kind, role, color, layer;
    double mass, rolling, max_speed, inertia, belt, boost;
    double still;     /* s, the sleep timer; valid while P2_DOZING is set */
    vec force, drive; /* N, for this tick */
    double torque;    /* N m, the same */
    void *user_data;
};

static inline bool p2_is_pushed(const struct p2_body *body)
{
    return !vec_is_zero(body->force) || !vec_is_zero(body->drive) || body->torque != 0;
}

/* Bits of the `flags` of a ball, outline or link. */
enum {
    P2_FIXED = 1 << 0,      /* static: a fixed ball, a sensor, or an outline that never moves */
    P2_KNOT = 1 << 1,       /* a ball that cannot spin */
    P2_REMOVED = 1 << 2,    /* sunk or snapped in this tick, and to be removed at its end */
    P2_LINKED = 1 << 3,     /* a ball with links, or a body with a mass and joints */
    P2_FORCED = 1 << 4,     /* its slot holds a force, a drive, a torque or a speed cap */
    P2_SUPPORTED = 1 << 5,  /* a contact or link acted on the body in the last tick */
    P2_IN_PILE = 1 << 6,    /* it counts as in a pile, by the rules in motion/tuning.h */
    P2_ROLLING = 1 << 7,    /* a ball whose slot holds rolling resistance */
    P2_OCCUPIED = 1 << 8,   /* a polygon that another body has been found within */
    P2_OVERLAPPED = 1 << 9, /* it may overlap another body, and need depenetration */
    P2_CLOSED = 1 << 10,    /* an outline whose last point joins its first */
    P2_GHOST = 1 << 11,     /* a link that collides with nothing */
    P2_FLUSH = 1 << 11,     /* an outline laid right on something: see collision/flush.h */
    P2_SPAWNED = 1 << 12,   /* its overlaps come from being added or moved, not crushed */
    P2_DOZING = 1 << 13,    /* slow enough to sleep, so its sleep timer is running */
    P2_ASLEEP = 1 << 14,
    P2_PIVOTED = 1 << 15, /* a free outline whose anchor is fixed */
    P2_LAYERED = 1 << 28, /* a ball that is not in layer 1, or does not hit every layer */
    P2_CAGED = 1 << 30    /* a ball of a dense gas: see impacts/neighbour_lists.h */
};

/* The hot data of a ball, which every tick reads. It fills one cache line. */
struct p2_ball {
    _Alignas(P2_CACHE_LINE) vec position;
    vec velocity;
    double radius;
    double angle, spin;
    uint32_t body; /* its slot */
    uint32_t flags;
};

/* The mass and material of a ball, which are read only when something touches or pushes it. */
struct p2_ball_material {
    _Alignas(P2_CACHE_LINE / 2) double inverse_mass; /* 0 if fixed */
    double inverse_inertia;                          /* 0 if fixed or a knot */
    double bounce, friction;
};

/* A segment, chain, polygon or arc. It is free (dynamic) if it has an inverse inertia, static if
 * P2_FIXED, and otherwise a motor (kinematic). Its anchor is its pivot, or else its centre of mass.
 * Its points are stored as they were given, and such a point p is now at
 *     anchor + shift + rotation(angle) (p - anchor). */
struct p2_outline {
    vec anchor, centre;     /* as given, like its points */
    vec shift, velocity;    /* of the anchor */
    double angle, spin;     /* about the anchor */
    double inverse_mass;    /* 0 if pivoted */
    double inverse_inertia; /* about the anchor */
    double extent;          /* m, from the anchor to its farthest point */
    double inradius;        /* m, of a circle within a polygon, negative if clockwise; else 0 */
    double sharpest;        /* of a polygon: see p2_sharpest_corner */
    double padding;         /* m, that its radius has gained: see collision/flush.h */
    double radius, bounce, friction;
    uint32_t first_point, point_count; /* its range of world->points */
    uint32_t body;
    uint32_t flags;
    double arc_radius, arc_from, arc_to; /* as given; the radius is 0 for any other outline */
};

struct p2_link_load {
    double tension; /* N, over the last tick */
    double last;    /* N, in its last substep */
    double mean;    /* N: see P2_MEAN_RATE */
    double slack;   /* m, of error in its length that is being taken up slowly */
};

/* What only a spring, or a link that can snap, has to remember. */
struct p2_link_record {
    double filtered; /* N, low-passed over P2_SNAP_TIME; compared with the link's strength */

    /* A spring's account of energy: see solver/joints/spring.c. */
    vec force;            /* N, in its last substep */
    double stored, error; /* J */
    bool accounted;       /* the force and the stored energy are known */
};

enum p2_joint_term { P2_SPRING_TERM, P2_MOTOR_TERM, P2_MIN_TERM, P2_MAX_TERM, P2_JOINT_TERMS };

/* What the solver leaves of a joint for the next tick. */
struct p2_joint_load {
    double force;              /* N: the size of the mean over the last tick, or a link's tension */
    double filtered;           /* N, low-passed over P2_SNAP_TIME; compared with the strength */
    double peak;               /* N: it follows the force up at once, and down slowly */
    float accelerations[2][3]; /* that all its joints last gave a and b: x, y and angle */
    float creeps[3];           /* as in struct tie, over the length of a substep */
    int8_t bounds[P2_JOINT_TERMS]; /* -1 or 1 if a term's impulse was at its least or its most */
};

/* A distance joint between two balls, or a spring if it has a stiffness. */
struct p2_link {
    _Alignas(P2_CACHE_LINE / 2) struct p2_link_load load;
    uint32_t a, b; /* the slots of its balls */
    uint32_t body;
    uint32_t flags;
    bool pulls_only;
    bool was_joint; /* in the last tick: see motion/jointed_links.h */
    double radius, length, stiffness, damping, strength;
    struct p2_link_record record;
    uint32_t previous[2], next[2];   /* slots, in the lists of links of a and of b */
    struct p2_joint_load joint_load; /* see motion/jointed_links.h */
};

static inline bool p2_link_is_rigid(const struct p2_link *link)
{
    return link->stiffness == 0 && !link->pulls_only;
}

/* J, in a spring whose balls are that far apart. */
static inline double p2_link_energy(const struct p2_link *link, double distance)
{
    double stretch = distance - link->length;
    return link->pulls_only && stretch < 0 ? 0 : link->stiffness * stretch * stretch / 2;
}

/* Wakes the ball or outline with these flags, and resets its sleep timer. */
static inline void p2_wake(uint32_t *flags)
{
    *flags &= ~(uint32_t)(P2_DOZING | P2_ASLEEP);
}

static inline bool p2_outline_is_free(const struct p2_outline *outline)
{
    return outline->inverse_inertia > 0;
}

/* Edge i runs from point i to point (i + 1) % point_count. */
static inline uint32_t p2_edge_count(const struct p2_outline *outline)
{
    return outline->point_count - !(outline->flags & P2_CLOSED);
}

/* Where a stored point of an outline is now, given rotation = p2_rotation(outline->angle). An
 * outline that has not moved keeps the very doubles it was given. */
static inline vec p2_outline_to_world(const struct p2_outline *outline, vec rotation, vec point)
{
    if (outline->angle == 0)
        return vec_add(point, outline->shift);
    vec arm = vec_rotate(vec_sub(point, outline->anchor), rotation);
    return vec_add(vec_add(outline->anchor, outline->shift), arm);
}

/* Where an outline's centre of mass lies now, from its anchor. */
static inline vec p2_outline_arm(const struct p2_outline *outline)
{
    return vec_rotate(vec_sub(outline->centre, outline->anchor), p2_rotation(outline->angle));
}

#endif
