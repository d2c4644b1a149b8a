/* Saving, reloading, recovery and the picker: nothing that was typed is lost. */
#include "pane.h"
#include "samples.h"

#include <signal.h>
#include <string.h>

static void play_with_an_edit(void)
{
    pane_play("--paused", CROSSING);
    pane_press("e Tab Up");
    SEE("level.txt*");
}

TEST(saving_keeps_line_ends_foreign_bytes_permissions_and_links)
{
    write_file("real.txt", "\xef\xbb\xbf# caf\xe9\r\nWORLD 16 9\r\n\r\n\tBall (3, 4) # mine\r\n");
    shell_ok("cd \"$HERE\" && chmod 640 real.txt && ln -s real.txt link.txt");
    pane_run("\"$PHYS2D_TUI\" link.txt");
    SEE("t=");
    pane_press("e Tab Up w Enter");
    SEE("Saved link.txt");
    pane_quit();
    CHECK_CONTAINS(own_file("real.txt"), "\xef\xbb\xbf# caf\xe9\r\nWORLD 16 9\r\n\r\n\tBall ");
    CHECK_CONTAINS(own_file("real.txt"), "4.2");
    CHECK_CONTAINS(own_file("real.txt"), " # mine\r\n");
    CHECK_CONTAINS(shell_ok("cd \"$HERE\" && test -L link.txt && ls -l real.txt"), "-rw-r-----");
}

TEST(a_failed_save_says_why_and_keeps_the_edits)
{
    play_with_an_edit();
    pane_type("w\025nowhere/x.txt\r");
    SEE("Not saved: nowhere/x.txt: No such file");
    pane_type("\025~/other.txt\r");
    SEE("Saved");
    pane_quit();
    CHECK_CONTAINS(own_file("other.txt"), "segment 10 5.5");
    CHECK_TEXT(own_file("level.txt"), CROSSING);
}

TEST(a_link_that_leads_nowhere_is_not_replaced_by_a_save)
{
    shell_ok("cd \"$HERE\" && ln -s unmounted/level.txt link.txt");
    play_with_an_edit();
    pane_type("w\025link.txt\r");
    SEE("Not saved: link.txt: No such file");
    shell_ok("test -L \"$HERE/link.txt\"");
}

TEST(a_save_that_runs_out_of_room_leaves_the_old_file_and_no_litter)
{
    const char *level = text_of("%s# %02000d\n", CROSSING, 0);
    write_file("level.txt", level);
    pane_run("(ulimit -f 1; \"$PHYS2D_TUI\" level.txt)");
    SEE("t=");
    pane_press("e b w Enter");
    SEE("Not saved: level.txt: File too large");
    CHECK_TEXT(own_file("level.txt"), level);
    CHECK(!strstr(shell_ok("ls -a \"$HERE\""), "phys2d"));
    pane_press("C-c");
    pane_quit();
}

TEST(replacing_some_other_file_asks_first)
{
    write_file("other.txt", "precious");
    play_with_an_edit();
    pane_type("w\025other.txt\r");
    SEE("other.txt exists. Replace it?");
    pane_press("n");
    SEE("Save as: other.txt");
    CHECK_TEXT(own_file("other.txt"), "precious");
    pane_press("Enter y");
    SEE("Saved other.txt");
    CHECK_CONTAINS(own_file("other.txt"), "segment 10 5.5");
    pane_quit();
}

TEST(an_edited_shipped_level_is_saved_as_a_copy_in_the_present_folder)
{
    shell_ok("cd \"$HERE\" && mkdir -p bin/levels && cp \"$PHYS2D_TUI\" bin/program");
    write_file("bin/levels/shipped.txt", CROSSING);
    pane_run("bin/program shipped");
    SEE("t=");
    pane_press("e Tab Up w Enter");
    SEE("Saved shipped.txt");
    pane_quit();
    CHECK_CONTAINS(own_file("shipped.txt"), "segment 10 5.5");
    CHECK_TEXT(own_file("bin/levels/shipped.txt"), CROSSING);
}

TEST(a_new_name_with_no_dot_gets_the_suffix_that_the_list_of_levels_looks_for)
{
    write_file("plain", "world 1 1\n");
    pane_play("", CROSSING);
    pane_press("w C-u");
    pane_type("mine\r");
    SEE("Saved mine.txt.");
    CHECK_TEXT(own_file("mine.txt"), CROSSING);
    pane_press("w C-u");
    pane_type("plain\r");
    SEE("plain exists.");
}

TEST(beside_the_program_a_shipped_level_is_replaced_unasked_only_if_opened_as_a_file)
{
    shell_ok("cd \"$HERE\" && mkdir levels && cp \"$PHYS2D_TUI\" program");
    write_file("levels/shipped.txt", CROSSING);
    static const char *const commands[] = {"./program shipped", "./program levels/shipped.txt",
                                           "cd levels && ../program shipped"};
    static const char *const answers[] = {"Saved shipped.txt", "Saved levels/shipped.txt",
                                          "shipped.txt exists. Replace it?"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        pane_run(commands[i]);
        SEE("t=");
        pane_press("e Tab Up w Enter");
        SEE(answers[i]);
    }
}

TEST(the_moment_is_saved_as_a_new_level_that_goes_on_from_there)
{
    pane_play("--paused", MOVING);
    pane_press("> W Enter");
    SEE("Saved this moment as level-1.00s.txt");
    pane_press("W");
    SEE("Save as: level-1.00s-2.txt");
    pane_press("C-c");
    pane_quit();
    CHECK_NEAR(batch_number(TRACE_X, "trace level-1.00s.txt --time 1"), 140, 1e-9);
    CHECK_TEXT(own_file("level.txt"), MOVING);
}

TEST(quitting_with_unsaved_edits_asks_and_can_save_first)
{
    play_with_an_edit();
    pane_press("C-c");
    SEE("unsaved edits");
    pane_press("q q n");
    SEE_NO("unsaved edits");
    pane_press("q w Enter");
    SEE("exit=0");
    CHECK_CONTAINS(own_file("level.txt"), "segment 10 5.5");
}

TEST(a_hang_up_leaves_the_edits_in_a_file_that_the_next_start_names)
{
    play_with_an_edit();
    pane_type("\rfriction=0.12");
    SEE("friction=0.12");
    pane_run("true");
    AWAIT(strstr(own_file("level.txt.recovered"), "friction=0.12"));
    CHECK_CONTAINS(own_file("level.txt.recovered"), "segment 10 5.5");
    CHECK_TEXT(own_file("level.txt"), CROSSING);

    pane_play("--paused", CROSSING);
    SEE("level.txt.recovered");
    pane_press("e b");
    SEE("level.txt*");
    kill(pane_program(), SIGTERM);
    SEE("the unsaved edits are in level.txt.recovered.2");
    shell_ok("cd \"$HERE\" && \"$PHYS2D\" check level.txt.recovered level.txt.recovered.2");
}

TEST(the_edits_of_a_recovered_file_take_the_next_number_of_its_level)
{
    static const char *const names[] = {"level.txt.recovered", "level.txt.recovered.2",
                                        "level.txt.recovered.3"};
    write_file(names[0], TABLE);
    for (size_t i = 0; i < 2; i++) {
        pane_run(text_of("sh -c 'echo $$ >.pid; exec \"$PHYS2D_TUI\" %s --paused'", names[i]));
        SEE("paused");
        CHECK(!pane_shows("Unsaved edits"));
        pane_press("e b");
        SEE("Table*");
        kill(pane_program(), SIGTERM);
        SEE(text_of("the unsaved edits are in %s\n", names[i + 1]));
    }
    pane_play("--paused", TABLE);
    SEE("Unsaved edits are in level.txt.recovered.3:");
    pane_quit();
}

TEST(the_list_names_the_recovery_file_of_a_new_level_whatever_its_number)
{
    write_file("untitled.txt", TABLE);
    pane_run("sh -c 'echo $$ >.pid; exec \"$PHYS2D_TUI\"'; \"$PHYS2D_TUI\"");
    SEE("choose a level");
    pane_press("n b");
    SEE("Untitled*");
    kill(pane_program(), SIGTERM);
    SEE("Unsaved edits are in untitled-2.txt.recovered");
    pane_quit();
}

TEST(a_changed_file_is_loaded_and_a_bad_one_is_reported_until_it_is_mended)
{
    pane_play("--paused", TABLE);
    write_file("level.txt", TABLE "bal 1 1\n");
    SEE("level.txt:5:1:");
    pane_press("Tab");
    SEE("other x=30.00");
    SEE("level.txt:5:1:");
    write_file("new", "title Mended\nworld 9 9\n");
    shell_ok("cd \"$HERE\" && mv level.txt level.txt~ && mv new level.txt");
    SEE("Mended");
    SEE_NO(":5:");
    pane_quit();
}

TEST(a_change_on_disk_and_unsaved_edits_both_survive)
{
    play_with_an_edit();
    write_file("level.txt", TABLE);
    SEE("changed on disk");
    SEE("y=5.50");
    pane_press("w Enter");
    SEE("kept as level.txt.1");
    CHECK_CONTAINS(own_file("level.txt"), "segment 10 5.5");
    CHECK_TEXT(own_file("level.txt.1"), TABLE);
    pane_quit();
}

TEST(loading_the_file_over_edits_can_be_undone)
{
    play_with_an_edit();
    pane_press("R Tab");
    SEE("a x=10.00 y=5.00");
    pane_press("u");
    SEE("a x=10.00 y=5.50");
    pane_quit();
}

TEST(the_picker_lists_shipped_and_local_levels_with_a_preview)
{
    write_file("mine.txt", "title My own\nabout Watch the dot.\nworld 90 50\nball 9 9\n");
    write_file("wrong.txt", "world 9 9\nbal 1 1\n");
    write_file("shopping.txt", "milk\n");
    pane_run("\"$PHYS2D_TUI\" --paused");
    SEE("> box");
    pane_resize(80, 50);
    pane_press("End");
    SEE("wrong.txt:2:1:");
    SEE_NO("shopping");
    pane_press("Enter");
    SEE("Not opened");
    pane_press("Up");
    SEE("Watch the dot.");
    AWAIT(pane_count("My own") == 2 && pane_shows("▀▀▀▀"));
    pane_mouse(LEFT_BUTTON, pane_find("mine.txt", 0));
    SEE("ball1 x=9.00");
    pane_quit();
}

TEST(the_picker_lists_recovery_files_apart_under_their_whole_names)
{
    shell_ok("cd \"$HERE\" && mkdir levels && cp \"$PHYS2D_TUI\" program");
    write_file("levels/shipped.txt", TABLE);
    write_file("levels/shipped.txt.recovered", TABLE);
    pane_run("./program");
    SEE("Recovered edits");
    CHECK_EQUAL(pane_find("shipped.txt.recovered", 0).row, pane_find("Recovered edits", 0).row + 1);
    pane_quit();
}

TEST(opening_another_level_asks_about_unsaved_edits)
{
    play_with_an_edit();
    pane_press("o Home Enter");
    SEE("unsaved edits");
    pane_press("n Escape");
    SEE("y=5.50");
    pane_press("o n y");
    SEE("Untitled");
    pane_quit();
}

TEST(a_level_can_come_from_a_pipe)
{
    pane_run("printf 'world 9 9\\nball 2 3\\n' | \"$PHYS2D_TUI\" -");
    SEE("x=2.00 y=3.00");
    pane_quit();
}
