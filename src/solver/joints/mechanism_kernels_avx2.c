/* The kernels of mechanisms, with four lanes. Nothing here runs unless the processor has AVX2. */
#include "solver/groups.h"

#ifdef P2_HAS_AVX2
#include "base/lanes_enable_avx2.h"

#include "solver/joints/mechanism_solver.h"

const struct p2_mechanism_kernels p2_avx2_mechanism_kernels = MECHANISM_KERNELS;
P2_END_AVX2
#endif
