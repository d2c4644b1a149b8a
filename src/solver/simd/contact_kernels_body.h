/* The table of contact_kernels.h, for any number of lanes. */
#ifndef P2_CONTACT_KERNELS_BODY_H
#define P2_CONTACT_KERNELS_BODY_H

#include "solver/simd/kernel_discs.h"
#include "solver/simd/kernel_hulls.h"
#include "solver/simd/kernel_links.h"
#include "solver/simd/kernel_members.h"
#include "solver/simd/kernel_paths.h"
#include "solver/simd/kernel_points.h"

/* clang-format off */
#define KERNELS \
    {LANES, load, {prepare_discs, prepare_links, prepare_points, prepare_hulls, prepare_hulls}, \
     {solve_discs, solve_links, solve_points, solve_hulls, solve_hulls}, store, integrate, \
     {load_members, begin_members, end_members, publish_members}}
/* clang-format on */

#endif
