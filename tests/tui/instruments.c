/* Numbers, marks and the camera. */
#include "pane.h"
#include "samples.h"

#include <stdlib.h>
#include <string.h>

TEST(the_panel_gives_a_bodys_numbers_and_its_last_impact)
{
    pane_play("--paused", HEAD_ON);
    pane_press("i");
    SEE("vx          4.0000 m/s");
    SEE("px          8.0000 kg m/s");
    SEE("kinetic     16.000 J");
    pane_press("> Tab");
    SEE("last hit cue");
    SEE("when       0.50000 s");
    SEE("impulse     8.0000 N s");
    pane_press("i");
    SEE_NO("kinetic");
    pane_quit();
}

TEST(a_clicked_link_shows_its_tension)
{
    pane_play("--paused --glyphs ascii", "world 16 9 gravity=0,-10\nball 8 8 fixed name=hook\n"
                                         "ball 8 1 radius=0.1 mass=3 name=bob\nlink hook bob\n");
    pane_press("> i");
    SEE("kinetic");
    struct place bob = pane_find("@", 0);
    pane_mouse(LEFT_BUTTON, (struct place){bob.column, bob.row - 5});
    AWAIT(pane_shows("tension     30.0") || pane_shows("tension     29.9"));
    pane_press("Right >");
    AWAIT(pane_reading("x") > 8.02);
    pane_quit();
}

TEST(the_panel_lists_a_sensors_crossings_at_their_exact_times)
{
    pane_play("--paused", "world 16 9\nball 1 4 velocity=7,0 name=cue\n"
                          "segment 5 1 5 8 sensor name=gate\nsegment 9 1 9 8 sink name=drain\n");
    pane_press("i Tab > >");
    SEE("0.500000 in  cue");
    SEE("0.642857 out cue");
    SEE_NO("1.071429");
    pane_press("Tab");
    SEE("1.071429 in  cue");
    pane_press("<");
    SEE("t=1.00");
    SEE_NO("1.071429");
    pane_quit();
}

TEST(a_velocity_arrow_is_half_a_second_of_travel)
{
    pane_play("--paused", "world 80 42\nball 20 21 velocity=40,0\n");
    struct place ball = pane_find("@", 0);
    pane_press("v");
    CHECK_NEAR(pane_find("→", 0).column - ball.column, 20.5, 1.5);
    pane_press("v");
    SEE_NO("→");
    pane_quit();
}

TEST(a_trail_shows_where_the_ball_has_been)
{
    pane_play("--paused --glyphs ascii", "world 80 42 walls=off\nball 20 21 velocity=20,0\n");
    struct place ball = pane_find("@", 0);
    pane_press("> t");
    SEE("Trails on");
    AWAIT(abs((int)strcspn(pane_row(ball.row), "@") - (ball.column + 20)) <= 1 &&
          abs((int)strspn(pane_row(ball.row), " ") - ball.column) <= 1);
    pane_quit();
}

TEST(an_impact_flashes_for_a_moment)
{
    pane_play("--paused", HEAD_ON);
    pane_press("c");
    pane_repeat(".", 29);
    SEE("t=0.48");
    SEE_NO("*");
    pane_press(". .");
    SEE("*");
    pane_repeat(".", 15);
    SEE_NO("*");
    pane_quit();
}

TEST(the_view_zooms_pans_and_fits_again)
{
    pane_play("--paused", "world 160 90\nball 40 45 radius=0.1\n");
    const char *fitted = pane_text();
    struct place ball = pane_find("@", 0);
    pane_press("H");
    AWAIT(pane_find("@", 0).column == ball.column + 10);
    pane_mouse(LEFT_BUTTON, (struct place){60, 8});
    pane_mouse(DRAGGING, (struct place){57, 10});
    AWAIT(pane_find("@", 0).column == ball.column + 7);
    CHECK_EQUAL(pane_find("@", 0).row, ball.row + 2);
    pane_press("0");
    AWAIT(strcmp(pane_text(), fitted) == 0);

    struct place about = {ball.column + 5, ball.row};
    pane_mouse(WHEEL_UP, about);
    pane_mouse(WHEEL_UP, about);
    AWAIT(pane_find("@", 0).column <= ball.column - 4);
    pane_press("- -");
    AWAIT(strcmp(pane_text(), fitted) == 0);
    pane_quit();
}

TEST(a_ball_out_of_view_is_pointed_at_until_it_is_followed)
{
    pane_play("--paused", "world 160 90 walls=off\nball 80 45 velocity=300,0\n");
    pane_press(">");
    CHECK_EQUAL(pane_find("→", 0).column, 79);
    pane_press("f > >");
    SEE("t=3.00");
    CHECK_BETWEEN(pane_find("@", 0).column, 25, 55);
    pane_quit();
}
