/* Joints under great forces, and joints that have been opened. Neither may make or take energy. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

/* J: the least and the most by which the energy differs from what it is now, over a time. */
struct drift {
    double least, most;
};

static struct drift drift_over(phys2d_level *level, double seconds)
{
    const double first = scene_stats(level).energy;
    struct drift drift = {0, 0};
    for (int tick = 0; tick < seconds / TICK; tick++) {
        scene_run(level, TICK);
        const double change = scene_stats(level).energy - first;
        drift = (struct drift){fmin(drift.least, change), fmax(drift.most, change)};
    }
    return drift;
}

/* Planks of 1 m and 1 kg, hinged to each other and to the world, under a ball. */
static phys2d_level *bridge(int planks, double sag, double mass, double drop)
{
    struct text text = {0};
    say(&text, "world 20 20 gravity=0,-9.81\nball %g %g mass=%g\n", 4.2 + planks / 2.0,
        10.55 + drop, mass);
    for (int i = 0; i < planks; i++) {
        const double from = 10 - sag * sin(M_PI * i / planks),
                     to = 10 - sag * sin(M_PI * (i + 1) / planks);
        say(&text, "segment %d %.17g %d %.17g mass=1 name=p%d\n", 4 + i, from, 5 + i, to, i);
        if (i > 0)
            say(&text, "hinge p%d p%d %d %.17g\n", i - 1, i, 4 + i, from);
    }
    return scene("%shinge p0 4 10\nhinge p%d %d 10", text.letters, planks - 1, 4 + planks);
}

TEST(a_taut_bridge_of_planks_gives_its_load_no_energy)
{
    static const double cases[][4] = {
        {3, 0, 100, 0}, {12, 0, 100, 0}, {12, 0, 100, 3.5}, {12, 0.1, 10, 3.5}, {7, 0.02, 30, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        phys2d_level *level = bridge((int)cases[i][0], cases[i][1], cases[i][2], cases[i][3]);
        CHECK_AT_MOST(drift_over(level, 3).most, 1e-3 * cases[i][2] * G);
    }
}

TEST(a_double_pendulum_keeps_its_energy_under_a_bob_of_any_mass)
{
    for (int mass = 3; mass <= 300; mass *= 10) {
        phys2d_level *level = scene("world 20 20 gravity=0,-9.81\ndefault segment mass=1\n"
                                    "segment 10 10 12 10 name=a\nsegment 12 10 14 10 name=b\nball "
                                    "14 10 mass=%d radius=0.2 name=w\n"
                                    "hinge a 10 10\nhinge a b 12 10\nweld w b",
                                    mass);
        const struct drift drift = drift_over(level, 20);
        CHECK_AT_MOST(drift.most - drift.least, 0.005 * 4 * (mass + 1) * G);
    }
}

TEST(a_rod_that_whirls_about_its_end_keeps_its_spin)
{
    phys2d_level *level = scene(
        "world 20 20\nsegment 10 10 12 10 mass=1 spin=50 velocity=0,50 name=a\nhinge a 10 10");
    scene_run(level, 30);
    CHECK_NEAR(scene_motion(level, "a").spin, 50, 50 * 1e-4);
}

TEST(a_limit_that_is_set_past_a_body_moves_it_there_and_gives_it_no_speed)
{
    phys2d_level *level =
        scene("world 20 20\nball 5 5 name=a\nslider a 1 0 name=s\nat 0.5 set s min=1\n"
              "segment 10 10 12 10 mass=1 name=b\nhinge b 10 10 min=1 max=2");
    CHECK_AT_MOST(drift_over(level, 2).most, 1e-9);
    CHECK_NEAR(scene_motion(level, "a").position.x, 6, 1e-6);
    CHECK_NEAR(scene_motion(level, "b").angle, 1, 1e-6);
}

TEST(a_weld_that_is_moved_apart_closes_at_rest_however_long_that_takes)
{
    for (int far = 5; far <= 50000; far *= 100) {
        phys2d_level *level = scene(
            "world 20 20 walls=off\nball 0 0 name=a\nball 2 0 name=b\nweld a b\nat 0 move a 0 %d",
            far);
        CHECK_AT_MOST(drift_over(level, 4).most, 1e-9);
        const phys2d_vec a = scene_motion(level, "a").position,
                         b = scene_motion(level, "b").position;
        CHECK_NEAR(hypot(a.x - b.x, a.y - b.y), 2, 1e-5);
    }
}
