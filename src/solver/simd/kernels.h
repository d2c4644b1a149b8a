/* The vector kernels of the contact solver, and the batches that they work on.
 *
 * The solver is temporal Gauss-Seidel: many substeps of one pass each (Macklin and others, "Small
 * Steps in Physics Simulation", 2019). With K a contact's inverse effective mass, u its normal
 * speed, s its gap at the start of a round of H seconds and Λ the running mean of its impulse λ:
 *
 *     λ = max(0, λ + γ (Λ - λ) - (u + s/H) / K)      if s > 0, and otherwise with a slow push out
 *
 * Carried from substep to substep, λ sums the closing speed, so a contact is a spring of stiffness
 * 1 / (K h²). The leak γ damps it, and unlike Box2D's soft constraints does not let it sag.
 * Friction leaks alike, within the cone. No pass warms the contacts in each substep: repeating each
 * body's last change of velocity does the same. */
#ifndef P2_SOLVER_KERNELS_H
#define P2_SOLVER_KERNELS_H

#include "collision/contacts.h"
#include "solver/members.h"

typedef float p2_floats[P2_BATCH];
typedef uint32_t p2_offsets[P2_BATCH]; /* of records, in bytes from the first */

/* Eight contacts of one kind and one colour. What only a round needs comes first. */
struct p2_batch {
    _Alignas(P2_CACHE_LINE / 2) p2_offsets contact;
    p2_floats a_radius, b_radius, size, pushes;
    p2_floats start_nx, start_ny, start_gap; /* of the interval */
    p2_floats gap, mean_normal[2], mean_tangent;

    p2_floats second; /* the impulse at a manifold's second point */
    p2_offsets a, b;
    p2_floats nx, ny;
    p2_floats target, slip; /* the speeds to cancel, but for the changes of this round */
    p2_floats friction, normal, tangent;
    p2_floats a_mass, b_mass, a_inertia; /* inverses */
    p2_floats normal_mass, tangent_mass;
};

struct p2_disc_batch {
    struct p2_batch all;
    p2_floats b_inertia;
};

/* Here b and c are the link's balls, and their inverse masses are weighted by their shares. */
struct p2_link_batch {
    struct p2_batch all;
    p2_offsets c;
    p2_floats c_mass, along, normal_arm, tangent_arm;
    p2_floats corner_x, corner_y; /* from a's anchor, as laid */
};

struct p2_hull_batch {
    struct p2_batch all;
    p2_floats b_inertia, a_normal_arm, a_tangent_arm, b_normal_arm, b_tangent_arm, spread;
    p2_floats second_target, second_mass, coupling, inverse[2]; /* the first row of K's inverse */
    p2_floats leak;
    const void *a_hull[P2_BATCH], *b_hull[P2_BATCH];
};

/* That a kernel prefetches, and that there must be room for after the last. */
enum { P2_BATCHES_AHEAD = 4 };

/* Batches of one kind, one colour after another. */
struct p2_batches {
    void *at;
    size_t count, stride;
};

struct p2_round {
    struct p2_records records;
    const struct p2_contact *contacts;
    struct p2_load *loads;
    float h, length;    /* s: of a substep, and of the round */
    float mean_rate;    /* P2_MEAN_RATE, for the whole round */
    float unloading;    /* P2_UNLOADING, the same */
    float push_rate;    /* 1/s */
    float push_stopped; /* substeps, in which a load must stop the push */
    float push_limit;   /* m/s, that gravity stops in that time */
    float pile_load;    /* m/s in a substep: see P2_PILE_LOAD */
    bool starts_interval;
};

/* A bit for each contact of a batch. */
struct p2_batch_report {
    uint8_t risky; /* its paths may overlap too deeply */
    uint8_t a_in_pile, b_in_pile;
};

typedef void p2_batch_pass(struct p2_batches batches, const struct p2_round *round);

struct p2_solver_kernels {
    /* Fills batches that name only their contacts and bodies, with the loads of the last tick. */
    p2_batch_pass *load;

    /* Runs the narrow phase, and applies the impulses that the contacts have. */
    p2_batch_pass *prepare[P2_CONTACT_KINDS];

    p2_batch_pass *solve[P2_CONTACT_KINDS];

    /* Stores the loads, and reports on each batch, once the sweeps are known. */
    void (*store)(struct p2_batches batches, const struct p2_round *round, bool links,
                  struct p2_batch_report *reports);

    /* Ends a substep for the members from one even number to another, and begins the next. */
    void (*integrate)(const struct p2_records *records, size_t from, size_t to, float h);
};

/* The widest that the processor runs, up to `max_lanes` unless that is 0. */
const struct p2_solver_kernels *p2_choose_solver_kernels(int max_lanes);

extern const struct p2_solver_kernels p2_avx2_solver_kernels;

#endif
