/* Bodies that joints hold together, though no one joint has both. They would go on overlapping, so
 * they do not hit each other.
 *
 * Welds that share a body are one pin, which holds all their bodies. Hinges that meet at one point
 * of a body, or of what is fixed, are one pin too. It holds each body that covers that point, if
 * the body is one of theirs or is welded to one. */
#ifndef P2_PINS_H
#define P2_PINS_H

#include "world/world.h"

/* One end of a hinge. Its point is in the frame of its body, in steps of a fine grid. */
struct p2_hinge_end {
    uint32_t body, joint;
    vec point;
};

struct p2_hold {
    uint32_t body, pin;
};

/* The holds on the body in a slot. */
struct p2_holds {
    uint32_t first;
    uint32_t bits; /* one for each of their pins, modulo 32 */
};

/* clang-format off */
#define P2_PINS_ARRAYS(X) \
    X(P2_ARRAY(struct p2_hold), holds) /* by body and then by pin */ \
    X(P2_ARRAY(struct p2_holds), of_slot) /* empty if only single joints hold bodies together */ \
    X(P2_ARRAY(struct p2_hinge_end), ends) /* this and the rest are working memory */ \
    X(p2_indices, parents) /* by slot, for union-find over hinges and over welded bodies */ \
    X(p2_indices, rings) /* by slot: the next hinge of the same pin, or the next body welded to it */
/* clang-format on */

struct p2_pins {
    P2_DECLARE_ARRAYS(P2_PINS_ARRAYS)
};

/* The result holds until a body is added, changed or removed, or a joint snaps. False if out of
 * memory. */
bool p2_find_pins(struct p2_pins *pins, const phys2d_world *world);

void p2_pins_free(struct p2_pins *pins);

/* For p2_share_pin alone. */
bool p2_search_pins(const struct p2_pins *pins, uint32_t a, uint32_t b);

static inline bool p2_is_in_pin(const struct p2_pins *pins, uint32_t slot)
{
    return pins->of_slot.count > 0 && pins->of_slot.at[slot].bits;
}

/* Whether one pin holds the bodies of two slots. It may leave out two that one joint has. */
static inline bool p2_share_pin(const struct p2_pins *pins, uint32_t a, uint32_t b)
{
    return pins->of_slot.count > 0 && (pins->of_slot.at[a].bits & pins->of_slot.at[b].bits) &&
           p2_search_pins(pins, a, b);
}

/* Whether a joint or a pin keeps the bodies of two slots from hitting each other. */
bool p2_are_held_together(const phys2d_world *world, const struct p2_pins *pins, uint32_t a,
                          uint32_t b);

#endif
