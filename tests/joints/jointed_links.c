/* A rigid link from a ball that has a joint. */
#include "support/probe.h"

/* A bob hangs 2 m under a trolley of 1 kg, and 0.2 m aside. */
#define TROLLEY "world 40 40 gravity=0,-9.81\nball 10 20 radius=0.2 name=a\nslider a 1 0\n"
#define BOB "ball 10.2 18 radius=0.2 mass=%d name=b\nlink a b name=rod\n"

TEST(a_heavy_bob_that_swings_from_a_light_trolley_keeps_its_energy)
{
    for (int mass = 1; mass <= 100; mass *= 10) {
        phys2d_level *level = scene(TROLLEY BOB, mass);
        const double before = scene_stats(level).energy, swing = mass * G * (hypot(2, 0.2) - 2);
        scene_run(level, 30);
        CHECK_NEAR(scene_stats(level).energy, before, 2e-3 * swing);
    }
}

TEST(a_link_from_a_trolley_bears_its_load_awake_and_asleep)
{
    phys2d_level *level = scene(TROLLEY "ball 10 18 mass=30 name=b\nlink a b name=rod");
    CHECK_NEAR(motion_after(level, 0.25, "rod").tension, 30 * G, 0.01);
    CHECK(!motion_after(level, 10, "b").awake);
    CHECK_NEAR(scene_motion(level, "rod").tension, 30 * G, 0.01);
}

/* Without gravity the bob keeps its angular momentum about the hinge. */
TEST(a_bob_that_is_reeled_in_to_half_its_distance_from_a_hinged_ball_doubles_its_speed)
{
    phys2d_level *level =
        scene("world 40 40\nball 20 20 mass=100 name=a\nhinge a 20 20\n"
              "ball 24 20 velocity=0,1 name=b\nlink a b name=rod\nat 1 set rod length=2");
    CHECK_NEAR(speed_of(motion_after(level, 6, "b")), 2, 0.01);
}

/* A link with a strength leaves the mechanism. */
TEST(a_link_that_is_given_a_strength_a_fifth_above_its_load_holds)
{
    phys2d_level *level =
        scene("world 40 40 gravity=0,-9.81 sleep=off\nball 10 20 radius=0.2 name=a\nslider a 1 0\n"
              "ball 10 18 radius=0.2 mass=10 name=b\nlink a b name=rod\nat 1 set rod strength=120");
    scene_run(level, 0.5);
    for (int tick = 0; tick < 90; tick++)
        CHECK_NEAR(motion_after(level, TICK, "rod").tension, 10 * G, 1);
}

/* Unchecked, the trolley would go 10/11 of the bob's 1 m, and as far again. */
TEST(a_bob_draws_its_trolley_up_to_a_limit_and_no_further)
{
    phys2d_level *level = scene(
        "world 40 40 gravity=0,-9.81\nball 10 20 radius=0.2 name=a\nslider a 1 0 min=-1 max=1\n"
        "ball 11 18 radius=0.2 mass=10 name=b\nlink a b");
    double furthest = 0;
    for (int tick = 0; tick < 180; tick++)
        furthest = fmax(furthest, motion_after(level, TICK, "a").position.x);
    CHECK_BETWEEN(furthest, 10.95, 11.001);
}

/* The copy has no rules, so it misses the change at tick 12. */
TEST(a_copy_of_a_crane_goes_on_with_the_same_bits_while_its_link_is_reeled_in)
{
    phys2d_level *level = scene(TROLLEY BOB "at 0.2 set rod length=1", 30);
    for (int tick = 0; tick < 240; tick++) {
        phys2d_world *copy = NULL;
        CHECK_OK(phys2d_world_copy(phys2d_level_world(level), &copy));
        CHECK_OK(phys2d_world_step(copy));
        const uint64_t hash = phys2d_world_hash(copy);
        phys2d_world_destroy(copy);
        scene_run(level, TICK);
        CHECK(tick == 12 || hash == phys2d_world_hash(phys2d_level_world(level)));
    }
    CHECK_NEAR(worst_stretch(level), 0, 1e-4);
}

TEST(a_link_from_a_trolley_still_stops_a_ball)
{
    phys2d_level *level =
        scene("world 40 40\nball 10 20 name=a\nslider a 0 1\nball 10 16 fixed name=b\nlink a b\n"
              "ball 8 18 velocity=20,0 bounce=1 name=shot");
    CHECK_AT_MOST(motion_after(level, 0.2, "shot").velocity.x, -1);
}
