/* Many balls that only fly and bounce. */
#include "physics/probe.h"

TEST(an_elastic_gas_keeps_its_energy_under_gravity)
{
    phys2d_level *level = scene("world 20 20 gravity=0,-9.81\n" ELASTIC
                                "grid 1 1 10 10 radius=0.2 pitch=1.9 scatter=5");
    double before = scene_stats(level).energy;
    scene_run(level, 60);
    CHECK_NEAR(scene_stats(level).energy / before, 1, 1e-5);
}

TEST(a_thin_fast_gas_collides_and_keeps_its_energy)
{
    phys2d_level *level =
        scene("world 64 64\n" ELASTIC "grid 1 1 20 20 radius=0.01 pitch=3.2 scatter=1000 name=g");
    double energy = scene_stats(level).energy;
    scene_run(level, 1);
    CHECK_NEAR(scene_stats(level).energy / energy, 1, 1e-12);

    /* Each meets about 4 r v n = 4 others in a second, and so nearly all have changed speed. */
    int changed = 0;
    for (int i = 0; i < 400; i++)
        changed += fabs(speed_of(motion_in_grid(level, "g", i)) - 1000) > 1;
    CHECK_AT_LEAST(changed, 380);
}

/* A ball of radius 1/4 at 5 m/s in each square metre. */
static phys2d_level *gas(int columns, int rows, const char *more)
{
    return scene("world %d %d\n" ELASTIC "grid 0.5 0.5 %d %d radius=0.25 pitch=1 scatter=5\n%s",
                 columns, rows, columns, rows, more);
}

/* Enskog: a disc of diameter d meets 2 n d g sqrt(π kT/m) others in a second, where Henderson's
 * g = (1 - 7φ/16) / (1 - φ)² allows for the share φ of the plane that they cover. */
TEST(a_large_gas_collides_as_often_as_kinetic_theory_says)
{
    enum { SIDE = 160 };
    const double cover = M_PI / 16, heat = 5 * 5 / 2.0;
    double each = (1 - 7 * cover / 16) / ((1 - cover) * (1 - cover)) * sqrt(M_PI * heat);
    phys2d_level *level = gas(SIDE, SIDE, "");
    double energy = scene_stats(level).energy;
    scene_run(level, 0.5);
    CHECK_NEAR(run_counting(level, 0.5, PHYS2D_IMPACT) / (each * SIDE * SIDE / 4), 1, 0.03);
    CHECK_NEAR(scene_stats(level).energy / energy, 1, 1e-12);
    CHECK_AT_MOST(scene_stats(level).overlap, 1e-9);
}

/* Its rows are so long that neighbours lie tens of thousands of places apart in memory. */
TEST(no_ball_of_a_gas_in_a_long_pipe_enters_another)
{
    phys2d_level *level = gas(40000, 2, "");
    scene_run(level, 0.1);
    for (int tick = 0; tick < 3; tick++) {
        CHECK_AT_LEAST(run_counting(level, TICK, PHYS2D_IMPACT), 1000);
        CHECK_AT_MOST(scene_stats(level).overlap, 1e-9);
    }
}

/* With a sensor about, every ball has a track; without, only those that have events. */
TEST(a_sensor_changes_nothing_in_a_gas)
{
    phys2d_level *plain = gas(70, 70, ""), *watched = gas(70, 70, "ball 30 30 radius=5 sensor");
    CHECK_EQUAL(run_counting(plain, 0.5, PHYS2D_IMPACT), run_counting(watched, 0.5, PHYS2D_IMPACT));
    struct visit first = {0}, second = {0};
    while (next_body(plain, &first) && next_body(watched, &second))
        CHECK_VEC(first.motion.position, second.motion.position.x, second.motion.position.y, 1e-6);
}

TEST(a_gas_has_the_same_bits_on_any_number_of_threads)
{
    phys2d_level *levels[] = {gas(100, 100, ""), gas(100, 100, "")};
    for (int i = 0; i < 2; i++) {
        CHECK_OK(phys2d_world_set_threads(phys2d_level_world(levels[i]), 1 + 2 * i));
        scene_run(levels[i], 0.6);
    }
    CHECK(phys2d_world_hash(phys2d_level_world(levels[0])) ==
          phys2d_world_hash(phys2d_level_world(levels[1])));
}

static void check_stays_exact(phys2d_level *level)
{
    double energy = scene_stats(level).energy;
    for (int tick = 0; tick < 40; tick++) {
        scene_run(level, TICK);
        CHECK_AT_MOST(scene_stats(level).overlap, 1e-6);
        CHECK_NEAR(scene_stats(level).energy, energy, 1e-8 * energy);
    }
    CHECK_AT_MOST(40 * 4 * 400 / 2, scene_counters(level).impacts);
}

/* Balls that are struck this often have neighbour lists, which must miss nothing. */
TEST(no_impact_is_missed_in_a_dense_gas_whatever_else_is_in_it)
{
    const char *gas = ELASTIC "grid 0.56 0.56 20 20 pitch=1.12 scatter=70";
    check_stays_exact(scene("world 22.4 22.4\n%s", gas));
    check_stays_exact(scene("world 22.4 22.4 gravity=20,-50\n%s", gas));
    check_stays_exact(scene("world 22.4 22.4\n%s\nball 11.2 11.2 radius=0.05 mass=0.01\n"
                            "ball 5.6 5.6 radius=0.2 fixed\n"
                            "ball 2.24 2.24 radius=0.2 mass=9 velocity=3000,1000",
                            gas));
    check_stays_exact(
        scene("world 22.4 22.4\n%s\nsegment 11.2 3 11.2 19 mass=20 radius=0.02", gas));
}
