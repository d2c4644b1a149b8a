/* What a world holds.
 *
 * A body has a slot, which is its id and never moves, and a record in the array of its kind, which
 * does. Slots follow the order of the file, so no result may depend on their values. The arrays are
 * kept in an order that comes from the bodies' data, and work is done in that order. */
#ifndef P2_WORLD_H
#define P2_WORLD_H

#include "base/array.h"
#include "geometry/aabb_tree.h"
#include "geometry/vec.h"

#include <phys2d/body.h>
#include <phys2d/world.h>

/* m/s along each axis. No force or kick takes a body past it, which keeps every number finite. */
#define P2_SPEED_LIMIT 1e8
#define P2_SPIN_LIMIT 1e12 /* rad/s, likewise */

/* A slot: a body's identity, and what a tick seldom needs. */
struct p2_body {
    uint32_t generation;     /* odd while in use */
    uint32_t index;          /* in balls, outlines or links */
    uint32_t previous, next; /* in the order of adding; `next` also chains the free slots */
    uint32_t name;           /* an offset in world->names */
    uint32_t first_key;      /* plus an edge's number, names that edge from tick to tick */
    uint32_t link_count;     /* of a ball */
    uint8_t kind, role, color, flags; /* as in phys2d_body */
    double mass, rolling, max_speed;
    double still;     /* s, while it is P2_DOZING */
    vec force, drive; /* N, for this tick */
};

/* Bits of the `flags` of a ball, outline or link. */
enum {
    P2_FIXED = 1 << 0,      /* it does not move: a peg, a sensor, an outline that is no motor */
    P2_KNOT = 1 << 1,       /* it cannot spin */
    P2_REMOVED = 1 << 2,    /* sunk or snapped in this tick, and removed at its end */
    P2_LINKED = 1 << 3,     /* a ball with links */
    P2_FORCED = 1 << 4,     /* a ball whose slot holds a force, a drive or a speed cap */
    P2_SUPPORTED = 1 << 5,  /* a contact or link acted on it in the last slice */
    P2_CROWDED = 1 << 6,    /* another ball pressed on it in the last slice */
    P2_ROLLING = 1 << 7,    /* a ball whose slot holds rolling resistance */
    P2_RIGGED = 1 << 8,     /* the rig moves it in this slice */
    P2_OVERLAPPED = 1 << 9, /* it may lie in another body, and need easing out */
    P2_CLOSED = 1 << 10,    /* an outline whose last point joins its first */
    P2_GHOST = 1 << 11,     /* a link that hits nothing */
    P2_SPAWN_OVERLAP =
        1 << 12,         /* a ball whose overlaps are from how it was laid, not from a crush */
    P2_DOZING = 1 << 13, /* it has barely moved for the time that its slot holds */
    P2_ASLEEP = 1 << 14
};

/* What every tick needs of a ball. It fills one cache line. */
struct p2_ball {
    _Alignas(P2_CACHE_LINE) vec position;
    vec velocity;
    double radius;
    double angle, spin;
    uint32_t body; /* its slot */
    uint32_t flags;
};

/* What a ball needs only when something touches it or acts on it. */
struct p2_properties {
    _Alignas(P2_CACHE_LINE / 2) double inverse_mass; /* 0 if fixed */
    double bounce, friction;
    uint32_t first_load, load_count; /* its range of world->loads */
};

/* A segment, chain or polygon. It is free if it has an inverse inertia, and otherwise a motor
 * unless P2_FIXED. Its anchor is its pivot, or else its centre of mass. A laid point p is now at
 *     anchor + shift + turn(angle) (p - anchor). */
struct p2_outline {
    vec anchor, centre;     /* as laid */
    vec shift, velocity;    /* of the anchor */
    double angle, spin;     /* about the anchor */
    double inverse_mass;    /* 0 if pivoted */
    double inverse_inertia; /* about the anchor */
    double extent;          /* m, from the anchor to its farthest point */
    double radius, bounce, friction;
    uint32_t first_point, point_count; /* its range of world->points */
    uint32_t body;
    uint32_t flags;
};

struct p2_link {
    uint32_t a, b; /* the slots of its balls */
    uint32_t body;
    uint32_t flags;
    double radius, length, stiffness, damping, strength;
    double tension;          /* N */
    double filtered_tension; /* N, the tension of the last few milliseconds, which snaps it */
    double slack;            /* m, of error in its length that is being taken up slowly */
    double mean;             /* N, the mean size of its tension over a little longer */
};

/* An edge of a fixed outline, motor or sensor, or a fixed ball as an edge of no length. */
struct p2_obstacle {
    vec a, b; /* at the start of the slice */
    double radius, bounce, friction;
    uint32_t body;
    uint32_t key;   /* the same from tick to tick, and no other edge's */
    uint32_t motor; /* its index in world->outlines if it moves, else P2_NONE */
};

/* What a lasting contact of the ball solver carried at the end of the last slice. */
struct p2_cached_contact {
    uint32_t partner;      /* the other ball's slot, or P2_OBSTACLE_KEY plus an obstacle's key */
    float normal, tangent; /* force over the pair's reduced mass, m/s² */
    float mean;            /* a running mean of `normal`, negated if easing alone is to part them */
};
#define P2_OBSTACLE_KEY 0x80000000U

/* What a contact of the rig carries. */
struct p2_warm_start {
    double normal, tangent; /* N */
    double mean;            /* N, a running mean of `normal` */
    vec preload;            /* N, the normal and tangent force that it bears without giving */
    double rolling;         /* N m */
    double slip;            /* m, how far it has crept while it stuck */
    double twist;           /* rad, the same for rolling */
    double allowance;       /* m, of overlap that is eased away rather than pushed against */
    bool stuck, parked;     /* it neither slides; nor rolls */
};

/* That, at the end of the last slice. */
struct p2_rig_cached_contact {
    uint64_t first, second; /* who touch: each a slot, above the number of its point or edge */
    struct p2_warm_start hold;
    uint32_t owner; /* the slot of one of them that can move */
};

/* 1/s²: the loads that balls have borne of late, over their radii. */
struct p2_strain {
    float peak, bulk;
    uint32_t substeps; /* that they were borne in */
};

/* A body and a sensor that overlap. */
struct p2_sensor_overlap {
    uint32_t body, sensor;
};

/* A time within a slice for which they do, and where the body is at its two ends. */
struct p2_visit {
    struct p2_sensor_overlap who;
    double from, to;
    vec entry, exit;
};

/* A body in an event. Until its generation is filled in, its slot still speaks for it. */
struct p2_event_body {
    uint32_t slot, generation, name;
};

struct p2_event {
    double time, impulse;
    vec point;
    struct p2_event_body a, b;
    uint32_t kind, serial;
};

struct p2_scratch;

struct phys2d_world {
    phys2d_settings settings;
    uint64_t ticks;
    phys2d_counters counters;

    /* Who exists. */
    P2_ARRAY(struct p2_body) bodies;
    uint32_t first_body, last_body, free_body, body_count;
    P2_ARRAY(char) names;
    p2_indices name_table;
    P2_ARRAY(vec) points;
    size_t dead_name_bytes, dead_points;
    uint32_t next_key;
    uint32_t name_counters[PHYS2D_LINK + 1];

    /* What a tick changes. */
    P2_ARRAY(struct p2_ball) balls;                 /* the fixed ones come first */
    P2_ARRAY(struct p2_properties) ball_properties; /* by ball */
    P2_ARRAY(struct p2_outline) outlines;           /* those that move come first */
    size_t fixed_balls, moving_outlines;            /* how many, unless `unsorted` */
    P2_ARRAY(struct p2_link) links;
    P2_ARRAY(struct p2_cached_contact) loads;
    P2_ARRAY(struct p2_rig_cached_contact) rig_cache;
    P2_ARRAY(struct p2_sensor_overlap) sensor_overlaps;
    P2_ARRAY(struct p2_event) events;
    bool events_pinned;
    double mass;     /* kg, of the balls that could move when they were last sorted */
    uint32_t slices; /* in a tick */
    struct p2_strain strain;
    float rig_rate; /* substeps a second that the rig last called for */
    float rig_calm; /* s for which that has been more than enough */

    /* Changes since the last tick. */
    p2_indices pushed;    /* slots that hold a force or a drive */
    bool unsorted;        /* the arrays are out of their order */
    bool obstacles_stale; /* a fixed body came, went or moved */
    bool disturbed;       /* something changed, so even a world at rest needs a tick */
    bool wake_all;        /* what sleeps may have lost its support */
    size_t awake;         /* as of the last tick */

    /* Derived from the above at the start of a slice; a copy of the world starts without them. */
    P2_ARRAY(struct p2_obstacle) obstacles; /* fixed ones and sensors, then the motors' */
    size_t fixed_obstacles;
    struct p2_tree fixed_tree, sensor_tree;
    struct p2_tree motor_tree; /* its boxes cover the slice's whole motion */
    P2_ARRAY(struct p2_visit) visits;
    p2_indices last_visits; /* a hash table of them by body and sensor; stale if there are none */

    int threads;
    int widest_lanes; /* 0 for the best that the processor has; tests ask for less */
    struct p2_scratch *scratch;
};

/* A tick is cut into equal slices, most often one. Times within a slice count from its start. */
struct p2_slice {
    double start; /* s since the world began */
    double dt;    /* s */
};

static inline struct p2_ball *p2_ball_in(const phys2d_world *world, uint32_t slot)
{
    return &world->balls.at[world->bodies.at[slot].index];
}

/* For a ball that lies in world->balls. */
static inline struct p2_properties *p2_properties_of(const phys2d_world *world,
                                                     const struct p2_ball *ball)
{
    return &world->ball_properties.at[ball - world->balls.at];
}

/* Wakes the ball or outline with these flags, and starts its doze afresh. */
static inline void p2_wake(uint32_t *flags)
{
    *flags &= ~(uint32_t)(P2_DOZING | P2_ASLEEP);
}

/* For the slot of a ball or an outline. */
static inline bool p2_slot_sleeps(const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    return P2_ASLEEP & (body->kind == PHYS2D_BALL ? world->balls.at[body->index].flags
                                                  : world->outlines.at[body->index].flags);
}

static inline phys2d_id p2_id_from(uint32_t slot, uint32_t generation)
{
    return (phys2d_id){(uint64_t)generation << 32 | slot};
}

static inline phys2d_id p2_id_of(const phys2d_world *world, uint32_t slot)
{
    return p2_id_from(slot, world->bodies.at[slot].generation);
}

/* The slot that an id names, or P2_NONE. */
static inline uint32_t p2_slot_of(const phys2d_world *world, phys2d_id id)
{
    uint32_t slot = (uint32_t)id.bits, generation = (uint32_t)(id.bits >> 32);
    bool live = world && slot < world->bodies.count && generation % 2 == 1 &&
                world->bodies.at[slot].generation == generation;
    return live ? slot : P2_NONE;
}

static inline const char *p2_name_of(const phys2d_world *world, uint32_t slot)
{
    return world->names.at + world->bodies.at[slot].name;
}

/* A uniform disc has I = m r²/2. */
static inline double p2_ball_inverse_inertia(const phys2d_world *world, const struct p2_ball *ball)
{
    double inverse_mass = ball->flags & P2_KNOT ? 0 : p2_properties_of(world, ball)->inverse_mass;
    return 2 * inverse_mass / (ball->radius * ball->radius);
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

/* Where a laid point of an outline is now, given turn = p2_rotation(outline->angle). An outline
 * that has not moved keeps the very doubles it was given. */
static inline vec p2_outline_to_world(const struct p2_outline *outline, vec turn, vec laid)
{
    if (outline->angle == 0)
        return vec_add(laid, outline->shift);
    vec arm = vec_rotate(vec_sub(laid, outline->anchor), turn);
    return vec_add(vec_add(outline->anchor, outline->shift), arm);
}

/* Where an outline's centre of mass lies now, from its anchor. */
static inline vec p2_outline_arm(const struct p2_outline *outline)
{
    return vec_rotate(vec_sub(outline->centre, outline->anchor), p2_rotation(outline->angle));
}

/* Whether a ball, or an outline, counts as awake. */
bool p2_ball_is_awake(const phys2d_world *world, const struct p2_ball *ball);
bool p2_outline_is_awake(const phys2d_world *world, const struct p2_outline *outline);
size_t p2_count_awake(const phys2d_world *world);

/* Releases a world that has no scratch. */
void p2_world_free(phys2d_world *world);

/* Notes an event between two slots, at a time since the world began. False if out of memory. */
bool p2_event_add(phys2d_world *world, phys2d_event_kind kind, double time, uint32_t a, uint32_t b,
                  vec point, double impulse);
void p2_sort_events(phys2d_world *world);

/* Lets the events outlive the bodies that they name. */
void p2_pin_events(phys2d_world *world);

#endif
