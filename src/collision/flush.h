/* Cores that touch have no side to be kept on, and so could pass through each other. Two things
 * give them one, when bodies are laid so.
 *
 * An outline whose core is laid on another is flush: it has its core drawn back until the two have
 * eased apart, and a polygon's radius is padded by as much. And a body whose very centre is laid on
 * a straight edge that is fixed, or a motor's, is nudged off it before the tick begins. So is a
 * ball with links, from any edge. */
#ifndef P2_FLUSH_H
#define P2_FLUSH_H

#include "collision/contacts.h"

/* These two list what an overlapping pair of hulls asks for. The separation is that of their
 * surfaces. */
void p2_note_flush(struct p2_contacts_part *part, const struct p2_pair *pair, double separation);
void p2_note_nudge(struct p2_contacts_part *part, const struct p2_pair *pair);

/* Marks just those outlines as flush that a part has listed, and nudges the listed bodies. Returns
 * whether that changes anything, since the pieces and contacts must then be found anew. */
bool p2_part_cores(struct p2_bodies *bodies, const struct p2_contacts *contacts);

/* How the corners of an outline's core differ from its points. */
struct p2_inset {
    const struct p2_outline *outline;
    const vec *points;
    double depth;    /* m; a polygon's goes to the left of its edges if positive */
    double farthest; /* m, that a corner of a polygon goes */
};

struct p2_inset p2_inset_for(const struct p2_bodies *bodies, uint32_t body);

/* As laid. The index wraps. */
vec p2_inset_corner(const struct p2_inset *inset, uint32_t index);

#endif
