/* The kernels of mechanisms, for any processor. */
#include "solver/joints/mechanism_solver.h"

const struct p2_mechanism_kernels p2_plain_mechanism_kernels = MECHANISM_KERNELS;
