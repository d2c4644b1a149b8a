/* The solver's vector kernels for members and for chains of links. contact_kernels.h has those for
 * contacts, and chooses those for members along with them. */
#ifndef P2_SOLVER_KERNELS_H
#define P2_SOLVER_KERNELS_H

#include "collision/bounds.h"
#include "collision/contacts.h"
#include "solver/members.h"

typedef float p2_floats[P2_BATCH];
typedef uint32_t p2_offsets[P2_BATCH]; /* of records, in bytes from the first */

/* A ball of each of eight chains, and the link from each to the ball in the next row. Where a chain
 * ends or has snapped, the lane has no compliance, direction or impulse. A large net outgrows the
 * cache, so this holds only what every substep needs. */
struct p2_link_rows {
    /* The span and drift are the next ball's position and velocity, less this one's, at the start
     * of the round. The total is of the impulses of the tick's earlier substeps. */
    _Alignas(P2_CACHE_LINE) p2_floats total;
    p2_floats span_x, span_y;
    p2_floats applied_x, applied_y; /* to the ball, in each substep */
    p2_floats drift_x, drift_y;

    p2_offsets member;
    p2_floats mass;                   /* the inverse of the ball's */
    p2_floats impulse, mean;          /* in a substep; positive if it pulls */
    p2_floats nx, ny, inverse_length; /* at the present kick */
    p2_floats compliance;

    p2_floats mending, bias; /* m/s */
    p2_floats swing;         /* m/s that swinging added in the last substep, or less than 0 */
};

/* What only the start of a round needs of the same links. */
struct p2_link_settings {
    _Alignas(P2_CACHE_LINE) uint32_t link[P2_BATCH]; /* or P2_NONE, at the end of a chain */
    p2_floats length, slack;
    p2_floats light_load;   /* an impulse: see P2_LIGHT_LOAD */
    p2_floats mending_rate; /* 1/s */
    p2_floats damping;      /* 1/kg: that part of its compliance, as in link_loads.c */
    p2_floats rubs;         /* 1 if bending at the ball loses energy, or else 0 */
};

/* Their part in Gaussian elimination. All bundles take turns with one array of these. */
struct p2_link_unknowns {
    _Alignas(P2_CACHE_LINE) p2_floats value;
    p2_floats coupling;
};

/* The rows of a bundle, and what goes with the first. The last has only balls. */
struct p2_chains {
    struct p2_link_rows *first, *last;
    struct p2_link_settings *settings;
    struct p2_link_unknowns *unknowns;
};

/* How many batches or rows ahead a kernel prefetches. */
enum { P2_BATCHES_AHEAD = 4 };

struct p2_round {
    struct p2_records records;
    const struct p2_contact *contacts;
    struct p2_load *loads;
    const struct p2_shapes *shapes;
    float h, length;    /* s: of a substep, and of the round */
    float aim;          /* of the round, from its first kick: see aim_for in interval.c */
    float mean_rate;    /* P2_MEAN_RATE, for the whole round */
    float unloading;    /* substeps: a contact opens as stiffly again as it closes in each */
    float leak;         /* of contacts between balls */
    float dead_band;    /* sizes */
    float push_rate;    /* 1/s */
    float lifting_rate; /* 1/s: the same, for the overlap that the load itself makes */
    float push_stopped; /* substeps, in which a load must stop the push */
    float push_limit;   /* m/s, that gravity stops in that time */
    float pile_load;    /* m/s in a substep: see P2_PILE_LOAD */
    bool starts_interval;
};

/* A partition in one interval. */
struct p2_partition {
    struct p2_bodies *bodies;
    struct p2_range range; /* of members */
    struct p2_member *members;
    const uint32_t *body_of;
    struct p2_rooms *rooms;
    p2_axes *origins;
    struct p2_records records;
    double from, to, h;
    vec drift; /* see collision/bounds.h */
};

/* P2_SLICED, unless the interval is the whole tick. */
static inline uint32_t p2_sliced_flag(const struct p2_partition *partition)
{
    return partition->to - partition->from < partition->bodies->dt ? P2_SLICED : 0;
}

struct p2_member_kernels {
    /* Takes the bodies as they are at the start of the interval, with their rooms in the first and
     * how far they have gone in the rest. */
    void (*load)(const struct p2_partition *partition);

    /* Fills the records for a round. */
    void (*begin)(const struct p2_partition *partition);

    /* Moves the members to the end of a round of that many seconds. */
    void (*end)(const struct p2_partition *partition, double length);

    /* Gives each member that was pressed its path, and every member its sweep. The others must have
     * their paths. It stores the bodies that have no room for their sweeps, and counts them. */
    size_t (*publish)(const struct p2_partition *partition, uint32_t *strayed);
};

struct p2_chain_kernels {
    /* Measures the links at the start of a round. */
    void (*begin)(struct p2_chains chains, const struct p2_round *round,
                  const struct p2_member *members);

    /* Takes energy from bending, for `dt` seconds, at the first kick of a round. */
    void (*damp)(struct p2_chains chains, const struct p2_round *round, float dt);

    void (*aim)(struct p2_chains chains, const struct p2_round *round, struct p2_substep substep);

    /* Eliminates forwards. Each link's change of impulse is then its `value`, plus the next link's
     * change times that one's `coupling`. */
    void (*weigh)(struct p2_chains chains, const struct p2_round *round, bool first_in_substep);

    void (*apply)(struct p2_chains chains, const struct p2_round *round);
};

/* The widest that the processor runs, up to `max_lanes` unless that is 0. */
const struct p2_chain_kernels *p2_choose_chain_kernels(int max_lanes);

extern const struct p2_chain_kernels p2_avx2_chain_kernels;

#endif
