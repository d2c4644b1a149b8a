/* Sliders and welds, and links that are slack, have no length or end on an outline. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

#define EARTH "world 20 20 gravity=0,-9.81\n"

TEST(a_body_on_a_sloping_slider_falls_at_g_sine_and_stops_at_its_limit)
{
    phys2d_level *level = scene(EARTH "segment 4 15 6 15 mass=2 name=a\n"
                                      "slider a 4 -3 max=5 name=rail");
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "a").position.y, 15 - 0.6 * 0.6 * G / 2, 1e-5);
    CHECK_NEAR(scene_motion(level, "rail").tension, 2 * G * 0.8, 1e-3);
    scene_run(level, 3);
    CHECK_NEAR(scene_motion(level, "a").position.x, 5 + 4, 1e-5);
    CHECK_NEAR(scene_motion(level, "a").angle, 0, 1e-9);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(a_sliders_motor_lifts_with_the_force_that_is_left_over_and_its_spring_sags_by_mg_over_k)
{
    phys2d_level *level =
        scene(EARTH "ball 5 5 mass=2 name=a\nslider a 0 1 speed=9 force=21.62\n"
                    "ball 9 5 mass=2 name=b\nslider b 0 1 stiffness=200 damping=40");
    scene_run(level, 3);
    CHECK_NEAR(scene_motion(level, "a").velocity.y, 3, 1e-4);
    CHECK_NEAR(scene_motion(level, "b").position.y, 5 - 2 * G / 200, 1e-4);
}

TEST(a_bead_on_a_turning_rail_moves_out_as_the_hyperbolic_cosine)
{
    phys2d_level *level =
        scene("world 20 20\nsegment 9 10 11 10 spin=1 name=arm\n"
              "ball 11 10 radius=0.1 velocity=0,1 spin=1 name=a\nslider a arm 1 0");
    scene_run(level, 2);
    CHECK_NEAR(scene_motion(level, "a").position.x, 10 + cosh(2) * cos(2), 1e-3);
    CHECK_NEAR(scene_motion(level, "a").position.y, 10 + cosh(2) * sin(2), 1e-3);
}

TEST(two_free_bodies_on_a_sprung_slider_keep_their_energy_and_angular_momentum)
{
    phys2d_level *level =
        scene("world 1 1 walls=off\nsegment -1 0 1 0 mass=3 spin=2 name=a\n"
              "ball 1 0.5 velocity=1,2 spin=2 name=b\nslider b a 1 0 stiffness=30");
    phys2d_stats before = scene_stats(level);
    scene_run(level, 10);
    CHECK_NEAR(scene_stats(level).energy / before.energy, 1, 1e-3);
    CHECK_NEAR(scene_stats(level).angular_momentum / before.angular_momentum, 1, 1e-4);
}

TEST(a_piston_follows_its_crank_as_the_triangle_says)
{
    phys2d_level *level =
        scene(EARTH "ball 5 5 radius=1.2 name=crank\nsegment 6 5 9 5 mass=1 name=rod\n"
                    "ball 9 5 mass=5 name=piston\nhinge crank 5 5 speed=10 torque=1e4\n"
                    "hinge rod crank 6 5\nhinge rod piston 9 5\nslider piston 1 0");
    for (int i = 0; i < 120; i++) {
        scene_run(level, TICK);
        double angle = scene_motion(level, "crank").angle;
        CHECK_NEAR(scene_motion(level, "piston").position.x,
                   5 + cos(angle) + sqrt(9 - pow(sin(angle), 2)), 1e-4);
    }
    CHECK_NEAR(scene_motion(level, "crank").spin, 10, 1e-3);
}

TEST(an_elastic_ball_trades_velocities_with_a_piston_wherever_it_strikes)
{
    phys2d_level *level =
        scene("world 20 20\nsegment 9 5 9 9 mass=1 name=piston\nslider piston 1 0\n"
              "ball 7 8.5 velocity=4,0 bounce=1 friction=0 name=a");
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "piston").velocity.x, 4, 1e-9);
    CHECK_NEAR(scene_motion(level, "a").velocity.x, 0, 1e-9);
}

/* The pair has a mass of 2 and I = 2.25. At 1 m from its middle it has an inverse mass of 17/18. */
TEST(welded_discs_take_an_impact_as_one_body)
{
    phys2d_level *level = scene("world 40 40\ndefault ball bounce=1 friction=0\nball 19 20 name=a\n"
                                "ball 21 20 name=b\nweld a b\nball 21 18 velocity=0,7 name=c");
    double impulse = 2 * 7 / (1 + 17.0 / 18);
    scene_run(level, 0.3);
    CHECK_NEAR(scene_motion(level, "c").velocity.y, 7 - impulse, 1e-6);
    CHECK_NEAR(scene_motion(level, "a").spin, impulse / 2.25, 1e-3);
    CHECK_NEAR(scene_motion(level, "b").angle, scene_motion(level, "a").angle, 1e-6);
}

TEST(a_heavy_body_rebounds_through_a_light_one_by_the_restitution_whatever_its_mass)
{
    static const char *const joints[] = {"weld light heavy", "hinge light heavy 17 5",
                                         "slider light heavy 0 1"};
    for (size_t i = 0; i < 9; i++) {
        phys2d_level *level = scene("world 20 20\ndefault ball bounce=0.5 velocity=4,0\n"
                                    "ball 16 5 mass=%g name=heavy\nball 18 5 name=light\n%s",
                                    pow(1000, (double)(i % 3)), joints[i / 3]);
        CHECK_EQUAL(run_counting(level, 1, PHYS2D_IMPACT), 1);
        CHECK_NEAR(scene_motion(level, "heavy").velocity.x, -2, 1e-6);
    }
}

TEST(a_cantilever_of_welded_rods_stays_level_and_sleeps)
{
    struct text text = {0};
    say(&text, EARTH "weld r0\n");
    for (int i = 0; i < 10; i++)
        say(&text, "segment %d 9 %d 9 mass=1 name=r%d\n", 2 + i, 3 + i, i);
    for (int i = 1; i < 10; i++)
        say(&text, "weld r%d r%d\n", i, i - 1);
    phys2d_level *level = scene("%s", text.letters);
    scene_run(level, 3);
    CHECK_NEAR(scene_motion(level, "r9").position.y, 9, 1e-4);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(every_kind_of_joint_bears_what_is_under_its_strength_and_snaps_above_it)
{
    static const char *const joints[] = {"hinge a 5 9", "slider a 1 0", "weld a",
                                         "link top a from=5,20"};
    for (size_t i = 0; i < 2 * sizeof joints / sizeof *joints; i++) {
        phys2d_level *level =
            scene(EARTH "ball 5 9 name=a\n%s strength=%g name=j", joints[i / 2], i % 2 ? 9.7 : 9.9);
        CHECK_EQUAL(run_counting(level, 1, PHYS2D_SNAP), i % 2);
        CHECK_EQUAL(!phys2d_body_find(phys2d_level_world(level), "j").bits, i % 2);
        CHECK_NEAR(scene_motion(level, "a").velocity.y, i % 2 ? -G : 0, 0.25);
    }
}

TEST(a_slack_link_lets_a_ball_fall_freely_and_then_bears_its_weight)
{
    static const char *const hooks[] = {"ball 5 15 radius=0.1 fixed", "segment 4 15 6 15"};
    for (size_t i = 0; i < 2; i++) {
        phys2d_level *level =
            scene(EARTH "%s name=hook\nball 5 14 mass=2 name=a\nlink hook a length=3 slack name=l",
                  hooks[i]);
        scene_run(level, 0.5);
        CHECK_NEAR(scene_motion(level, "a").position.y, 14 - G / 8, 1e-5);
        scene_run(level, 2);
        CHECK_NEAR(scene_motion(level, "a").position.y, 12, 1e-3);
        CHECK_NEAR(scene_motion(level, "l").tension, 2 * G, 0.01);
    }
}

TEST(a_pendulum_on_a_slack_link_or_hung_from_an_outline_keeps_its_energy)
{
    static const char *const links[] = {"hook a slack", "top a from=9,15", "top a from=9,15 slack"};
    for (size_t i = 0; i < sizeof links / sizeof *links; i++) {
        phys2d_level *level = scene(
            EARTH "ball 9 15 radius=0.1 fixed name=hook\nball 12 14 name=a\nlink %s", links[i]);
        double before = scene_stats(level).energy;
        scene_run(level, 20);
        CHECK_NEAR(scene_stats(level).energy, before, 0.002 * 2 * G);
    }
}

/* It is a spring for half a period, and then flies free with the speed that it came with. */
TEST(a_slack_spring_throws_a_ball_back_and_lets_it_go)
{
    static const char *const ends[] = {"", "from=5,5"};
    for (size_t i = 0; i < 2; i++) {
        phys2d_level *level =
            scene("world 20 20\nball 5 5 fixed name=h\nball 13 5 velocity=2,0 name=a\n"
                  "link h a length=9 stiffness=100 slack %s",
                  ends[i]);
        scene_run(level, 2);
        CHECK_NEAR(scene_motion(level, "a").position.x, 14 - 2 * (1.5 - M_PI / 10), 1e-3);
        CHECK_NEAR(scene_stats(level).energy, 2, 1e-3);
    }
}

TEST(a_spring_of_no_length_makes_an_ellipse_about_its_hook)
{
    static const char *const ends[] = {"", "from=9,9"};
    for (size_t i = 0; i < 4; i++) {
        double across = i < 2 ? 0 : 2;
        phys2d_level *level =
            scene("world 20 20\nball 9 9 fixed hits=none name=h\nball 12 9 velocity=0,%g name=a\n"
                  "link h a length=0 stiffness=4 %s",
                  across, ends[i % 2]);
        scene_run(level, 5);
        CHECK_NEAR(scene_motion(level, "a").position.x, 9 + 3 * cos(10), 1e-3);
        CHECK_NEAR(scene_motion(level, "a").position.y, 9 + across / 2 * sin(10), 1e-3);
    }
}

TEST(two_links_share_the_weight_of_a_plank_by_the_law_of_the_lever)
{
    phys2d_level *level = scene(EARTH "segment 5 9 9 9 mass=3 name=p\n"
                                      "link top p from=5,20 to=5,9 name=far\n"
                                      "link top p from=8,20 to=8,9 name=near");
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "far").tension, G, 1e-3);
    CHECK_NEAR(scene_motion(level, "near").tension, 2 * G, 1e-3);
}

/* Jointed bodies do not hit each other, so the third box falls through the second onto the first.
 */
TEST(a_slider_added_between_two_boxes_of_a_stack_ends_their_contact)
{
    phys2d_level *level = scene("world 10 10 gravity=0,-9.81 sleep=off\n"
                                "default polygon mass=1 bounce=0 radius=0.02\n"
                                "polygon 4 0.02 5 0.02 5 1.02 4 1.02\n"
                                "polygon 4 1.06 5 1.06 5 2.06 4 2.06 name=second\n"
                                "polygon 4 2.1 5 2.1 5 3.1 4 3.1 name=third\n"
                                "polygon 4 3.14 5 3.14 5 4.14 4 4.14\n"
                                "at 1 slider second third 0 1");
    scene_run(level, 2);
    CHECK_NEAR(scene_motion(level, "third").position.y, 1.56, 0.01);
}

TEST(a_piston_that_just_fits_its_cylinder_pushes_a_ball_along_it)
{
    static const char *const PISTONS[] = {"3 1 1 1 filled", "3 1 1 1", "3.2 0.5 3 1 1 1 filled"};
    for (size_t i = 0; i < sizeof PISTONS / sizeof *PISTONS; i++) {
        phys2d_level *level = scene("world 20 10 gravity=0,-9.81\nchain 0.5 1 3.2 1 4 1 15 1\n"
                                    "polygon 1 0 3 0 %s mass=1 bounce=0.2 name=p\n"
                                    "slider p 1 0 speed=0.5 force=50\nball 4 0.5 radius=0.45",
                                    PISTONS[i]);
        const double start = scene_motion(level, "p").position.x;
        scene_run(level, 6);
        CHECK_NEAR(scene_motion(level, "p").position.x - start, 3, 0.02);
    }
}

TEST(a_block_that_is_welded_where_it_was_laid_on_the_floor_bears_only_the_weights)
{
    phys2d_level *level =
        scene("world 20 10 gravity=0,-9.81\npolygon 1 0 3 0 3 1 1 1 filled mass=1 name=p\n"
              "weld p strength=50\nball 2 1.5 bounce=0");
    CHECK_EQUAL(run_counting(level, 10, PHYS2D_SNAP), 0);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(a_piston_is_stopped_by_a_peg_or_a_thick_edge_on_the_line_of_its_side)
{
    static const char *const STOPS[] = {"ball 6 2 fixed", "segment 6 2 9 2 radius=0.4"};
    for (size_t i = 0; i < sizeof STOPS / sizeof *STOPS; i++) {
        phys2d_level *level =
            scene("world 20 10\npolygon 1 2 3 2 3 3 1 3 filled mass=1 velocity=3,0 name=p\n"
                  "slider p 1 0\n%s",
                  STOPS[i]);
        scene_run(level, 1.5);
        CHECK_AT_MOST(scene_motion(level, "p").velocity.x, -2);
    }
}
