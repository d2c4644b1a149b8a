/* The picture on the screen: its glyphs, its colours and its room. */
#include "pane.h"
#include "samples.h"
#include "wire.h"

#include <phys2d/raster.h>

#include <string.h>

#define BIG_BALL "title Zoë\nworld 160 90\nball 80 45 radius=25 color=red\n"

static const char sextant[] = "\xf0\x9f\xac"; /* the first bytes of every one */

static bool is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

static bool has_quadrants(const char *text)
{
    return strstr(text, "▗") || strstr(text, "▟") || strstr(text, "▘") || strstr(text, "▛");
}

static const char *kind_of_picture(const char *bytes)
{
    if (strstr(bytes, "48;5;"))
        return strstr(bytes, sextant) ? "sextants" : has_quadrants(bytes) ? "quadrants" : "halves";
    return strstr(bytes, "⣿") ? "braille" : strstr(bytes, "█") ? "blocks" : "ascii";
}

/* All that is sent in a whole run. The screen is drawn twice, in case the replies were late. */
static const char *picture_sent(struct wire *wire, const char *flags, const char *level)
{
    wire_open(wire, text_of("--paused %s", flags), level);
    wire_send(wire, "\014");
    wire_await(wire, wire_await(wire, 0, "quit") + 1, "quit");
    wire_send(wire, "i");
    wire_await(wire, 0, "kinetic");
    wire_send(wire, "q");
    AWAIT(wire_has_ended(wire_carry(wire)));
    return wire_carry(wire)->bytes;
}

TEST(the_glyphs_are_the_finest_that_the_terminal_is_known_to_draw)
{
    static const char *const cases[][3] = {
        {"", "", "halves"},
        {"", "\033P>|XTerm(379)\033\\", "quadrants"},
        {"TERM=xterm", "\033P>|kitty(0.26.5)\033\\", "sextants"},
        {"TERM=xterm", "", "braille"},
        {"VTE_VERSION=7006", "", "sextants"},
        {"VTE_VERSION=7006", "\033P>|tmux 3.3a\033\\", "quadrants"},
        {"TERM=foot-unheard-of", "", "sextants"},
        {"LC_ALL=xx_XX.UTF-8", "", "halves"},
        {"LC_ALL= LANG=C.UTF-8 LC_CTYPE= LC_TIME=nonsense", "", "halves"},
        {"NO_COLOR=1", "\033P>|kitty(0.26.5)\033\\", "braille"},
        {"TERM=linux", "", "blocks"},
        {"LC_ALL=C", "", "ascii"},
        {"LC_ALL=C TERM=vt100", "", "ascii"},
    };
    static struct wire wires[sizeof cases / sizeof *cases];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        wires[i] = (struct wire){.environment = cases[i][0], .replies = cases[i][1]};
        const char *bytes = picture_sent(&wires[i], "", BIG_BALL);
        const char *redrawn = strstr(strstr(bytes, "quit") + 1, "quit");
        CHECK_TEXT(kind_of_picture(redrawn), cases[i][2]);
        CHECK_EQUAL(is_ascii(bytes) && strstr(bytes, "Zo?"), strcmp(cases[i][2], "ascii") == 0);
    }
}

TEST(walls_are_dark_on_a_dark_background_and_light_on_a_light_one)
{
    static struct wire dark = {.replies = "\033]11;rgb:1010/1010/2020\a"};
    static struct wire light = {.replies = "\033]11;rgb:ff/ff/e0\033\\"};
    const char *on_dark = picture_sent(&dark, "", BIG_BALL);
    const char *on_light = picture_sent(&light, "", BIG_BALL);
    int dark_greys = 0, light_greys = 0;
    for (int grey = 232; grey < 256; grey++) {
        const char *color = text_of("8;5;%d", grey);
        dark_greys += grey < 242 && strstr(on_dark, color) && !strstr(on_light, color);
        light_greys += grey > 246 && strstr(on_light, color) && !strstr(on_dark, color);
    }
    CHECK(dark_greys > 0 && light_greys > 0);
}

TEST(no_color_means_none_even_in_solid_glyphs)
{
    static const char *const flags[] = {"", "--glyphs sextants"};
    static struct wire wires[2];
    for (size_t i = 0; i < 2; i++) {
        wires[i].environment = "NO_COLOR=1";
        const char *bytes = picture_sent(&wires[i], flags[i], BIG_BALL);
        CHECK_CONTAINS(bytes, i ? sextant : "⣿");
        CHECK(!strstr(bytes, "8;5;") && !strstr(bytes, "\033[31m"));
    }
}

TEST(a_terminal_of_eight_colours_gets_only_those)
{
    static struct wire wire = {.environment = "TERM=xterm"};
    const char *bytes = picture_sent(&wire, "", BIG_BALL);
    CHECK(strstr(bytes, "\033[31m") && !strstr(bytes, "8;5;"));
}

/* mosh garbles the sequence that repeats a character, CSI n b. */
TEST(a_run_of_one_character_is_sent_in_full)
{
    static struct wire wire = {.environment = "LC_ALL=C"};
    const char *bytes = picture_sent(&wire, "", BIG_BALL);
    CHECK_CONTAINS(bytes, "______________________________");
    for (const char *at = bytes; (at = strstr(at, "\033[")); at++)
        CHECK(at[2 + strspn(at + 2, "0123456789")] != 'b');
}

TEST(g_goes_round_the_glyphs_and_ascii_stays_ascii_everywhere)
{
    static const char *const order[] = {"blocks", "ascii",   "sextants", "quadrants",
                                        "halves", "braille", "blocks",   "ascii"};
    pane_play("--paused",
              HEAD_ON "title A title so long that it is cut, and has to end in a mark\n");
    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        pane_press("g");
        SEE(text_of("--glyphs %s", order[i]));
        AWAIT((strstr(pane_tmux("capture-pane -p -e"), "48;5;") != NULL) == (i >= 2 && i <= 4));
    }
    pane_press("v i p t > Up w");
    SEE("Save as");
    CHECK(is_ascii(pane_text()) && !pane_shows("%"));
    pane_press("C-c");
    pane_quit();
}

/* Only changes are sent, so a mistake in them would stay on the screen until it is redrawn. */
TEST(a_screen_that_was_updated_is_the_same_as_one_drawn_afresh)
{
    static const char *const keys[] = {">", "i >", "p >", "? >", "+ >", "i Tab >"};
    pane_play("--paused --glyphs quadrants", "title 球と壁\n" GAS);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        pane_press(keys[i]);
        SEE(text_of("paused t=%zu.00", i + 1));
    }
    pane_tmux("rename-window updated \\; new-window -c \"$HERE\" \"$PHYS2D_TUI\" --paused "
              "--glyphs quadrants level.txt");
    SEE("t=0.00");
    pane_press("> i > p > ? > + > i Tab > C-l");
    SEE("paused t=6.00");
    AWAIT(strcmp(pane_text(), pane_tmux("capture-pane -p -t updated")) == 0);
}

/* The picture is so small that it goes in one packet, however late the answers are. The second ball
 * keeps the row from being cleared to its end. */
static size_t bytes_for_a_jump(struct wire *wire)
{
    wire_open(wire, "--paused --glyphs quadrants",
              "world 160 90 walls=off\nball 80 45 radius=3 velocity=30,17\nball 150 45\n");
    size_t first_frame_end = wire_await(wire, 0, "\033[?2026l");
    wire_send(wire, ">");
    size_t start = wire_await(wire, first_frame_end, "\033[?2026h");
    return wire_await(wire, start, "\033[?2026l") - start;
}

/* With a scalable font, xterm lets a block glyph paint a sliver of the next cell. */
TEST(in_xterm_the_spaces_beside_a_glyph_are_erased_with_it)
{
    static struct wire xterm = {.replies = "\033P>|XTerm(379)\033\\"};
    static struct wire other = {.replies = "\033P>|tmux 3.3a\033\\"};
    CHECK_AT_LEAST(bytes_for_a_jump(&xterm), bytes_for_a_jump(&other) + 1);
}

TEST(s_colours_bodies_by_speed_and_shows_the_scale)
{
    const char *fast = text_of("48;5;%dm", phys2d_speed_color(1));
    const char *rest = text_of("48;5;%dm", phys2d_speed_color(0));
    pane_play("--paused --glyphs halves",
              "world 40 20\nball 10 10 radius=5 color=green\nball 30 10 radius=5 color=green\n"
              "default ball radius=0.1\nball 20 19 velocity=5,0\n");
    CHECK(!strstr(pane_tmux("capture-pane -p -e"), rest));
    pane_press("s");
    SEE("10 m/s");
    AWAIT(strstr(pane_tmux("capture-pane -p -e -S 11 -E 11"), rest));
    AWAIT(strstr(pane_tmux("capture-pane -p -e -S 22 -E 22"), fast));
    pane_press("s");
    SEE_NO("m/s");
    pane_quit();
}

TEST(the_about_text_gives_its_rows_to_the_picture_once_play_begins)
{
    pane_play("--paused", "about Read me first.\nworld 9 9\nball 4 4\n");
    CHECK_CONTAINS(pane_row(1), "Read me first.");
    pane_press("Right");
    pane_press(".");
    AWAIT(strstr(pane_row(1), "⠉⠉⠉"));
    pane_press("?");
    pane_repeat("Down", 9);
    SEE("Read me first.");
    pane_quit();
}

TEST(a_line_that_does_not_know_its_size_takes_lines_and_columns)
{
    static struct wire wire = {.has_no_size = true, .environment = "LINES=31 COLUMNS=100"};
    CHECK_CONTAINS(picture_sent(&wire, "", BIG_BALL), "\033[31;");
    CHECK(!strstr(wire.bytes, "\033[32;"));
}
