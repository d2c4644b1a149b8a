/* Nothing here has a motor, so energy that has been lost must stay lost, however hard the jam. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

/* A squeezed contact or link gives back in the next ticks what it has stored, so a loss counts only
 * once it has lasted for three. Returns the most that came back, as a share of the first energy. */
static double share_regained(phys2d_level *level, int ticks)
{
    double first = scene_stats(level).energy, recent[] = {first, first, first};
    double lowest = first, most = 0;
    for (int tick = 0; tick < ticks; tick++) {
        scene_run(level, TICK);
        double energy = recent[tick % 3] = scene_stats(level).energy;
        most = fmax(most, energy - lowest);
        lowest = fmin(lowest, fmax(recent[0], fmax(recent[1], recent[2])));
    }
    return most / first;
}

TEST(a_heavy_cloth_that_falls_on_a_light_taut_rope_regains_no_energy)
{
    for (int i = 0; i < 20; i++) {
        phys2d_level *level = scene(
            "world 12 9 gravity=0,-9.81\nrope 4.5 3 7 3 links=8 mass=0.443 bounce=0.33 pin=both\n"
            "cloth %g 4.5 1.5 1 columns=4 rows=3 mass=17.3 bounce=0 pin=none",
            4.777 + 0.002 * i);
        CHECK_AT_MOST(share_regained(level, 60), 0.005);
    }
}

/* One rod lands and is stopped by the solver in the same substep as the other bounces. */
TEST(a_welded_pair_that_lands_on_both_ends_at_once_regains_no_energy)
{
    for (int i = 0; i < 40; i++) {
        phys2d_level *level =
            scene("world 12 9 gravity=0,-9.81\n"
                  "segment 6.622 1.5 7.5 1.5 mass=49.65 bounce=0 friction=0.756 name=a "
                  "velocity=5.61,-1.28 spin=%g\n"
                  "segment 7.5 1.5 8.378 2.378 mass=43.55 name=b\nweld a b",
                  6.8 + 0.004 * i);
        CHECK_AT_MOST(share_regained(level, 60), 0.001);
    }
}

TEST(a_weld_that_an_impact_zone_has_opened_closes_without_giving_energy)
{
    phys2d_level *level =
        scene("world 12 9 gravity=0,-9.81\ndefault polygon filled radius=0\n"
              "chain 6.906 2.094 7.5 0.906 8.094 2.094 mass=4.619 bounce=0 friction=0.647 "
              "velocity=-6.86,6.58 spin=-13.4\n"
              "polygon 9.558 0.558 11.442 0.558 11.442 1.5 9.558 1.5 mass=0.4055 bounce=0.667 "
              "friction=0.166 velocity=2.59,5.86 spin=-3.27\n"
              "polygon 3.502 3.502 5.498 3.502 5.498 4.5 3.502 4.5 mass=0.6556 bounce=1 "
              "friction=0.0554 velocity=6.29,2.55 spin=3.74\n"
              "rope 6.772 5.228 8.228 3.772 links=8 mass=0.2615 bounce=1 friction=0.864 pin=none\n"
              "segment 9.915 4.5 10.5 4.5 mass=3.59 bounce=0.667 friction=0.907 name=a "
              "velocity=6.53,-4.02 spin=10.6\n"
              "segment 10.5 4.5 11.085 5.085 mass=1.197 name=b\nweld a b");
    CHECK_AT_MOST(share_regained(level, 90), 0.005);
}
