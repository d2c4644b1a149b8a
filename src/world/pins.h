/* Bodies that joints hold together for good, though no one joint has both. They would overlap for
 * ever, so they do not hit each other.
 *
 * Hinges that meet at one point of a body are one pin, which holds each of their bodies that covers
 * that point. Welds with no strength that share a body are one pin too. All that is fixed counts as
 * one body. */
#ifndef P2_PINS_H
#define P2_PINS_H

#include "world/world.h"

/* One end of a joint. Its point is in the frame of its body, in steps of a fine grid. */
struct p2_pin_end {
    uint32_t body, kind;
    vec point;
    uint32_t joint;
};

struct p2_pinning {
    uint32_t
        pins[2];   /* of a joint: the number of the pin that holds its a, and its b, or P2_NONE */
    uint32_t bits; /* of a ball or outline: one for each of its pins, modulo 32 */
};

/* clang-format off */
#define P2_PINS_ARRAYS(X) \
    X(P2_ARRAY(struct p2_pinning), of_slot) /* empty if no pin of several joints holds two bodies */ \
    X(P2_ARRAY(struct p2_pin_end), ends) /* this and the rest are working memory */ \
    X(p2_indices, parents) /* by joint, for union-find */ \
    X(p2_indices, holders) /* by joint: a body that its pin holds */
/* clang-format on */

struct p2_pins {
    P2_DECLARE_ARRAYS(P2_PINS_ARRAYS)
};

/* The result holds until a body is added, changed or removed. False if out of memory. */
bool p2_find_pins(struct p2_pins *pins, const phys2d_world *world);

void p2_pins_free(struct p2_pins *pins);

/* For p2_share_pin alone. */
bool p2_search_pins(const struct p2_pins *pins, const phys2d_world *world, uint32_t a, uint32_t b);

/* Whether one pin holds the bodies of two slots. */
static inline bool p2_share_pin(const struct p2_pins *pins, const phys2d_world *world, uint32_t a,
                                uint32_t b)
{
    return pins->of_slot.count > 0 && (pins->of_slot.at[a].bits & pins->of_slot.at[b].bits) &&
           p2_search_pins(pins, world, a, b);
}

#endif
