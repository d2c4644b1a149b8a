/* Sorting the broad phase's pairs into lasting contacts, which the solver takes, and pairs that the
 * event loop watches for impacts. Contacts are speculative: a pair is one if it may touch within
 * the tick, and would do so at no more than the restitution threshold. */
#ifndef P2_CONTACTS_H
#define P2_CONTACTS_H

#include "collision/broad_phase.h"
#include "collision/contact_cache.h"
#include "collision/kernels.h"

/* In the order of solving, which gives what cannot move the last word. */
enum p2_contact_kind {
    P2_DISC_CONTACT,  /* two balls that can move */
    P2_LINK_CONTACT,  /* a point and a link */
    P2_POINT_CONTACT, /* a ball and a convex piece that can move */
    P2_HULL_CONTACT,  /* any other two shapes that can move */
    P2_FIXED_CONTACT, /* a shape and an obstacle or a motor */
    P2_CONTACT_KINDS
};

/* Whether the contacts of a kind are solved as hulls, with a manifold of up to two points. */
static inline bool p2_has_two_points(uint32_t kind)
{
    return kind == P2_HULL_CONTACT || kind == P2_FIXED_CONTACT;
}

struct p2_contact {
    _Alignas(p2_quad) float a_radius;
    float b_radius, size, friction;
    uint32_t a, b;      /* shapes, as in struct p2_pair */
    uint32_t bodies[2]; /* one of each side that can move, or the same one twice */
    float rate_squared; /* 1/s²: of the substeps that it asks for */
    uint32_t kind;
    uint32_t loaded; /* 1 if it was in the last tick, or else 0 */
    uint8_t a_corner, b_corner;
    bool anchored; /* something that cannot move takes part */
};

_Static_assert(sizeof(struct p2_contact) == sizeof(struct p2_load), "one offset finds both");

/* Two shapes, the lesser first, and an axis that separated them at the start of the tick. */
struct p2_watched_pair {
    struct p2_shape_pair shapes;
    float nx, ny; /* from a to b; zero if no axis is known */
    float gap;    /* m, along it */
};

typedef P2_ARRAY(struct p2_watched_pair) p2_watched_pairs;

/* A hard meeting that the solver takes. It has no single moment, so this is an estimate. */
struct p2_solver_impact {
    uint32_t slots[2], bodies[2];
    uint32_t contact; /* its index in the part */
    double time, impulse;
    vec point, normal;
};

/* See flush.h. */
struct p2_nudge {
    uint32_t body;
    vec move;
};

/* A body that may take a blow in this tick. */
struct p2_target {
    uint32_t body;
    float closing, striker_mobility; /* m/s, and 1/kg */
};

/* How a pair stands at the start of the tick. */
struct p2_proximity {
    struct p2_pair pair;
    vec normal, velocity; /* the velocity is a's past b's, spin aside */
    double gaps[2], closing[2];
    double separation;
    double curvature;    /* as in struct p2_point */
    double line_closing; /* see p2_classify_track */
    bool round;
};

/* clang-format off */
#define P2_CONTACTS_PART_ARRAYS(X) \
    X(P2_ARRAY(struct p2_contact), contacts) \
    X(p2_loads, loads) \
    X(p2_watched_pairs, watched) \
    X(p2_shape_pairs, left) /* by p2_classify_piles */ \
    X(p2_shape_pairs, overlaps) /* that need depenetration */ \
    X(P2_ARRAY(struct p2_solver_impact), impacts) \
    X(p2_indices, squeezed) /* bodies with an overlap past P2_SLEEP_OVERLAP */ \
    X(P2_ARRAY(struct p2_target), targets) \
    X(p2_indices, touched)  /* sleeping bodies that something awake may touch */ \
    X(p2_indices, occupied) /* polygons that have another shape within them */ \
    X(p2_indices, flush)    /* outlines that are flush: see flush.h */ \
    X(p2_indices, crossed)  /* polygons laid with their cores across another: see flush.h */ \
    X(P2_ARRAY(struct p2_nudge), nudges) \
    X(P2_ARRAY(struct p2_proximity), track) /* the fixed edges near one shape */

#define P2_CONTACTS_ARRAYS(X) \
    X(P2_ARRAY(struct p2_pile_shape), pile_shapes) /* and one for all links and obstacles */ \
    X(P2_ARRAY(struct p2_contact), contacts) \
    X(p2_loads, promised) /* see p2_promise_contact */ \
    X(p2_loads, loads) /* by contact, and then those of sleepers */
/* clang-format on */

/* What one job finds. */
struct p2_contacts_part {
    const struct p2_shapes *shapes;
    bool failed;            /* out of memory */
    struct p2_range found;  /* where its contacts lie among all */
    struct p2_range bodies; /* its share of all, which in a pile is what its contacts join */
    size_t cursor;          /* the load after the last one that a pile has recalled */
    P2_DECLARE_ARRAYS(P2_CONTACTS_PART_ARRAYS)
};

struct p2_contacts {
    const struct p2_broad_phase *broad;
    size_t part_count;
    struct p2_contacts_part parts[P2_MAX_PARTS];
    P2_DECLARE_ARRAYS(P2_CONTACTS_ARRAYS)
};

/* Sizes: the deepest overlap that a loaded contact is left to push out by itself. */
static inline double p2_deepest_pushed(const struct p2_bodies *bodies)
{
    return vec_is_zero(bodies->gravity) ? P2_SLEEP_OVERLAP : P2_LOADED_OVERLAP;
}

/* Judges every pair but the free ones, and gives each contact the load that it last bore. False if
 * out of memory. */
bool p2_find_contacts(struct p2_contacts *contacts, const struct p2_broad_phase *broad);

/* Reports the impacts that the solver did take. One that is due after the tick counts if its
 * contact has already taken a load. False if out of memory. */
bool p2_report_solver_impacts(const struct p2_contacts *contacts, struct p2_bodies *bodies);

/* Adds the promised loads to the others, once the solver is done. False if out of memory. */
bool p2_add_promised_loads(struct p2_contacts *contacts);

void p2_contacts_free(struct p2_contacts *contacts);

#endif
