/* Squeezed balls keep their shape, and overlapping ones ease apart. */
#include "support/probe.h"
#include "support/random.h"

#define MAX_OVERLAP 0.02 /* of a radius */

/* Grains of one radius, laid in staggered rows in a bin whose lower left corner is at `corner`. */
static phys2d_level *pile(double radius, double corner, int columns, int rows, const char *options)
{
    struct text text = {0};
    double pitch = 2.1 * radius, left = corner, right = corner + (columns + 0.6) * pitch;
    double top = corner + 3 * rows * pitch;
    say(&text, "world 9 9 walls=off gravity=0,-9.81\ndefault grid %s", options);
    say(&text, "polygon %.17g %.17g %.17g %.17g %.17g %.17g %.17g %.17g", left, top, left, corner,
        right, corner, right, top);
    for (int row = 0; row < rows; row++)
        say(&text, "grid %.17g %.17g %d 1 radius=%g pitch=%g scatter=%g seed=%d",
            left + (row % 2 ? 1.05 : 0.55) * pitch, corner + (0.5 + 0.9 * row) * pitch, columns,
            radius, pitch, 0.1 * sqrt(radius), row + 1);
    return scene("%s", text.letters);
}

static void check_settles(phys2d_level *level, double seconds)
{
    scene_run(level, seconds);
    CHECK_AT_MOST(scene_stats(level).overlap, MAX_OVERLAP);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(a_pile_a_hundred_deep_rests_without_sinking)
{
    check_settles(pile(0.5, 0, 10, 100, "bounce=0.3"), 30);
}

TEST(a_pile_rests_at_any_size)
{
    check_settles(pile(0.005, 0, 8, 12, "bounce=0.3 mass=1e-4"), 5);
    check_settles(pile(50, 0, 8, 12, "bounce=0.3 mass=1e8"), 150);
}

TEST(a_pile_rests_far_from_the_origin)
{
    check_settles(pile(0.5, 9e6, 8, 12, "bounce=0.3"), 20);
}

TEST(a_pile_of_very_bouncy_balls_settles)
{
    check_settles(pile(0.5, 0, 8, 12, "bounce=0.98"), 40);
}

TEST(a_light_ball_bears_a_thousand_times_its_mass)
{
    phys2d_level *level =
        scene("world 9 9 gravity=0,-9.81\nball 4 0.5\nball 4 1.5 mass=1000 name=a");
    check_settles(level, 5);
    CHECK_VEC(scene_motion(level, "a").position, 4, 1.5, 2 * 0.5 * MAX_OVERLAP);
}

/* Without rolling resistance, a grain could roll to and fro in a hollow for ever. */
TEST(a_bed_of_grains_bears_a_ball_of_a_thousand_times_their_mass)
{
    phys2d_level *level = pile(0.5, 0, 8, 5, "bounce=0.3 rolling=0.01");
    CHECK_OK(
        phys2d_level_act(level, "ball 4.5 7 radius=1.5 mass=1000 bounce=0.3", NULL, NULL, NULL));
    check_settles(level, 20);
}

TEST(a_pile_that_may_not_sleep_does_not_jitter)
{
    phys2d_level *level = scene("world 10 40 gravity=0,-9.81 sleep=off\n"
                                "grid 0.7 0.6 8 15 scatter=1 bounce=0.3 rolling=0.02");
    scene_run(level, 20);
    for (int tick = 0; tick < 60; tick++) {
        scene_run(level, TICK);
        CHECK_AT_MOST(top_speed(level), 1e-3);
    }
}

static void check_eases_apart(phys2d_level *level, double seconds)
{
    for (long ticks = lround(seconds / TICK); ticks > 0; ticks--) {
        scene_run(level, TICK);
        CHECK_AT_MOST(top_speed(level), 1e-9);
    }
    CHECK_AT_MOST(scene_stats(level).overlap, MAX_OVERLAP);
}

TEST(balls_laid_overlapping_ease_apart_and_gain_no_speed)
{
    check_eases_apart(scene(SPACE "grid 0 0 6 6 pitch=0.6"), 10);
}

TEST(balls_laid_on_one_spot_ease_apart_and_gain_no_speed)
{
    struct text text = {0};
    for (int i = 0; i < 30; i++)
        say(&text, "ball 5 5");
    check_eases_apart(scene(SPACE "%s", text.letters), 10);
}

TEST(a_ball_laid_in_a_segment_eases_out_on_the_side_of_its_centre)
{
    phys2d_level *level = scene(SPACE "segment -5 0 5 0\nball 0 -0.001 name=a");
    check_eases_apart(level, 3);
    CHECK_VEC(scene_motion(level, "a").position, 0, -0.5, 0.5 * MAX_OVERLAP);
}

TEST(an_over_full_box_holds_its_balls_and_stays_calm)
{
    phys2d_level *level = scene("world 5 5 gravity=0,-9.81\ngrid 0.4 0.4 8 8 pitch=0.6");
    run_confined(level, 5);
    CHECK_AT_MOST(top_speed(level), sqrt(2 * G * 5));
}

/* Three equal discs stand if the friction between them is over tan 15°, which is 0.268. */
TEST(a_pyramid_of_three_stands_only_with_enough_friction)
{
    const char *pyramid = "ball 9.5 0.5\nball 10.5 0.5\nball 10 1.3660254038 name=top_ball";
    const char *world = "world 20 9 gravity=0,-9.81\ndefault ball bounce=0 friction=";
    phys2d_level *rough = scene("%s%g\n%s", world, sqrt(0.3), pyramid);
    phys2d_level *smooth = scene("%s%g\n%s", world, sqrt(0.24), pyramid);
    CHECK_NEAR(motion_after(rough, 10, "top_ball").position.y, 0.5 + sqrt(0.75), 1e-3);
    CHECK_NEAR(motion_after(smooth, 10, "top_ball").position.y, 0.5, 1e-3);
}

TEST(a_giant_rests_on_a_bed_of_dust)
{
    check_settles(scene("world 4.2 20 gravity=0,-9.81\nball 2.1 3 radius=2 mass=16\n"
                        "grid 0.1 0.1 36 6 radius=0.05 mass=0.01 scatter=0.2 bounce=0.3 "
                        "rolling=0.01"),
                  20);
}

TEST(a_ball_dropped_into_a_narrow_wedge_rests_there)
{
    for (int width = 1; width <= 3; width++)
        check_settles(scene("world 20 20 gravity=0,-9.81\nchain %g 19 10 1 %g 19\n"
                            "ball 10 18.5 radius=0.3 friction=0",
                            10 - 0.6 * width, 10 + 0.6 * width),
                      30);
}

/* It touches the wall at x = 0.3, and the peg with its centre 0.45 from the peg's. */
TEST(a_ball_that_bounces_between_a_wall_and_a_peg_sinks_into_neither)
{
    for (int rate = 60; rate <= 120; rate *= 2) {
        phys2d_level *level =
            scene("world 12 15 gravity=0,-9.81 rate=%d\n"
                  "ball 0.6 3.6 radius=0.15 fixed\nball 0.3 4.09 radius=0.3 name=a",
                  rate);
        CHECK_VEC(motion_after(level, 6, "a").position, 0.3, 3.6 + sqrt(0.45 * 0.45 - 0.3 * 0.3),
                  2e-3);
        CHECK_EQUAL(scene_stats(level).awake, 0);
    }
}

/* It ends where it touches both, unless it has hopped over the peg. About one in 200 goes on
 * rattling, as phys2d(7) says. */
TEST(a_ball_that_bounces_between_a_wall_and_a_peg_nearly_always_comes_to_rest)
{
    struct random random = {1};
    int lodged = 0, restless = 0;
    for (int round = 0; round < 60; round++) {
        const double radius = random_between(&random, 0.1, 1),
                     peg = radius * random_between(&random, 0.2, 1.5),
                     across = (radius + peg) * random_between(&random, 0.2, 0.95);
        phys2d_level *level =
            scene("world 12 15 gravity=0,-9.81 rate=%d\n"
                  "ball %.9f 4 radius=%.9f fixed\nball %.9f %.9f radius=%.9f friction=1 name=a",
                  30 << round % 3, radius + across, peg, 1.05 * radius, 4.2 + radius + peg, radius);
        const phys2d_vec end = motion_after(level, 15, "a").position;
        if (end.y < 2)
            continue;
        lodged++;
        CHECK_VEC(end, radius, 4 + sqrt((radius + peg) * (radius + peg) - across * across),
                  0.01 * radius);
        restless += scene_stats(level).awake > 0;
    }
    CHECK_AT_LEAST(lodged, 45);
    CHECK_AT_MOST(restless, 1);
}

/* The grains land at about 20 m/s with a restitution of 0.09, and lose more among themselves. */
TEST(a_large_pile_lands_without_bouncing_as_a_whole)
{
    phys2d_level *level =
        scene("world 40 110 gravity=0,-9.81\ngrid 0.7 0.6 30 80 pitch=1.3 scatter=1 bounce=0.3");
    scene_run(level, 4.5);
    for (int i = 0; i < 10; i++) {
        scene_run(level, 0.25);
        CHECK_AT_MOST(scene_stats(level).momentum.y / 2400, 0.5);
    }
}

/* Grains of 1 kg and of mixed sizes, on a loose lattice in a bin. */
static phys2d_level *mixed_grains(int columns, int rows, double friction, uint64_t seed)
{
    phys2d_level *level =
        scene("world %g %g gravity=0,-9.81 sleep=off", 0.65 * columns + 0.4, 0.65 * rows + 4);
    struct random random = {seed};
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            phys2d_body grain = phys2d_body_of(PHYS2D_BALL);
            grain.position =
                (phys2d_vec){0.65 * column + random_between(&random, 0.48, 0.52), 0.65 * row + 0.5};
            grain.radius = random_between(&random, 0.2, 0.3);
            grain.bounce = 0.3;
            grain.friction = friction;
            CHECK_OK(phys2d_body_add(phys2d_level_world(level), &grain, NULL));
        }
    }
    return level;
}

/* The last grains land at 23 m/s, two layers to a tick. A contact gives way by that speed times a
 * substep, which at the least is a twelfth of a tick: 16% of the smallest radius. */
TEST(a_dense_shower_lands_with_no_more_overlap_than_its_speed_squeezes)
{
    phys2d_level *level = mixed_grains(40, 120, 0.6, 1);
    double worst = 0;
    for (int tick = 0; tick < 170; tick++) {
        scene_run(level, TICK);
        worst = fmax(worst, scene_stats(level).overlap);
    }
    CHECK_AT_MOST(worst, 23 * TICK / 12 / 0.2);
}

/* The slowest rebound from a pile is 1.25 sqrt(g r). The drops differ in where the last tick before
 * the impact ends. */
TEST(a_ball_that_is_just_fast_enough_bounces_on_a_large_pile)
{
    for (int i = 0; i < 12; i++) {
        const double bounce = 0.5 * 0.9, speed = (1.02 + 0.01 * i) * 1.25 * sqrt(G * 0.25) / bounce;
        phys2d_level *level =
            scene("world 6 12 gravity=0,-9.81 sleep=off\n"
                  "grid 0.25 0.25 12 11 radius=0.25 pitch=0.5 mass=1000 bounce=0.9\n"
                  "ball 2.75 %.17g radius=0.25 mass=0.01 bounce=0.5 name=b",
                  5.75 + speed * speed / (2 * G));
        scene_run(level, speed / G + 2 * TICK);
        const phys2d_motion after = scene_motion(level, "b");
        CHECK_NEAR(sqrt(after.velocity.y * after.velocity.y + 2 * G * (after.position.y - 5.75)),
                   bounce * speed, 0.01 * speed);
    }
}

/* Gravity leans the ball on the wall, so that their contact bears a load when it is flung. */
TEST(a_ball_on_a_large_pile_bounces_off_the_wall_that_it_leans_on)
{
    for (int speed = 4; speed <= 20; speed += 8) {
        phys2d_level *level =
            scene("world 3 12 gravity=-1,-9.81 sleep=off\n"
                  "grid 0.25 0.25 6 20 radius=0.25 pitch=0.5 mass=1000 bounce=0 friction=1\n"
                  "ball 0.25 10.25 radius=0.25 mass=0.01 bounce=0.8 friction=0 name=a\n"
                  "at 0.2 set a velocity=%d,0",
                  -speed);
        CHECK_NEAR(motion_after(level, 0.2 + TICK, "a").velocity.x, 0.8 * speed - TICK, 1e-3);
    }
}

/* When the lift stops, the 200 grains fly on as one and come down again 0.4 s later. */
TEST(a_large_pile_rides_a_lift_and_is_thrown_when_it_stops)
{
    phys2d_level *level =
        scene("world 9 9 walls=off gravity=0,-9.81 sleep=off\n"
              "chain 0 9 0 0 12.6 0 12.6 9 friction=0 name=lift\n"
              "grid 0.5 0.3 20 10 radius=0.25 pitch=0.6 scatter=1 bounce=0.3 rolling=0.02\n"
              "at 5 set lift velocity=0,1\nat 6 set lift velocity=0,2\n"
              "at 9 set lift velocity=0,0");
    scene_run(level, 9);
    CHECK_NEAR(scene_stats(level).momentum.y / 200, 2, 1e-3);
    CHECK_AT_MOST(scene_stats(level).overlap, MAX_OVERLAP);
    scene_run(level, 0.3);
    CHECK_NEAR(scene_stats(level).momentum.y / 200, 2 - 0.3 * G, 0.05);
    scene_run(level, 3);
    CHECK_NEAR(scene_stats(level).momentum.y / 200, 0, 1e-3);
    CHECK_AT_MOST(scene_stats(level).overlap, MAX_OVERLAP);
}

/* A ram comes down on one ball at 0.5 m/s, and meets it at 50 moments in the 31st tick. */
TEST(a_slow_blow_on_a_pile_is_reported_once_wherever_the_tick_ends)
{
    const int sides[] = {2, 3, 12};
    for (size_t k = 0; k < 3; k++) {
        for (int i = 0; i < 50; i++) {
            const int side = sides[k];
            const double height = 0.4 * side + 0.5 * TICK * (30 + i / 50.0);
            phys2d_level *level = scene("world %g 8 gravity=0,-9.81\n"
                                        "grid 0.2 0.2 %d %d radius=0.2 pitch=0.4 bounce=0.3\n"
                                        "segment 0.1 %.17g 0.3 %.17g velocity=0,-0.5 name=ram",
                                        0.4 * side, side, side, height, height);
            CHECK_EQUAL(run_counting_on(level, 33 * TICK, PHYS2D_IMPACT, "ram"), 1);
        }
    }
}

/* They fly at each other with 5 cm to spare over the clay, and fall less than 3 cm. */
TEST(two_balls_that_skim_a_large_pile_bounce_off_each_other)
{
    for (int i = 0; i < 8; i++) {
        phys2d_level *level = scene("world 12 4 gravity=0,-9.81 sleep=off\n"
                                    "grid 0.1 0.1 60 3 radius=0.1 pitch=0.2 bounce=0\n"
                                    "ball %g 0.95 radius=0.3 bounce=0.9 velocity=10,0 name=a\n"
                                    "ball 6.7 0.95 radius=0.3 bounce=0.9 velocity=-10,0",
                                    5.3 - 0.04 * i);
        scene_run(level, 4 * TICK);
        CHECK_NEAR(scene_motion(level, "a").velocity.x, -0.9 * 0.9 * 10, 1e-6);
    }
}

/* A block of clay flies sideways, and just above it an elastic ball strikes one of bounce 0.3. */
TEST(a_large_pile_in_flight_takes_no_bounce_from_what_flies_beside_it)
{
    for (int speed = 0; speed <= 20; speed += 20) {
        phys2d_level *level =
            scene("world 9 9 walls=off gravity=0,-9.81\n"
                  "grid 0.1 0.1 30 5 radius=0.1 pitch=0.2 bounce=0 velocity=%d,0\n"
                  "ball 3 1.16 radius=0.1 bounce=0.3 friction=0 velocity=%d,0\n"
                  "ball 2.68 1.16 radius=0.1 bounce=1 friction=0 velocity=%d,0 name=a",
                  speed, speed, speed + 2);
        scene_run(level, 6 * TICK);
        CHECK_NEAR(scene_motion(level, "a").velocity.x - speed, 2 * (1 - 0.3) / 2, 1e-6);
    }
}

/* The root mean square speed of that many such grains, averaged over the next two seconds. */
static double mean_speed(phys2d_level *level, int grains)
{
    double speed = 0;
    for (int i = 0; i < 8; i++) {
        scene_run(level, 0.25);
        speed += sqrt(2 * scene_stats(level).kinetic / grains) / 8;
    }
    return speed;
}

/* Grains that creep would let chains of force collapse long after they have landed. One such pile
 * in ten still has a late slip, so two of three must be at rest. */
TEST(a_large_pile_of_mixed_grains_stays_at_rest_once_it_has_settled)
{
    int resting = 0;
    for (uint64_t seed = 1; seed <= 3 && resting < 2; seed++) {
        phys2d_level *level = mixed_grains(40, 120, 0.6, seed);
        scene_run(level, 16);
        resting += mean_speed(level, 40 * 120) <= 1e-3;
        CHECK_AT_MOST(scene_stats(level).overlap, 0.01);
    }
    CHECK_EQUAL(resting, 2);
}

/* It lands at some 30 m/s, and no friction damps it. */
TEST(a_smooth_pile_two_hundred_deep_does_not_heave)
{
    phys2d_level *level = mixed_grains(14, 200, 0, 1);
    scene_run(level, 10);
    CHECK_AT_MOST(mean_speed(level, 14 * 200), 0.1);
    CHECK_AT_MOST(scene_stats(level).overlap, 0.03);
}

/* Balls that touch and bear nothing are no pile, however many they are. */
TEST(a_large_rack_is_broken_with_its_bounce)
{
    phys2d_level *level = scene("world 60 60\ndefault ball bounce=0.9999 friction=0\n"
                                "grid 20 20 20 20 pitch=1\nball 15 29.6 velocity=20,0");
    scene_run(level, 0.5);
    CHECK_AT_MOST(0.95 * 200, scene_stats(level).energy);
}

TEST(grains_that_a_ram_has_packed_on_a_table_ease_apart_and_sleep)
{
    phys2d_level *level =
        scene("world 12 6 floor=0.5\ndefault ball bounce=0.3\n"
              "grid 3 0.5 12 9 radius=0.25 pitch=0.6 scatter=1\n"
              "segment 2 0.1 2 5.9 mass=10 name=ram\nslider ram 1 0 speed=3 force=2000");
    scene_run(level, 15);
    CHECK_AT_MOST(scene_stats(level).overlap, 0.015);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

/* The light ball rattles between the two until it collapses, and must then stop the heavy one. */
TEST(a_light_ball_is_not_crushed_by_a_heavy_one_that_is_pushed_into_it_at_a_wall)
{
    struct random random = {1};
    for (int round = 0; round < 60; round++) {
        const double heavy = random_between(&random, 0.15, 0.4),
                     light = random_between(&random, 0.15, 0.4);
        phys2d_level *level =
            scene("world 12 9 gravity=0,-9.81\nball 4 %.3f radius=%.3f mass=10 name=a\n"
                  "at 0 push a -150 0 for=9\nball 2 %.3f radius=%.3f mass=0.05",
                  heavy, heavy, light, light);
        for (int tick = 0; tick < 90; tick++) {
            scene_run(level, TICK);
            CHECK_AT_MOST(scene_stats(level).overlap, 0.2);
        }
    }
}
