/* More edges in a curve, more links in a rope and a higher rate each bring the answer closer. */
#include "support/probe.h"

#include <stdio.h>
#include <stdlib.h>

#define PI 3.14159265358979323846

/* The share of its energy that a smooth ball of clay loses from the foot of a loop to its top. */
static double loss_in_loop(size_t edges)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-9.81 walls=off\n"
                                "ball 0 %.17g radius=0.1 velocity=11,0 bounce=0 friction=0 name=a",
                                0.1 - 2 * cos(PI / (double)edges));
    phys2d_vec *points = calloc(edges, sizeof *points);
    test_defer(free, points);
    CHECK(points);
    for (size_t i = 0; i < edges; i++) {
        double angle = 2 * PI * ((double)i + 0.5) / (double)edges;
        points[i] = (phys2d_vec){2 * sin(angle), -2 * cos(angle)};
    }
    phys2d_body loop = phys2d_body_of(PHYS2D_POLYGON);
    loop.points = points;
    loop.point_count = edges;
    CHECK_OK(phys2d_body_add(phys2d_level_world(level), &loop, NULL));
    phys2d_stats before = scene_stats(level);
    for (int tick = 0; motion_after(level, TICK, "a").position.x > 0; tick++)
        CHECK_AT_MOST(tick, 60);
    return (before.energy - scene_stats(level).energy) / before.kinetic;
}

/* Each of the n/2 corners turns the ball by 2π/n, and takes the square of that from its kinetic
 * energy. */
TEST(a_track_of_2000_edges_takes_no_more_energy_than_its_corners_do)
{
    CHECK_BETWEEN(loss_in_loop(2000), 0, 2 * PI * PI / 2000 + 0.001);
}

TEST(a_finer_track_takes_less_energy)
{
    double last = 1;
    for (size_t edges = 125; edges <= 8000; edges *= 4) {
        double loss = loss_in_loop(edges);
        CHECK_BETWEEN(loss, 0, last);
        last = loss;
    }
}

/* Its corners lie on a circle of 0.5 m, and its mass in its edges. A corner at an angle t from the
 * last takes about t² / 4 of the speed, as it does from a hoop. */
TEST(a_wheel_of_200_edges_loses_what_its_corners_take_at_any_rate)
{
    enum { EDGES = 200 };
    const double turn = 2 * PI / EDGES;
    for (int rate = 150; rate <= 1200; rate *= 2) {
        struct text text = {0};
        char points[EDGES * 24];
        size_t size = 0;
        for (int i = 0; i < EDGES; i++)
            size += (size_t)snprintf(points + size, sizeof points - size, " %.7f %.7f",
                                     3 + 0.5 * sin(i * turn), 0.55 - 0.5 * cos(i * turn));
        say(&text,
            "world 20 9 gravity=0,-9.81 rate=%d\npolygon%s mass=1 bounce=0 velocity=1,0 spin=%.9g "
            "name=a",
            rate, points, -1 / 0.55);
        const phys2d_motion end = motion_after(scene("%s", text.letters), 3, "a");
        CHECK_NEAR(end.velocity.x, exp(end.angle * turn / 4), 0.01);
    }
}

static double sag_of_rope(int links)
{
    phys2d_level *level = scene("world 12 12 gravity=0,-9.81\n"
                                "rope 2 10 10 10 length=10 pin=both links=%d name=r",
                                links);
    scene_run(level, 2);
    return 10 - motion_in_grid(level, "r", links / 2).position.y;
}

/* A catenary of length 10 and span 8 has 2a sinh(4/a) = 10, and sags by sqrt(25 + a²) - a. */
TEST(a_rope_of_more_links_hangs_closer_to_a_catenary)
{
    double a = 3;
    for (int i = 0; i < 200; i++)
        a = 4 / asinh(5 / a);
    double last = 0.2;
    for (int links = 4; links <= 64; links *= 4) {
        double error = fabs(sag_of_rope(links) - (sqrt(25 + a * a) - a));
        CHECK_AT_MOST(error, last);
        last = error / 4;
    }
}

static double kinetic_of_falling_rope(int links)
{
    phys2d_level *level =
        scene("world 24 14 gravity=0,-9.81\nrope 12 13 22 13 radius=0.005 links=%d", links);
    scene_run(level, 1);
    return scene_stats(level).kinetic;
}

TEST(a_falling_rope_converges_as_its_links_get_shorter)
{
    double coarse = kinetic_of_falling_rope(10), middle = kinetic_of_falling_rope(60),
           fine = kinetic_of_falling_rope(360);
    CHECK_AT_MOST(fabs(fine - middle), fabs(middle - coarse));
    CHECK_NEAR(fine / middle, 1, 0.02);
}

/* Runs a scene for a second at three rates, and compares the x of a body with the right one. */
static void check_converges(const char *options, const char *bodies, double right, double worst)
{
    for (int rate = 60; rate <= 6000; rate *= 10) {
        phys2d_level *level = scene("world 99 99 walls=off %s rate=%d\n%s", options, rate, bodies);
        double error = fabs(motion_after(level, 1, "a").position.x - right);
        CHECK_AT_MOST(error, worst);
        worst = fmax(error, 1e-6);
    }
    CHECK_AT_MOST(worst, 1e-5);
}

TEST(a_higher_rate_brings_a_spring_closer_to_its_cosine)
{
    check_converges("", "ball 0 0 fixed name=h\nball 5.5 0 name=a\nlink h a length=5 stiffness=400",
                    5 + 0.5 * cos(20), 0.002);
}

TEST(a_higher_rate_brings_a_fall_through_air_closer_to_its_log_cosh)
{
    check_converges("gravity=9.81,0 drag=0.5", "ball 0 0 name=a", 2 * log(cosh(sqrt(0.5 * G))),
                    0.002);
}

TEST(a_higher_rate_brings_a_ball_on_a_link_closer_to_its_circle)
{
    check_converges("", "ball 0 0 fixed name=h\nball 2 0 velocity=0,16 name=a\nlink h a",
                    2 * cos(8), 0.002);
}
