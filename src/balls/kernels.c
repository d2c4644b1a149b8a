/* The kernels for any processor, and the choice between them and the wider ones. */
#include "balls/kernel_brake.h"
#include "balls/kernel_load.h"
#include "balls/kernel_pair.h"
#include "balls/kernel_press.h"
#include "balls/kernel_stride.h"

struct p2_kernels p2_choose_kernels(int lanes_wanted)
{
#ifdef P2_HAS_AVX2
    if ((lanes_wanted == 0 || lanes_wanted >= 8) && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("bmi2"))
        return p2_avx2_kernels();
#endif
    (void)lanes_wanted;
    return (struct p2_kernels){search, pair, prime, aim, press, brake, survey, stride};
}
