/* Sleep spares work on what has come to rest, and changes nothing else. */
#include "support/probe.h"

/* A column of three balls, low.0 at the bottom, asleep on a shelf. */
static phys2d_level *sleeping_column(const char *more)
{
    phys2d_level *level = scene("world 40 20 gravity=0,-9.81\nsegment 2 5 8 5 name=shelf\n"
                                "grid 5 5.5 1 3 pitch=1 name=column\n%s",
                                more);
    scene_run(level, 3);
    CHECK(!scene_motion(level, "column.2").awake);
    return level;
}

TEST(a_bouncing_ball_falls_asleep_and_then_keeps_every_bit)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-9.81\nball 4 3 name=a");
    CHECK_VEC(motion_after(level, 10, "a").position, 4, 0.5, 1e-3);
    CHECK_EQUAL(scene_stats(level).awake, 0);
    uint64_t hash = phys2d_world_hash(phys2d_level_world(level));
    scene_run(level, 100);
    CHECK(phys2d_world_hash(phys2d_level_world(level)) == hash);
}

TEST(nothing_sleeps_where_sleep_is_off)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-9.81 sleep=off\nball 4 0.5 name=a");
    CHECK(motion_after(level, 10, "a").awake);
}

TEST(without_sleep_the_count_of_the_awake_follows_sinks_and_motors)
{
    phys2d_level *level = scene("world 10 10 sleep=off\nball 1 1\nball 1 5 velocity=4,0\n"
                                "segment 5 4 5 6 sink\nsegment 1 8 2 8 velocity=1,0 name=lift");
    phys2d_world *world = phys2d_level_world(level);
    scene_run(level, 0.5);
    CHECK_EQUAL(phys2d_world_awake(world), 3);
    scene_run(level, 1);
    CHECK_EQUAL(phys2d_world_awake(world), 2);
    CHECK_OK(phys2d_body_set_velocity(world, scene_id(level, "lift"), (phys2d_vec){0, 0}));
    scene_run(level, 0.5);
    CHECK_EQUAL(phys2d_world_awake(world), 1);
}

TEST(a_sleeping_row_passes_on_a_blow_as_a_waking_one_does)
{
    phys2d_level *level = scene("world 40 9 gravity=0,-9.81\n" ELASTIC "ball 2 0.5 name=cue\n"
                                "grid 5 0.5 4 1 pitch=1 name=row\nat 3 kick cue 4 0");
    CHECK(!motion_after(level, 3, "row.3").awake);
    CHECK_VEC(motion_after(level, 1, "row.3").velocity, 4, 0, 1e-6);
    CHECK_NEAR(scene_motion(level, "row.3").position.x, 10, 1e-6);
}

TEST(a_sleeper_answers_every_way_of_steering_it)
{
    static const char *const actions[] = {"push a 60 0", "kick a 1 0", "velocity a 1 0",
                                          "drive a 1.5 0 for=1"};
    for (int i = 0; i < 4; i++) {
        phys2d_level *level =
            scene("world 9 9 gravity=0,-9.81\nball 2 0.5 name=a\nat 3 %s", actions[i]);
        CHECK(!motion_after(level, 3, "a").awake);
        CHECK_NEAR(motion_after(level, 2, "a").velocity.x, i < 3 ? 2.0 / 3 : 1, 0.01);
    }
}

TEST(sleepers_fall_at_once_when_robbed_of_their_support)
{
    static const char *const thefts[] = {"at 3 remove shelf", "at 3 move shelf 30 5",
                                         "at 3 velocity shelf 0,-20", "at 3 remove column.0",
                                         "at 3 move column.0 30 5"};
    for (int i = 0; i < 5; i++)
        CHECK_NEAR(motion_after(sleeping_column(thefts[i]), 0.25, "column.2").velocity.y, -G / 4,
                   0.05);
}

TEST(a_sleeper_falls_when_its_support_is_shot_away)
{
    phys2d_level *level = sleeping_column("at 3 ball 3 5.5 velocity=50,0 mass=100 friction=0");
    CHECK_AT_MOST(motion_after(level, 2, "column.2").position.y, 7);
}

TEST(a_motor_wakes_what_it_reaches)
{
    phys2d_level *level =
        scene("world 40 9 floor=1\nsegment 1 0 1 9 velocity=1,0\nball 6 4 name=a");
    CHECK(!motion_after(level, 3, "a").awake);
    CHECK_AT_LEAST(motion_after(level, 5, "a").position.x, 9.49);
}

TEST(a_busy_ball_elsewhere_wakes_nobody)
{
    phys2d_level *level = sleeping_column("ball 30 9 bounce=1");
    scene_run(level, 5);
    CHECK_EQUAL(scene_stats(level).awake, 1);
}

TEST(sleep_never_stops_a_ball_that_moves_freely)
{
    phys2d_level *level =
        scene(SPACE "ball 0 0 velocity=1e-7,0 name=slow\nball 0 9 spin=1e-6 name=top");
    CHECK_NEAR(motion_after(level, 100, "slow").position.x, 1e-5, 1e-15);
    CHECK_NEAR(scene_motion(level, "top").angle, 1e-4, 1e-14);
}

TEST(sleep_never_stops_a_ball_that_rolls_or_slides_freely)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-9.81\n"
                                "ball 1 0.5 velocity=0.001,0 spin=-0.002 name=roller\n"
                                "ball 5 0.5 velocity=0.001,0 friction=0 name=slider");
    CHECK_NEAR(motion_after(level, 100, "roller").position.x, 1.1, 1e-4);
    CHECK_NEAR(scene_motion(level, "slider").position.x, 5.1, 1e-4);
}

#define CREEPER "ball 4.5 0.4 radius=0.4 velocity=0.01,0 spin=-0.025 name=under"

/* A large ball on two posts bears 24 grains in a silo, and clears the floor by 1.2 m. */
static phys2d_level *under_a_silo(double sideways_gravity, const char *lines)
{
    return scene("world 20 20 gravity=%g,-9.81\nball 2 1.7 fixed\nball 8 1.7 fixed\n"
                 "ball 5 5.7 radius=4.5 mass=20 bounce=0\n"
                 "segment 0.45 6 0.45 20\nsegment 9.55 6 9.55 20\n"
                 "grid 1.5 10.8 8 3 pitch=1 bounce=0 rolling=0.05\n%s",
                 sideways_gravity, lines);
}

TEST(a_ball_that_creeps_under_a_pile_falls_asleep_and_one_beside_it_rolls_on)
{
    phys2d_level *level = under_a_silo(
        0, CREEPER "\nball 9.5 0.4 radius=0.4 velocity=0.01,0 spin=-0.025 name=beside");
    CHECK(!motion_after(level, 3, "under").awake);
    CHECK_NEAR(motion_after(level, 17, "beside").position.x, 9.5 + 0.01 * 20, 1e-4);
}

TEST(a_ball_rolls_on_under_a_pile_that_a_shelf_or_a_layer_keeps_from_it)
{
    const char *cases[] = {CREEPER "\nsegment 3 1 7 1", CREEPER " layer=2 hits=2\n"
                                                                "segment 3 0 7 0 layer=2"};
    for (size_t i = 0; i < 2; i++)
        CHECK_NEAR(motion_after(under_a_silo(0, cases[i]), 10, "under").position.x, 4.6, 1e-4);
}

TEST(a_ball_rolls_out_from_under_the_overhang_of_a_pile)
{
    phys2d_level *level =
        under_a_silo(0, "ball 5.5 0.4 radius=0.4 velocity=0.02,0 spin=-0.05 name=under");
    CHECK_NEAR(motion_after(level, 20, "under").position.x, 5.5 + 0.02 * 20, 1e-4);
}

TEST(a_ball_on_the_faintest_slope_under_a_pile_stays_awake)
{
    CHECK_NEAR(motion_after(under_a_silo(1e-4, CREEPER), 10, "under").position.x,
               4.5 + 0.01 * 10 + 1e-4 * 10 * 10 / 3, 1e-4);
}

/* A belt gives a disc a third of its speed. */
TEST(a_ball_on_a_slow_belt_under_a_pile_stays_awake)
{
    phys2d_level *level = under_a_silo(
        0, "segment 3 0.1 7 0.1 radius=0.05 belt=0.02\nball 4.5 0.55 radius=0.4 name=under");
    CHECK_NEAR(motion_after(level, 10, "under").position.x, 4.5 + 0.02 / 3 * 10, 1e-4);
}

TEST(sleep_never_holds_a_ball_on_the_faintest_slope)
{
    phys2d_level *level = scene("world 9 9 gravity=0.0001,-9.81\nball 1 0.5 name=a");
    CHECK_NEAR(motion_after(level, 60, "a").position.x, 1 + 0.0001 * 3600 / 3, 1e-3);
}

TEST(a_column_falls_when_a_bullet_knocks_its_foot_away)
{
    phys2d_level *level =
        scene("world 4000 20 gravity=0,-9.81\n" ELASTIC "grid 200 0.5 1 3 pitch=1 name=column\n"
              "ball 190 0.5 name=bullet\nat 3 kick bullet 1000 0");
    CHECK(!motion_after(level, 3, "column.2").awake);
    CHECK(motion_after(level, 0.3, "column.2").position.y < 2.2);
}

TEST(a_ball_that_tops_its_bounce_at_every_tick_stays_awake)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-8 rate=1\n" ELASTIC "ball 5 1.5 name=a");
    CHECK(motion_after(level, 20, "a").awake);
}

TEST(a_long_rod_among_many_balls_is_struck_anywhere_along_it)
{
    for (int x = 1; x < 100; x += 7) {
        phys2d_level *level = scene(SPACE ELASTIC "grid 0 50 30 30 radius=0.1\n"
                                                  "segment 0 10 100 10 mass=1e12\n"
                                                  "ball %d 12 radius=0.1 velocity=0,-2 name=a",
                                    x);
        CHECK_VEC(motion_after(level, 1.5, "a").velocity, 0, 2, 1e-6);
    }
}

/* The blow comes second hand, so nothing wakes the last ball before it is struck. */
TEST(a_sleeper_that_is_struck_towards_a_wall_stays_on_its_side)
{
    for (int speed = 2; speed < 20; speed += 2) {
        for (int gap = 4; gap < 200; gap += 10) {
            double middle = 9.909 - gap / 1000.0;
            phys2d_level *level = scene("world 20 20\nsegment 10 0 10 20\n" ELASTIC
                                        "default ball radius=0.03\nball 9.969 10 name=last\n"
                                        "ball %g 10\nball %g 10 name=first\nball 2 2\nball 2 18\n"
                                        "at 1 velocity first %d 0",
                                        middle, middle - 0.062, speed);
            scene_run(level, 1);
            for (int tick = 0; tick < 10; tick++)
                CHECK_AT_MOST(motion_after(level, TICK, "last").position.x, 9.97 + 1e-3);
        }
    }
}

TEST(two_balls_that_a_spring_presses_together_fall_asleep_without_gravity)
{
    phys2d_level *level =
        scene("world 10 10\nball 4 5 name=a bounce=0.3\nball 6 5 name=b bounce=0.3\n"
              "link a b length=0 stiffness=50");
    CHECK_NEAR(motion_after(level, 10, "a").position.x, 4.5, 0.001);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(a_rope_that_the_floor_of_a_top_down_world_has_stopped_falls_asleep)
{
    phys2d_level *level =
        scene("world 12 9 floor=0.5\nrope 2 4 8 4 pin=none name=r\nat 0 kick r.20 0 1");
    scene_run(level, 10);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(crates_that_are_laid_edge_to_edge_on_a_table_ease_apart_and_sleep)
{
    struct text text = {0};
    say(&text, "world 12 12 floor=0.5");
    for (int i = 0; i < 4; i++)
        say(&text, "polygon 3 5 4 5 4 6 3 6 filled mass=1 shift=%d,0", i);
    phys2d_level *level = scene("%s", text.letters);
    scene_run(level, 3);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(a_box_that_wedges_in_a_rough_groove_falls_asleep)
{
    for (int i = 0; i < 10; i++) {
        phys2d_level *level = scene(
            "world 20 20 gravity=0,-9.81\nchain 9 3 10 0 11 3\n"
            "polygon 9.5 3 10.5 3 10.5 3.5 9.5 3.5 filled mass=1 bounce=0 friction=0.8 angle=%g",
            0.03 * i);
        scene_run(level, 6);
        CHECK_EQUAL(scene_stats(level).awake, 0);
    }
}

TEST(a_bracket_that_bears_on_a_groove_with_both_its_legs_falls_asleep)
{
    phys2d_level *level =
        scene("world 20 20 gravity=0,-9.81 rate=30\nchain 6 3 10 0 14 3\n"
              "chain 9.92 2.62 9.92 1.38 11.16 1.38 mass=2 bounce=0.5 friction=0.5");
    scene_run(level, 6);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}
