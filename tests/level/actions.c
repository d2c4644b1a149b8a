/* Actions from the text and from a player. */
#include "helpers.h"

static const char OPEN[] = "world 1000 1000\nball 100 100 mass=2 name=a\n";

static uint64_t hash_of(const phys2d_level *level)
{
    return phys2d_world_hash(phys2d_level_world(level));
}

TEST(an_action_happens_at_the_start_of_the_nearest_tick)
{
    phys2d_level *level = scene("world 9 9 rate=10\nball 1 1 name=a\nat 0.26 velocity a 1 0");
    scene_run(level, 0.3);
    CHECK_EQUAL(scene_motion(level, "a").velocity.x, 0);
    CHECK_EQUAL(phys2d_level_pending(level), 1);
    scene_run(level, 0.1);
    CHECK_NEAR(scene_motion(level, "a").position.x, 1.1, 1e-12);
    CHECK_EQUAL(phys2d_level_pending(level), 0);
}

TEST(actions_in_one_tick_happen_in_file_order)
{
    phys2d_level *level =
        scene("%sat 1.001 velocity a 5 0\nat 1 kick a 2 0\nat 0 velocity a 9 9", OPEN);
    scene_run(level, 2);
    CHECK_EQUAL(scene_motion(level, "a").velocity.x, 6);
}

TEST(a_push_lasts_one_tick_or_as_long_as_asked)
{
    phys2d_level *level = scene("%sat 0 push a 4 0 for=1.5\nat 1 push a 0 120", OPEN);
    scene_run(level, 3);
    CHECK_NEAR(scene_motion(level, "a").velocity.x, 3, 1e-12);
    CHECK_NEAR(scene_motion(level, "a").velocity.y, 1, 1e-12);
    CHECK_EQUAL(phys2d_level_pending(level), 0);
}

/* The ball has 2 kg. */
TEST(a_push_that_ends_within_a_tick_has_its_whole_impulse_also_after_a_save)
{
    static const double DURATIONS[] = {1e-6, 0.005, 0.025, 0.04, 0.12};
    for (size_t i = 0; i < sizeof DURATIONS / sizeof *DURATIONS; i++) {
        phys2d_level *level = scene("%sat 0 push a 100 0 for=%g", OPEN, DURATIONS[i]);
        scene_run(level, 1.0 / 60);
        phys2d_level *resumed = scene("%s", saved(level));
        scene_run(level, 1);
        scene_run(resumed, 1);
        CHECK_NEAR(scene_motion(level, "a").velocity.x, 50 * DURATIONS[i], 1e-12);
        CHECK_NEAR(scene_motion(resumed, "a").velocity.x, 50 * DURATIONS[i], 1e-12);
    }
}

TEST(a_push_for_whole_ticks_that_were_rounded_to_six_digits_lasts_those_ticks)
{
    phys2d_level *level =
        scene("%sat 0 push a 120 0 for=0.0166667\nat 0 push a 0 120 for=0.0333333", OPEN);
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "a").velocity.x, 1, 1e-12);
    CHECK_NEAR(scene_motion(level, "a").velocity.y, 2, 1e-12);
}

TEST(an_action_on_a_body_that_has_gone_does_nothing)
{
    phys2d_level *level = scene("%sball 5 5 name=b\nat 0 push a 1 0 for=9\nat 1 remove a\n"
                                "at 2 kick a 1 1\nat 2 link a b name=l\nat 2 remove l",
                                OPEN);
    scene_run(level, 3);
    CHECK(!has_body(level, "a") && !has_body(level, "l"));
    CHECK_EQUAL(phys2d_level_pending(level), 0);
}

TEST(a_body_added_later_has_the_defaults_of_its_line)
{
    phys2d_level *level = scene("%sdefault ball mass=5\nat 1 ball 9 9 name=b\ndefault ball mass=7\n"
                                "at 1 link a b name=l\nat 1 rope 1 50 5 50 name=r",
                                OPEN);
    CHECK(!has_body(level, "b"));
    scene_run(level, 1.1);
    CHECK_EQUAL(body_named(level, "b").mass, 5);
    CHECK(has_body(level, "l") && has_body(level, "r.20"));
}

TEST(the_first_ball_that_can_move_is_selected_and_then_the_next)
{
    phys2d_level *level =
        scene("world 99 9\nsegment 1 8 2 8 mass=1\nball 1 1 fixed\nball 3 1 name=a\n"
              "ball 5 1 name=b\nball 7 1 name=c\nball 20 1 sink");
    CHECK_TEXT(selected_name(level), "a");
    CHECK_TEXT(act(level, "select b"), "");
    CHECK_TEXT(act(level, "remove b"), "");
    CHECK_TEXT(selected_name(level), "c");
    CHECK_TEXT(act(level, "velocity c 20 0"), "");
    scene_run(level, 1);
    CHECK_TEXT(selected_name(level), "a");
    CHECK_TEXT(act(level, "remove a"), "");
    CHECK_TEXT(selected_name(level), "segment1");
}

TEST(the_way_of_control_holds_until_a_select_gives_another)
{
    CHECK_EQUAL(phys2d_level_control(scene("world 9 9\nball 1 1")), PHYS2D_BY_STEER);
    phys2d_level *level = scene("world 9 9\nball 1 1 name=a\nball 5 1 name=b\nselect b by=push\n"
                                "at 1 select a\nat 2 select a by=drive");
    CHECK_EQUAL(phys2d_level_control(level), PHYS2D_BY_PUSH);
    scene_run(level, 1.5);
    CHECK_TEXT(selected_name(level), "a");
    CHECK_EQUAL(phys2d_level_control(level), PHYS2D_BY_PUSH);
    scene_run(level, 1);
    CHECK_EQUAL(phys2d_level_control(level), PHYS2D_BY_DRIVE);
    CHECK_CONTAINS(act(level, "select b by=wishing"), "steer, push");
    CHECK_EQUAL(phys2d_level_control(level), PHYS2D_BY_DRIVE);
    CHECK_TEXT(act(level, "select b by=steer"), "");
    CHECK_EQUAL(phys2d_level_control(level), PHYS2D_BY_STEER);
}

TEST(the_way_of_control_is_copied_and_saved)
{
    phys2d_level *copy = NULL, *level = scene("world 9 9\nball 1 1 name=a\nselect a by=drive\n"
                                              "at 1 select a\nat 2 select a by=steer");
    CHECK_OK(phys2d_level_copy(level, &copy));
    CHECK_CONTAINS(saved(copy), "\nselect a by=drive\nat 1 select a\nat 2 select a by=steer\n");
    phys2d_level_destroy(copy);
    scene_run(level, 3);
    CHECK_CONTAINS(saved(level), "\nselect a\n");
}

TEST(typed_actions_run_as_the_same_lines_at_the_end_of_the_text_would)
{
    static const char *const actions[] = {"push a 3 9 for=0.3",  "ball 4 6",     "drive a 9 0",
                                          "kick ball3 1 1",      "rope 5 8 7 8", "remove ball1",
                                          "ball 2 8 name=ball4", "ball 8 3",     "move ball5 1 5"};
    const char *text = "world 9 9 gravity=0,-9\nball 2 2 name=a\nball 7 2\nat 0.5 push a 0.1 0\n"
                       "at 9 ball 1 1\ndefault ball radius=0.3\n";
    phys2d_level *played = scene("%s", text);
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++) {
        scene_run(played, 0.25);
        CHECK_TEXT(act(played, actions[i]), "");
        text = text_of("%sat %.17g %s\n", text, phys2d_world_time(phys2d_level_world(played)),
                       actions[i]);
    }
    scene_run(played, 0.75);
    phys2d_level *replayed = scene("%s", text);
    scene_run(replayed, 3);
    CHECK_TEXT(saved(replayed), saved(played));
}

TEST(a_refused_action_changes_nothing)
{
    phys2d_level *level =
        scene("%sball 5 5 name=gone\nat 0 remove gone\nat 9 ball 1 1 name=late", OPEN);
    scene_run(level, 0.1);
    const char *before = saved(level);
    CHECK_CONTAINS(act(level, "grid 990 1 20 1"), "1:6: the centre");
    CHECK_CONTAINS(act(level, "ball 1 1 name=gone"), "already used");
    CHECK_CONTAINS(act(level, "ball 1 1 name=late"), "already used");
    CHECK_CONTAINS(act(level, "grid 1 1 1 1 name=late.2"), "\"late\" is already used");
    CHECK_CONTAINS(act(level, "kick late 1 1"), "no body");
    CHECK_CONTAINS(act(level, "ball 1 1\nball 2 2"), "one line");
    CHECK_CONTAINS(act(level, "world 1 1"), "not an action");
    CHECK_TEXT(saved(level), before);
    CHECK_TEXT(act(level, "grid 9 9 1 1"), "");
    CHECK(has_body(level, "grid1.0"));
}

TEST(a_copy_goes_on_as_its_level_does_and_outlives_it)
{
    const char *text = text_of("title T\n%sat 0 push a 1 0 for=2\nat 1.5 ball 9 9 spin=1", OPEN);
    phys2d_level *level = NULL, *copy = NULL, *twin = scene("%s", text);
    CHECK_OK(phys2d_level_read(text_in(text), &level, NULL, NULL));
    scene_run(level, 1);
    CHECK_OK(phys2d_level_copy(level, &copy));
    phys2d_level_destroy(level);
    scene_run(copy, 2);
    scene_run(twin, 3);
    CHECK(hash_of(copy) == hash_of(twin));
    CHECK_TEXT(phys2d_level_title(copy), "T");
    phys2d_level_destroy(copy);
}

TEST(a_level_can_be_made_from_a_world)
{
    phys2d_level *source = scene("world 9 9\nball 1 1\nball 3 3"), *level = NULL;
    CHECK_OK(phys2d_level_create(phys2d_level_world(source), &level));
    CHECK_TEXT(saved(level), saved(source));
    CHECK_TEXT(act(level, "ball 5 5"), "");
    CHECK(has_body(level, "ball3"));
    CHECK_CONTAINS(act(level, "ball 50 5"), "outside");
    phys2d_level_destroy(level);
}
