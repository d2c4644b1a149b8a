/* What worked with an earlier release still does. Each folder here holds one release's files. */
#include "support/check.h"
#include "support/client.h"
#include "support/scene.h"

#include <math.h>
#include <stddef.h>

#define EVERY_STATEMENT "tests/compat/1.0/every-statement.txt"
#define NEW_WORDS "tests/compat/1.1/new-words.txt"

TEST(the_client_of_release_1_0_builds_and_runs)
{
    CHECK_TEXT(shell_ok("%s <" EVERY_STATEMENT, build_client("tests/compat/1.0/client.c")),
               "impact at 0.625 s of 4.000 N s\n"
               "at 1.000 s red is at 7.000 m\n"
               "6 bodies, 8.000 J, 60 ticks a second\n"
               "segment1 meets segment2 at 2,2\n"
               "ball 8 7 name=new\n"
               "an error at 2:1\n"
               "Every statement\n");
}

TEST(the_level_of_release_1_0_opens_and_runs)
{
    phys2d_level *level = scene("%s", read_file(EVERY_STATEMENT));
    const phys2d_world *world = phys2d_level_world(level);
    scene_run(level, 2);
    CHECK_EQUAL(phys2d_level_pending(level), 0);
    CHECK(phys2d_level_selected(level).bits == scene_id(level, "latecomer").bits);
    CHECK(!phys2d_body_find(world, "doomed").bits && !phys2d_body_find(world, "thread").bits);
    CHECK_NEAR(scene_motion(level, "paddle").angle, 2, 1e-9);
    CHECK_NEAR(scene_motion(level, "lift").position.y, 1.2, 1e-9);
    CHECK_NEAR(scene_motion(level, "flag.3.2").position.x, 38.5, 1e-9);
    CHECK_EQUAL(scene_stats(level).crossings, 0);
}

/* The status line showed these figures when play stopped. */
TEST(the_recording_of_release_1_0_replays)
{
    phys2d_level *level = scene("%s", read_file("tests/compat/1.0/recording.txt"));
    scene_run(level, 4.92);
    CHECK(phys2d_level_selected(level).bits == scene_id(level, "red").bits);
    CHECK_NEAR(scene_motion(level, "red").position.x, 28.37, 0.005);
    CHECK_NEAR(scene_motion(level, "red").position.y, 10.64, 0.005);
}

TEST(the_client_of_release_1_1_builds_and_runs)
{
    CHECK_TEXT(shell_ok("%s <" NEW_WORDS, build_client("tests/compat/1.1/client.c")),
               "key z, view 20 m, next box\n"
               "A label at 20,22\n"
               "red y in m against x\n"
               "score 10\n"
               "lives 2\n"
               "Through, and Done at 2.5 s\n"
               "3 drops at 2.000 m/s\n"
               "a disc of 3 m\n"
               "a ball 8.0 m below, 3 bodies, 2.0 N\n"
               "a plate turned by 0.50 rad\n");
}

/* The cue hands its 4 m/s to red at 1 s. A force of -sin(pi t) moves 1 kg by -2/pi in a period. */
TEST(the_level_of_release_1_1_opens_and_runs)
{
    phys2d_level *level = scene("%s", read_file(NEW_WORDS));
    scene_run(level, 3);
    CHECK_EQUAL(phys2d_level_pending(level), 0);
    CHECK_EQUAL(phys2d_level_control(level), PHYS2D_BY_DRIVE);
    CHECK(!phys2d_body_find(phys2d_level_world(level), "brick.2").bits);
    CHECK_NEAR(scene_motion(level, "red").position.x, 7 + 4 * 2, 1e-9);
    CHECK_NEAR(scene_motion(level, "slider").position.x, 5 + 2 * 1, 1e-9);
    CHECK_NEAR(scene_motion(level, "shaken").position.x, 5 - 2 / M_PI, 1e-3);
    CHECK_NEAR(scene_motion(level, "paddle").angle, 1, 1e-9);
    CHECK_NEAR(scene_motion(level, "drop.6").position.y, 12 + 2 * 1, 1e-9);
    CHECK_NEAR(scene_motion(level, "drape.4").position.y, 20, 1e-9);
}

/* The status line showed these figures when play stopped. */
TEST(the_recorded_game_of_release_1_1_replays)
{
    phys2d_level *level = scene("%s", read_file("tests/compat/1.1/recording.txt"));
    scene_run(level, 4.33);
    phys2d_outcome outcome = PHYS2D_INIT(phys2d_outcome);
    CHECK_OK(phys2d_level_outcome(level, &outcome));
    CHECK_EQUAL(outcome.result, PHYS2D_WON);
    CHECK_NEAR(outcome.time, 3.52, 0.005);
    CHECK_NEAR(scene_motion(level, "cue").position.x, 12.62, 0.005);
    CHECK_NEAR(scene_motion(level, "cue").position.y, 10.44, 0.005);
}

/* The cue passes the belt, and leaves the bumper at 1 s with 4 + 1 m/s. */
TEST(the_bodies_of_release_1_1_open_and_run)
{
    phys2d_level *level = scene("%s", read_file("tests/compat/1.1/bodies.txt"));
    scene_run(level, 2);
    CHECK_NEAR(scene_motion(level, "cue").position.x, 9 - 5, 1e-6);
    CHECK_NEAR(scene_motion(level, "idle").position.x, 5, 1e-6);
}

/* Each motor has the force to reach its speed at once, and each stops at its limit. */
TEST(the_joints_of_release_1_1_open_and_run)
{
    phys2d_level *level = scene("%s", read_file("tests/compat/1.1/joints.txt"));
    scene_run(level, 2);
    CHECK_NEAR(scene_motion(level, "wheel").angle, 1.5 - 0.5, 1e-4);
    CHECK_NEAR(scene_motion(level, "ram").position.x, 10 + 3 - 1, 1e-4);
    CHECK_NEAR(scene_motion(level, "rider").position.x, 10 + 3 - 1, 1e-4);
    CHECK_NEAR(scene_motion(level, "bob").position.x, 20 + cos(2 * 2), 1e-3);
    CHECK_NEAR(scene_motion(level, "dog").position.x, 30 + 2, 1e-3);
}

/* A program built with an earlier header passes records laid out as they were then. */
#define AT(type, field, words) _Static_assert(offsetof(type, field) / 8 == (words), #field " moved")
#if SIZE_MAX == UINT64_MAX
AT(phys2d_settings, sleep, 11);
AT(phys2d_body, position, 14);
AT(phys2d_body, strength, 29);
AT(phys2d_motion, awake, 10);
AT(phys2d_event, impulse, 9);
AT(phys2d_meeting, point, 8);
AT(phys2d_stats, awake, 8);
AT(phys2d_cell, emphasis, 3);
AT(phys2d_view, scale, 3);
AT(phys2d_error, message, 3);
AT(phys2d_origin, alone, 3);

/* The last fields as of release 1.1. */
AT(phys2d_body, max_force, 48);
AT(phys2d_body, user_data, 52);
AT(phys2d_settings, attraction, 12);
AT(phys2d_event, normal, 10);
AT(phys2d_hit, distance, 6);
AT(phys2d_contact, force, 7);
AT(phys2d_cell, background, 5);
AT(phys2d_counters, crowded_starts, 7);
AT(phys2d_style, top_speed, 3);
AT(phys2d_shape, text, 14);
AT(phys2d_key, held, 3);
AT(phys2d_named_counter, line, 3);
AT(phys2d_message, count, 3);
AT(phys2d_outcome, goal, 4);
AT(phys2d_label, text, 3);
AT(phys2d_camera, width, 2);
AT(phys2d_quantity, of_world, 4);
AT(phys2d_plot, against_unit, 6);
AT(phys2d_sample, count, 2);
#endif
