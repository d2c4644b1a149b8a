/* Ropes and wheels that are mounted within another body. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>
#include <stdio.h>

#define ROOM "world 16 9 gravity=0,-9.81\n"
#define WEIGHT "ball 11 8 mass=5 name=w\nrope 8 8 11 8 name=r\n"

static const char *const MOUNTS[] = {
    WEIGHT "hinge r.20 w 11 8",
    WEIGHT "weld w r.20",
    "ball 11 8 mass=5 name=w\nrope 8 8 10.9 8 name=r\nlink r.20 w",
    "ball 8 8 fixed\nrope 8 8 11 8",
    "ball 8 8 fixed\nrope 8 8 11 8 pin=none name=r\nhinge r.0 8 8",
    "ball 8 8 fixed name=peg\nrope 8.2 8 11 8 pin=none name=r\nlink peg r.0",
    "ball 4 6 fixed\nball 12 6 fixed\nrope 4 6 12 6 pin=both length=9",
    "segment 4 8 12 8 radius=0.2\nrope 8 8 11 5",
    "segment 3 8 12 8 radius=0.3\ncloth 4 4 6 4 pin=top\nball 1 5 velocity=9,2",
    "rope 4 2 4 6 name=a\nrope 4 6 8 6 pin=end name=b\nhinge a.20 b.0 4 6",
    "ball 8 5 mass=5 name=w\nrope 5 8 8 5 name=a\nrope 11 8 8 5 length=5 name=b\n"
    "weld a.20 w\nweld b.20 w",
    "segment 8 6 12 6 mass=3 velocity=3,0 name=w\nrope 8 8 8 6 name=a\nrope 12 8 12 6 name=b\n"
    "hinge a.20 w 8 6\nhinge b.20 w 12 6",
    "polygon 10 5 11 5 11 6 10 6 filled mass=5 name=w\nrope 8 8 10 6 name=r\nhinge r.20 w 10 6"};

TEST(a_rope_that_is_mounted_within_a_body_neither_jams_nor_gains_energy)
{
    for (size_t i = 0; i < sizeof MOUNTS / sizeof *MOUNTS; i++) {
        printf("%s\n", MOUNTS[i]);
        phys2d_level *level = scene(ROOM "%s", MOUNTS[i]);
        const double before = scene_stats(level).energy;
        for (int k = 0; k < 30; k++) {
            run_uncrossed(level, 0.1);
            CHECK_AT_MOST(scene_stats(level).energy, before * 1.001);
            CHECK_AT_MOST(worst_stretch(level), 0.05);
        }
        CHECK_EQUAL(scene_counters(level).impact_zones, 0);
    }
}

/* A pendulum of 3 m that is let go 0.1 rad out has a period of 2 pi sqrt(3 / g) (1 + 0.01 / 16). */
TEST(a_light_rope_from_the_centre_of_a_peg_to_that_of_a_weight_is_a_pendulum)
{
    const double x = 8 + 3 * sin(0.1), y = 8 - 3 * cos(0.1);
    phys2d_level *level =
        scene(ROOM "ball 8 8 fixed\nball %.17g %.17g mass=20 name=w\n"
                   "rope 8 8 %.17g %.17g mass=0.1 name=r\nhinge r.20 w %.17g %.17g",
              x, y, x, y, x, y);
    for (int tick = 1; tick <= 240; tick++) {
        scene_run(level, TICK);
        CHECK_NEAR(scene_motion(level, "w").position.x,
                   8 + (x - 8) * cos(tick * TICK * sqrt(G / 3) / (1 + 0.01 / 16)), 0.005);
    }
}

TEST(the_rest_of_a_mounted_rope_still_hits_the_body)
{
    phys2d_level *level = scene(ROOM "ball 8 1 radius=1 fixed\nrope 8 1 8 7 links=30 name=r\n"
                                     "at 0 kick r.30 0.05 0");
    for (int tick = 0; tick < 240; tick++) {
        scene_run(level, TICK);
        for (int knot = 6; knot <= 30; knot++) {
            char name[16];
            (void)snprintf(name, sizeof name, "r.%d", knot);
            const phys2d_vec at = scene_motion(level, name).position;
            CHECK_AT_LEAST(hypot(at.x - 8, at.y - 1), 1);
        }
    }
}

/* The knots within it ease it downwards, so it falls at least as far as it would freely. */
TEST(a_weight_that_is_let_go_from_its_rope_falls_clear_of_it)
{
    phys2d_level *level = scene(ROOM "ball 8 5 mass=5 name=w\nrope 8 8 8 5 name=r\n"
                                     "hinge r.20 w 8 5 name=h\nat 1 remove h");
    const double before = scene_stats(level).energy;
    scene_run(level, 1.8);
    CHECK_AT_MOST(scene_motion(level, "w").position.y, 5 - G * 0.8 * 0.8 / 2);
    CHECK_NEAR(scene_stats(level).overlap, 0, 0.01);
    CHECK_AT_MOST(scene_stats(level).energy, before * 1.01);
}

/* The ball and the knots must all go to one side of the beam. */
TEST(a_rope_and_its_weight_that_are_laid_along_a_beam_come_to_rest_on_it)
{
    phys2d_level *level = scene(ROOM "segment 2 8 14 8\n" WEIGHT "hinge r.20 w 11 8");
    run_uncrossed(level, 5);
    CHECK_NEAR(scene_motion(level, "w").position.y, 8.5, 0.01);
    CHECK_AT_MOST(scene_stats(level).kinetic, 0.5);
}

TEST(a_wheel_that_is_hinged_to_the_world_on_top_of_a_stand_turns_freely)
{
    static const char *const stands[] = {"polygon 6 0 10 0 8 6 filled", "chain 6 0 8 6 10 0",
                                         "polygon 2 0 8 0 8 6 2 6"};
    for (size_t i = 0; i < 3; i++) {
        phys2d_level *level =
            scene(ROOM "%s\nball 8 6 radius=2 spin=3 name=a\nhinge a 8 6", stands[i]);
        scene_run(level, 2);
        CHECK_NEAR(scene_motion(level, "a").spin, 3, 1e-6);
    }
}

TEST(what_can_get_clear_of_the_body_that_it_is_tied_to_does_not_sink_into_it)
{
    phys2d_level *level = scene(ROOM "ball 3 0 radius=0.05 fixed name=stake\nball 3.1 0.6 name=b\n"
                                     "link stake b\n"
                                     "segment 6 2 14 2 radius=0.5\nrope 8 2.5 11 2.6 name=r");
    scene_run(level, 6);
    CHECK_NEAR(scene_motion(level, "b").position.y, 0.5, 1e-3);
    CHECK_NEAR(scene_motion(level, "r.1").position.y, 2.55, 1e-3);
}

TEST(a_load_that_is_hinged_at_its_edge_falls_when_the_hinge_is_removed)
{
    static const char *const loads[] = {"segment 7 5 9 5", "polygon 7 4 9 4 9 5 7 5",
                                        "polygon 7 4 9 4 9 5 7 5 filled"};
    for (size_t i = 0; i < 15; i++) {
        const size_t place = i / 3;
        phys2d_level *level = scene(ROOM "%s mass=1 bounce=0 name=w\nrope %g 8 8 5 name=r\n"
                                         "hinge r.20 w 8 5 name=j\nat 1 remove j",
                                    loads[i % 3], 7 + 0.5 * (double)place);
        scene_run(level, 3);
        CHECK_AT_MOST(scene_motion(level, "w").position.y, 1.2);
        CHECK_EQUAL(scene_stats(level).crossings, 0);
    }
}

/* The cam's centre stops 0.5 m from the arc's end, which is 0.8 m from the hinge at an angle of 5.
 */
TEST(a_cam_that_is_hinged_at_the_centre_of_an_arc_stops_on_it)
{
    phys2d_level *level = scene(ROOM "arc 5 5 0.8 4.4 5\nball 5.4 5 bounce=0 name=b\n"
                                     "hinge b 5 5 damping=0.2");
    scene_run(level, 8);
    const phys2d_vec at = scene_motion(level, "b").position;
    CHECK_NEAR(hypot(at.x - 5 - 0.8 * cos(5), at.y - 5 - 0.8 * sin(5)), 0.5, 1e-3);
}
