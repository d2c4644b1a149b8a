/* The kernels of mechanisms in floats, with eight lanes. Nothing here runs unless the processor has
 * AVX2. */
#define P2_REALS_ARE_FLOATS
#include "solver/groups.h"

#ifdef P2_HAS_AVX2
#include "base/lanes_enable_avx2.h"

#include "solver/joints/mechanism_solver.h"

const struct p2_mechanism_kernels p2_avx2_float_mechanism_kernels = MECHANISM_KERNELS;
P2_END_AVX2
#endif
