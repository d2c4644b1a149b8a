/* The kernels of mechanisms in floats, for any processor. */
#define P2_REALS_ARE_FLOATS
#include "solver/joints/mechanism_solver.h"

const struct p2_mechanism_kernels p2_plain_float_mechanism_kernels = MECHANISM_KERNELS;
