/* Where the world lies on the canvas. */
#include "raster/picture.h"

#include <stdlib.h>
#include <string.h>

TEST(a_fitted_world_shows_all_four_walls)
{
    const phys2d_world *world = phys2d_level_world(scene("world 7 4"));
    phys2d_canvas *ascii = new_canvas(8, 3, PHYS2D_ASCII);
    phys2d_view_fit(ascii, world);
    phys2d_draw_world(ascii, world, (phys2d_id){0});
    CHECK_TEXT(picture(ascii), " ______\n"
                               "|      |\n"
                               "|______|\n");

    world = phys2d_level_world(scene("world 7 7"));
    phys2d_canvas *braille = new_canvas(6, 2, PHYS2D_BRAILLE);
    phys2d_view_fit(braille, world);
    phys2d_draw_world(braille, world, (phys2d_id){0});
    CHECK_TEXT(picture(braille), " ⡏⠉⠉⢹\n"
                                 " ⣇⣀⣀⣸\n");
}

TEST(a_fitted_worlds_corners_are_on_a_canvas_of_any_size)
{
    const phys2d_world *world = phys2d_level_world(scene("world 16 9"));
    for (int i = 0; i < 6 * 12 * 6; i++) {
        int columns = 1 + i / 6 % 12, rows = 1 + i / 72;
        phys2d_canvas *canvas = NULL;
        CHECK_OK(phys2d_canvas_create(columns, rows, (phys2d_glyphs)(i % 6), &canvas));
        phys2d_view_fit(canvas, world);
        vec low = phys2d_view_to_canvas(canvas, (vec){0, 0});
        vec high = phys2d_view_to_canvas(canvas, (vec){16, 9});
        CHECK(low.x > 0 && high.x < columns && high.y > 0 && low.y < rows);
        phys2d_canvas_destroy(canvas);
    }
}

TEST(zooming_keeps_a_point_in_place_and_panning_moves_it_by_cells)
{
    phys2d_canvas *canvas = new_canvas(80, 24, PHYS2D_BRAILLE);
    vec point = {10, 8};
    CHECK_OK(phys2d_view_zoom(canvas, 4, point));
    CHECK_EQUAL(phys2d_view_to_canvas(canvas, point).y, 20);
    CHECK_EQUAL(phys2d_view_to_canvas(canvas, (vec){11, 8}).x, 14);
    CHECK_OK(phys2d_view_pan(canvas, (vec){3, 2}));
    vec back = phys2d_view_to_world(canvas, (vec){7, 18});
    CHECK(back.x == point.x && back.y == point.y);
}

TEST(a_canvas_or_view_out_of_range_is_refused)
{
    phys2d_canvas *canvas = new_canvas(2, 2, PHYS2D_ASCII), *other = NULL;
    CHECK_EQUAL(phys2d_canvas_create(0, 1, PHYS2D_ASCII, &other), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_canvas_create(1, 1 << 30, PHYS2D_ASCII, &other), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_canvas_create(1, 1, (phys2d_glyphs)6, &other), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_canvas_cell(canvas, 2, 0, &PHYS2D_INIT(phys2d_cell)), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_view_set(canvas, &PHYS2D_INIT(phys2d_view)), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_view_zoom(canvas, 0, (vec){0, 0}), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_view_zoom(canvas, INFINITY, (vec){0, 0}), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_view_pan(canvas, (vec){NAN, 0}), PHYS2D_ERR_RANGE);
    phys2d_view view = PHYS2D_INIT(phys2d_view);
    CHECK_OK(phys2d_view_get(canvas, &view));
    CHECK(view.scale == 1 && view.centre.x == 1 && view.centre.y == 2);
}

TEST(a_ball_shows_at_every_zoom_from_a_point_on_its_rim)
{
    phys2d_level *level = scene("%s", read_file("tests/compat/1.0/every-statement.txt"));
    const phys2d_world *world = phys2d_level_world(level);
    for (phys2d_glyphs glyphs = PHYS2D_BRAILLE; glyphs <= PHYS2D_SEXTANTS; glyphs++) {
        phys2d_canvas *canvas = new_canvas(20, 8, glyphs);
        for (int power = -300; power <= 300; power += abs(power) > 20 ? 20 : 1) {
            phys2d_view view = {sizeof view, {22.3, 22}, pow(10, power)};
            CHECK_OK(phys2d_view_set(canvas, &view));
            phys2d_canvas_clear(canvas);
            phys2d_draw_world(canvas, world, scene_id(level, "cue"));
            if (power > -14) /* any closer, and the rim lies between two doubles */
                CHECK(strspn(picture(canvas), "\n") < 8);
        }
    }
}
