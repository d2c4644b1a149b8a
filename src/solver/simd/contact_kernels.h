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
#ifndef P2_CONTACT_KERNELS_H
#define P2_CONTACT_KERNELS_H

#include "solver/simd/kernels.h"

/* A contact on its way to a batch: the offsets of itself and of its bodies' records. The key is its
 * kind, and later its colour too. */
struct p2_lane {
    _Alignas(p2_quad) uint32_t contact;
    uint32_t a, b, key;
};

/* A batch holds contacts of one kind and one colour, one for each lane of its kernels. The structs
 * below describe one lane. A batch takes the memory of `width` of them in a row, but stores each
 * field's lanes together. So a field must be reached through this, which gives its first lane. */
#define P2_LANES(batch, field, width)                                                              \
    ((__typeof__(&(batch)->field))p2_lanes_at(batch, offsetof(__typeof__(*(batch)), field), width))

P2_INLINE void *p2_lanes_at(void *batch, size_t offset, size_t width)
{
    return (char *)batch + offset * width;
}

/* What only the start and the end of a round need of a batch. It is kept apart, so that the
 * substeps of a large pile stay in the cache. */
struct p2_setup {
    uint32_t contact;
    float a_radius, b_radius, size, pushes;
    float start_nx, start_ny, start_gap; /* of the interval */
    float gap, mean_normal[2], mean_tangent;
};

/* What every kind of batch begins with. */
struct p2_batch {
    float friction;
    uint32_t a, b; /* the offsets of their records, in bytes from the first */
    float normal, tangent;
    float a_mass, b_mass, a_inertia; /* inverses */
    float nx, ny;
    float target, slip; /* the speeds to cancel, but for the changes of this round */
    float normal_mass, tangent_mass;
};

struct p2_disc_batch {
    struct p2_batch all;
    float b_inertia;
};

/* Here b and c are the link's balls, and their inverse masses are weighted by their shares. */
struct p2_link_batch {
    struct p2_batch all;
    uint32_t c;
    float c_mass, along, normal_arm, tangent_arm;
    float corner_x, corner_y; /* from a's anchor, as laid */
};

/* The arms are the piece's. */
struct p2_point_batch {
    struct p2_batch all;
    float b_inertia, normal_arm, tangent_arm;
    const void *hull;
};

struct p2_hull_batch {
    struct p2_batch all;
    float second; /* the impulse at a manifold's second point */
    float b_inertia, a_normal_arm, a_tangent_arm, b_normal_arm, b_tangent_arm, spread;
    float second_target, second_mass, coupling, inverse[2]; /* the first row of K's inverse */
    float leak;
    float most; /* the greatest impulse at each point: see motor_loads.h */
    const void *a_hull, *b_hull;
};

/* Batches of one kind, one colour after another. */
struct p2_batches {
    void *at;
    struct p2_setup *setups;
    size_t count; /* of lanes */
};

/* The bytes of one lane of a kind's batches. */
P2_INLINE size_t p2_lane_size(uint32_t kind)
{
    static const uint8_t SIZES[P2_CONTACT_KINDS] = {
        sizeof(struct p2_disc_batch), sizeof(struct p2_link_batch), sizeof(struct p2_point_batch),
        sizeof(struct p2_hull_batch), sizeof(struct p2_hull_batch)};
    return SIZES[kind];
}

/* The batch that begins with that lane. */
P2_INLINE void *p2_batch_at(struct p2_batches batches, uint32_t kind, size_t lane)
{
    return (char *)batches.at + lane * p2_lane_size(kind);
}

/* A set's batches are also listed in the order of their first contacts, in which loading and
 * storing them goes through the contacts' own records from end to end. */
struct p2_listed_batch {
    struct p2_batch *batch;
    struct p2_setup *setup;
    uint32_t first_lane;
    uint8_t kind;
    uint16_t risky; /* once stored, a bit for each contact whose paths may overlap too deeply */
    uint16_t a_in_pile, b_in_pile;
};

typedef void p2_batch_pass(struct p2_batches batches, const struct p2_round *round);

/* `count` is of lanes, and a positive multiple of the width. The batches must share no body. */
typedef void p2_solving_pass(void *batches, size_t count, const struct p2_round *round);

struct p2_contact_kernels {
    uint32_t width; /* lanes */

    /* Fills batches from their lanes, with the loads of the last tick. */
    void (*load)(const struct p2_listed_batch *order, size_t count, const struct p2_lane *contacts,
                 const struct p2_round *round);

    /* Runs the narrow phase, and applies the impulses that the contacts have. */
    p2_batch_pass *prepare[P2_CONTACT_KINDS];

    p2_solving_pass *solve[P2_CONTACT_KINDS];

    /* Stores the loads, and reports on each batch, once the sweeps are known. */
    void (*store)(struct p2_listed_batch *order, size_t count, const struct p2_round *round);

    /* Ends a substep for the members of whole blocks, and begins the next. */
    void (*integrate)(const struct p2_records *records, size_t from, size_t to, float h);

    struct p2_member_kernels members; /* in doubles, and so of half the width */
};

/* The widest that the processor runs, up to `max_lanes` unless that is 0. */
const struct p2_contact_kernels *p2_choose_contact_kernels(int max_lanes);

extern const struct p2_contact_kernels p2_avx2_contact_kernels, p2_avx512_contact_kernels;

#endif
