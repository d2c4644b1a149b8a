/* The editor's tools: the pen, clicks, boxes, links, hinges and copies. */
#include "pane.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In the editor at 80x24, a column of this world is 1 m and a row 2 m. */
#define SHEET "world 80 42\nview width=80\n"

static const char *saved_level(void)
{
    pane_press("w Enter");
    SEE("Saved level.txt");
    return own_file("level.txt");
}

/* The middle of a cell is at x = column + 0.5, y = 45 - 2 row. */
static struct place cell_at(double x, double y)
{
    return (struct place){(int)floor(x), (int)lround((45 - y) / 2)};
}

static void click(struct place place)
{
    pane_mouse(LEFT_BUTTON, place);
    pane_mouse(RELEASING, place);
}

static void draw(const struct place *places, int count)
{
    const char *reports = "";
    for (int i = 0; i <= count; i++) {
        struct place at = places[i < count ? i : count - 1];
        reports = text_of("%s\033[<%d;%d;%d%c", reports, i > 0 && i < count ? DRAGGING : 0,
                          at.column + 1, at.row + 1, i < count ? 'M' : 'm');
    }
    pane_type(reports);
}

/* Part of a circle of 16 m about 40,21. Returns the numbers of the statement that it becomes. */
static int draw_arc(double turns, const char *keyword, double numbers[400])
{
    struct place places[61];
    for (int i = 0; i <= 60; i++) {
        double angle = -8 * atan(1) * turns * i / 60;
        places[i] = cell_at(40 + 16 * cos(angle), 21 + 16 * sin(angle));
    }
    pane_play("", SHEET);
    pane_press("e d");
    draw(places, 61);
    const char *level = saved_level();
    CHECK_CONTAINS(level, keyword);
    char *at = strstr(level, keyword) + strlen(keyword);
    int count = 0;
    while (*at == ' ' && at[1] != 'f' && count < 400)
        numbers[count++] = strtod(at, &at);
    CHECK_EQUAL(strncmp(at, " filled", strlen(" filled")) == 0, strcmp(keyword, "polygon") == 0);
    pane_quit();
    return count;
}

TEST(a_curved_stroke_becomes_a_chain_that_follows_it_and_turns_gently_one_way)
{
    double p[400];
    int count = draw_arc(0.5, "chain", p);
    CHECK_AT_LEAST(count, 20);
    for (int i = 0; i + 5 < count; i += 2) {
        double in = atan2(p[i + 3] - p[i + 1], p[i + 2] - p[i]);
        double out = atan2(p[i + 5] - p[i + 3], p[i + 4] - p[i + 2]);
        CHECK_BETWEEN(remainder(in - out, 8 * atan(1)), 0, 0.35);
        CHECK_NEAR(hypot(p[i] - 40, p[i + 1] - 21), 16, 2); /* a row */
    }
}

TEST(a_stroke_that_closes_becomes_a_filled_polygon)
{
    double p[400];
    int count = draw_arc(0.99, "polygon", p);
    CHECK_AT_LEAST(count, 20);
    for (int i = 0; i + 1 < count; i += 2)
        CHECK_NEAR(hypot(p[i] - 40, p[i + 1] - 21), 16, 2);
}

TEST(a_straight_stroke_is_a_segment_a_sharp_corner_stays_and_a_click_draws_nothing)
{
    struct place slope[41], corner[] = {{50, 5}, {50, 10}, {50, 15}, {60, 15}, {70, 15}};
    for (int i = 0; i <= 40; i++)
        slope[i] = cell_at(5 + i, 35 - 0.3 * i);
    pane_play("", SHEET);
    pane_press("e d");
    click(corner[0]);
    SEE("Hold the button down");
    draw(slope, 41);
    draw(corner, 5);
    CHECK_TEXT(saved_level(), SHEET "segment 5.5 35 45.5 23\nchain 50.5 35 50.5 15 70.5 15\n");
    pane_quit();
}

TEST(click_s_click_lays_a_segment_between_the_clicks_as_one_change)
{
    pane_play("", SHEET);
    pane_press("e");
    click(cell_at(10, 31));
    pane_press("s");
    click(cell_at(30, 11));
    pane_press("s");
    click(cell_at(60, 15));
    click(cell_at(70, 35));
    CHECK_TEXT(saved_level(), SHEET "segment 10.5 31 30.5 11\nsegment 30.5 11 60.5 15\n");
    pane_press("u");
    SEE("level.txt*");
    CHECK_TEXT(saved_level(), SHEET "segment 10.5 31 30.5 11\n");
    pane_quit();
}

TEST(a_link_is_made_by_keys_or_by_a_click_and_is_tied_to_an_outline_where_that_was_picked)
{
    pane_play("", SHEET "ball 10 11 name=a\nball 30 11\nball 30.5 31 radius=2 name=c\nsegment 50 "
                        "31 70 31 name=d\n");
    pane_press("e n");
    SEE("A link joins two bodies");
    pane_press("Tab Tab Tab n n");
    SEE("Now pick the other body");
    pane_press("Tab n Tab Tab Tab n");
    click(cell_at(30, 31));
    click(cell_at(30, 31));
    pane_press("n");
    click(cell_at(56, 31));
    CHECK_CONTAINS(saved_level(), "link a ball1\nlink a c\nlink c d to=56.5,31\n");
    pane_quit();
}

TEST(a_hinge_goes_where_its_body_was_picked_and_holds_any_other_body_there)
{
    pane_play("", SHEET "segment 10.5 31 30.5 31 name=bat\nsegment 40 21 70 21 name=plank\n"
                        "polygon 10 5 30 5 30 11 10 11 filled mass=9 name=cart\n"
                        "ball 20.5 5 radius=3 name=wheel\n");
    pane_press("e p");
    SEE("A hinge lets a body turn");
    pane_press("Tab p");
    SEE("bat weighs 1 kg and turns on the world");
    click(cell_at(50, 21));
    pane_press("p");
    click(cell_at(20, 3));
    pane_press("p");
    SEE("wheel turns on cart");
    CHECK_CONTAINS(saved_level(), "name=bat mass=1\nsegment 40 21 70 21 name=plank mass=1\n");
    CHECK_CONTAINS(own_file("level.txt"),
                   "\nhinge bat 10.5 31\nhinge plank 50.5 21\nhinge wheel cart 20.5 5\n");
    pane_press("u u");
    SEE("level.txt*");
    CHECK_CONTAINS(saved_level(), "name=plank\n");
    pane_quit();
}

TEST(a_hinge_holds_a_rope_to_the_world_and_not_to_its_own_next_knot)
{
    pane_play("", SHEET "rope 10 31 20 31 links=20 pin=none name=cord\n");
    pane_press("e Tab p");
    SEE("cord.0 turns on the world");
    CHECK_CONTAINS(saved_level(), "\nhinge cord.0 10 31\n");
    pane_quit();
}

TEST(a_hinge_can_be_moved_and_pins_and_ties_go_with_their_bodies)
{
    pane_play("", SHEET "segment 10 31 30 31 mass=1 name=bat\nball 50 11 name=a\n"
                        "hinge bat 10 31 max=1\nhinge bat 20 31\nlink a bat to=30,31\n");
    pane_press("e Tab Right");
    CHECK_CONTAINS(saved_level(), "hinge bat 11 31 max=1\nhinge bat 20 31\nlink a bat to=30,31\n");
    pane_press("m Up");
    SEE("level.txt*");
    CHECK_CONTAINS(saved_level(), "hinge bat 11 32 max=1\nhinge bat 20 32\nlink a bat to=30,32\n");
    pane_press("Tab Tab Tab Left");
    SEE("level.txt*");
    CHECK_CONTAINS(
        saved_level(),
        "segment 11 32 30 32 mass=1 name=bat\nball 50 11 name=a\nhinge bat 10 32 max=1\n");
    pane_quit();
}

/* A second click goes on from a body to the joint that lies in the same place. */
TEST(each_joint_and_shape_is_picked_by_clicks_and_offers_its_own_options)
{
    static const struct {
        double x, y;
        int clicks;
        const char *offered, *typed, *saved;
    } things[] = {{10.5, 35, 2, "torque=500", "max=1", "hinge a 10.5 35 max=1\n"},
                  {30.5, 35, 2, "force=100", "min=-1", "slider b 1 0 min=-1\n"},
                  {55.5, 35, 1, "name=seam", "strength=9", "weld c d strength=9\n"},
                  {10.5, 21, 1, "FROM TO", "boost=1", "arc 10.5 15 6 boost=1\n"},
                  {35.5, 15, 1, "filled", "color=red", "filled color=red\n"},
                  {60.5, 21, 1, "belt=2", "belt=-1", "70 21 belt=-1\n"},
                  {60.5, 9, 1, "attracts", "boost=5", "fixed boost=5 attracts\n"}};
    pane_play("",
              SHEET "default ball radius=3\nball 10.5 35 name=a\nhinge a 10.5 35\n"
                    "ball 30.5 35 name=b\nslider b 1 0\nball 52.5 35 name=c\nball 58.5 35 name=d\n"
                    "weld c d\narc 10.5 15 6\npolygon 25 5 45 5 45 25 25 25 filled\n"
                    "segment 50 21 70 21 belt=1\nball 60.5 9 fixed boost=1 attracts\n");
    pane_press("e");
    for (size_t i = 0; i < sizeof things / sizeof *things; i++) {
        for (int k = 0; k < things[i].clicks; k++)
            click(cell_at(things[i].x, things[i].y));
        pane_press("Enter");
        SEE(things[i].offered);
        pane_type(text_of("%s\r", things[i].typed));
        SEE("level.txt*");
        CHECK_CONTAINS(saved_level(), things[i].saved);
    }
    pane_quit();
}

TEST(a_copy_keeps_its_defaults_and_pivot_and_renames_nothing)
{
    pane_play("", SHEET "segment 10 5 20 5 pivot=10,5 # bat\ndefault segment mass=2\n"
                        "segment 70 9 78 9\nselect segment2\nrope 5 30 15 30");
    pane_press("e Tab c c Tab Tab c Tab Tab c");
    CHECK_TEXT(saved_level(), SHEET "segment 10 5 20 5 pivot=10,5 # bat\n"
                                    "segment 22.5 5 32.5 5 pivot=22.5,5 name=segment1-2\n"
                                    "segment 35 5 45 5 pivot=35,5 name=segment1-3\n"
                                    "default segment mass=2\nsegment 70 9 78 9\n"
                                    "segment 60 9 68 9 name=segment2-2\nselect segment2\n"
                                    "rope 5 30 15 30\nrope 17.5 30 27.5 30 name=rope1-2\n");
    pane_quit();
}

TEST(deleting_a_body_takes_its_rules_and_keeps_what_the_others_mean)
{
    pane_play("", SHEET "ball 10 9\nball 20 9\nball 30 9\ncounter n\non press z do kick ball1 0 9\n"
                        "on hit ball2 do count n 1\nevery 1 do kick ball3 0 1\nplot ball1 x\n");
    pane_press("e Tab x");
    CHECK_TEXT(saved_level(), SHEET "ball 20 9 name=ball2\nball 30 9 name=ball3\ncounter n\n"
                                    "on hit ball2 do count n 1\nevery 1 do kick ball3 0 1\n");
    pane_quit();
}

TEST(rules_counters_and_plots_are_picked_after_the_bodies_to_be_changed_or_deleted)
{
    pane_play("", SHEET "counter n\nball 10 9 name=a\non hit a do count n 1\nplot a x\n");
    pane_press("e :");
    pane_type("on press z do kick a 0 6\r");
    SEE("Added line");
    pane_press("BTab Enter BSpace BSpace");
    pane_type("12\r");
    SEE(": on press z do kick a 0 12");
    pane_press("Right c p n BTab x Tab Tab x");
    SEE("1 more");
    CHECK_TEXT(saved_level(), SHEET "ball 10 9 name=a\non press z do kick a 0 12\n");
    pane_quit();
}

TEST(deleting_a_timed_body_keeps_what_the_names_of_later_ones_mean)
{
    pane_play("", SHEET "at 1 ball 5 5\nball 10 9\nball 20 9\nplot ball2 x\n");
    pane_press("e Tab Tab Tab x");
    CHECK_TEXT(saved_level(), SHEET "ball 10 9 name=ball2\nball 20 9\nplot ball2 x\n");
    pane_quit();
}

TEST(no_body_is_deleted_if_that_could_renumber_one_that_is_added_later_and_named)
{
    static const char level[] =
        SHEET "ball 5 5\nat 1 ball 10 5\nat 1 ball 15 5\nat 2 kick ball2 0 3\n";
    pane_play("", level);
    for (int i = 0; i < 2; i++) {
        pane_press(i ? "Tab x" : "e Tab x");
        SEE("names ball2, which is added later");
        CHECK_TEXT(saved_level(), level);
    }
    pane_press("Tab Enter");
    pane_type("mass=2\r");
    pane_press("Enter");
    pane_type("mass=3\r");
    SEE(": at 1 ball 15 5 mass=3");
    CHECK_CONTAINS(saved_level(), "\nat 1 ball 15 5 mass=3\n");
    pane_quit();
}

TEST(in_a_new_level_with_gravity_a_box_moves_whole_and_falls_to_the_floor)
{
    pane_run("\"$PHYS2D_TUI\" --paused");
    SEE("N with gravity");
    pane_press("N");
    SEE("B box");
    pane_press("B Right Right e > > >");
    SEE("t=3.00");
    CHECK_NEAR(pane_reading("x"), 8.3, 0.011);
    CHECK_NEAR(pane_reading("y"), 0.55, 0.011);
    pane_quit();
}

TEST(a_newcomer_draws_a_ramp_hinges_a_flipper_and_binds_a_key_from_the_hints)
{
    static const struct place ramp[] = {{5, 6}, {12, 10}, {20, 12}, {30, 13}};
    pane_run("\"$PHYS2D_TUI\"");
    SEE("N with gravity");
    pane_press("N");
    SEE("d draw");
    pane_press("d");
    SEE("drag draw  Esc stop");
    draw(ramp, 4);
    SEE("chain ");
    pane_press("Escape");
    SEE_NO("Esc stop");
    click((struct place){40, 18});
    SEE("s segment");
    pane_press("s");
    SEE("click the other end");
    click((struct place){55, 18});
    click((struct place){40, 18});
    SEE("p hinge");
    pane_press("p");
    SEE("Enter sets limits");
    pane_press("Enter");
    SEE("min=0 max=1");
    pane_type("min=0 max=1\r");
    SEE(": rule");
    pane_press(":");
    SEE("set hinge1 speed=8");
    pane_type("on press z do set hinge1 speed=8 torque=500\r");
    SEE("Added line 6.");
    pane_press("0");
    SEE("line 5: hinge");
    pane_press("e");
    SEE("z hinge1");
    CHECK_AT_MOST(pane_reading("y"), 2.5);
    pane_press("z");
    AWAIT(pane_reading("y") > 3);
    pane_quit();
}

TEST(whatever_is_added_is_picked_though_the_level_has_joints)
{
    static const struct {
        const char *keys, *picked;
    } additions[] = {{"b", "line 7: ball"},
                     {"s", "line 8: segment"},
                     {"B", "line 9: polygon"},
                     {"p", "line 10: hinge"},
                     {":ball 2 2\r", "line 11: ball 2 2"},
                     {":rope 5 40 15 40\r", "line 12: rope"},
                     {":counter n\r", "line 12: rope"}};
    pane_play("", SHEET "ball 10 11 name=a\nball 20 11 name=b\nlink a b\nhinge a 10 11\n");
    pane_press("e");
    for (size_t i = 0; i < sizeof additions / sizeof *additions; i++) {
        pane_type(additions[i].keys);
        pane_press("0"); /* any key ends a message */
        SEE(additions[i].picked);
    }
    pane_press("d");
    draw((struct place[]){{50, 5}, {60, 5}, {70, 5}}, 3);
    SEE("line 14: segment");
    pane_quit();
}

TEST(the_rules_of_a_group_go_only_with_its_last_member)
{
    pane_play("", SHEET "ball 10 9 name=peg.0\nball 20 9 name=peg.1\non hit peg do say Ouch\n");
    pane_press("e Tab x");
    CHECK_TEXT(saved_level(), SHEET "ball 20 9 name=peg.1\non hit peg do say Ouch\n");
    pane_press("Tab x");
    SEE("1 more");
    CHECK_TEXT(saved_level(), SHEET);
    pane_quit();
}

TEST(a_copy_stays_in_its_group_and_has_round_numbers)
{
    pane_play("", "world 2.54 1.27\nball 0.1 0.2 radius=0.075 name=peg.1\n"
                  "grid 1 1 2 1 radius=0.05 name=peg.top\n");
    pane_press("e Tab c Tab c");
    CHECK_CONTAINS(saved_level(), "\nball 0.3 0.2 radius=0.075 name=peg.1-2\n");
    CHECK_CONTAINS(own_file("level.txt"), " name=peg.top-2\n");
    pane_quit();
}

TEST(a_copy_goes_to_a_free_place_near_the_original)
{
    pane_play("", SHEET "ball 20 9 radius=2.5 name=a\n");
    pane_press("e Tab c BTab c BTab c BTab c BTab c");
    CHECK_TEXT(saved_level(), SHEET "ball 20 9 radius=2.5 name=a\n"
                                    "ball 12.5 16.5 radius=2.5 name=a-6\n"
                                    "ball 27.5 16.5 radius=2.5 name=a-5\n"
                                    "ball 20 16.5 radius=2.5 name=a-4\n"
                                    "ball 12.5 9 radius=2.5 name=a-3\n"
                                    "ball 27.5 9 radius=2.5 name=a-2\n");
    pane_quit();
}

TEST(a_copy_stays_on_its_platform_and_that_of_a_wide_platform_avoids_what_it_bears)
{
    pane_play("", SHEET "segment 5 6 75 6 radius=0.5\nball 20 9 radius=2.5\n");
    pane_press("e BTab c Tab c");
    CHECK_CONTAINS(saved_level(), "\nball 27.5 9 radius=2.5 name=ball1-2\n");
    CHECK_CONTAINS(own_file("level.txt"), "\nsegment 5 3.5 75 3.5 radius=0.5 name=segment1-2\n");
    pane_quit();
}

TEST(the_hints_offer_to_copy_a_body_but_not_a_joint)
{
    pane_play("", SHEET "ball 20 9\nhinge ball1 20 9\n");
    pane_resize(120, 24);
    pane_press("e Tab");
    SEE("c copy");
    pane_press("Tab");
    SEE("line 4: hinge");
    SEE_NO("c copy");
    pane_quit();
}

TEST(the_view_follows_to_what_is_added_or_copied_outside_it)
{
    pane_play("", "world 400 20\nview width=20\n");
    pane_type("e:segment 300 10 300 12\r");
    SEE("line 3: segment");
    AWAIT(pane_count("◆") == 2);
    pane_type(":segment 50 10 90 10\r");
    SEE("line 4: segment");
    pane_press("Tab c");
    SEE("line 5: segment");
    AWAIT(pane_count("◆") == 1);
    pane_quit();
}
