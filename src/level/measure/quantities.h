/* The one table of what can be measured. Plots, the hints in errors and measure.h all follow it,
 * and through measure.h so do both programs. */
#ifndef P2_QUANTITIES_H
#define P2_QUANTITIES_H

#include "level/span.h"

#include <phys2d/body.h>
#include <phys2d/level.h>
#include <phys2d/query.h>

/* One body, as a quantity sees it. */
struct p2_specimen {
    const phys2d_level *level;
    phys2d_id id;
    phys2d_body body;
    phys2d_motion motion;
};

struct p2_quantity {
    const char *name, *unit;
    double (*of_body)(const struct p2_specimen *specimen); /* NULL if no body has it */
    double (*of_world)(const phys2d_stats *stats);         /* NULL if the world has not */
    bool (*applies)(const phys2d_body *body);              /* NULL if every body has it */
    const char *holder;                                    /* what `applies` asks for */
    unsigned tally; /* the P2_TALLY_ bit that it needs, or 0 */
};

extern const struct p2_quantity P2_QUANTITIES[]; /* ended by one with no name */

/* NULL if there is none of that name. */
const struct p2_quantity *p2_find_quantity(struct p2_span word, bool of_world);

static inline bool p2_has_quantity(const phys2d_body *body, const struct p2_quantity *quantity)
{
    return !quantity->applies || quantity->applies(body);
}

#endif
