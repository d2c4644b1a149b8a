/* With no world, a cell is 1 m by 2 m, so the lines below can be read off the pictures. */
#include "helpers.h"
#include "support/random.h"

#include <math.h>

/* The segments of a map, as "X1 Y1 X2 Y2" with a semicolon between. */
static const char *lines_of(const char *rows)
{
    phys2d_level *level = scene("map\n%s\nend", rows);
    const char *lines = "";
    for (int i = 1; has_body(level, text_of("segment%d", i)); i++) {
        const phys2d_vec *ends = body_named(level, text_of("segment%d", i)).points;
        lines = text_of("%s%s%g %g %g %g", lines, i > 1 ? "; " : "", ends[0].x, ends[0].y,
                        ends[1].x, ends[1].y);
    }
    return lines;
}

TEST(a_run_in_a_map_is_one_segment)
{
    CHECK_TEXT(lines_of("--+-─━"), "0 1 6 1");
    CHECK_TEXT(lines_of("___"), "0 0 3 0");
    CHECK_TEXT(lines_of("|\n│\n|"), "0.5 6 0.5 0");
    CHECK_TEXT(lines_of("\\\n \\\n  ╲"), "0 6 3 0");
}

TEST(a_box_is_four_segments_however_it_is_drawn)
{
    const char *box = "0.5 5 2.5 5; 0.5 5 0.5 1; 2.5 5 2.5 1; 0.5 1 2.5 1";
    CHECK_TEXT(lines_of("+-+\n| |\n+-+"), box);
    CHECK_TEXT(lines_of("┌─┐\n│ │\n└─┘"), box);
    CHECK_TEXT(lines_of("╔═╮\n║.┃\n╰━╝"), box);
}

TEST(blocks_are_one_outline_with_no_seams)
{
    CHECK_TEXT(lines_of("###\n###"), "0 4 3 4; 0 4 0 0; 3 4 3 0; 0 0 3 0");
}

TEST(lines_that_look_joined_meet_at_a_point_with_no_spur)
{
    CHECK_TEXT(lines_of("|\n \\\n"), "0.5 6 0.5 5; 0.5 5 2 2");
    CHECK_TEXT(lines_of("\\--/\n"), "0 4 0.5 3; 4 4 3.5 3; 0.5 3 3.5 3");
    CHECK_TEXT(lines_of("\\__/"), "0 2 1 0; 4 2 3 0; 1 0 3 0");
    CHECK_TEXT(lines_of("|__|"), "0.5 2 0.5 0; 3.5 2 3.5 0; 0.5 0 3.5 0");
    CHECK_TEXT(lines_of("/__\\"), "1 2 0 0; 3 2 4 0; 0 0 4 0");
    CHECK_TEXT(lines_of("__--"), "2.5 1 4 1; 2.5 1 2 0; 0 0 2 0");
    CHECK_TEXT(lines_of(".-\n|"), "1 3 2 3; 1 3 0.5 2; 0.5 2 0.5 0");
    CHECK_TEXT(lines_of("--|"), "2.5 2 2.5 0; 0 1 2.5 1");
}

TEST(a_gap_in_a_map_stays_a_gap)
{
    CHECK_TEXT(lines_of("- -"), "0 1 1 1; 2 1 3 1");
    CHECK_TEXT(lines_of("\\ /"), "0 2 1 0; 3 2 2 0");
    CHECK_TEXT(lines_of("--\n--"), "0 3 2 3; 0 1 2 1");
}

TEST(every_row_counts_and_trailing_spaces_do_not)
{
    CHECK_TEXT(lines_of("-   \t\n\n"), "0 5 1 5");
    CHECK_TEXT(lines_of("\t-"), "8 1 9 1");
}

TEST(a_map_is_stretched_over_the_world_and_its_balls_fit_their_cells)
{
    phys2d_level *level = scene("map bounce=0.5\nO@*X\n....\nEND # of it\nworld 8 3");
    CHECK_EQUAL(body_named(level, "ball1").radius, 0.75);
    CHECK_EQUAL(body_named(level, "player").position.x, 3);
    CHECK_EQUAL(body_named(level, "player").position.y, 2.25);
    CHECK_EQUAL(body_named(level, "peg1").flags, PHYS2D_FIXED);
    CHECK_EQUAL(body_named(level, "peg1").bounce, 0.5);
    CHECK_EQUAL(body_named(level, "goal1").role, PHYS2D_GOAL);
    CHECK_TEXT(selected_name(level), "player");
}

TEST(a_peg_and_the_player_are_solid_whatever_the_default)
{
    phys2d_level *level = scene("default ball sink\nmap\n*@o\nend");
    CHECK_EQUAL(body_named(level, "peg1").role, PHYS2D_SOLID);
    CHECK_EQUAL(body_named(level, "player").role, PHYS2D_SOLID);
    CHECK_EQUAL(body_named(level, "ball1").role, PHYS2D_SINK);
}

TEST(the_world_of_a_map_takes_its_defaults_from_above_or_below)
{
    CHECK_CONTAINS(saved(scene("default world drag=2\nmap\no\nend\ndefault world gravity=0,-9")),
                   "world 1 2 gravity=0,-9 drag=2\n");
}

TEST(a_bad_map_is_refused_at_the_character)
{
    CHECK_CONTAINS(errors_in(text_in("map\n--\n─=-\nend")), "3:2: \"=\" means nothing");
    CHECK_CONTAINS(errors_in(text_in("map\n@ @\nend")), "2:3: this is a second");
    CHECK_CONTAINS(errors_in(text_in("map\n-\xc2\xa0-\nend")), "2:2: this space, U+00A0");
    CHECK_CONTAINS(errors_in(text_in("world 9 9\nmap\n---\n")), "2:1: this \"map\" has no end");
    CHECK_CONTAINS(errors_in(text_in("map\n\nend")), "empty");
}

TEST(vessels_drawn_in_any_style_hold_a_wild_ball)
{
    static const char *const vessels[] = {
        "  ____\n /    \\\n|  @   |\n \\____/",   " ______\n|      |\n|  @   |\n|______|",
        " /----\\\n|      |\n|  @   |\n \\----/", "  +--+\n /    \\\n | @  |\n +----+",
        " ------\n|      |\n|  @   |\n ------",   "########\n|      |\n\\  @   /\n ######",
        "   /\\\n  /  \\\n / @  \\\n/______\\",   "+------+\n|      #\n|  @  /\n+_____|"};
    for (size_t i = 0; i < sizeof vessels / sizeof *vessels; i++) {
        phys2d_level *level = scene("world 8 8 walls=off\nmap\n%s\nend\nat 0 remove player\n"
                                    "grid 3.3 3.2 3 3 radius=0.02 pitch=0.3 scatter=60 bounce=1 "
                                    "friction=0 name=g",
                                    vessels[i]);
        scene_run(level, 5);
        for (int j = 0; j < 9; j++) {
            phys2d_vec place = scene_motion(level, text_of("g.%d", j)).position;
            if (fabs(place.x - 4) > 4 || fabs(place.y - 4) > 4)
                FAIL("a ball got out of\n%s", vessels[i]);
        }
    }
}

static double length_of_lines(const char *rows)
{
    phys2d_level *level = scene("map\n%send", rows);
    double length = 0;
    for (int i = 1; has_body(level, text_of("segment%d", i)); i++) {
        const phys2d_vec *ends = body_named(level, text_of("segment%d", i)).points;
        length += hypot(ends[1].x - ends[0].x, ends[1].y - ends[0].y);
    }
    return length;
}

TEST(a_mirrored_map_has_the_same_length_of_line)
{
    static const char glyphs[] = "....-|_+#/\\", mirrored[] = "....-|_+#\\/";
    struct random random = {3};
    for (int trial = 0; trial < 200; trial++) {
        char rows[] = ".....\n.....\n.....\n.....\n", mirror[sizeof rows];
        memcpy(mirror, rows, sizeof rows);
        for (size_t cell = 0; cell < 20; cell++) {
            size_t glyph = random_below(&random, sizeof glyphs - 1);
            rows[cell / 5 * 6 + cell % 5] = glyphs[glyph];
            mirror[cell / 5 * 6 + 4 - cell % 5] = mirrored[glyph];
        }
        CHECK_NEAR(length_of_lines(mirror), length_of_lines(rows), 1e-9);
    }
}
