/* What a world holds. It knows nothing of how it is stepped.
 *
 * Slot numbers follow the order in which bodies were added, so no result may depend on their
 * values. The dense arrays are sorted by the bodies' own data (order.h), and all work is done in
 * that order. */
#ifndef P2_WORLD_H
#define P2_WORLD_H

#include "base/simd.h"
#include "geometry/aabb_tree.h"
#include "world/body.h"
#include "world/events.h"
#include "world/impulses.h"
#include "world/joints.h"
#include "world/obstacles.h"
#include "world/proxies.h"

#include <phys2d/body.h>
#include <phys2d/world.h>

/* clang-format off */
/* The state, which a copy of the world takes along. */
#define P2_WORLD_ARRAYS(X) \
    X(P2_ARRAY(struct p2_body), bodies) /* by slot */ \
    X(P2_ARRAY(char), names) \
    X(p2_indices, name_table) /* a hash table of slots, by name */ \
    X(P2_ARRAY(vec), points) /* of outlines */ \
    X(P2_ARRAY(struct p2_ball), balls) /* the fixed ones come first */ \
    X(P2_ARRAY(struct p2_ball_material), ball_materials) /* in step with `balls` */ \
    X(P2_ARRAY(struct p2_outline), outlines) /* those that move come first */ \
    X(P2_ARRAY(struct p2_link), links) \
    X(P2_ARRAY(struct p2_joint), joints) \
    X(P2_ARRAY(struct p2_sensor_overlap), sensor_overlaps) \
    X(P2_ARRAY(struct p2_event), events) \
    X(P2_ARRAY(struct p2_pending_leave), pending_leaves) \
    X(p2_indices, pushed) /* slots that hold a force or a drive for the next tick */

/* Derived from the state as needed. A copy of the world starts without them. */
#define P2_WORLD_DERIVED_ARRAYS(X) \
    X(P2_ARRAY(struct p2_edge_span), edge_spans) /* working memory of overlays.c */ \
    X(P2_ARRAY(struct p2_obstacle), obstacles) \
    X(P2_ARRAY(vec), pulls) /* m/s² of attraction, by ball and then by outline; or empty */ \
    X(P2_ARRAY(struct p2_impulse_sum), impulse_sums) /* by slot; empty unless asked for */ \
    X(P2_ARRAY(struct p2_eviction), evictions) \
    X(P2_ARRAY(struct p2_visit), visits) \
    X(p2_indices, last_visits) /* a hash table of visits by pair; stale if there are none */
/* clang-format on */

struct phys2d_world {
    phys2d_settings settings;
    uint64_t ticks;
    phys2d_counters counters;
    P2_DECLARE_ARRAYS(P2_WORLD_ARRAYS)

    uint32_t first_body, last_body; /* the list of live slots, in the order of adding */
    uint32_t free_body;             /* the list of free slots */
    uint32_t body_count;
    size_t dead_name_bytes, dead_points;    /* left in `names` and `points` by removed bodies */
    uint32_t name_counters[PHYS2D_ARC + 1]; /* by kind: the 7 of the last name such as ball7 */
    bool events_pinned, events_unsorted;
    uint32_t attractors, filled;   /* counts of such balls and polygons */
    bool has_layers, has_surfaces; /* a body has had layers; a belt, a boost or a curve */

    /* These are set by p2_sort_bodies, and are stale while `unsorted`. */
    size_t fixed_balls, moving_outlines;

    /* Changes since the last tick. */
    bool unsorted;          /* the dense arrays are out of order */
    bool outlines_unsorted; /* that is so of the outlines */
    bool indices_stale;   /* since a sort, removal or new setting: see p2_bodies.indices_current */
    bool obstacles_stale; /* a fixed body was added, removed, changed or jointed */
    bool disturbed;       /* something changed, so even a world at rest needs a tick */
    bool wake_all;        /* a sleeping body may have lost its support */
    bool may_be_buried;   /* a body was put or crushed somewhere, perhaps within a filled polygon */
    size_t awake;         /* bodies, as of the last tick */

    P2_DECLARE_ARRAYS(P2_WORLD_DERIVED_ARRAYS)
    struct p2_tree fixed_tree, sensor_tree; /* their items index `obstacles` */
    struct p2_proxies proxies;              /* the broad phase of searches */
    struct p2_tree filled_tree;             /* working memory of filled.c */

    int threads;
    int widest_lanes; /* of SIMD: 0 for the best that the processor has; tests ask for less */

    /* These are opaque here, and NULL until the first step. step/lifetime.c copies and frees them.
     */
    struct p2_cache *cache;     /* what the solver remembers between ticks */
    struct p2_scratch *scratch; /* the solver's working memory */
};

static inline struct p2_ball *p2_ball_in(const phys2d_world *world, uint32_t slot)
{
    P2_ASSERT(slot < world->bodies.count && world->bodies.at[slot].kind == PHYS2D_BALL);
    P2_ASSERT(world->bodies.at[slot].index < world->balls.count);
    return &world->balls.at[world->bodies.at[slot].index];
}

static inline struct p2_link *p2_link_in(const phys2d_world *world, uint32_t slot)
{
    P2_ASSERT(slot < world->bodies.count && world->bodies.at[slot].kind == PHYS2D_LINK);
    return &world->links.at[world->bodies.at[slot].index];
}

/* For a ball that lies in world->balls. */
static inline struct p2_ball_material *p2_material_of(const phys2d_world *world,
                                                      const struct p2_ball *ball)
{
    P2_ASSERT(ball >= world->balls.at && ball < world->balls.at + world->balls.count);
    return &world->ball_materials.at[ball - world->balls.at];
}

/* For the slot of a ball or an outline. */
static inline uint32_t p2_slot_flags(const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    P2_ASSERT(!p2_joins(body->kind));
    return body->kind == PHYS2D_BALL ? world->balls.at[body->index].flags
                                     : world->outlines.at[body->index].flags;
}

static inline bool p2_slot_sleeps(const phys2d_world *world, uint32_t slot)
{
    return p2_slot_flags(world, slot) & P2_ASLEEP;
}

static inline phys2d_id p2_id_from(uint32_t slot, uint32_t generation)
{
    return (phys2d_id){(uint64_t)generation << 32 | slot};
}

static inline phys2d_id p2_id_of(const phys2d_world *world, uint32_t slot)
{
    P2_ASSERT(slot < world->bodies.count && world->bodies.at[slot].generation % 2 == 1);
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

static inline struct p2_ball_material p2_ball_material_from(const phys2d_body *given,
                                                            uint32_t flags)
{
    double inverse_mass = flags & P2_FIXED ? 0 : 1 / given->mass;
    double inverse_inertia = flags & (P2_FIXED | P2_KNOT)
                                 ? 0
                                 : inverse_mass / given->inertia / (given->radius * given->radius);
    return (struct p2_ball_material){inverse_mass, inverse_inertia, given->bounce, given->friction};
}

/* The length that a record asks for, of a link whose ends lie `apart`. */
static inline double p2_link_length(const phys2d_body *given, vec apart, double fallback)
{
    if (given->length > 0 || (given->flags & PHYS2D_ZERO_LENGTH))
        return given->length;
    return vec_length(apart) > 0 ? vec_length(apart) : fallback;
}

/* Only a body that can move counts as awake. */
bool p2_ball_is_awake(const phys2d_world *world, const struct p2_ball *ball);
bool p2_outline_is_awake(const phys2d_world *world, const struct p2_outline *outline);
size_t p2_count_awake(const phys2d_world *world);

/* These three leave out the cache and the scratch. The copy is NULL if out of memory. */
phys2d_world *p2_world_copy(const phys2d_world *world);
size_t p2_world_bytes(const phys2d_world *world);
void p2_world_free(phys2d_world *world);

/* False if out of memory. A gas has more events in a tick than the cache holds, and nothing reads
 * them before its end, so their memory is fetched as of no lasting use. */
static inline bool p2_event_push(phys2d_world *world, struct p2_event event)
{
    enum { AHEAD = 8 };
    const size_t count = world->events.count;
    for (size_t byte = 0; byte < sizeof event; byte += P2_CACHE_LINE)
        __builtin_prefetch(p2_address(world->events.at, (count + AHEAD) * sizeof event + byte), 0,
                           0);
    event.serial = (uint32_t)count;
    world->events_unsorted |= count > 0 && event.time < world->events.at[count - 1].time;
    return P2_PUSH(world->events, event);
}

/* p2_event_add for an impact, whose normal runs from a to b. */
static inline bool p2_impact_add(phys2d_world *world, double time, uint32_t a, uint32_t b,
                                 vec point, vec normal, double impulse)
{
    P2_ASSERT(a < world->bodies.count && b < world->bodies.count && isfinite(time));
    world->events_pinned = false;
    return p2_event_push(
        world, (struct p2_event){
                   time, impulse, point, normal, {.slot = a}, {.slot = b}, PHYS2D_IMPACT, 0});
}

#endif
