/* Bodies that are typed with their points right on a floor, a wall or each other. */
#include "support/probe.h"
#include "support/shell.h"

/* Each has its lowest points at y = 0. */
static const char *const OUTLINES[] = {"polygon 3 0 3.6 0 3.6 0.4 3 0.4",
                                       "polygon 3 0 3 0.3 3.8 0",
                                       "polygon 3 0 3.6 0 3.8 0.2 3.6 0.4 3 0.4 2.8 0.2",
                                       "polygon 3 0 3.8 0 3.8 0.2 3.3 0.2 3.3 0.5 3 0.5",
                                       "segment 3 0 5 0",
                                       "segment 3 0 3 1",
                                       "chain 2 0 2 1 4 1 4 0",
                                       "chain 2 1 2 0 4 0 4 1"};

TEST(an_outline_that_is_laid_on_a_shelf_stays_on_it_however_hard_it_is_thrown_down)
{
    for (size_t i = 0; i < sizeof OUTLINES / sizeof *OUTLINES; i++) {
        for (int run = 0; run < 12; run++) {
            const double radius = run % 2 * 0.05, shelf = run / 2 % 2 ? 17 : 3,
                         speed = (const double[]){0, 1, 20}[run / 4];
            phys2d_level *level =
                scene("world 9 20 gravity=0,-9.81\nsegment 1 %g 8 %g\n"
                      "%s shift=0,%g radius=%g mass=1 bounce=0 velocity=0,%g name=a",
                      shelf, shelf, OUTLINES[i], shelf, radius, -speed);
            const double start = scene_motion(level, "a").position.y;
            CHECK_NEAR(motion_after(level, 3, "a").position.y, start + radius, 1e-3);
        }
    }
}

TEST(a_box_that_is_turned_so_that_a_corner_pokes_through_the_floor_comes_to_rest_on_it)
{
    for (int run = 0; run < 12; run++) {
        const double radius = run % 2 * 0.05, angle = run / 2 % 2 ? 0.1 : 0.3;
        phys2d_level *level = scene(
            "world 9 9 gravity=0,-9.81\n%s angle=%g radius=%g mass=1 bounce=0 velocity=0,%g name=a",
            OUTLINES[0], angle, radius, (const double[]){0, -1, -20}[run / 4]);
        CHECK_NEAR(motion_after(level, 3, "a").position.y, 0.2 + radius, 1e-3);
    }
}

TEST(a_rod_that_is_laid_along_a_wall_of_the_world_stays_within_it)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-9.81\ndefault segment mass=1 bounce=0\n"
                                "segment 3 0 5 0 name=floor\nsegment 6 9 8 9 name=ceiling\n"
                                "segment 0 4 0 6 name=wall");
    scene_run(level, 4);
    CHECK_NEAR(scene_motion(level, "floor").position.y, 0.05, 1e-3);
    CHECK_NEAR(scene_motion(level, "ceiling").position.y, 0.05, 1e-3);
    CHECK_AT_LEAST(scene_motion(level, "wall").position.x, 0.04);
}

TEST(a_ball_that_is_laid_on_a_wall_and_thrown_outwards_bounces_back_in)
{
    for (int speed = 5; speed <= 20; speed *= 2) {
        phys2d_level *level = scene("world 9 9\nball 3 0 bounce=0.5 velocity=0,%d name=a", -speed);
        CHECK_NEAR(motion_after(level, 0.2, "a").velocity.y, speed / 2.0, 1e-9);
    }
}

TEST(a_stack_that_is_laid_flush_eases_apart_by_its_radii_and_takes_no_fall_back)
{
    for (int rounded = 0; rounded < 2; rounded++) {
        struct text boxes = {0};
        for (int i = 0; i < 5; i++)
            say(&boxes, "polygon 4 0 5 0 5 1 4 1 shift=0,%d name=b%d\n", i, i);
        phys2d_level *level = scene("world 10 20 gravity=0,-9.81\n"
                                    "default polygon mass=1 bounce=0 radius=%g\n%s",
                                    0.05 * rounded, boxes.letters);
        CHECK_VEC(motion_after(level, 5, "b4").position, 4.5, 4.5 + 9 * 0.05 * rounded, 0.01);
        CHECK_EQUAL(scene_stats(level).crossings, 0);
        CHECK_EQUAL(scene_counters(level).impact_zones, 0);
    }
}

TEST(a_copy_of_a_world_goes_on_with_the_same_bits_while_a_rod_eases_off_the_floor)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-9.81\nsegment 3 0 5 1 mass=1 spin=1");
    scene_run(level, TICK);
    phys2d_world *copy = NULL;
    CHECK_OK(phys2d_world_copy(phys2d_level_world(level), &copy));
    for (int tick = 0; tick < 30; tick++) {
        scene_run(level, TICK);
        CHECK_OK(phys2d_world_step(copy));
    }
    const bool same = phys2d_world_hash(copy) == phys2d_world_hash(phys2d_level_world(level));
    phys2d_world_destroy(copy);
    CHECK(same);
}

TEST(a_spring_does_not_press_a_box_through_the_floor_that_it_was_laid_on)
{
    for (int stiffness = 500; stiffness <= 4000; stiffness *= 2) {
        phys2d_level *level = scene("world 10 10 gravity=0,-9.81\n"
                                    "polygon 4 0 5 0 5 1 4 1 filled mass=1 friction=0 name=a\n"
                                    "polygon 3.5 1.05 5.5 1.05 5.5 2 3.5 2 mass=10 name=ram\n"
                                    "slider ram 0 1 stiffness=%d travel=2",
                                    stiffness);
        for (int tick = 0; tick < 60; tick++)
            CHECK_AT_LEAST(motion_after(level, TICK, "a").position.y, 0.499);
    }
}

TEST(a_sharp_wedge_that_is_laid_with_its_tip_on_a_wall_is_not_driven_through_it)
{
    for (int speed = 1; speed <= 64; speed *= 4) {
        phys2d_level *level =
            scene("world 8 9\npolygon 6 4 8 4.3 6 4.6 filled mass=1 bounce=0 name=a\n"
                  "ball 5.49 4.3 mass=100 bounce=0 velocity=%d,0",
                  speed);
        CHECK_AT_MOST(motion_after(level, 0.5, "a").position.x, 20.0 / 3 + 1e-3);
    }
}

/* The wedge accelerates at g sin cos / (3 + sin²), since it has three times the ball's mass. */
TEST(a_ball_slides_down_a_free_sharp_wedge_of_any_size_without_an_impact)
{
    const double sine = 1 / sqrt(5), cosine = 2 / sqrt(5);
    for (int rate = 60; rate <= 600; rate *= 10) {
        for (int width = 6; width <= 54; width *= 3) {
            phys2d_level *level =
                scene("world 100 100 gravity=0,-9.81 friction=0 rate=%d\npolygon 20 0 %d 0 20 %d "
                      "filled mass=3 name=w\n"
                      "ball %.5f %.5f friction=0",
                      rate, 20 + width, width / 2, 21 + sine / 2, (width - 1 + cosine) / 2);
            CHECK_EQUAL(run_counting(level, 1.2, PHYS2D_IMPACT), 0);
            CHECK_NEAR(scene_motion(level, "w").velocity.x,
                       -1.2 * G * sine * cosine / (3 + sine * sine), 1e-3);
        }
    }
}

TEST(a_tower_of_sharp_boxes_with_a_flat_roof_eases_apart_without_an_impact)
{
    for (int rate = 60; rate <= 960; rate *= 4) {
        phys2d_level *level = scene(
            "world 20 30 gravity=0,-9.81 rate=%d\npolygon 5 0 15 0 15 5 5 5 filled mass=1\n"
            "polygon 5 5 15 5 15 10 5 10 filled mass=1\npolygon 5 10 15 10 10 10.5 filled mass=1",
            rate);
        CHECK_EQUAL(run_counting(level, 3, PHYS2D_IMPACT), 0);
    }
}

TEST(boxes_that_are_added_on_one_spot_of_the_floor_part_and_sleep)
{
    phys2d_level *level = scene("world 10 30 gravity=0,-9.81\nevery 0.5 until=4.25 do "
                                "polygon 4 0 5 0 5 1 4 1 filled mass=1 bounce=0 name=s");
    scene_run(level, 20);
    CHECK_EQUAL(scene_stats(level).awake, 0);
    CHECK_EQUAL(scene_stats(level).crossings, 0);
}

TEST(a_body_that_is_laid_on_a_floor_slides_over_a_seam_just_ahead_of_it)
{
    static const char *const BODIES[] = {"polygon 2 2 4 2 4 3 2 3", "segment 2 2 4 2",
                                         "segment 2 2 4 2 radius=0"};
    for (int run = 0; run < 6; run++) {
        const double seam = run % 2 ? 4.2 : 4;
        phys2d_level *level =
            scene("world 30 10 gravity=0,-9.81\nsegment 0 2 %g 2\nsegment %g 2 30 2\n"
                  "%s mass=1 friction=0 velocity=10,0 name=a",
                  seam, seam, BODIES[run / 2]);
        CHECK_NEAR(motion_after(level, 1, "a").velocity.x, 10, 0.01);
    }
}

TEST(a_column_of_balls_that_overlap_deeply_eases_apart_under_gravity_and_sleeps)
{
    for (int run = 0; run < 8; run++) {
        const int count = 8 + run / 2 * 4;
        phys2d_level *level = scene("world 10 30 gravity=0,-9.81\ngrid 5 0.5 1 %d pitch=%g name=s",
                                    count, run % 2 ? 0.3 : 0.5);
        scene_run(level, 40);
        CHECK_EQUAL(scene_stats(level).awake, 0);
        CHECK_NEAR(motion_in_grid(level, "s", count - 1).position.y, count - 0.5, 0.01 * count);
    }
}

static void check_all_within(const phys2d_level *level, double low, double width, double height)
{
    for (struct visit visit = {0}; next_body(level, &visit);) {
        if (visit.body.kind != PHYS2D_BALL)
            continue;
        CHECK_BETWEEN(visit.motion.position.x, 0, width);
        CHECK_BETWEEN(visit.motion.position.y, low, height);
    }
}

TEST(a_rope_or_a_cloth_that_is_laid_into_a_corner_of_the_world_stays_within_it)
{
    static const char *const LINES[] = {"rope 0 0 6 0 pin=none", "rope 0 9 6 9 pin=end",
                                        "cloth 0 0 4 3 pin=top",
                                        "rope 2 0 8 0 pin=none name=r\nat 0 kick r.20 0 -0.1"};
    for (size_t i = 0; i < sizeof LINES / sizeof *LINES; i++) {
        phys2d_level *level = scene("world 12 9 gravity=0,-9.81\n%s", LINES[i]);
        scene_run(level, 2);
        check_all_within(level, 0, 12, 9);
    }
}

TEST(a_rope_and_a_ball_that_are_laid_on_a_high_shelf_stay_on_it)
{
    phys2d_level *level =
        scene("world 12 9 gravity=0,-9.81\nsegment 1 7 9 7\nrope 3 7 5 7 pin=none\nball 7 7");
    scene_run(level, 2);
    check_all_within(level, 7, 12, 9);
}

/* The slope falls by 3 in 4, so the rope gains g (3 - 4 × 0.3) / 5. */
TEST(a_rope_that_is_laid_along_a_slope_slides_down_on_top_of_it)
{
    for (int links = 7; links < 30; links += 6) {
        phys2d_level *level = scene("world 12 9 gravity=0,-9.81\nsegment 1 8 9 2\n"
                                    "rope 1.4 7.7 3.4 6.2 pin=none links=%d name=r",
                                    links);
        const phys2d_motion end = motion_after(level, 1, "r.0");
        CHECK_NEAR(speed_of(end), 9.81 * 1.8 / 5, 0.02);
        CHECK_NEAR(0.6 * (end.position.x - 1) + 0.8 * (end.position.y - 8), 0.05, 0.02);
    }
}

TEST(a_rope_that_is_laid_over_a_roof_with_a_knot_on_the_peak_lies_on_top_of_it)
{
    static const char *const ROOFS[] = {"chain 1 2 5 5 9 2", "segment 1 2 5 5\nsegment 5 5 9 2"};
    for (size_t i = 0; i < sizeof ROOFS / sizeof *ROOFS; i++) {
        phys2d_level *level = scene("world 12 9 gravity=0,-9.81\n%s\n"
                                    "rope 3 3.5 5 5 7 3.5 links=10 pin=none name=r",
                                    ROOFS[i]);
        scene_run(level, 0.3);
        for (int knot = 0; knot <= 10; knot++) {
            const phys2d_vec at = scene_motion(level, text_of("r.%d", knot)).position;
            CHECK_AT_LEAST(at.y, 5 - 0.75 * fabs(at.x - 5));
        }
    }
}

TEST(a_body_whose_centre_is_laid_on_a_motor_is_carried_ahead_of_it)
{
    phys2d_level *level = scene(SPACE "segment 3 0 3 9 velocity=-10,0\nball 3 2 bounce=0 name=a\n"
                                      "segment 3 5 3 6 mass=1 bounce=0 name=b");
    scene_run(level, 1);
    CHECK_AT_MOST(scene_motion(level, "a").position.x, -7.49);
    CHECK_AT_MOST(scene_motion(level, "b").position.x, -7.04);
}

TEST(a_box_whose_centre_is_moved_onto_the_floor_comes_up)
{
    phys2d_level *level =
        scene("world 12 9 gravity=0,-9.81\n"
              "polygon 1 1 2 1 2 2 1 2 filled mass=1 bounce=0 name=a\nat 1 move a 6 0");
    CHECK_NEAR(motion_after(level, 3, "a").position.y, 0.5, 1e-3);
}

TEST(a_table_that_is_laid_under_a_line_falls_and_a_box_that_is_laid_on_a_table_does_not)
{
    phys2d_level *level =
        scene("world 20 10 gravity=0,-9.81\ndefault chain mass=5 bounce=0\n"
              "segment 1 5 9 5\nchain 3 4 3 5 5 5 5 4 name=a\nchain 13 0 13 1 16 1 16 0\n"
              "polygon 14 1 15 1 15 2 14 2 filled mass=1 bounce=0 velocity=0,-2 name=b");
    CHECK_NEAR(motion_after(level, 4, "a").position.y, 0.8, 2e-3);
    CHECK_NEAR(scene_motion(level, "b").position.y, 1.6, 2e-3);
}

/* Its end must come 0.05 m off the wall, which is a turn of 1/60 rad. */
TEST(a_flap_that_hangs_into_a_corner_eases_off_the_wall_and_does_not_jump)
{
    phys2d_level *level =
        scene("world 12 9 gravity=0,-9.81\nsegment 0 3 0 0 mass=1 pivot=0,3 name=a");
    CHECK_BETWEEN(motion_after(level, 2 * TICK, "a").angle, 0, 0.1);
}

TEST(a_ball_that_is_laid_on_a_line_goes_to_the_side_that_has_room_for_it_and_its_links)
{
    phys2d_level *level = scene("world 20 10 gravity=0,-9.81\nsegment 0 9.9 5 9.9\nsegment 5 9.9 "
                                "10 9.9\nball 5 9.9 bounce=0 name=a\n"
                                "segment 12 8 18 8\nball 15 8 name=b\nball 15 5 name=c\nlink b c");
    run_uncrossed(level, 3);
    CHECK_NEAR(scene_motion(level, "a").position.y, 0.5, 1e-3);
    CHECK_AT_MOST(scene_motion(level, "b").position.y, 7.5);
}

TEST(a_fixed_segment_at_the_centre_of_a_hollow_box_does_not_move_it)
{
    phys2d_level *level =
        scene("world 10 10\nsegment 4.8 5 5.2 5\npolygon 4 4 6 4 6 6 4 6 mass=1 radius=0.2 name=a");
    CHECK_VEC(motion_after(level, 1, "a").position, 5, 5, 0);
}

TEST(an_elastic_block_that_is_laid_on_a_rough_slope_stays_there_at_any_rate)
{
    for (int rate = 60; rate <= 6000; rate *= 10) {
        phys2d_level *level =
            scene("world 20 20 gravity=0,-9.81 rate=%d\nsegment 0 12 16 0\n"
                  "polygon 4 9 4.8 8.4 5.1 8.8 4.3 9.4 filled mass=1 friction=0.8 name=b",
                  rate);
        CHECK_EQUAL(run_counting(level, 1, PHYS2D_IMPACT), 0);
        CHECK_NEAR(scene_motion(level, "b").position.y, 8.9, 1e-3);
    }
}

/* Rounding to the millimetre makes the cores cross. The notch gives the block a sharp corner. */
TEST(blocks_that_are_stacked_on_a_slope_with_rounded_numbers_ease_apart_and_rest)
{
    phys2d_level *level =
        scene("world 40 30 gravity=0,-9.81\ndefault polygon mass=1 filled bounce=0\n"
              "segment 15.005 9.786 24.995 10.214\n"
              "polygon 19.251 9.968 20.749 10.032 20.728 10.532 20.078 10.504 19.993 10.167 "
              "19.879 10.495 19.229 10.467\n"
              "polygon 18.98 10.457 20.978 10.542 20.935 11.541 18.937 11.456 name=a");
    const phys2d_vec start = scene_motion(level, "a").position;
    CHECK_VEC(motion_after(level, 10, "a").position, start.x, start.y, 5e-3);
    CHECK_EQUAL(scene_stats(level).crossings, 0);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(jointed_outlines_that_are_laid_on_a_line_come_to_rest_on_top_of_it)
{
    static const char *const grounds[] = {"", "segment 0 2 20 2", "segment 20 2 0 2"};
    static const char *const joints[] = {"weld a b", "link a b", "slider a 0 1\nslider b 0 1"};
    for (size_t i = 0; i < 9; i++) {
        const double y = i % 3 ? 2 : 0;
        phys2d_level *level = scene("world 20 12 gravity=0,-9.81\n%s\n"
                                    "segment 3 %g 6 %g mass=1 name=a\n"
                                    "segment 6.5 %g 9 %g mass=1 name=b\n%s",
                                    grounds[i % 3], y, y, y, y, joints[i / 3]);
        scene_run(level, 3);
        CHECK_NEAR(scene_motion(level, "a").position.y, y + 0.05, 1e-3);
        CHECK_NEAR(scene_motion(level, "b").position.y, y + 0.05, 1e-3);
    }
}

TEST(a_part_that_is_laid_on_a_line_goes_to_the_side_of_what_it_is_joined_to)
{
    phys2d_level *level = scene("world 20 12 gravity=0,-9.81\nsegment 0 6 20 6\n"
                                "segment 3 6 7 6 mass=1 name=a\nsegment 5 6 5 5 mass=1 name=b\n"
                                "weld a b");
    scene_run(level, 0.5);
    CHECK_AT_MOST(scene_motion(level, "a").position.y, 5);
    CHECK_EQUAL(scene_stats(level).crossings, 0);
}

TEST(a_body_that_a_slider_keeps_on_a_line_runs_along_it_freely)
{
    static const char *const bodies[] = {"ball 5 2", "segment 3 2 7 2 mass=1"};
    for (size_t i = 0; i < 2; i++) {
        phys2d_level *level = scene("world 20 12 gravity=0,-9.81\nsegment 0 2 20 2\n"
                                    "%s velocity=1,0 name=a\nslider a 1 0",
                                    bodies[i]);
        scene_run(level, 2);
        CHECK_NEAR(scene_motion(level, "a").position.x, 7, 1e-3);
        CHECK_EQUAL(scene_counters(level).impact_zones, 0);
    }
}

TEST(all_the_parts_of_a_machine_that_are_laid_on_a_post_go_to_the_side_of_the_rest)
{
    for (int side = -1; side <= 1; side += 2) {
        phys2d_level *level = scene("world 20 14 gravity=0,-9.81\nsegment 10 0 10 13\n"
                                    "ball 10 3 name=a\nball 10 5 name=b\nball 10 5 name=c\n"
                                    "ball %d 8 name=d\nlink a b\nhinge b c 10 5\nlink c d",
                                    10 + 2 * side);
        run_uncrossed(level, 0.5);
        CHECK_AT_LEAST(side * (scene_motion(level, "a").position.x - 10), 0.4);
        CHECK_AT_LEAST(side * (scene_motion(level, "b").position.x - 10), 0.4);
    }
}
