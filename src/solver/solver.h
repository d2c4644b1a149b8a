/* The contact constraints of the ball solver, and the steps that solve them. */
#ifndef P2_SOLVER_H
#define P2_SOLVER_H

#include "solver/simd/kernels.h"

/* Of a radius: how far a load may squeeze a ball, where enough substeps can be afforded. */
#define P2_SQUEEZE 0.005

/* Of a radius: nothing sleeps with a deeper overlap. */
#define P2_RESTING_OVERLAP 0.015

/* 1/s²: a load over a radius that is too slight to push an overlap out with. */
#define P2_NO_LOAD 0.1

/* How many gaps a shock in a pile may cross in one slice. Balls that near join the solver. */
enum { P2_CROWD_HOPS = 3 };

struct p2_context;
struct p2_partition;

/* A contact between two balls. */
struct p2_contact {
    uint32_t a, b;
    uint32_t load; /* its place among the records of contacts */
    uint32_t colour;
};

/* clang-format off */
#define P2_COLOURING_ARRAYS(X) \
    X(P2_ARRAY(struct p2_contact), contacts) \
    X(P2_ARRAY(struct p2_batch), batches)
/* clang-format on */

/* Contacts that one thread solves, in batches of one colour after another. */
struct p2_colouring {
    P2_DECLARE_ARRAYS(P2_COLOURING_ARRAYS)
};

/* A contact of a ball with an obstacle, in the frame of the obstacle's nearest point. These are
 * few, so they are solved one at a time. */
struct p2_static_contact {
    uint32_t body_state, edge, load;
    bool face_only, turning;
    vec offset, velocity; /* of the ball, but for what the solver has changed */
    vec along;            /* a unit vector */
    double low, high;     /* how far the edge runs along it */
    vec swirl, turn;      /* the point's velocity about its hub, and how both turn in a substep */
    double spin, thickness;
    double reach, friction, rim, bias, leak;
    double normal, tangent, mean, total; /* as in a batch, and the normal ones summed */
    vec impulse;
    double gap; /* as last measured */
};

/* clang-format off */
#define P2_SOLVER_PART_ARRAYS(X) \
    X(P2_ARRAY(struct p2_static_contact), static_contacts) \
    X(P2_ARRAY(struct p2_friction_constraint), brakes) \
    /* pairs, and edges plus P2_OBSTACLE_KEY, that are about to meet hard */ \
    X(p2_indices, strikes) \
    X(P2_ARRAY(struct p2_overlap), overlapping) \
    X(p2_indices, squeezed) /* body states that end too deep in something to sleep */
/* clang-format on */

struct p2_solver_part {
    bool active;
    size_t first_load;                   /* its dummy contact, which its real ones follow */
    struct p2_colouring inner, boundary; /* boundary contacts reach into other parts */

    /* 1/s²: loads over radii. The urgent one is of strikes at first, and then of deep overlaps. */
    double peak_strain, strain_sum, urgent_strain;
    P2_DECLARE_ARRAYS(P2_SOLVER_PART_ARRAYS)
};

struct p2_index_range {
    uint32_t first, count;
};

/* clang-format off */
#define P2_SOLVER_ARRAYS(X) \
    X(P2_ARRAY(struct p2_change), storage) \
    X(p2_indices, colours) /* by body state: a bit for each that it has a contact of */ \
    X(P2_ARRAY(struct p2_cached_contact), loads) \
    X(P2_ARRAY(struct p2_start), starts) \
    X(p2_indices, pair_of) /* by contact: its pair, in its part */ \
    X(P2_ARRAY(struct p2_index_range), ranges) /* by body state: its range of the loads */
/* clang-format on */

struct p2_solver {
    bool ran;
    struct p2_records records; /* each part also has a dummy of each, to pad batches with */
    struct p2_substep substep;
    uint32_t substeps, substeps_done;
    vec residue; /* m/s, to take from every ball that was pressed */
    P2_DECLARE_ARRAYS(P2_SOLVER_ARRAYS)
};

/* substeps.c: chooses the substeps for this slice, and afterwards what to remember for the next. */
void p2_choose_substeps(struct p2_context *ctx);
struct p2_strain p2_strain_after(const struct p2_context *ctx);

/* contacts.c: lists a part's contacts, each with the load that it last bore. */
void p2_list_contacts(void *context, size_t index);

/* colouring.c */
void p2_colouring_fill(struct p2_context *ctx, struct p2_partition *part,
                       struct p2_colouring *colouring);
void p2_colouring_empty(struct p2_context *ctx, struct p2_partition *part,
                        struct p2_colouring *colouring);

/* Sees to a contact, with a ball or an obstacle, that ends the slice overlapping. */
void p2_note_squeeze(struct p2_context *ctx, struct p2_partition *part, struct p2_pair pair,
                     struct p2_overlap overlap);

/* static_contacts.c */
void p2_static_contacts_prepare(struct p2_context *ctx, struct p2_partition *part);
void p2_static_contacts_solve(struct p2_context *ctx, struct p2_partition *part);
void p2_static_contacts_finish(struct p2_context *ctx, struct p2_partition *part);

/* friction.c */
void p2_friction_prepare(struct p2_context *ctx, struct p2_partition *part);

/* write_back.c: turns the solver's result into events and paths for the event loop. */
bool p2_write_back(struct p2_context *ctx);

#endif
