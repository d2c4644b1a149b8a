/* Validation of the settings and bodies that a caller gives. NaN always fails. */
#ifndef P2_RANGES_H
#define P2_RANGES_H

#include "geometry/vec.h"

#include <phys2d/body.h>
#include <phys2d/world.h>

static inline bool p2_vec_within(vec value, double limit)
{
    return fabs(value.x) <= limit && fabs(value.y) <= limit;
}

/* These return the name of a field that is out of range, or NULL. */
const char *p2_settings_fault(const phys2d_settings *settings);

/* Checks the fields that the body's kind uses, but not its name or the bodies that it joins. */
const char *p2_body_fault(const phys2d_body *body);

#endif
