/* The kinds of joint. Each has its equations in the file of its name. */
#ifndef P2_JOINT_KINDS_H
#define P2_JOINT_KINDS_H

#include "solver/joints/anchored_link.h"
#include "solver/joints/hinge.h"
#include "solver/joints/slider.h"
#include "solver/joints/weld.h"

/* `out` has room for three. */
P2_INLINE struct freedom coordinates_of(uint32_t form, const struct frame *frame,
                                        struct coordinate *out)
{
    switch (p2_kind_of_form(form)) {
    case PHYS2D_HINGE:
        return hinge_coordinates(form, frame, out);
    case PHYS2D_SLIDER:
        return slider_coordinates(form, frame, out);
    case PHYS2D_WELD:
        return weld_coordinates(frame, out);
    default:
        return anchored_link_coordinates(form, frame, out);
    }
}

#endif
