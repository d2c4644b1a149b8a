/* The initial shape of a slack rope. */
#ifndef P2_CATENARY_H
#define P2_CATENARY_H

#include "geometry/vec.h"

/* Stores the links + 1 knots of a slack rope from knots[0] to knots[links], which are
 * given, each `spacing` from the next. It hangs along `down`, or bows toward `inward` if it cannot.
 */
void p2_catenary(vec *knots, size_t links, double spacing, vec down, vec inward);

#endif
