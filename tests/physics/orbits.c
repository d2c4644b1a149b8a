/* Attraction, against Kepler and Newton. */
#include "support/probe.h"

#define VOID "world 100 100 walls=off attraction=1\n"
#define SUN "ball 50 50 fixed mass=100 attracts\n"

TEST(an_ellipse_closes_after_keplers_period_and_keeps_its_energy)
{
    phys2d_level *level = scene(VOID SUN "ball 60 50 radius=0.1 velocity=0,2.5 name=a");
    double axis = 1 / (2.0 / 10 - 2.5 * 2.5 / 100), period = 2 * M_PI * sqrt(pow(axis, 3) / 100);
    for (int tick = 0; tick < lround(3 * period / TICK); tick++) {
        scene_run(level, TICK);
        CHECK_NEAR(scene_stats(level).energy, 2.5 * 2.5 / 2 - 10, 1e-3);
    }
    CHECK_VEC(scene_motion(level, "a").position, 60, 50, 0.03);
}

TEST(two_attractors_pull_once_and_circle_their_centre_of_mass)
{
    phys2d_level *level = scene(VOID "ball 48 50 mass=8 velocity=0,-1 attracts name=a\n"
                                     "ball 52 50 mass=8 velocity=0,1 attracts");
    CHECK_NEAR(scene_stats(level).energy, 8 - 64.0 / 4, 1e-12);
    CHECK_VEC(motion_after(level, 5, "a").position, 50 - 2 * cos(2.5), 50 - 2 * sin(2.5), 1e-3);
    CHECK_VEC(scene_stats(level).momentum, 0, 0, 1e-12);
}

TEST(a_plain_body_pulls_on_an_attractor_and_not_on_another_plain_one)
{
    phys2d_level *level =
        scene(VOID "ball 0 0 mass=2 attracts name=a\n"
                   "segment 100 -1 100 1 mass=3 name=b\nball 100 3 mass=1e-9 name=c");
    CHECK_NEAR(motion_after(level, 1, "a").velocity.x, 3e-4, 1e-8);
    CHECK_NEAR(scene_motion(level, "b").velocity.x, -2e-4, 1e-8);
    CHECK_NEAR(scene_motion(level, "c").velocity.y, -2 * 3e-6, 1e-8);
}

TEST(a_negative_attraction_turns_its_energy_into_speed)
{
    phys2d_level *level = scene("world 100 100 walls=off attraction=-1\n" SUN "ball 52 50 name=a");
    phys2d_motion a = motion_after(level, 5, "a");
    CHECK_NEAR(a.velocity.x, sqrt(200 * (0.5 - 1 / (a.position.x - 50))), 5e-3);
}

TEST(a_ball_swings_through_an_attractor_that_it_does_not_hit_as_on_a_spring)
{
    phys2d_level *level =
        scene(VOID "ball 50 50 radius=5 mass=125 fixed attracts hits=none\nball 53 50 name=a");
    CHECK_NEAR(motion_after(level, 4, "a").position.x, 50 + 3 * cos(4), 1e-3);
}

TEST(a_ball_comes_to_rest_on_a_planet)
{
    phys2d_level *level = scene(VOID "ball 50 50 radius=5 mass=300 fixed attracts\n"
                                     "ball 42 50 bounce=0.5 name=a");
    CHECK_VEC(motion_after(level, 6, "a").position, 44.5, 50, 5e-3);
    CHECK_AT_MOST(top_speed(level), 1e-3);
}

TEST(a_smooth_ball_that_slides_round_a_planet_keeps_its_speed)
{
    phys2d_level *level = scene(VOID "ball 50 50 radius=2 mass=60 fixed attracts friction=0\n"
                                     "ball 52.5 50 velocity=0,1 name=a");
    CHECK_NEAR(speed_of(motion_after(level, 60, "a")), 1, 1e-3);
}

/* They turn as one body, so nothing slips. */
TEST(two_rough_balls_that_attraction_holds_together_keep_turning)
{
    phys2d_level *level = scene(VOID "ball 49.5 50 mass=10 attracts velocity=0,-0.5 spin=1 name=a\n"
                                     "ball 50.5 50 mass=10 velocity=0,0.5 spin=1");
    CHECK_NEAR(motion_after(level, 60, "a").spin, 1, 5e-3);
}

TEST(a_sleeper_wakes_for_an_attractor_that_comes_later)
{
    phys2d_level *level = scene(VOID "ball 60 50 name=a\nat 2 " SUN);
    CHECK(!motion_after(level, 2, "a").awake);
    CHECK_NEAR(motion_after(level, 0.1, "a").velocity.x, -0.1, 1e-4);
}

/* It starts 0.6 J above its lowest place. */
TEST(a_smooth_box_that_rocks_on_a_planet_keeps_its_energy)
{
    phys2d_level *level =
        scene("world 20 20 attraction=1\nball 10 10 radius=1 mass=100 attracts fixed\n"
              "polygon 9.2 11 11.2 11 11.2 12 9.2 12 filled mass=1 friction=0");
    scene_run(level, 1);
    const double before = scene_stats(level).energy;
    scene_run(level, 10);
    CHECK_NEAR(scene_stats(level).energy, before, 0.03);
}
