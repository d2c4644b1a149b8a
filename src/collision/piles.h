/* A fast path for the pairs that make up most of a pile. It finds the contacts that classify.c
 * would, but estimates an impact from the manifold at the start of the tick, and keeps a resting
 * contact without one. */
#ifndef P2_PILES_H
#define P2_PILES_H

#include "collision/contacts.h"
#include "world/traits.h"

/* A ball or a convex piece, as the kernel takes it. Each row of four is gathered whole. */
struct p2_pile_shape {
    _Alignas(P2_CACHE_LINE) p2_quad place;
    float travel_x, travel_y, radius, size;
    float friction, bounce; /* the bounce is NaN unless its body is a plain one of a pile */
    float inverse_mass;
    float turn; /* rad in the tick, or 0 for a ball */
    uint32_t slot, body;
    uint32_t feature;
    uint32_t partners; /* as in struct p2_owner */
};

enum { P2_PILE_RUN = P2_PAIRS_PADDING / 2 };

/* Up to that many pairs, with a bit for each in the sets that the kernel returns. */
struct p2_pile_run {
    struct p2_contacts_part
        *part; /* with room for one more contact and load than there are pairs */
    const struct p2_pile_shape *shapes;
    const struct p2_shape_pair *pairs; /* it may read two runs past the first */
    size_t count;

    uint64_t near, far; /* it has added the first to the part's contacts */
    uint64_t left;      /* not of a pile, or elastic, or too fast */
    uint64_t doubtful;  /* near, and they may overlap or strike: see note_overlap and is_impact */
    float gaps[P2_PILE_RUN], travels[P2_PILE_RUN]; /* m: the second is by how much they close */
    float nx[P2_PILE_RUN], ny[P2_PILE_RUN];
    float normal_arms[P2_PILE_RUN], tangent_arms[P2_PILE_RUN]; /* of the first shape, as in struct
                                                                  manifold, unless both are balls */
};

/* Fills `pile_shapes`, if any body is in a pile. Here and below, false means out of memory. */
bool p2_describe_piles(struct p2_contacts *contacts);

/* Once that has filled them, this judges those of the pairs that it can, and lists the rest in the
 * part's `left`. */
bool p2_classify_piles(const struct p2_contacts *contacts, struct p2_contacts_part *part,
                       const struct p2_shape_pair *pairs, size_t count);

#endif
