/* Dots, lines, circles and glyphs. */
#include "raster/picture.h"
#include "support/random.h"

#include <float.h>
#include <string.h>

TEST(dots_in_one_cell_add_up_and_it_takes_the_last_ink)
{
    phys2d_canvas *braille = new_canvas(1, 1, PHYS2D_BRAILLE);
    phys2d_draw_dot(braille, (vec){0.25, 1.75}, PHYS2D_RED);
    CHECK_TEXT(picture(braille), "⠁\n");
    phys2d_draw_dot(braille, (vec){0.75, 0.25}, PHYS2D_BLUE | PHYS2D_DIM);
    CHECK_TEXT(picture(braille), "⢁\n");
    CHECK_EQUAL(cell_at(braille, 0, 0).color, PHYS2D_BLUE);
    CHECK_EQUAL(cell_at(braille, 0, 0).emphasis, PHYS2D_DIM);

    phys2d_canvas *blocks = new_canvas(3, 1, PHYS2D_BLOCKS);
    phys2d_draw_line(blocks, (vec){0.5, 1.5}, (vec){1.5, 1.5}, 0);
    phys2d_draw_line(blocks, (vec){1.5, 0.5}, (vec){2.5, 0.5}, 0);
    CHECK_TEXT(picture(blocks), "▀█▄\n");
}

TEST(an_ascii_line_takes_its_character_from_its_slope)
{
    phys2d_canvas *canvas = new_canvas(21, 3, PHYS2D_ASCII);
    phys2d_draw_line(canvas, (vec){0, 0}, (vec){3, 6}, 0);
    phys2d_draw_line(canvas, (vec){4.5, 0}, (vec){4.5, 6}, 0);
    phys2d_draw_line(canvas, (vec){6, 6}, (vec){9, 0}, 0);
    phys2d_draw_line(canvas, (vec){10, 0}, (vec){21, 4}, 0);
    CHECK_TEXT(picture(canvas), "  / | \\            __\n"
                                " /  |  \\     _____/\n"
                                "/   |   \\ __/\n");
}

TEST(an_ascii_circle_takes_its_form_from_its_size)
{
    phys2d_canvas *canvas = new_canvas(26, 4, PHYS2D_ASCII);
    const double radii[] = {0.2, 0.7, 1, 1.5, 2, 3}, places[] = {0.5, 2.5, 5, 8.5, 13, 19};
    for (int i = 0; i < 6; i++)
        phys2d_draw_circle(canvas, (vec){places[i], i == 4 ? 2 : 3}, radii[i], 0);
    CHECK_TEXT(picture(canvas), "                  __\n"
                                "        _   __   /  \\\n"
                                "o O () (_) /  \\ |    |\n"
                                "           \\__/  \\__/\n");
}

enum { SIDE = 64 };

/* Half blocks are square dots, SIDE each way. */
static bool has_dot(const phys2d_canvas *canvas, int x, int y)
{
    if (x < 0 || x >= SIDE || y < 0 || y >= SIDE)
        return false;
    int64_t code = cell_at(canvas, x, y / 2).code;
    return code == 0x2588 || code == (y % 2 ? 0x2584 : 0x2580);
}

static int neighbours_of(const phys2d_canvas *canvas, int x, int y)
{
    int count = -1;
    for (int i = 0; i < 9; i++)
        count += has_dot(canvas, x + i % 3 - 1, y + i / 3 - 1);
    return count;
}

TEST(a_circle_of_any_size_is_round_symmetric_and_closed)
{
    phys2d_canvas *canvas = new_canvas(SIDE, SIDE / 2, PHYS2D_BLOCKS);
    for (int across = 2; across < SIDE - 1; across++) {
        double middle = across / 2.0;
        phys2d_canvas_clear(canvas);
        phys2d_draw_circle(canvas, (vec){middle + 0.3, SIDE - middle + 0.3}, middle, 0);
        CHECK(has_dot(canvas, 0, across / 2));
        for (int i = 0; i < SIDE * SIDE; i++) {
            int x = i % SIDE, y = i / SIDE;
            if (!has_dot(canvas, x, y))
                continue;
            CHECK_BETWEEN(hypot(x + 0.5 - middle, y + 0.5 - middle), middle - 1, middle);
            CHECK(has_dot(canvas, y, x) && has_dot(canvas, across - 1 - x, y));
            CHECK_AT_LEAST(neighbours_of(canvas, x, y), 2);
        }
    }
}

TEST(a_line_has_both_its_ends_and_no_gap_or_lump)
{
    phys2d_canvas *canvas = new_canvas(SIDE, SIDE / 2, PHYS2D_BLOCKS);
    struct random random = {2};
    for (int round = 0; round < 100; round++) {
        vec a = {random_between(&random, 0, SIDE), random_between(&random, 0, 30)};
        vec b = {random_between(&random, 0, SIDE), random_between(&random, 34, SIDE)};
        phys2d_canvas_clear(canvas);
        phys2d_draw_line(canvas, a, b, 0);
        CHECK(has_dot(canvas, (int)a.x, (int)(SIDE - a.y)));
        CHECK(has_dot(canvas, (int)b.x, (int)(SIDE - b.y)));
        int count[9] = {0};
        for (int i = 0; i < SIDE * SIDE; i++)
            if (has_dot(canvas, i % SIDE, i / SIDE))
                count[neighbours_of(canvas, i % SIDE, i / SIDE)]++;
        CHECK(count[0] == 0 && count[1] == 2 && count[3] == 0);
    }
}

TEST(shapes_far_larger_than_the_canvas_show_their_part)
{
    phys2d_canvas *canvas = new_canvas(6, 2, PHYS2D_BLOCKS);
    phys2d_draw_line(canvas, (vec){-1e300, 3.5}, (vec){1e300, 3.5}, 0);
    phys2d_draw_line(canvas, (vec){0.5, 0.5}, (vec){0.5, 1e300}, 0);
    phys2d_draw_circle(canvas, (vec){3, 1 - 1e12}, 1e12, 0);
    phys2d_draw_circle(canvas, (vec){3, 2}, 1e15, 0);
    CHECK_TEXT(picture(canvas), "█▀▀▀▀▀\n"
                                "█▄▄▄▄▄\n");
}

TEST(what_is_not_finite_is_left_out)
{
    const double bad[] = {NAN, INFINITY, -INFINITY};
    for (phys2d_glyphs glyphs = PHYS2D_BRAILLE; glyphs <= PHYS2D_SEXTANTS; glyphs++) {
        phys2d_canvas *canvas = new_canvas(4, 2, glyphs);
        for (int i = 0; i < 3; i++) {
            phys2d_draw_dot(canvas, (vec){bad[i], 1}, 0);
            phys2d_draw_glyph(canvas, (vec){1, bad[i]}, 'a', 0);
            phys2d_draw_line(canvas, (vec){1, 1}, (vec){2, bad[i]}, 0);
            phys2d_draw_circle(canvas, (vec){bad[i], 1}, 2, 0);
            phys2d_draw_circle(canvas, (vec){1, 1}, bad[i], 0);
        }
        phys2d_draw_circle(canvas, (vec){1, 1}, DBL_MAX, 0);
        CHECK_TEXT(picture(canvas), "\n\n");
    }
}

TEST(a_glyph_hides_dots_and_is_never_a_control_character)
{
    phys2d_canvas *braille = new_canvas(5, 1, PHYS2D_BRAILLE);
    phys2d_canvas *ascii = new_canvas(5, 1, PHYS2D_ASCII);
    const uint32_t codes[] = {0x25c6, 0x1b, 0x9b, 0xd800, 'a'};
    for (int i = 0; i < 5; i++) {
        phys2d_draw_glyph(braille, (vec){i + 0.5, 1}, codes[i], 0);
        phys2d_draw_glyph(ascii, (vec){i + 0.5, 1}, codes[i], 0);
    }
    phys2d_draw_line(braille, (vec){0, 1}, (vec){5, 1}, 0);
    CHECK_TEXT(picture(braille), "◆???a\n");
    CHECK_TEXT(picture(ascii), "????a\n");
}

TEST(a_row_is_cut_between_characters_and_says_its_whole_length)
{
    phys2d_canvas *canvas = new_canvas(5, 1, PHYS2D_BLOCKS);
    phys2d_draw_line(canvas, (vec){0.5, 0.5}, (vec){2.5, 0.5}, 0);
    char text[8];
    CHECK_EQUAL(phys2d_canvas_row(canvas, 0, text, sizeof text), strlen("▄▄▄"));
    CHECK_TEXT(text, "▄▄");
    CHECK_EQUAL(phys2d_canvas_row(canvas, 0, NULL, 0), strlen("▄▄▄"));
    CHECK_EQUAL(phys2d_canvas_row(canvas, 1, text, sizeof text), 0);
    CHECK_TEXT(text, "");
}
