/* Filled polygons: their mass, their sharp corners, and their insides. */
#include "support/probe.h"
#include "support/random.h"

/* Three unit squares about the corner 10,10. */
#define ELL "polygon 10 10 12 10 12 11 11 11 11 12 10 12 filled "

TEST(a_filled_polygon_has_the_centre_and_inertia_of_its_area_whichever_way_it_winds)
{
    phys2d_level *level =
        scene(SPACE ELL "mass=3 name=a\n"
                        "polygon 20 12 21 12 21 11 22 11 22 10 20 10 filled mass=3 name=b");
    CHECK_VEC(scene_motion(level, "a").position, 10 + 5.0 / 6, 10 + 5.0 / 6, 1e-14);
    CHECK_NEAR(scene_motion(level, "a").inertia, 3.0 / 6 + 4.0 / 3, 1e-13);
    CHECK_NEAR(scene_motion(level, "b").inertia, 3.0 / 6 + 4.0 / 3, 1e-13);
}

/* A square of side 2 and 6 kg has I = 4. */
TEST(a_ball_that_strikes_a_plate_off_its_middle_spins_it)
{
    phys2d_level *level = scene(SPACE ELASTIC "polygon 4 4 6 4 6 6 4 6 filled mass=6 name=a\n"
                                              "ball 2 5.5 radius=0.1 velocity=4,0");
    double impulse = 2 * 4 / (1 + 1.0 / 6 + 0.25 / 4);
    CHECK_NEAR(motion_after(level, 0.6, "a").spin, -0.5 * impulse / 4, 1e-9);
}

TEST(a_plate_swings_on_its_corner_as_a_compound_pendulum)
{
    phys2d_level *level =
        scene("world 9 9 gravity=0,-9.81\npolygon 4 4 5 4 5 5 4 5 filled mass=1 pivot=4,5 name=a");
    double fastest = 0;
    for (int tick = 0; tick < 60; tick++)
        fastest = fmax(fastest, -motion_after(level, TICK, "a").spin);
    CHECK_NEAR(fastest, sqrt(2 * G * (sqrt(0.5) - 0.5) / (2.0 / 3)), 2e-3);
}

TEST(ten_sharp_boxes_stand_and_sleep)
{
    struct text boxes = {0};
    for (int i = 0; i < 10; i++)
        say(&boxes, "polygon 4 0 5 0 5 1 4 1 shift=%g,%d name=b%d", 0.02 * (i % 2), i, i);
    phys2d_level *level = scene("world 10 20 gravity=0,-9.81\n"
                                "default polygon filled mass=1 bounce=0 friction=0.7\n%s",
                                boxes.letters);
    CHECK_VEC(motion_after(level, 10, "b9").position, 4.52, 9.5, 0.01);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(concave_plates_and_balls_that_are_thrown_together_never_cross_or_enter_each_other)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct random random = {seed};
        struct text bodies = {0};
        for (int i = 0; i < 12; i++)
            say(&bodies, ELL "mass=2 bounce=0.4 shift=%d,%d angle=%g velocity=%g,-5", i % 3 * 4 - 9,
                i / 3 * 4 - 8, (double)random_below(&random, 600) / 100,
                (double)random_below(&random, 20) - 10);
        phys2d_level *level = scene("world 12 24 gravity=0,-9.81\n%sgrid 1 20 15 2 radius=0.3 "
                                    "velocity=0,-20 name=g",
                                    bodies.letters);
        run_uncrossed(level, 4);
        for (int i = 0; i < 30; i++)
            CHECK(!phys2d_body_nearest(phys2d_level_world(level),
                                       motion_in_grid(level, "g", i).position, 0,
                                       PHYS2D_FIND_OUTLINES, NULL)
                       .bits);
    }
}

TEST(a_body_that_is_put_inside_leaves_by_the_nearest_edge_with_room_and_gains_no_speed)
{
    phys2d_level *level = scene("world 20 20\npolygon 2 0 12 0 12 5 2 5 filled\n"
                                "at 1 ball 4 1 name=a\nat 1 segment 7 4 9 4 mass=1 name=b\n"
                                "ball 11.8 2 name=c");
    CHECK_VEC(motion_after(level, 2, "a").position, 1.5, 1, 0.01);
    CHECK_VEC(scene_motion(level, "b").position, 8, 5.05, 0.01);
    CHECK_VEC(scene_motion(level, "c").position, 12.5, 2, 0.01);
    CHECK_AT_MOST(top_speed(level), 1e-9);
}

TEST(a_filled_sensor_is_entered_and_left_once_for_each_stretch_within_it)
{
    for (int speed = 1; speed <= 1000; speed *= 10) {
        phys2d_level *level = scene(SPACE "polygon 2 0 9 0 9 9 7 9 7 1 4 1 4 9 2 9 filled sensor\n"
                                          "ball 0 5 radius=0.1 velocity=%d,0",
                                    speed);
        int count = 0;
        static const double places[] = {1.9, 4.1, 6.9, 9.1};
        phys2d_event event = PHYS2D_INIT(phys2d_event);
        while (phys2d_world_time(phys2d_level_world(level)) < 10.0 / speed) {
            scene_run(level, TICK);
            for (size_t i = 0; !phys2d_event_get(phys2d_level_world(level), i, &event); i++) {
                CHECK_EQUAL(event.kind, count % 2 ? PHYS2D_LEAVE : PHYS2D_ENTER);
                CHECK_NEAR(event.time * speed, places[count++ % 4], 1e-9);
            }
        }
        CHECK_EQUAL(count, 4);
    }
}

TEST(a_filled_sink_takes_a_ball_that_is_laid_within_it)
{
    phys2d_level *level =
        scene(SPACE ELL "sink\nball 10.5 10.5 radius=0.1\nball 11.5 11.5 radius=0.1");
    CHECK_EQUAL(run_counting(level, 1, PHYS2D_ENTER), 1);
    CHECK_EQUAL(phys2d_body_count(phys2d_level_world(level)), 2);
}

/* A ball can come to slide along a plate that spins at hundreds of radians a second. */
TEST(light_concave_plates_give_a_fast_elastic_gas_no_energy)
{
    for (int seed = 1; seed <= 8; seed++) {
        phys2d_level *level = scene(
            "world 14 14 gravity=0,-9.81\n" ELASTIC "default polygon filled mass=1 friction=0\n"
            "polygon 2 11 3 11 2.5 11.5 2 12\npolygon 5 11 6 11 5.5 11.5 5 12\n"
            "polygon 8 11 9 11 8.5 11.5 8 12\n"
            "grid 2 2 6 4 pitch=2 mass=3 scatter=90 seed=%d",
            seed);
        double energy = scene_stats(level).energy;
        for (int i = 0; i < 20; i++) {
            scene_run(level, 0.1);
            CHECK_AT_MOST(scene_stats(level).energy, 1.02 * energy);
        }
    }
}

static phys2d_level *falling_boxes(double radius, uint64_t seed)
{
    struct random random = {seed};
    struct text boxes = {0};
    const double half = 0.3 - radius;
    for (int i = 0; i < 150; i++)
        say(&boxes, "polygon %g %g %g %g %g %g %g %g shift=%g,%g angle=%g", -half, -half, half,
            -half, half, half, -half, half, 1 + i % 6 * 1.05 + random_between(&random, -0.1, 0.1),
            1 + (i - i % 6) * 1.1 / 6, random_between(&random, 0, 1.5));
    return scene("world 8 40 gravity=0,-9.81\n"
                 "default polygon filled mass=1 bounce=0.2 friction=0.5 radius=%g\n%s",
                 radius, boxes.letters);
}

/* The top row has landed after 2.2 s. The energy of one heap varies by 4% with its packing, so four
 * are summed. */
TEST(a_heap_of_sharp_boxes_collapses_as_soon_as_one_of_rounded_boxes)
{
    double sharp_energy = 0, rounded_energy = 0;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        phys2d_level *sharp = falling_boxes(0, seed), *rounded = falling_boxes(0.01, seed);
        scene_run(sharp, 3.5), scene_run(rounded, 3.5);
        sharp_energy += scene_stats(sharp).energy;
        rounded_energy += scene_stats(rounded).energy;
        CHECK_EQUAL(scene_stats(sharp).crossings, 0);
    }
    CHECK_AT_MOST(sharp_energy, 1.07 * rounded_energy);
}

TEST(a_heavy_sharp_box_that_tumbles_on_a_light_one_seldom_takes_an_impact_zone)
{
    struct random random = {1};
    int zoned = 0;
    for (int run = 0; run < 30; run++) {
        phys2d_level *level =
            scene("world 8 12 gravity=0,-9.81\n"
                  "polygon 3.2 1.2 4.8 1.2 4.8 1.8 3.2 1.8 filled mass=1 bounce=0.3 angle=%g\n"
                  "polygon 3.7 3.2 4.3 3.2 4.3 3.8 3.7 3.8 filled mass=10 angle=%g",
                  random_between(&random, -1, 1), random_between(&random, -1, 1));
        scene_run(level, 5);
        zoned += scene_counters(level).impact_zones > 0;
    }
    CHECK_AT_MOST(zoned, 3);
}

TEST(a_ball_that_is_laid_on_a_face_of_a_filled_polygon_comes_out_of_that_face)
{
    static const char *const corners[] = {"2 2 8 2 8 8 2 8", "2 8 8 8 8 2 2 2"};
    static const phys2d_vec ways[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (size_t i = 0; i < 8; i++) {
        const phys2d_vec way = ways[i / 2];
        phys2d_level *level = scene("world 10 10\npolygon %s filled\nball %g %g radius=0.2 name=b",
                                    corners[i % 2], 5 + 3 * way.x, 5 + 3 * way.y);
        scene_run(level, 1);
        CHECK_NEAR(scene_motion(level, "b").position.x, 5 + 3.2 * way.x, 0.01);
        CHECK_NEAR(scene_motion(level, "b").position.y, 5 + 3.2 * way.y, 0.01);
    }
}
