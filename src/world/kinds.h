/* Which kinds of body join others, and have no mass or surface of their own. */
#ifndef P2_KINDS_H
#define P2_KINDS_H

#include <phys2d/body.h>

#include <stdbool.h>

/* The kind in the slot of a link that ends on an outline, or off a ball's centre. The world holds
 * it among its joints, and reports it as a PHYS2D_LINK. */
enum { P2_ANCHORED_LINK = 100 };

/* In a whole circle. They keep within 0.008% of its radius from it. */
enum { P2_ARC_CHORDS = 256 };

/* True for the kinds that the world holds among its joints. */
static inline bool p2_is_joint(int64_t kind)
{
    return (kind >= PHYS2D_HINGE && kind <= PHYS2D_WELD) || kind == P2_ANCHORED_LINK;
}

static inline bool p2_joins(int64_t kind)
{
    return kind == PHYS2D_LINK || p2_is_joint(kind);
}

#endif
