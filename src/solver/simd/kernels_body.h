/* The table of kernels.h, for any number of lanes. */
#ifndef P2_SOLVER_KERNELS_BODY_H
#define P2_SOLVER_KERNELS_BODY_H

#include "solver/simd/kernel_chains.h"
#include "solver/simd/kernel_members.h"

#define KERNELS                                                                                    \
    {                                                                                              \
        MEMBER_KERNELS, CHAIN_KERNELS                                                              \
    }

#endif
