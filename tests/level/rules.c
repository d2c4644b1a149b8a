/* Rules: what fires them, what they do, and the promises that they keep. */
#include "helpers.h"
#include "support/allocations.h"

#include <math.h>

#define IDEAL "bounce=1 friction=0"

static phys2d_outcome outcome_of(const phys2d_level *level)
{
    phys2d_outcome outcome = PHYS2D_INIT(phys2d_outcome);
    CHECK_OK(phys2d_level_outcome(level, &outcome));
    return outcome;
}

static phys2d_message message_of(const phys2d_level *level)
{
    phys2d_message message = PHYS2D_INIT(phys2d_message);
    CHECK_OK(phys2d_level_message(level, &message));
    return message;
}

static void run_ticks(phys2d_level *level, int ticks)
{
    for (int i = 0; i < ticks; i++)
        CHECK_OK(phys2d_level_step(level));
}

static phys2d_level *game(void)
{
    return scene("%s", read_file("tests/fuzz/seeds/rules.txt"));
}

TEST(every_fires_from_its_start_until_its_end_without_drift)
{
    phys2d_level *level = scene("world 9 9\ncounter a\ncounter b\ncounter c\ncounter d\n"
                                "every 0.5 from=1 until=3 do count a 1\n"
                                "every 0.7 until=2.1 do count b 1\nevery 0.01 do count c 1\n"
                                "every 2 from=-3 do count d 1");
    scene_run(level, 1);
    CHECK_EQUAL(measured(level, "", "a"), 0);
    CHECK_EQUAL(measured(level, "", "d"), 0);
    scene_run(level, 99);
    CHECK_EQUAL(measured(level, "", "a"), 4);
    CHECK_EQUAL(measured(level, "", "b"), 3);
    CHECK_EQUAL(measured(level, "", "c"), 10000);
    CHECK_EQUAL(measured(level, "", "d"), 50);
    CHECK_EQUAL(phys2d_level_pending(level), 2);
}

TEST(an_action_comes_at_the_start_of_the_tick_after_its_event)
{
    phys2d_level *level =
        scene("world 20 4 rate=10\nball 1 2 velocity=4,0 name=a\n"
              "grid 5 2 2 1 pitch=5 fixed name=brick\non hit a brick do remove it");
    run_ticks(level, 8);
    CHECK(has_body(level, "brick.0"));
    CHECK_EQUAL(phys2d_level_pending(level), 1);
    run_ticks(level, 1);
    CHECK(!has_body(level, "brick.0") && has_body(level, "brick.1") && has_body(level, "a"));
}

TEST(rules_fire_in_order_of_time_and_then_of_line)
{
    phys2d_level *level =
        scene("world 20 4 rate=1\nball 1 2 velocity=9,0\n"
              "segment 4 0 4 4 sensor name=near\nsegment 8 0 8 4 sensor name=far\n"
              "on leave far do say last\non enter far do lose\n"
              "on enter near do win first\non enter near do win second");
    run_ticks(level, 2);
    CHECK_EQUAL(outcome_of(level).result, PHYS2D_WON);
    CHECK_TEXT(outcome_of(level).text, "first");
    CHECK_EQUAL(outcome_of(level).time, 1);
    CHECK_TEXT(message_of(level).text, "last");
}

TEST(a_goal_wins_at_the_moment_that_the_selected_body_enters)
{
    phys2d_level *level = scene("world 20 4\nball 1 1 velocity=4,0\nball 5 3 velocity=4,0\n"
                                "segment 8 0 8 4 goal name=line\nat 2 lose");
    scene_run(level, 3);
    CHECK_EQUAL(outcome_of(level).result, PHYS2D_WON);
    CHECK_NEAR(outcome_of(level).time, 6.5 / 4, 1e-9);
    CHECK(outcome_of(level).goal.bits == scene_id(level, "line").bits);
}

TEST(a_saved_moment_keeps_a_win_by_a_goal)
{
    for (int late = 0; late < 2; late++) {
        phys2d_level *level = scene("world 16 9\nball 2 5 velocity=4,0\nsegment 6 0 6 9 goal\n%s",
                                    late ? "at 2 lose" : "");
        scene_run(level, 1.5);
        level = scene("%s", saved(level));
        scene_run(level, 1);
        CHECK_EQUAL(outcome_of(level).result, PHYS2D_WON);
    }
}

TEST(a_count_fires_on_reaching_or_passing_from_either_side)
{
    phys2d_level *level =
        scene("world 9 9\ncounter n 1\ncounter fired\non count n 3 do count fired 1");
    static const struct {
        int step, fired;
    } steps[] = {{1, 0}, {1, 1}, {0, 1}, {1, 1}, {-5, 2}, {9, 3}, {-5, 4}, {-1, 4}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        CHECK_TEXT(act(level, text_of("count n %d", steps[i].step)), "");
        run_ticks(level, 2);
        CHECK_EQUAL(measured(level, "", "fired"), steps[i].fired);
    }
}

TEST(decimal_steps_of_a_counter_add_up_as_on_paper)
{
    static const struct {
        const char *start, *step;
        int steps;
        double end;
    } sums[] = {{"1", "-0.1", 10, 0},       {"0", "0.1", 3, 0.3},
                {"100", "-0.01", 10000, 0}, {"1e9", "0.007", 1000, 1000000007},
                {"-3e-20", "1e-21", 30, 0}, {"0", "0.3333333333333333", 3, 1}};
    for (size_t i = 0; i < sizeof sums / sizeof *sums; i++) {
        phys2d_level *level =
            scene("world 9 9 rate=1\ncounter n %s\nevery 1 until=%d do count n %s\n"
                  "on count n %.17g do win",
                  sums[i].start, sums[i].steps, sums[i].step, sums[i].end);
        run_ticks(level, sums[i].steps + 1);
        CHECK_EQUAL(measured(level, "", "n"), sums[i].end);
        CHECK_EQUAL(outcome_of(level).time, sums[i].steps);
    }
}

TEST(rules_that_multiply_each_other_do_bounded_work)
{
    const char *pair =
        "on press a do press a\non count n 1 do count n -1\non count n 0 do count n 1\n";
    phys2d_level *level =
        scene("world 9 9\ncounter n\n%s%sat 0 press a\nat 0 count n 1", pair, pair);
    scene_run(level, 2);
    CHECK_BETWEEN(phys2d_level_pending(level), 200, 600);
}

TEST(a_level_lists_its_keys_and_knows_which_are_held)
{
    phys2d_level *level = scene("world 9 9\nball 4 4 name=a\nON PRESS Left DO KICK A -1 0\n"
                                "on release 7 do say #7\non release left do kick a 1 0");
    phys2d_key key = PHYS2D_INIT(phys2d_key);
    CHECK_TEXT(act(level, "press LEFT"), "");
    CHECK_OK(phys2d_level_key(level, 0, &key));
    CHECK_TEXT(text_of("%s: %s, %d", key.name, key.action, (int)key.held), "left: kick A -1 0, 1");
    run_ticks(level, 2);
    CHECK_EQUAL(scene_motion(level, "a").velocity.x, -1);
    CHECK_TEXT(act(level, "release left"), "");
    CHECK_TEXT(act(level, "release 7"), "");
    run_ticks(level, 2);
    CHECK_EQUAL(scene_motion(level, "a").velocity.x, 0);
    CHECK_TEXT(message_of(level).text, "#7");
    CHECK_OK(phys2d_level_key(level, 0, &key));
    CHECK_EQUAL(key.held, 0);
    CHECK_OK(phys2d_level_key(level, 1, &key));
    CHECK_EQUAL(phys2d_level_key(level, 2, &key), PHYS2D_ERR_RANGE);
}

TEST(a_rules_bodies_are_numbered_in_one_count_and_form_a_group)
{
    phys2d_level *level = scene("world 99 99\nball 50 50 name=drop.4\n"
                                "every 1 do grid 20 20 2 1 pitch=9 scatter=3 name=drop\n"
                                "every 1 from=0.5 do ball 80 80 velocity=0,-3 name=drop\n"
                                "at 1.2 kick drop.7 1 0\nat 1.6 remove drop");
    scene_run(level, 1.55);
    CHECK_EQUAL(body_named(level, "drop.7").velocity.x, 1);
    CHECK_EQUAL(body_named(level, "drop.10").position.x, 80);
    CHECK(body_named(level, "drop.5").velocity.x != body_named(level, "drop.8").velocity.x);
    CHECK_CONTAINS(act(level, "ball 5 5 name=drop.99"), "already used");
    scene_run(level, 0.1);
    CHECK_EQUAL(phys2d_body_count(phys2d_level_world(level)), 4);
}

TEST(removing_a_group_takes_knots_and_links_and_nothing_else)
{
    phys2d_level *level = scene("world 9 9\ncloth 1 1 3 3 name=c\nball 7 7 name=cue\n"
                                "ball 7 5 name=a\nball 7 3 name=a.b\nat 0 remove a\nat 0 remove a");
    CHECK_TEXT(act(level, "remove c"), "");
    CHECK_EQUAL(phys2d_body_count(phys2d_level_world(level)), 6);
    CHECK(has_body(level, "a.b"));
}

TEST(a_fountain_holds_steady_memory)
{
    phys2d_level *level =
        scene("world 20 6 gravity=0,-9.81\nsegment 0 1 20 1 sink name=drain\n"
              "every 0.05 do grid 1 5 5 1 pitch=2 radius=0.1 velocity=0,-15 name=drop\n"
              "counter n\non enter drain drop do count n 1\nplot drop impacts");
    scene_run(level, 10);
    size_t bytes = phys2d_level_bytes(level);
    scene_run(level, 100);
    CHECK_NEAR(measured(level, "", "n"), 11000, 30);
    CHECK_AT_MOST(phys2d_level_bytes(level), 1.2 * (double)bytes);
}

TEST(a_periodic_push_and_velocity_follow_the_cosine)
{
    phys2d_level *level =
        scene("world 20 9\nball 9 6 name=a\nsegment 8 2 10 2 name=s\n"
              "at 1 push a 1 0 period=2 for=9\nat 1 velocity s 1 0 period=2 for=2.5");
    scene_run(level, 1.25);
    level = scene("%s", saved(level));
    scene_run(level, 0.25);
    CHECK_NEAR(scene_motion(level, "a").velocity.x, 1 / M_PI, 1e-4);
    CHECK_NEAR(scene_motion(level, "s").position.x, 9 + 1 / M_PI, 1e-4);
    scene_run(level, 3);
    CHECK_NEAR(scene_motion(level, "s").position.x, 9 + 1 / M_PI, 1e-4);
    CHECK_EQUAL(scene_motion(level, "s").velocity.x, 0);
}

TEST(no_word_of_a_rule_is_reserved)
{
    phys2d_level *level =
        scene("world 20 4\nball 2 2 velocity=5,0 name=do\nball 4 2 name=it\n"
              "ball 15 2 name=from\ncounter count\ncounter energy 7\nplot energy\n"
              "on hit do it do count count 1\non hit it do do count count 10\n"
              "on hit it do from=0 do remove it\non hit do from do lose\n"
              "on hit do do kick it 0 0\nat 1 kick it 0 1");
    for (int tick = 0; tick < 70; tick++) {
        CHECK_TEXT(saved(scene("%s", saved(level))),
                   saved(scene("%s", saved(scene("%s", saved(level))))));
        run_ticks(level, 1);
    }
    CHECK_EQUAL(measured(level, "", "count"), 11);
    CHECK_EQUAL(measured(level, "", "energy"), 7);
    CHECK(!has_body(level, "do"));
    CHECK_NEAR(body_named(level, "it").velocity.y, 1, 1e-9);
}

TEST(a_game_saves_to_a_fixed_point_at_every_tick)
{
    phys2d_level *level = game();
    for (int tick = 0; tick < 130; tick++) {
        const char *text = saved(level);
        CHECK_TEXT(saved(scene("%s", text)), text);
        run_ticks(level, 1);
    }
    CHECK_CONTAINS(saved(level), "view follow width=10\nnext second hole.txt\nlabel 6 7 Hole #1\n");
    CHECK_CONTAINS(saved(level), "by=shot");
    CHECK(!strstr(saved(level), "vine"));
}

TEST(a_moment_saved_at_any_tick_counts_each_event_once)
{
    const char *text =
        "world 6 4 rate=20\nball 1 2 velocity=7,0 " IDEAL " name=a\n"
        "segment 3 0 3 4 sensor name=gate\ncounter n\non hit a do count n 1\n"
        "on enter gate do count n 100\nevery 0.33 do count n 10000\n"
        "on count n 30000 do win Done\non hit a right do ball 1 9 radius=6 sensor name=s";
    phys2d_level *whole = scene("%s", text), *level = scene("%s", text);
    run_ticks(whole, 60);
    for (int tick = 0; tick < 58; tick++) {
        phys2d_level *reopened = scene("%s", saved(level));
        run_ticks(reopened, 60 - tick);
        CHECK_EQUAL(measured(reopened, "", "n"), measured(whole, "", "n"));
        CHECK_TEXT(outcome_of(reopened).text, "Done");
        CHECK(has_body(reopened, "s.1") && !has_body(reopened, "s.2"));
        run_ticks(level, 1);
    }
}

TEST(a_saved_moment_keeps_what_the_actions_of_its_tick_do_to_sensors)
{
    static const char *const actions[] = {
        "remove a",   "remove s",        "move a 8 8",         "move s.0 6 6",
        "move b 2 1", "set a hits=none", "ball 2 1 name=late", "set s radius=0.1"};
    const char *text = "world 9 9\nball 2 3 name=a\nball 8 2 name=b\ncounter n\n"
                       "ball 2 2 radius=2 sensor name=s.0\non enter s do count n 1\n"
                       "on leave s do count n 100\non enter s from=0.5 do remove it\n";
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++) {
        for (int typed = 0; typed < 2; typed++) {
            phys2d_level *level =
                scene("%sat %d %s", text, typed ? 9 : 1, typed ? "win" : actions[i]);
            scene_run(level, 1);
            if (typed)
                CHECK_TEXT(act(level, actions[i]), "");
            phys2d_level *reopened = scene("%s", saved(scene("%s", saved(level))));
            for (int tick = 0; tick < 4; tick++) {
                run_ticks(level, 1);
                run_ticks(reopened, 1);
                CHECK_EQUAL(measured(reopened, "", "n"), measured(level, "", "n"));
            }
            CHECK_AT_LEAST(measured(level, "", "n"), 101);
        }
    }
}

TEST(saving_leaves_out_the_rules_and_plots_of_what_has_gone_for_good)
{
    phys2d_level *level =
        scene("world 9 9\nball 1 1 name=a\nball 3 3 name=b\nat 0 remove a\n"
              "on hit a do ball 5 5 name=spark\non hit spark b do win\nplot spark x\n"
              "at 9 ball 7 7 name=late\non hit late do lose\nplot late y\nplot a x");
    CHECK_CONTAINS(saved(level), "on hit spark b do win");
    run_ticks(level, 1);
    CHECK(!strstr(saved(level), "spark") && !strstr(saved(level), " a "));
    CHECK_CONTAINS(saved(level), "plot late y\non hit late do lose\n");
}

TEST(a_line_that_cannot_apply_to_a_rules_body_does_nothing_and_does_not_stop_a_save)
{
    phys2d_level *level =
        scene("world 9 9\nevery 1 do ball 1 1 fixed name=peg\nplot peg.0 inside\n"
              "every 0.1 do select peg.0\non enter peg.0 do win\nat 1 kick peg.0 1 0");
    scene_run(level, 0.5);
    CHECK_TEXT(selected_name(level), "");
    CHECK_TEXT(saved(level), "world 9 9\nball 1 1 name=peg.0 fixed\n"
                             "every 1 from=0.5 first=1 do ball 1 1 name=peg fixed\n");
}

TEST(a_copy_and_a_recording_go_on_as_the_game_did)
{
    phys2d_level *level = game(), *copy = NULL;
    const char *recording = read_file("tests/fuzz/seeds/rules.txt");
    for (int tick = 0; tick < 90; tick++) {
        if (tick % 7 == 0) {
            const char *action = tick % 2 ? "press z" : "count score 2";
            CHECK_TEXT(act(level, action), "");
            recording = text_of("%sat %.17g %s\n", recording, tick / 60.0, action);
        }
        phys2d_level_destroy(copy);
        CHECK_OK(phys2d_level_copy(level, &copy));
        run_ticks(level, 1);
        run_ticks(copy, 1);
        CHECK_TEXT(saved(copy), saved(level));
    }
    phys2d_level_destroy(copy);
    phys2d_level *replay = scene("%s", recording);
    run_ticks(replay, 90);
    CHECK_TEXT(saved(replay), saved(level));
}

TEST(a_step_that_runs_out_of_memory_fires_no_rule_twice)
{
    phys2d_level *level = game();
    long failures = 0;
    for (int tick = 0; tick < 12; tick++) {
        phys2d_level *start = NULL, *copy = NULL;
        CHECK_OK(phys2d_level_copy(level, &start));
        run_ticks(level, 1);
        const char *right = saved(level);
        for (long good = 0, failed = 1; failed; good++, failures += failed) {
            CHECK_OK(phys2d_level_copy(start, &copy));
            allocations_fail_after(good);
            phys2d_status status = phys2d_level_step(copy);
            failed = allocations_did_fail();
            if (status != PHYS2D_OK)
                CHECK_OK(phys2d_level_step(copy));
            CHECK_TEXT(saved(copy), right);
            phys2d_level_destroy(copy);
        }
        phys2d_level_destroy(start);
    }
    CHECK_AT_LEAST(failures, 12);
}

TEST(reading_and_saving_a_game_survive_each_failed_allocation)
{
    phys2d_text text = text_in(read_file("tests/fuzz/seeds/rules.txt"));
    const char *right = saved(game());
    for (long good = 0, failed = 1; failed; good++) {
        phys2d_level *level = NULL;
        phys2d_text written = {0};
        allocations_fail_after(good);
        phys2d_status status = phys2d_level_read(text, &level, NULL, NULL);
        status = status ? status : phys2d_level_write(level, &written, NULL, NULL);
        failed = allocations_did_fail();
        if (status == PHYS2D_OK)
            CHECK_TEXT(kept(written), right);
        else
            CHECK(failed && status == PHYS2D_ERR_MEMORY);
        phys2d_level_destroy(level);
    }
}

TEST(a_level_gives_its_labels_camera_counters_and_next_as_safe_text)
{
    phys2d_level *level = scene("world 9 9\nlabel (2, 3) 100 points # \x1b[2J\nview width=4\n"
                                "next hole2 # the last\ncounter Score 5");
    phys2d_label label = PHYS2D_INIT(phys2d_label);
    phys2d_camera camera = PHYS2D_INIT(phys2d_camera);
    phys2d_named_counter counter = PHYS2D_INIT(phys2d_named_counter);
    CHECK_OK(phys2d_level_label(level, 0, &label));
    CHECK_TEXT(label.text, "100 points # ?[2J");
    CHECK_EQUAL(label.position.y, 3);
    CHECK_OK(phys2d_level_camera(level, &camera));
    CHECK(!camera.follow && camera.width == 4);
    CHECK_TEXT(phys2d_level_next(level), "hole2");
    CHECK_OK(phys2d_level_counter(level, 0, &counter));
    CHECK_TEXT(text_of("%s=%g on %zu", counter.name, counter.value, counter.line), "Score=5 on 5");
}

TEST(editing_reaches_a_rules_action_and_a_counters_start)
{
    phys2d_text text = text_in("on hit a do ball 1 2 # note\ncounter n\nevery 1 do say #1"), result;
    CHECK_OK(phys2d_text_amend(text, 1, "3 4 mass=2", &result));
    CHECK_CONTAINS(kept(result), "on hit a do ball 3 4 mass=2 # note\n");
    CHECK_OK(phys2d_text_amend(text, 2, "12", &result));
    CHECK_CONTAINS(kept(result), "\ncounter n 12\n");
    CHECK_OK(phys2d_text_statement(text, 3, &result));
    CHECK_TEXT(kept(result), "every 1 do say #1");
}
