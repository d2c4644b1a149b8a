/* How bodies look. */
#include "raster/picture.h"

#include <string.h>

static const char *look_of(phys2d_canvas *canvas, const char *bodies)
{
    phys2d_level *level = scene("world 40 20 walls=off\n%s", bodies);
    const phys2d_world *world = phys2d_level_world(level);
    phys2d_canvas_clear(canvas);
    phys2d_draw_world(canvas, world, phys2d_body_find(world, "chosen"));
    return picture(canvas);
}

#define ENDS "ball 2 9 radius=0.1 knot name=a\nball 38 9 radius=0.1 knot name=b\n"

TEST(every_kind_of_body_is_told_apart_without_colour)
{
    static const char *const bodies[] = {"ball 20 10 radius=6",
                                         "ball 20 10 radius=6 name=chosen",
                                         "ball 20 10 radius=6 fixed",
                                         "ball 20 10 radius=6 sensor",
                                         "ball 20 10 radius=6 sink",
                                         "ball 20 10 radius=6 goal",
                                         "ball 20 10 radius=6 angle=1",
                                         ENDS "segment 2 9 38 9",
                                         ENDS "segment 2 9 38 9 goal",
                                         ENDS "segment 2 9 38 9 radius=2",
                                         ENDS "link a b stiffness=1",
                                         ENDS "segment 2 9 38 9 sensor",
                                         ENDS "link a b ghost",
                                         ENDS "segment 2 9 38 9 name=chosen",
                                         ENDS "link a b"};
    enum { COUNT = sizeof bodies / sizeof *bodies };
    for (phys2d_glyphs glyphs = PHYS2D_BRAILLE; glyphs <= PHYS2D_ASCII; glyphs++) {
        phys2d_canvas *canvas = new_canvas(40, 10, glyphs);
        const char *looks[COUNT];
        for (int i = 0; i < COUNT; i++) {
            looks[i] = look_of(canvas, bodies[i]);
            for (int k = 0; k < i; k++)
                if (strcmp(looks[i], looks[k]) == 0)
                    FAIL("%s\nand\n%s\nboth look like\n%s", bodies[i], bodies[k], looks[i]);
        }
    }
}

TEST(a_large_ball_has_a_spoke_that_shows_its_angle)
{
    phys2d_canvas *canvas = new_canvas(9, 5, PHYS2D_BLOCKS);
    CHECK_TEXT(look_of(canvas, "ball 4.5 5.5 radius=4.5 angle=1.5708"), " ▄▀▀█▀▀▄\n"
                                                                        "█   █   █\n"
                                                                        "█   ▀   █\n"
                                                                        "▀▄     ▄▀\n"
                                                                        "  ▀▀▀▀▀\n");
}

TEST(the_selected_ball_is_filled_and_alone_in_bold)
{
    phys2d_canvas *canvas = new_canvas(9, 3, PHYS2D_ASCII);
    CHECK_TEXT(look_of(canvas, "ball 2 2 radius=2 name=chosen color=red\nball 7 2 radius=2"),
               "      __\n"
               "/@@\\ /  \\\n"
               "\\@@/ \\__/\n");
    CHECK_EQUAL(cell_at(canvas, 1, 1).emphasis, PHYS2D_BOLD);
    CHECK_EQUAL(cell_at(canvas, 1, 1).color, PHYS2D_RED);
    CHECK_EQUAL(cell_at(canvas, 5, 1).emphasis, 0);
}

TEST(a_selected_speck_stands_out_in_a_crowd)
{
    for (phys2d_glyphs glyphs = PHYS2D_BRAILLE; glyphs <= PHYS2D_ASCII; glyphs++) {
        phys2d_canvas *canvas = new_canvas(9, 3, glyphs);
        look_of(canvas, "ball 4.5 3 radius=0.01 name=chosen\ngrid 0.2 0.2 20 14 radius=0.2");
        phys2d_draw_line(canvas, (vec){4.5, 3}, (vec){9, 3}, 0);
        CHECK_EQUAL(cell_at(canvas, 4, 1).code, '@');
        CHECK_EQUAL(cell_at(canvas, 4, 1).emphasis, PHYS2D_BOLD | PHYS2D_REVERSE);
    }
}

TEST(a_large_selected_ball_bears_a_sign_among_grains_but_not_in_a_corner)
{
    const char *ball = "ball 20 10 radius=4 name=chosen\n";
    for (phys2d_glyphs glyphs = PHYS2D_BRAILLE; glyphs <= PHYS2D_BLOCKS; glyphs++) {
        phys2d_canvas *canvas = new_canvas(40, 10, glyphs);
        CHECK_CONTAINS(look_of(canvas, text_of("%sgrid 10 0.2 46 25 radius=0.2", ball)), "@");
        CHECK_CONTAINS(look_of(canvas, text_of("%sgrid 10 8 46 8 radius=0.2", ball)), "@");
        CHECK(!strchr(look_of(canvas, text_of("%schain 16 20 16 6 40 6", ball)), '@'));
    }
}

TEST(a_picture_does_not_depend_on_the_order_of_the_bodies)
{
    const char *small = "ball 1.2 1 radius=0.1 color=blue\n", *line = "segment 0 0 3 0\n";
    const char *large = "ball 1.6 1 radius=0.6 color=red\n";
    phys2d_canvas *canvas = new_canvas(3, 1, PHYS2D_ASCII);
    const char *look = look_of(canvas, text_of("%s%s%s", small, large, line));
    int64_t color = cell_at(canvas, 1, 0).color;
    CHECK(strchr(look, 'o') || strchr(look, 'O'));
    CHECK_TEXT(look_of(canvas, text_of("%s%s%s", line, large, small)), look);
    CHECK_EQUAL(cell_at(canvas, 1, 0).color, color);
}

TEST(one_body_can_be_drawn_again_in_another_ink)
{
    phys2d_level *level = scene("world 9 9\nsegment 1 1.5 3 1.5 name=bar color=blue");
    const phys2d_world *world = phys2d_level_world(level);
    phys2d_canvas *canvas = new_canvas(4, 1, PHYS2D_BRAILLE);
    phys2d_draw_world(canvas, world, (phys2d_id){0});
    CHECK_EQUAL(cell_at(canvas, 2, 0).color, PHYS2D_BLUE);
    CHECK_OK(phys2d_draw_body(canvas, world, scene_id(level, "bar"), PHYS2D_RED));
    CHECK_EQUAL(cell_at(canvas, 2, 0).color, PHYS2D_RED);
    CHECK_EQUAL(phys2d_draw_body(canvas, world, (phys2d_id){0}, 0), PHYS2D_ERR_ID);
}

static const char *drawn_in(phys2d_glyphs glyphs, const char *bodies, double seconds)
{
    phys2d_level *level = scene("world 40 20 walls=off\n%s", bodies);
    scene_run(level, seconds);
    phys2d_canvas *canvas = new_canvas(40, 10, glyphs);
    phys2d_draw_world(canvas, phys2d_level_world(level), (phys2d_id){0});
    char colors[2 * 400 + 1] = "";
    for (size_t i = 0; glyphs >= PHYS2D_HALVES && i < 400; i++) {
        phys2d_cell cell = cell_at(canvas, (int)i % 40, (int)i / 40);
        colors[2 * i] = (char)(cell.foreground ? cell.foreground : 1);
        colors[2 * i + 1] = (char)(cell.background ? cell.background : 1);
    }
    return text_of("%s%s", picture(canvas), colors);
}

#define DISC "ball 20 10 radius=5 name=a "
#define BAR "segment 5 10 35 10 "

TEST(each_joint_and_trait_looks_unlike_the_others_in_any_glyphs)
{
    static const char *const kinds[] = {DISC,
                                        DISC "\nhinge a 20 10",
                                        DISC "\nslider a 1 0",
                                        DISC "\nweld a",
                                        DISC "attracts",
                                        DISC "inertia=1",
                                        DISC "fixed",
                                        DISC "fixed boost=1",
                                        BAR,
                                        BAR "belt=1",
                                        BAR "boost=1",
                                        "polygon 9 2 30 2 20 18",
                                        "polygon 9 2 30 2 20 18 filled",
                                        "arc 20 10 8 0 3"};
    enum { KINDS = sizeof kinds / sizeof *kinds };
    for (phys2d_glyphs glyphs = PHYS2D_BRAILLE; glyphs <= PHYS2D_SEXTANTS; glyphs++) {
        const char *pictures[KINDS];
        for (size_t i = 0; i < KINDS; i++) {
            pictures[i] = drawn_in(glyphs, kinds[i], 0);
            for (size_t k = 0; k < i; k++)
                CHECK(strcmp(pictures[i], pictures[k]) != 0);
        }
    }
}

TEST(a_belts_arrows_point_and_run_with_its_surface)
{
    CHECK_CONTAINS(drawn_in(PHYS2D_ASCII, "segment 5.5 10 17.5 10 belt=1", 0),
                   "\n      __>_____>__\n");
    CHECK_CONTAINS(drawn_in(PHYS2D_ASCII, "segment 5.5 10 17.5 10 belt=-1", 2),
                   "\n      <_____<____\n");
    CHECK_CONTAINS(drawn_in(PHYS2D_ASCII, "segment 5 2 5 18 belt=1", 0), "^");
}
