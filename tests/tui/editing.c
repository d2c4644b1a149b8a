/* The editor, by keyboard and by mouse. */
#include "pane.h"
#include "samples.h"

#include <string.h>

static const char *saved_level(void)
{
    pane_press("w Enter");
    SEE("Saved level.txt");
    return own_file("level.txt");
}

static void drag(struct place from, struct place to)
{
    pane_mouse(LEFT_BUTTON, from);
    pane_mouse(DRAGGING, to);
    pane_mouse(RELEASING, to);
}

TEST(dragging_an_end_shows_at_once_whether_and_where_segments_meet)
{
    pane_play("", CROSSING);
    pane_press("e");
    SEE("crossings=1");
    AWAIT(pane_count("◆") == 4 && pane_count("X") == 1);
    SEE("a crosses b at 20.00,10.00");
    CHECK_CONTAINS(pane_tmux("capture-pane -p -e"), "38;5;203m");

    struct place top = pane_find("◆", 0), bottom = pane_find("◆", 2);
    pane_mouse(LEFT_BUTTON, top);
    pane_mouse(DRAGGING, (struct place){top.column, bottom.row + 2});
    SEE("crossings=0");
    SEE_NO("X");
    pane_mouse(DRAGGING, bottom);
    SEE("a touches b at 10.00,5.00");
    pane_mouse(RELEASING, bottom);
    CHECK_TEXT(saved_level(), "# my own note\nworld 40 20\nsegment 10 5 30 15 name=a\n"
                              "  segment 10.0 5 30 5 name=b  # the other\n");
    pane_quit();
}

TEST(a_touch_is_marked_in_place_of_the_handle_there_until_that_is_picked)
{
    pane_play("", "world 16 9\nsegment 2 2 8 2\nsegment 5 2 5 6\n");
    pane_press("e");
    AWAIT(pane_count("◆") == 3 && pane_count("T") - pane_count("Tab") == 1);
    pane_press("Tab Tab Tab");
    AWAIT(pane_count("◆") == 4);
    pane_quit();
}

TEST(the_shipped_crossing_can_be_pulled_apart_with_the_keyboard_alone_in_ascii)
{
    pane_play("--glyphs ascii", read_file("levels/crossing.txt"));
    pane_press("e");
    SEE("crossings=1");
    AWAIT(pane_count("%") == 4 && !pane_shows("◆"));
    pane_press("Tab");
    pane_repeat("Right", 120);
    SEE("crossings=0");
    saved_level();
    CHECK_EQUAL(batch_number(STATS_CROSSINGS, "stats level.txt --time 0"), 0);
    pane_quit();
}

TEST(a_run_of_moves_is_undone_and_redone_as_one)
{
    pane_play("", CROSSING);
    pane_press("e Tab Up Up Right Tab Down");
    SEE("segment 10.5 6 30 14.5");
    pane_press("u");
    SEE("segment 10.5 6 30 15");
    pane_press("u u");
    SEE("nothing to undo");
    SEE_NO("level.txt*");
    pane_press("U C-r U");
    SEE("nothing to redo");
    CHECK_CONTAINS(saved_level(), "segment 10.5 6 30 14.5 name=a");
    pane_quit();
}

TEST(a_whole_body_moves_with_its_pivot_by_key_or_by_its_middle)
{
    pane_play("", "world 40 20\nsegment 10 5 30 5 pivot=12,5 spin=1\n");
    pane_press("e Tab m Up Up Left");
    SEE("segment 9.5 6 29.5 6 pivot=11.5,6");
    pane_press("m");
    struct place end = pane_find("◆", 0);
    drag((struct place){end.column + 20, end.row}, (struct place){end.column + 20, end.row - 3});
    AWAIT(pane_find("◆", 0).row == end.row - 3);
    CHECK_EQUAL(pane_find("◆", 1).row, end.row - 3);
    pane_quit();
}

TEST(moving_one_end_of_a_turned_segment_leaves_the_other_where_it_is)
{
    pane_play("", "world 40 20\nsegment 15 10 25 10 angle=1.5707963267948966\n");
    pane_press("e Tab Left Left");
    SEE("x=19.00 y=5.00");
    pane_press("Tab");
    SEE("x=20.00 y=15.00");
    pane_quit();
}

TEST(with_snap_a_body_lands_on_the_grid)
{
    pane_play("", "world 16 9\nball 3.37 4.21\n");
    pane_press("e g");
    SEE("grid of 1 m");
    pane_press("Tab Right Up");
    SEE("ball 4 5");
    pane_quit();
}

TEST(a_ball_cannot_be_moved_out_of_the_world)
{
    pane_play("", "world 16 9\nball 1 4\n");
    pane_press("e Tab");
    pane_repeat("Left", 12);
    SEE("outside");
    CHECK_AT_LEAST(pane_reading("x"), 0);
    pane_quit();
}

TEST(a_bad_option_gets_the_readers_own_message_and_the_typing_is_kept)
{
    write_file("bad.txt", "world 16 9\nball 3 4 mass=2 radius=-1\n");
    const char *message = shell("cd \"$HERE\" && \"$PHYS2D\" check bad.txt").err;
    pane_play("", "world 16 9\nball 3 4 mass=2\n");
    pane_resize(200, 24);
    pane_type("e\t\rradius=-1\r");
    SEE(text_of("level.txt%s", strchr(message, ':')));
    pane_press("BSpace BSpace");
    pane_type("1 mass=5\r");
    CHECK_TEXT(saved_level(), "world 16 9\nball 3 4 mass=5 radius=1\n");
    pane_quit();
}

TEST(a_statement_can_be_retyped_or_given_options_alone)
{
    pane_play("", "world 16 9\nball 3 4 mass=2 # heavy\n");
    pane_type("e\t\r\025fixed\r");
    SEE("line 2: ball 3 4 mass=2 fixed");
    pane_type("\r\025segment 1 1 2 2\r");
    CHECK_TEXT(saved_level(), "world 16 9\nsegment 1 1 2 2 # heavy\n");
    pane_quit();
}

TEST(numbers_typed_after_a_chain_lengthen_it)
{
    pane_play("", "world 16 9\nchain 1 1 2 2\n");
    pane_type("e\t\r3 1 4 2 color=red # zigzag\r");
    CHECK_TEXT(saved_level(), "world 16 9\nchain 1 1 2 2 3 1 4 2 color=red # zigzag\n");
    pane_quit();
}

TEST(an_abandoned_line_can_be_called_back)
{
    pane_play("", TABLE);
    pane_type("e:rope 10 80 50 80\003");
    SEE("Editing the start");
    pane_press(": Up Enter");
    SEE("line 5: rope 10 80 50 80");
    CHECK_EQUAL(pane_count("◆"), 2);
    pane_quit();
}

TEST(pasted_text_is_never_taken_for_keys)
{
    pane_play("", TABLE);
    pane_type("e\t\r\033[200~color=red\nname=q\n\033[201~");
    SEE("name=cue color=red name=q");
    pane_press("Enter");
    SEE("q x=80.00");
    pane_quit();
}

TEST(pasted_lines_are_added_as_one_change)
{
    pane_play("", "world 9 9\n");
    pane_type("e\033[200~link a b\nworld 16 9\nmap\n -\n\n- .\nend\nball 2 4 name=a\n"
              "ball 5 4 name=b\n\033[201~\r");
    SEE("b x=5.00");
    CHECK_TEXT(saved_level(), "world 16 9\nlink a b\nmap\n -\n \n- .\nend\nball 2 4 name=a\n"
                              "ball 5 4 name=b\n");
    pane_press("u");
    SEE("level.txt*");
    CHECK_TEXT(saved_level(), "world 9 9\n");
    pane_quit();
}

TEST(a_paste_keeps_its_characters_and_has_one_line_end_for_a_return_and_a_feed)
{
    pane_play("", "world 9 9\n");
    pane_type("e\033[200~about Press ↵\177now\r\nball 2 4 name=a\r\n\r\n\033[201~");
    SEE("now↵ball");
    pane_press("Enter");
    SEE("a x=2.00");
    CHECK_TEXT(saved_level(), "world 9 9\nabout Press ↵ now\nball 2 4 name=a\n");
    pane_quit();
}

TEST(pasted_lines_are_joined_when_a_prompt_for_one_line_calls_them_back)
{
    pane_play("", "world 9 9\n");
    pane_type("e\033[200~Two\nlines\033[201~\025\rT");
    pane_press("Up Enter");
    CHECK_TEXT(saved_level(), "world 9 9\ntitle Two lines\n");
    pane_quit();
}

TEST(the_world_and_the_title_can_be_changed)
{
    pane_play("", "world 16 9\nball 3 4\n");
    pane_type("eGgravity=0,-2\rTDrop\rT test\r");
    CHECK_TEXT(saved_level(), "world 16 9 gravity=0,-2\nball 3 4\ntitle Drop test\n");
    pane_quit();
}

TEST(a_statement_that_a_level_has_only_once_is_replaced)
{
    pane_play("", "world 16 9\nview follow\nnext golf\n");
    pane_type("e:view width=10\r:next maze\r");
    CHECK_TEXT(saved_level(), "world 16 9\nview width=10\nnext maze\n");
    pane_quit();
}

TEST(deleting_a_ball_takes_the_lines_that_need_it)
{
    pane_play("", "world 16 9\nball 3 4 name=a\nball 6 4 name=b\nlink a b\nselect a\n"
                  "at 1 kick a 0 1\nat 2 kick b 0 1\n");
    pane_press("e Tab x");
    SEE("3 more");
    CHECK_TEXT(saved_level(), "world 16 9\nball 6 4 name=b\nat 2 kick b 0 1\n");
    pane_quit();
}

TEST(deleting_a_joint_is_refused_if_its_bodies_could_not_stay_without_it)
{
    static const char cart[] = "world 16 9\nball 5 3 name=wheel\n"
                               "polygon 3 1 9 1 9 5 3 5 filled mass=9\nhinge wheel polygon1 5 3\n";
    pane_play("", cart);
    pane_press("e BTab x");
    SEE("\"wheel\" is laid inside");
    CHECK_TEXT(saved_level(), cart);
    pane_quit();
}

TEST(deleting_a_body_with_no_name_does_not_hand_its_links_to_the_next)
{
    pane_play("", "world 16 9\nball 2 2\nball 5 2\nball 8 2 # third\nball 11 2\n"
                  "at 2 remove link1\nlink ball1 ball2\nlink ball2 BALL3# stays\n"
                  "at 3 remove link2\nat 4 link ball1 ball3 name=late\nat 5 remove late\n");
    pane_press("e Tab x");
    SEE("4 more");
    const char *saved = saved_level();
    CHECK_CONTAINS(saved, "world 16 9\nball 5 2 name=ball2\nball 8 2 name=ball3 # third\n"
                          "ball 11 2\nlink ball2 BALL3 name=link2");
    CHECK_TEXT(strstr(saved, "# stays"), "# stays\nat 3 remove link2\n");
    pane_quit();

    pane_play("", "world 16 9\nrope 1 8 5 8\nrope 6 8 9 8\nball 9 6\nlink rope2.20 ball1\n");
    pane_press("e Tab x");
    CHECK_TEXT(saved_level(),
               "world 16 9\nrope 6 8 9 8 name=rope2\nball 9 6\nlink rope2.20 ball1\n");
    pane_quit();
}

TEST(naming_a_body_is_refused_if_that_would_hand_its_link_to_the_next)
{
    pane_play("", "world 16 9\nball 2 2\nball 5 2\nball 8 2\nlink ball1 ball2\n");
    pane_type("e\t\rname=cue\r");
    SEE("level.txt:5:1: \"ball1\" would no longer be the body on line 2");
    pane_type("\003\t\t\rname=cue\r");
    SEE("line 4: ball 8 2 name=cue");
    pane_quit();
}

TEST(a_refused_change_quotes_the_other_line_that_stands_in_its_way)
{
    pane_play("", "world 16 9\nball 2 2 name=cue\nball 5 2\nball 8 2\n"
                  "on press z do kick cue 0 6\nselect ball1\n");
    pane_resize(300, 24);
    pane_type("e\t\rname=white\r");
    SEE("line 5 still says \"on press z do kick cue 0 6\"");
    pane_type("\003\t\rname=red\r");
    SEE("line 6 still says \"select ball1\"");
    pane_press("C-c");
    pane_quit();
}

TEST(a_map_is_written_out_when_one_of_its_bodies_is_edited)
{
    pane_play("", "default ball mass=3\nmap\n+------+\n|o  @  |\n+------+\nend\n# last\n");
    double x = pane_reading("x");
    pane_press("e Tab Down");
    SEE("The map is now");
    const char *saved = saved_level();
    CHECK(strstr(saved, "select player") && strstr(saved, "# last") &&
          strstr(saved, "\n# |o  @  |\n"));
    CHECK_EQUAL(batch_number(TRACE_X, "trace level.txt --time 0 --only player"), x);
    pane_quit();
}

TEST(one_undo_takes_back_a_change_to_a_maps_body_and_picks_no_other_body)
{
    static const char *const changes[] = {"j", "x", "c", "p", "\rcolor=red\r"};
    pane_play("", "world 16 9\nmap\n.  --  .\nend\nball 2 2\nball 4 2\n");
    pane_press("e");
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        pane_type(text_of("\t%s", changes[i]));
        SEE("level.txt*");
        pane_press("u");
        SEE_NO("level.txt*");
        SEE("Editing the start");
    }
    pane_quit();
}

TEST(looking_at_the_editor_does_not_end_the_run)
{
    pane_play("--paused", MOVING);
    pane_press("> e");
    SEE("crossings=0 t=0.00");
    pane_press("Escape");
    SEE("paused t=1.00");
    pane_quit();
}

static void press_as_hinted(const char *hint)
{
    SEE(hint);
    pane_press(text_of("%.*s", (int)strcspn(hint, " "), hint));
}

TEST(a_newcomer_builds_measures_and_saves_a_collision_from_the_hints)
{
    pane_run("LC_ALL=C NO_COLOR=1 \"$PHYS2D_TUI\" --paused");
    press_as_hinted("n new level");
    press_as_hinted("b ball");
    press_as_hinted("Enter options");
    SEE("velocity=2,0");
    pane_type("velocity=2,0");
    press_as_hinted("Enter accept");
    press_as_hinted("b ball");
    press_as_hinted("e play");
    press_as_hinted("i numbers");
    pane_press("> >");
    SEE("last hit ball2");
    SEE("vx         0.36000 m/s"); /* (1 - e) / 2 of 2 m/s, with e = 0.8 * 0.8 */
    press_as_hinted("e edit");
    press_as_hinted("w save");
    press_as_hinted("Enter accept");
    SEE("Saved untitled.txt");
    pane_quit();
    CHECK_NEAR(batch_number(TRACE_VX, "trace untitled.txt --time 2 --only ball2"), 1.64, 1e-9);
}

TEST(segments_added_one_after_another_form_a_path)
{
    pane_play("", "world 16 9\n");
    pane_press("e Left Down s Up s");
    CHECK_TEXT(saved_level(), "world 16 9\nsegment 7.8 4.4 11.8 4.6\nsegment 11.8 4.6 15.8 4.6\n");
    pane_quit();
}
