/* Cores that touch have no side to be kept on, and so could pass through each other. An outline
 * that is laid flush with something therefore has its core drawn back, until the two have eased
 * apart. */
#ifndef P2_FLUSH_H
#define P2_FLUSH_H

#include "collision/contacts.h"

/* Whether one of a pair's bodies has become flush by it, or still is. The separation is that of
 * their surfaces. */
bool p2_is_flush(const struct p2_bodies *bodies, const struct p2_pair *pair, size_t side,
                 double separation);

/* Marks just those outlines as flush that a part has listed, and returns whether that changes any.
 * Their pieces must then be cut anew. */
bool p2_mark_flush(struct p2_bodies *bodies, const struct p2_contacts *contacts);

/* How the corners of an outline's core differ from its points. */
struct p2_inset {
    const vec *points;
    uint32_t count;
    bool closed;
    double depth;    /* m; a polygon's goes to the left of its edges if positive */
    double farthest; /* m, that a corner of a polygon goes */
    vec target;      /* that the points of an open outline go towards */
};

struct p2_inset p2_inset_for(const struct p2_bodies *bodies, uint32_t body);

/* As laid. The index wraps. */
vec p2_inset_corner(const struct p2_inset *inset, uint32_t index);

#endif
