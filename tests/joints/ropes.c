/* Rope and cloth, and what lands on them. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

/* y = a cosh(x/a) with a = 4 spans 8 m on a length of 8 sinh 1, and sags by 4 (cosh 1 - 1). */
TEST(a_slack_rope_hangs_as_a_catenary)
{
    phys2d_level *level = scene("world 10 10 gravity=0,-9.81 drag=0.05 sleep=off\n"
                                "rope 1 8 9 8 links=40 length=%.17g pin=both name=r",
                                8 * sinh(1));
    scene_run(level, 20);
    for (struct visit visit = {0}; next_body(level, &visit);) {
        phys2d_vec at = visit.motion.position;
        if (visit.body.kind == PHYS2D_BALL)
            CHECK_NEAR(at.y, 8 + 4 * (cosh((at.x - 5) / 4) - cosh(1)), 0.01);
    }
}

TEST(a_rope_of_one_kilogram_swings_a_tonne_with_little_stretch)
{
    phys2d_level *level = scene("world 40 30 gravity=0,-9.81\nrope 20 28 26 20 links=40 name=r\n"
                                "ball 26.6 19.2 mass=1000 name=load\nlink r.40 load");
    double least = 20;
    for (int i = 0; i < 240; i++) {
        scene_run(level, TICK);
        CHECK_AT_MOST(worst_stretch(level), 0.01);
        least = fmin(least, scene_motion(level, "load").position.x);
    }
    CHECK_NEAR(least, 20 - 6.6, 0.05);
}

TEST(a_rope_holds_a_million_times_its_mass)
{
    phys2d_level *level = scene("world 40 30 gravity=0,-9.81\nrope 20 28 20 18 name=r\n"
                                "ball 20 17 mass=1e6 name=load\nlink r.20 load");
    scene_run(level, 2);
    CHECK_NEAR(scene_motion(level, "load").position.y, 17, 0.1);
}

TEST(a_falling_rope_loses_little_until_it_cracks_and_never_gains_energy)
{
    phys2d_level *level = scene("world 20 20 gravity=0,-9.81\nrope 10 15 18 15 links=30");
    double before = scene_stats(level).energy, drop = 4 * G;
    for (int i = 0; i < 600; i++) {
        run_uncrossed(level, TICK);
        CHECK_BETWEEN(scene_stats(level).energy - before, i < 120 ? -0.02 * drop : -drop,
                      1e-3 * drop);
    }
}

TEST(a_rope_from_wall_to_wall_stops_a_shot_at_any_speed)
{
    for (int power = 1; power <= 4; power++) {
        phys2d_level *level =
            scene("world 10 20 gravity=0,-9.81\nrope 0 10 10 10 length=11 pin=both\n"
                  "ball 4.1 14 radius=0.08 mass=0.2 velocity=0,%g name=shot",
                  -pow(10, power));
        run_uncrossed(level, 2);
        CHECK_AT_LEAST(scene_motion(level, "shot").position.y, 7.5);
    }
}

TEST(a_cloth_drapes_over_a_blade_uncrossed_and_comes_to_rest)
{
    phys2d_level *level = scene("world 12 10 gravity=0,-9.81 sleep=off\nsegment 6.1 0 6.1 2\n"
                                "cloth 3 3 6 2.5 columns=13 rows=6 pin=none name=c");
    run_uncrossed(level, 4);
    CHECK_AT_MOST(scene_motion(level, "c.0.0").position.y, 1);
    scene_run(level, 12);
    CHECK_AT_MOST(worst_stretch(level), 0.01);
    CHECK_AT_MOST(top_speed(level), 0.05);
}

TEST(a_rope_dropped_on_the_ground_lies_truly_still)
{
    phys2d_level *level = scene("world 12 10 gravity=0,-9.81 sleep=off\nball 6 0.5 fixed\n"
                                "rope 3 2 9 3 links=30 pin=none");
    scene_run(level, 8);
    CHECK_AT_MOST(top_speed(level), 1e-5);
}

TEST(a_heavy_cloth_dropped_on_a_light_one_stops_trembling_and_sleeps)
{
    for (int i = 0; i < 4; i++) {
        phys2d_level *level =
            scene("world 4 9 gravity=0,-9.81\ndefault cloth columns=4 rows=3 pin=none\n"
                  "cloth 1 0.5 1.5 1\ncloth %g 2 1.5 1 mass=5",
                  1.16 + 0.1 * i);
        scene_run(level, 20);
        CHECK_EQUAL(scene_stats(level).awake, 0);
    }
}

TEST(a_heavy_ball_tears_through_a_weak_cloth)
{
    phys2d_level *level = scene("world 10 20 gravity=0,-9.81\ncloth 2 8 6 2 rows=4 strength=60\n"
                                "ball 5.1 13 mass=200 bounce=0 name=a");
    CHECK_AT_LEAST(run_counting(level, 3, PHYS2D_SNAP), 4);
    CHECK_AT_MOST(scene_motion(level, "a").position.y, 4);
}

TEST(a_box_lands_on_a_cloth_and_is_borne_by_it)
{
    phys2d_level *level = scene("world 10 10 gravity=0,-9.81\ncloth 2 4 6 1.5 rows=4\n"
                                "polygon 4.5 6 5.5 6 5.5 7 4.5 7 mass=5 bounce=0 name=box");
    run_uncrossed(level, 3);
    CHECK_BETWEEN(scene_motion(level, "box").position.y, 5.6, 6.2);
}

TEST(grains_pile_in_a_hammock_without_sinking)
{
    phys2d_level *level =
        scene("world 6 12 gravity=0,-9.81\nrope 0 5 6 5 length=8 links=24 pin=both\n"
              "grid 1 5.5 15 10 radius=0.125 mass=0.1 bounce=0.3 scatter=0.1 name=g");
    run_uncrossed(level, 5);
    CHECK_AT_MOST(scene_stats(level).overlap, 0.02);
    CHECK_AT_MOST(worst_stretch(level), 0.01);
    for (struct visit visit = {0}; next_body(level, &visit);)
        if (visit.body.kind == PHYS2D_BALL)
            CHECK_BETWEEN(visit.motion.position.y, 2, 7);
}

TEST(a_motor_that_pushes_through_a_tied_rope_stretches_it_rather_than_cross)
{
    phys2d_level *level =
        scene("world 10 99 gravity=0,-9.81\nrope 1 90 9 90 length=8.5 pin=both name=r\n"
              "chain 4 93 5.1 91 6 93 velocity=0,-10");
    run_uncrossed(level, 1);
    CHECK_AT_MOST(scene_motion(level, "r.10").position.y, 83);
}

TEST(a_paddle_stirs_a_rope_and_never_crosses_it)
{
    phys2d_level *level =
        scene("world 10 10 gravity=0,-9.81\nsegment 3.5 5 6.5 5 spin=6 radius=0.05\n"
              "rope 2 7.5 8 7.5 links=30 pin=none name=r");
    run_uncrossed(level, 1.2);
    CHECK_AT_LEAST(top_speed(level), 5);
    run_uncrossed(level, 3);
}

TEST(a_rope_tied_to_the_end_of_a_ledge_hangs_still)
{
    phys2d_level *level =
        scene("world 10 10 gravity=0,-9.81 sleep=off\nsegment 1 8 5 8 radius=0.3\n"
              "rope 5 8 5 4 name=r");
    scene_run(level, 3);
    CHECK_AT_MOST(top_speed(level), 1e-3);
    CHECK_NEAR(scene_motion(level, "r.20").position.y, 4, 0.01);
}
