/* How the solver's work is laid out. The islands of one pace form a group, which is stepped as one.
 * A group's members are cut into partitions for the threads. Contacts within a partition are its
 * inner set, and the rest are the group's boundary set, which one thread solves afterwards. */
#ifndef P2_GROUPS_H
#define P2_GROUPS_H

#include "solver/joints/link.h"
#include "solver/joints/mechanisms.h"
#include "solver/pace.h"
#include "solver/simd/contact_kernels.h"

/* Forces on one member that depend on its present state: see member_forces.c. */
struct p2_member_forces {
    uint32_t member;
    double linear_grip, angular_grip; /* m/s in a substep, that the floor can take */
    double rolling;                   /* m/s of rim speed that a unit of normal impulse can take */
    vec pull;    /* swings it about its pivot; rad/s in a substep, for each m */
    vec braking; /* the changes that it now gets in each substep */
    double angular_braking, swing;
};

/* A fixed contact that the kernels cannot solve alone: see surfaces.c. */
struct p2_surface_contact {
    struct p2_hull_batch *batch;
    size_t lane;
    struct p2_pair pair;
};

/* See batches.c. It is as large as a record, so that one offset finds both. */
struct p2_colours {
    _Alignas(p2_quad) uint32_t bits[2];
};

/* Lanes in a row that go to one set, and the stand-ins that they may need there. */
struct p2_stretch {
    struct p2_range lanes;
    uint32_t set, stand_ins;
};

/* Batches of one kind that share no body. */
struct p2_run {
    uint32_t first, count; /* lanes */
    uint8_t kind;
    bool at_hub;
};

/* clang-format off */
#define P2_SET_ARRAYS(X) \
    X(P2_ARRAY(struct p2_run), runs) /* in the order of solving */ \
    X(P2_ARRAY(struct p2_range), contacts) /* stretches of the solver's lanes */ \
    X(P2_ARRAY(struct p2_lane), lanes) /* the same by kind and colour, with the unused ones */ \
    X(P2_ARRAY(struct p2_line), lines) /* the memory of the batches and their setups */ \
    X(P2_ARRAY(struct p2_hull), hulls) /* of fixed edges and single corners */ \
    X(P2_ARRAY(struct p2_listed_batch), order) \
    X(P2_ARRAY(struct p2_member_forces), forces) \
    X(P2_ARRAY(struct p2_surface_contact), surfaces) \
    X(p2_shape_pairs, risky) /* contacts whose paths may overlap too deeply */ \
    X(p2_indices, adrift) /* members of islands that are not anchored */ \
    X(p2_indices, strayed) /* bodies */ \
    X(p2_indices, expiring) /* bodies whose paths end before the interval does */
/* clang-format on */

/* A partition and its inner set, or a boundary set, which has no members. */
struct p2_set {
    struct p2_range members;
    struct p2_range stand_ins; /* the first of them fills the unused lanes */
    uint32_t contact_count;
    uint32_t idle_contact; /* for the unused lanes */
    const struct p2_contact_kernels *kernels;
    struct p2_batches batches[P2_CONTACT_KINDS];
    bool has_motors, has_drivers;
    bool all_in_pile; /* its members are, whatever their loads */
    bool failed;      /* out of memory */
    P2_DECLARE_ARRAYS(P2_SET_ARRAYS)
};

/* One lane of a field, in a batch or a setup of that set. */
#define P2_LANE(set, batch, field, lane) (P2_LANES(batch, field, (set)->kernels->width)[lane])

/* The lane that a kind's contact has in its batch. */
static inline size_t p2_lane_of(const struct p2_set *set, size_t index)
{
    return index & (set->kernels->width - 1);
}

static inline vec p2_normal_of(const struct p2_set *set, struct p2_batch *batch, size_t lane)
{
    return (vec){P2_LANE(set, batch, nx, lane), P2_LANE(set, batch, ny, lane)};
}

struct p2_group {
    struct p2_pace pace;
    struct p2_range members;
    struct p2_range sets;                 /* the partitions, and then the boundary set */
    struct p2_range bundles;              /* of chains of links */
    struct p2_range gangs[P2_PRECISIONS]; /* of mechanisms */
    bool has_adrift;                      /* an island of it is not anchored */
    uint32_t next_interval;
};

/* clang-format off */
#define P2_SOLVER_ARRAYS(X) \
    X(P2_ARRAY(struct p2_member), members) /* by group and partition, and then the stand-ins */ \
    X(P2_ARRAY(struct p2_rooms), rooms) /* by block of members */ \
    X(p2_indices, body_of) /* by member */ \
    X(P2_ARRAY(vec), unpushed) /* by member, if adrift: its velocity if only outside forces had acted */ \
    X(P2_ARRAY(p2_axes), origins) /* by member, if its group has more than one interval: where it began the tick */ \
    X(P2_ARRAY(struct p2_colours), used_colours) /* by member */ \
    X(P2_ARRAY(struct p2_line), record_lines) \
    X(P2_ARRAY(struct p2_lane), lanes) /* with gaps: see sharing.c */ \
    X(P2_ARRAY(struct p2_stretch), stretches) \
    X(p2_indices, member_of) /* by body */ \
    X(p2_indices, set_of) /* by body */ \
    X(P2_ARRAY(struct p2_set), sets) /* all are kept for their memory, and set_count are in use */ \
    X(P2_ARRAY(struct p2_link_rows), rows) \
    X(P2_ARRAY(struct p2_link_settings), row_settings) \
    X(P2_ARRAY(struct p2_link_unknowns), unknowns) \
    X(P2_ARRAY(struct p2_bundle), bundles) \
    X(P2_ARRAY(struct p2_chain), chains) \
    X(P2_ARRAY(struct p2_chain_step), chain_steps) \
    X(P2_ARRAY(struct p2_chain_link), chain_links) /* by link */ \
    X(P2_ARRAY(struct p2_chain_ball), chain_balls) /* by ball */
/* clang-format on */

struct p2_solver {
    struct p2_bodies *bodies;
    const struct p2_shapes *shapes;
    struct p2_contacts *contacts;
    const struct p2_chain_kernels *chain_kernels;
    struct p2_islands islands;
    struct p2_mechanisms mechanisms;
    struct p2_records records;
    struct p2_group groups[P2_PACES]; /* by pace; one without members is not in use */
    bool formed;                      /* p2_form_groups has had all the memory that it needs */
    uint32_t set_count;
    uint32_t link_stand_ins; /* the next that is free for a fixed ball */
    P2_DECLARE_ARRAYS(P2_SOLVER_ARRAYS)
};

static inline bool p2_solver_has(const struct p2_solver *solver, uint32_t body)
{
    return body < solver->islands.island_of.count && solver->islands.island_of.at[body] != P2_NONE;
}

static inline struct p2_island *p2_island_of(const struct p2_solver *solver, uint32_t body)
{
    return &solver->islands.all.at[solver->islands.island_of.at[body]];
}

/* The contact in a lane of a set's batch, or NULL if the lane is unused. */
static inline const struct p2_contact *p2_contact_in(const struct p2_solver *solver,
                                                     const struct p2_set *set,
                                                     struct p2_setup *setup, size_t lane)
{
    const size_t index = P2_LANE(set, setup, contact, lane) / sizeof(struct p2_contact);
    return index == set->idle_contact ? NULL : &solver->contacts->contacts.at[index];
}

/* A bit for the pace of a body's group, if it has one. */
P2_INLINE uint64_t p2_pace_bit(const struct p2_solver *solver, uint32_t body)
{
    return p2_solver_has(solver, body) ? (uint64_t)1 << p2_island_of(solver, body)->pace : 0;
}

/* How many paths the solver gives a body in a tick, or 1 if it gives none. */
static inline uint32_t p2_intervals_of(const struct p2_solver *solver, uint32_t body)
{
    return p2_flags_of(solver->bodies, body) & P2_SLICED
               ? solver->groups[p2_island_of(solver, body)->pace].pace.intervals
               : 1;
}

static inline uint32_t p2_most_intervals(const struct p2_solver *solver, const struct p2_pair *pair)
{
    uint32_t most = 1;
    for (size_t i = 0; i < 3; i++) {
        const uint32_t own = p2_intervals_of(solver, pair->bodies[i]);
        most = own > most ? own : most;
    }
    return most;
}

static inline double p2_substep_of(const struct p2_solver *solver, const struct p2_group *group)
{
    return solver->bodies->dt / (group->pace.slices * P2_SLICE);
}

static inline double p2_interval_start(const struct p2_solver *solver, const struct p2_group *group,
                                       uint32_t interval)
{
    return solver->bodies->dt * ((double)interval / group->pace.intervals);
}

/* The first gives each body of an island its set and its member. The second then gives each contact
 * its set, and makes room for the members and stand-ins. False means out of memory. */
bool p2_form_groups(struct p2_solver *solver);
bool p2_fill_sets(struct p2_solver *solver);

/* Makes a stand-in for a body that cannot move, at that place. */
void p2_place_stand_in(struct p2_solver *solver, uint32_t member, uint32_t body, vec position);

/* Puts a stand-in where its motor is at the first kick of a round. */
void p2_move_stand_in(struct p2_solver *solver, uint32_t member, double time);

/* Colours a set's contacts and fills its batches. It sets `failed` if out of memory. */
void p2_build_batches(struct p2_solver *solver, struct p2_set *set, const struct p2_round *round);

/* Leaves a lane of a set's batch unused for the rest of the tick, and its contact with no load. */
void p2_drop_contact(struct p2_solver *solver, const struct p2_set *set,
                     const struct p2_listed_batch *listed, size_t lane);

#endif
