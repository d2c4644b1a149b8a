/* The rig's working copy of a slice, and its phases.
 *
 * Bodies carry points, and edges join points. Two edges can only come to touch through an end of
 * one, so every encounter is a pair: a point against an edge, or a ball against a ball.
 *
 * A slice is cut into substeps of leapfrog. A body's velocity is that of the middle of a substep,
 * and is brought level with its position only at the slice's end.
 *
 * A `stamp` marks what a search has already seen: it takes the next value of rig->stamp, and so
 * need clear nothing. rig.c runs the phases, which are declared at the end of this file. */
#ifndef P2_RIG_STATE_H
#define P2_RIG_STATE_H

#include "rig/rig.h"
#include "rig/step_context.h"

/* Body 0 is everything fixed. Balls follow, and ball i is also point i. */
enum { GROUND = 0 };

/* What an impulse needs of a body. */
struct motion {
    vec velocity;
    double spin;
    double inverse_mass, inverse_inertia;
    double load;        /* N/m, the sideways stiffness that the tension of its links gives it */
    double pressure;    /* N/m, what its most loaded link or contact needs to stay in tolerance */
    uint32_t contacts;  /* at work on it in this substep */
    uint32_t hub_limit; /* with more than this many it is a hub, which gets a second pass */
};

enum body_kind { BODY_GROUND, BODY_BALL, BODY_OUTLINE, BODY_MOTOR };

/* Within a substep of length h, a body is at
 *     position + shift + velocity t + bend t (t - h)/2,   turned by angle + twist + spin t. */
struct body {
    vec position, end;
    vec shift; /* m, with `twist`: what easing and impacts have added to its path */
    vec bend;  /* m/s², its pull if it flies freely, and otherwise zero */
    double angle, twist, end_angle; /* since the slice began */
    vec end_turn;                   /* the cosine and sine of end_angle */
    vec pull;                       /* m/s², from all but contacts and links */
    vec origin;                     /* its position when the slice began */
    double travel;                  /* m², the square of the farthest from there */
    double inverse_mass;            /* the true one; its motion may hold less */
    double gain;                    /* the factor by which its inertia has just grown, or 0 */
    double springs;                 /* N/m, the stiffness of its springs */
    uint32_t source;                /* its index in world->balls or world->outlines */
    uint32_t first_point, point_count;
    uint32_t threads; /* and springs, that pass through it or end at it */
    uint16_t losses;  /* inelastic impacts in this substep */
    uint8_t kind;
    bool linked, special, gone; /* as P2_LINKED, P2_FORCED and P2_REMOVED */
    bool touching, crowded; /* pressed in the last substep by anything; by a body that can move */
    bool collapsed;         /* too many impacts: crowded for the rest of the slice */
    bool easing;    /* out of an overlap, at a speed that shows, at some time in the slice */
    bool held;      /* by an impact zone, in the last substep */
    bool clustered; /* in the impact being resolved */
};

struct point {
    vec position, velocity, end;
    double mileage; /* m, at least the length of its path since the slice began */
    uint32_t body;
    uint32_t first_pair; /* of those that it takes part in */
};

struct surface {
    double radius, bounce, friction;
    uint32_t slot, number; /* together they name it from slice to slice */
};

/* What a point seldom needs. */
struct node {
    struct surface surface;
    vec arm;      /* from its body's position, when the slice began */
    double size;  /* m, the scale of its surroundings */
    uint32_t kin; /* a point that an edge joins it to, or itself */
    uint32_t stamp;
};

/* Until it expires, a point stays within `skin` of origin + velocity t, or is searched again. */
struct bound {
    vec origin, velocity;
    double skin, expiry;
};

struct edge {
    struct surface surface;
    uint32_t a, b;           /* points */
    uint32_t link;           /* its index in rig->links, or P2_NONE */
    uint32_t source;         /* its index in world->obstacles, or P2_NONE */
    uint32_t stamp, renewal; /* the second is stamped when an end strays */
    bool solid;              /* no ghost, and not snapped */
};

/* Link i is also edge i. */
struct link {
    const struct p2_link *source;
    uint32_t row;            /* its index in rig->rows */
    uint32_t next[2];        /* the links that continue its chain past each end */
    double filtered_tension; /* N, its tension of late */
    bool gone;
};

/* A link as the solver sees it. Those of a chain lie in a row, end to end. */
struct row {
    vec direction;                         /* from a to b */
    double length, inverse_length, excess; /* the length and the excess allow for its slack */
    double tension, mean;                  /* N, now and in a running mean of its size */
    double impulse;                        /* N s, in this substep so far */
    double coupling, value;                /* the chain's elimination */
    uint32_t a, b, a_body, b_body;
    uint32_t link;
    bool joined; /* to the one before */
    bool gone;
};

enum pair_kind { PAIR_BALLS, PAIR_EDGE, PAIR_LINK, PAIR_GONE };

/* The part of a pair that every substep reads: point p against the edge ab, or the ball a = b. It
 * cannot touch until the mileages of p, a and b add up to `clear`. */
struct probe {
    double reach; /* m between centre lines, when they touch */
    double clear;
    uint32_t p, a, b;
    uint32_t kind;
};

/* The rest of it, at the same index. */
struct pair {
    struct p2_warm_start hold;
    double size;      /* m, what an overlap is measured against */
    double tolerance; /* m, the overlap that the rate of substeps aims to stay under */
    double bounce, friction, rolling;
    double due;       /* s into the substep, of its next impact */
    uint32_t edge;    /* P2_NONE for two balls */
    uint32_t next[3]; /* in the lists of p, a and b */
    uint32_t seen;    /* the last substep in which it was near, from 1 */
    uint32_t stamp;
    bool linked; /* a link or a linked ball takes part */
    bool sunk;   /* it overlapped when last seen */
};

/* A pair that is near. Body a is pushed along the normal; b and c share the reaction. */
struct contact {
    vec normal;
    double fraction;                       /* c's; above 0 only on a link */
    double a_normal, a_tangent;            /* the torque on a of a unit impulse each way */
    double b_normal, b_tangent;            /* and on b */
    double normal_mass, tangent_mass, mix; /* mix: tangent speed gained by a unit normal impulse */
    double gap, room, curve;          /* m: as it is, as it counts, and what a slide will add */
    double normal_bias, tangent_bias; /* m/s */
    double normal_impulse, tangent_impulse, rolling_impulse;
    double approach; /* m/s, if it has only just come to touch; else 0 */
    uint32_t a, b, c, pair;
    bool active;  /* the solver has had to do with it */
    bool strikes; /* in an impact: it is one, and does not merely back one */
};

/* An impact zone: bodies that move as one. Only the entry at a root of group_parents counts. */
struct group {
    uint32_t leader; /* the ground or the motor that it follows, or P2_NONE */
    double mass;
    vec move, momentum; /* each summed with the masses as weights */
    bool joined, again; /* again: a member was held in the last substep too */
};

/* An impact to come, at a time into the substep. */
struct appointment {
    double time;
    uint32_t pair;
};

/* A tree whose leaves can be moved. */
struct index {
    struct p2_tree tree;
    p2_indices leaf_of;
};

/* clang-format off */
#define P2_RIG_ARRAYS(X) \
    /* easing keeps the true ones in the spare */ \
    X(P2_ARRAY(struct motion), motions) \
    X(P2_ARRAY(struct motion), spare_motions) \
    X(P2_ARRAY(struct body), bodies) \
    X(P2_ARRAY(struct point), points) \
    X(P2_ARRAY(struct node), nodes) \
    X(P2_ARRAY(struct bound), bounds) \
    X(P2_ARRAY(double), outlooks) /* each point's mileage after the move in question */ \
    X(P2_ARRAY(struct edge), edges) \
    /* for each point that can move, its edges */ \
    X(p2_indices, first_spoke) \
    X(p2_indices, spokes) \
    /* by index in the world, or P2_NONE */ \
    X(p2_indices, ball_bodies) \
    X(p2_indices, motor_bodies) \
    X(p2_indices, obstacle_edges) \
    X(P2_ARRAY(struct link), links) \
    X(P2_ARRAY(struct row), rows) \
    /* the first rows of the chains and springs that meet at a hub */ \
    X(p2_indices, hub_chains) \
    /* points that left their swept bounds, and their edges */ \
    X(p2_indices, strays) \
    X(p2_indices, stray_edges) \
    X(P2_ARRAY(struct probe), probes) \
    X(P2_ARRAY(struct pair), pairs) \
    /* the lasting ones; those of one impact */ \
    X(P2_ARRAY(struct contact), contacts) \
    X(P2_ARRAY(struct contact), cluster) \
    /* a hash table of world->cache->rig_contacts */ \
    X(p2_indices, cached_heads) \
    X(p2_indices, cached_chain) \
    X(p2_indices, hot) /* pairs that close fast enough to strike */ \
    X(p2_indices, clustered) /* the bodies of the cluster */ \
    X(P2_ARRAY(struct appointment), event_queue) \
    X(P2_ARRAY(struct group), groups) /* one for each body, or none if there is no zone */ \
    X(p2_indices, group_parents)
/* clang-format on */

struct p2_rig {
    phys2d_world *world;
    struct p2_slice slice;
    struct step_context step_context;
    bool failed;    /* out of memory */
    bool jammed;    /* too many pairs to look at, so nothing moves for the rest of the slice */
    bool breakable; /* some link has a strength */
    bool flat_out;  /* the rate of substeps can rise no more */

    uint32_t ball_end, body_end; /* motors come after body_end */

    uint32_t point_end, edge_end; /* fixed and motors' ones come after these */

    uint32_t chain_end;        /* springs come after it */
    double total_mass;         /* kg */
    double least_inverse_mass; /* of the heaviest body */

    struct index point_index, edge_index;
    uint32_t stamp;
    int64_t search_budget, impact_budget; /* the work left for this slice */
    bool overlapped, eased;               /* some contact needs easing; did in the last substep */

    double rate;   /* substeps a second */
    double demand; /* the highest rate that speeds and tensions have called for in this slice */
    double fault;  /* the worst overlap or stretch in this substep, in tolerances */
    P2_DECLARE_ARRAYS(P2_RIG_ARRAYS)
};

/* Notes a failed allocation, and passes on whether it went well. */
static inline bool p2_rig_got(struct p2_rig *rig, bool memory)
{
    rig->failed |= !memory;
    return memory;
}

static inline bool p2_rig_is_ball(const struct p2_rig *rig, uint32_t point)
{
    return point != GROUND && point < rig->ball_end;
}

static inline bool p2_rig_can_move(const struct p2_rig *rig, uint32_t body)
{
    return body != GROUND && body < rig->body_end;
}

/* How many edges end at a point; P2_NONE, which is more than any, if it cannot move. */
static inline uint32_t p2_rig_spoke_count(const struct p2_rig *rig, uint32_t point)
{
    return point < rig->point_end ? rig->first_spoke.at[point + 1] - rig->first_spoke.at[point]
                                  : P2_NONE;
}

/* The end of an edge whose list of pairs is likely the shorter. */
static inline uint32_t p2_rig_quieter_end(const struct p2_rig *rig, uint32_t edge)
{
    uint32_t a = rig->edges.at[edge].a, b = rig->edges.at[edge].b;
    return p2_rig_spoke_count(rig, a) <= p2_rig_spoke_count(rig, b) ? a : b;
}

/* The pair after this one among those of a point. */
static inline uint32_t p2_rig_next_pair(const struct p2_rig *rig, uint32_t pair, uint32_t point)
{
    const struct probe *probe = &rig->probes.at[pair];
    return rig->pairs.at[pair].next[probe->p == point ? 0 : probe->a == point ? 1 : 2];
}

/* The least gap that a pair can have after the move in question, m. */
static inline double p2_least_gap(const double *outlooks, const struct probe *probe)
{
    return probe->clear - (outlooks[probe->p] + outlooks[probe->a] + outlooks[probe->b]);
}

/* Whether a pair bore a load at the end of the slice. */
static inline bool p2_rig_presses(const struct p2_rig *rig, uint32_t pair)
{
    return rig->pairs.at[pair].hold.normal > 0 &&
           rig->pairs.at[pair].seen > rig->step_context.count;
}

/* At least the length of a vector, and cheaper. */
static inline double p2_rough_length(vec a)
{
    return fabs(a.x) + fabs(a.y);
}

/* What a pair's point runs into. */
static inline const struct surface *p2_rig_target(const struct p2_rig *rig, uint32_t pair)
{
    uint32_t edge = rig->pairs.at[pair].edge;
    return edge == P2_NONE ? &rig->nodes.at[rig->probes.at[pair].a].surface
                           : &rig->edges.at[edge].surface;
}

static inline void p2_rig_note_travel(struct p2_rig *rig, uint32_t point, vec place)
{
    struct body *body = &rig->bodies.at[rig->points.at[point].body];
    vec start = vec_add(body->origin, rig->nodes.at[point].arm);
    body->travel = p2_max(body->travel, vec_length_squared(vec_sub(place, start)));
}

/* gather.c and write_back.c: from the world and back. */
void p2_rig_gather(struct p2_rig *rig, const struct p2_cast *cast);
uint32_t p2_rig_obstacle_edge(struct p2_rig *rig, uint32_t obstacle); /* P2_NONE on failure */
void p2_rig_store(struct p2_rig *rig, struct p2_cast *cast);

/* contact_cache.c: what contacts remember from slice to slice. */
void p2_rig_read_cache(struct p2_rig *rig);
void p2_rig_write_cache(struct p2_rig *rig);

/* cache_transfer.c: what the ball solver knew of a pair. */
void p2_rig_inherit_load(struct p2_rig *rig, uint32_t index);

/* link_chains.c: the order in which links are solved, and the rubbing of rope on itself. */
void p2_rig_build_chains(struct p2_rig *rig);
void p2_rig_damp_bending(struct p2_rig *rig);

/* broad_phase.c: keeps every pair that could meet on the list. */
void p2_rig_search_all(struct p2_rig *rig);
void p2_rig_search_strays(struct p2_rig *rig, uint32_t first_point, uint32_t count);

/* pair_filter.c: who hits whom. `edge` is P2_NONE for the balls p and `ball`. */
void p2_rig_add_pair(struct p2_rig *rig, uint32_t p, uint32_t edge, uint32_t ball);
void p2_rig_drop_link(struct p2_rig *rig, uint32_t link);
void p2_rig_drop_ball(struct p2_rig *rig, uint32_t ball);

/* substep_control.c: how long the substeps are. */
void p2_rig_begin_substep_control(struct p2_rig *rig);
void p2_rig_choose_dt(struct p2_rig *rig);
void p2_rig_end_substep_control(struct p2_rig *rig);

/* forces.c: forces that need no contact. */
void p2_rig_kick(struct p2_rig *rig);
void p2_rig_brake(struct p2_rig *rig);

/* integrate.c: where the substep takes each body and point, and going there. */
void p2_rig_plan_body(struct p2_rig *rig, uint32_t index);
void p2_rig_plan_point(struct p2_rig *rig, uint32_t index);
void p2_rig_plan(struct p2_rig *rig);
void p2_rig_move(struct p2_rig *rig);
void p2_rig_stand_still(struct p2_rig *rig);

/* links.c: the forces of links and springs. */
void p2_rig_measure_links(struct p2_rig *rig);
void p2_rig_warm_links(struct p2_rig *rig);
void p2_rig_solve_links(struct p2_rig *rig);
void p2_rig_solve_hub_links(struct p2_rig *rig);
void p2_rig_keep_lengths(struct p2_rig *rig);

/* narrow_phase.c and contact_solver.c: lasting contacts. */
void p2_rig_find_contacts(struct p2_rig *rig);
void p2_rig_set_hub_limits(struct p2_rig *rig);
void p2_rig_warm_contacts(struct p2_rig *rig);
void p2_rig_solve_contacts(struct p2_rig *rig);
void p2_rig_solve_hub_contacts(struct p2_rig *rig);
void p2_rig_hold_contacts(struct p2_rig *rig);

/* depenetrate.c: parts what was laid overlapping. */
void p2_rig_depenetrate(struct p2_rig *rig);

/* event_loop.c and impact.c: impacts at their moment. */
void p2_rig_event_loop(struct p2_rig *rig);
void p2_rig_resolve(struct p2_rig *rig, uint32_t pair, double time);

/* impact_zones.c: nothing crosses. */
void p2_rig_impact_zones(struct p2_rig *rig);

#endif
