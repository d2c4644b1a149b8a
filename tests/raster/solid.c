/* The solid picture: filled bodies, and two colours in a cell. */
#include "raster/picture.h"
#include "support/random.h"

#include <string.h>

enum { COLUMNS = 40, ROWS = 20, OWN_FOREGROUND = -1 };

static const phys2d_style PLAIN = {.struct_size = sizeof PLAIN};

/* A dot of half blocks is a square metre here. The body named `chosen` is selected. */
static phys2d_canvas *draw(phys2d_glyphs glyphs, phys2d_style style, const char *bodies)
{
    const phys2d_world *world = phys2d_level_world(scene("world 40 40 walls=off\n%s", bodies));
    phys2d_canvas *canvas = new_canvas(COLUMNS, ROWS, glyphs);
    CHECK_OK(phys2d_canvas_set_style(canvas, &style));
    phys2d_draw_world(canvas, world, phys2d_body_find(world, "chosen"));
    return canvas;
}

static phys2d_canvas *halves(const char *bodies)
{
    return draw(PHYS2D_HALVES, PLAIN, bodies);
}

/* The colour that a terminal shows at a point of such a canvas; 0 is its own background. */
static int64_t color_at(const phys2d_canvas *canvas, double x, double y)
{
    int dot = 2 * ROWS - 1 - (int)y;
    phys2d_cell cell = cell_at(canvas, (int)x, dot / 2);
    if (cell.code == 0x2588 || cell.code == (dot % 2 ? 0x2584 : 0x2580))
        return cell.foreground ? cell.foreground : OWN_FOREGROUND;
    return cell.background;
}

static int dots_in(const phys2d_canvas *canvas, int64_t color)
{
    int count = 0;
    for (int x = 0; x < COLUMNS; x++)
        for (int y = 0; y < 2 * ROWS; y++)
            count += color_at(canvas, x, y) == color;
    return count;
}

static int colors_in(const phys2d_canvas *canvas)
{
    int count = 0;
    for (int color = 16; color < 256; color++)
        count += dots_in(canvas, color) > 0;
    return count;
}

TEST(a_solid_ball_covers_its_area_and_leaves_the_terminal_its_background)
{
    phys2d_canvas *canvas = halves("ball 20 20 radius=12 color=blue");
    CHECK_NEAR(COLUMNS * 2 * ROWS - dots_in(canvas, 0), M_PI * 12 * 12, 12);
    phys2d_cell inside = cell_at(canvas, 15, 10), outside = cell_at(canvas, 0, 0);
    CHECK(inside.code == ' ' && inside.background >= 16);
    CHECK(outside.code == ' ' && outside.background == 0);
}

TEST(each_pattern_of_dots_has_the_block_that_unicode_gives_it)
{
    static const struct {
        phys2d_glyphs glyphs;
        int rows;
        const char *blocks;
    } kinds[] = {{PHYS2D_QUADRANTS, 2, "▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"},
                 {PHYS2D_SEXTANTS, 3,
                  "🬀🬁🬂🬃🬄🬅🬆🬇🬈🬉🬊🬋🬌🬍🬎🬏🬐🬑🬒🬓"
                  "▌🬔🬕🬖🬗🬘🬙🬚🬛🬜🬝"
                  "🬞🬟🬠🬡🬢🬣🬤🬥🬦🬧▐🬨🬩🬪🬫🬬🬭🬮🬯🬰"
                  "🬱🬲🬳🬴🬵🬶🬷🬸🬹🬺🬻█"}};
    for (int kind = 0; kind < 2; kind++) {
        int rows = kinds[kind].rows, masks = (1 << 2 * rows) - 1;
        phys2d_canvas *canvas = new_canvas(masks, 1, kinds[kind].glyphs);
        for (int mask = 1; mask <= masks; mask++)
            for (int bit = 0, row = 0; row < rows; row += bit++ % 2)
                if (mask >> bit & 1)
                    phys2d_draw_dot(
                        canvas, (vec){mask - 0.75 + 0.5 * (bit % 2), 2 - (2.0 * row + 1) / rows},
                        0);
        CHECK_TEXT(picture(canvas), text_of("%s\n", kinds[kind].blocks));
    }
}

TEST(a_cell_shows_any_two_inks_exactly_and_the_terminals_own_among_them)
{
    const unsigned inks[] = {PHYS2D_NO_COLOR, PHYS2D_RED, PHYS2D_BLUE};
    phys2d_canvas *both = halves(""), *each = halves("");
    for (int i = 0; i < 9; i++) {
        phys2d_draw_dot(both, (vec){0.5, 1.5}, inks[i / 3]);
        phys2d_draw_dot(both, (vec){0.5, 0.5}, inks[i % 3]);
        phys2d_draw_dot(each, (vec){0.5, 1.5}, inks[i / 3]);
        phys2d_draw_dot(each, (vec){1.5, 0.5}, inks[i % 3]);
        CHECK(color_at(each, 0, 1) && color_at(each, 1, 0) && !color_at(each, 0, 0));
        CHECK_EQUAL(color_at(both, 0, 1), color_at(each, 0, 1));
        CHECK_EQUAL(color_at(both, 0, 0), color_at(each, 1, 0));
    }
}

TEST(a_small_ball_is_kept_in_a_cell_that_it_shares_with_a_wall)
{
    const char *ball = "ball 0.25 1.7 radius=0.1 color=red\n";
    phys2d_cell alone = cell_at(draw(PHYS2D_SEXTANTS, PLAIN, ball), 0, ROWS - 1);
    phys2d_cell shared =
        cell_at(draw(PHYS2D_SEXTANTS, PLAIN, text_of("%ssegment 0 0.3 9 0.3", ball)), 0, ROWS - 1);
    CHECK(alone.foreground >= 16);
    CHECK_EQUAL(shared.foreground, alone.foreground);
}

TEST(a_fitted_floor_and_sides_share_no_cell_with_what_rests_against_them)
{
    const phys2d_world *world = phys2d_level_world(scene("world 16 9"));
    for (int i = 0; i < 300; i++) {
        int columns = 40 + i % 47, rows = 12 + i % 29;
        phys2d_canvas *canvas = NULL;
        CHECK_OK(
            phys2d_canvas_create(columns, rows, (phys2d_glyphs)(PHYS2D_HALVES + i % 3), &canvas));
        phys2d_view_fit(canvas, world);
        vec low = phys2d_view_to_canvas(canvas, (vec){0, 0});
        vec high = phys2d_view_to_canvas(canvas, (vec){16, 9});
        phys2d_canvas_destroy(canvas);
        CHECK(low.x > 0 && high.x < columns && high.y > 0 && low.y < rows);
        CHECK_BETWEEN(ceil(low.x) - low.x, 0.01, 0.25);
        CHECK_BETWEEN(high.x - floor(high.x), 0.01, 0.25);
        CHECK_BETWEEN(low.y - floor(low.y), 0.01, 0.25);
        CHECK(high.x - low.x > columns - 3 || low.y - high.y > rows - 2);
    }
}

static bool is_inside(const vec *points, int count, vec point, double *distance)
{
    bool inside = false;
    *distance = INFINITY;
    for (int i = 0; i < count; i++) {
        vec a = points[i], b = points[(i + 1) % count];
        *distance = fmin(*distance, vec_length(p2_from_segment(a, b, point)));
        inside ^= (a.y > point.y) != (b.y > point.y) &&
                  point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y);
    }
    return inside;
}

/* Each is drawn on the same canvas, so anything that one left behind would spoil the next. */
TEST(a_free_polygon_is_filled_even_if_concave_turned_and_partly_off_the_canvas)
{
    enum { POINTS = 9 };
    struct random random = {5};
    phys2d_canvas *canvas = halves("");
    for (int round = 0; round < 40; round++) {
        vec points[POINTS],
            middle = {random_between(&random, -9, 49), random_between(&random, -9, 49)};
        const char *text = "polygon";
        for (int i = 0; i < POINTS; i++) {
            vec point = vec_mul_add(middle, p2_rotation(2 * M_PI * i / POINTS),
                                    random_between(&random, 4, 30));
            text = text_of("%s %g %g", text, point.x, point.y);
        }
        phys2d_level *level =
            scene("world 40 40 walls=off\n%s mass=1 name=p angle=%d", text, round);
        for (size_t i = 0; i < POINTS; i++)
            CHECK_OK(
                phys2d_body_point(phys2d_level_world(level), scene_id(level, "p"), i, &points[i]));
        phys2d_canvas_clear(canvas);
        phys2d_draw_world(canvas, phys2d_level_world(level), (phys2d_id){0});
        for (int x = 0; x < COLUMNS; x++)
            for (int y = 0; y < 2 * ROWS; y++) {
                double distance;
                bool inside = is_inside(points, POINTS, (vec){x + 0.5, y + 0.5}, &distance);
                CHECK(inside ? color_at(canvas, x, y) : distance < 1.5 || !color_at(canvas, x, y));
            }
    }
}

#define SQUARE "polygon 5.5 5.5 30.5 5.5 30.5 30.5 5.5 30.5 color=green "

TEST(a_container_is_hollow_or_shows_what_it_holds)
{
    CHECK_EQUAL(color_at(halves(SQUARE), 12, 12), 0);
    CHECK_EQUAL(color_at(halves(SQUARE "spin=1"), 12, 12), 0);
    CHECK_EQUAL(color_at(halves(SQUARE "mass=1 pivot=18,30"), 12, 12), 0);
    const char *inner = "polygon 10 10 15 10 15 15 10 15 mass=1 color=red\n";
    int64_t red = color_at(halves(inner), 12, 12);
    CHECK(red >= 16);
    CHECK_EQUAL(color_at(halves(text_of("%s" SQUARE "mass=1", inner)), 12, 12), red);
    CHECK_EQUAL(color_at(halves(text_of(SQUARE "mass=1\n%s", inner)), 12, 12), red);
}

TEST(touching_boxes_of_one_colour_are_parted_by_an_edge)
{
    const char *left = "polygon 2 2 10.45 2 10.45 9 2 9 mass=1\n";
    phys2d_canvas *canvas = halves(text_of("%spolygon 10.55 2 19 2 19 9 10.55 9 mass=1", left));
    CHECK_EQUAL(colors_in(halves(left)), 1);
    CHECK_EQUAL(color_at(canvas, 5, 5), color_at(canvas, 15, 5));
    CHECK(color_at(canvas, 10, 5) >= 16 && color_at(canvas, 10, 5) != color_at(canvas, 5, 5));
}

#define GRAINS "grid 0.5 0.5 30 30 radius=0.5 pitch=1 color=yellow\n"

TEST(most_touching_grains_differ_in_tone)
{
    phys2d_canvas *canvas = halves(GRAINS);
    int across = 0, up = 0;
    for (int x = 0; x < 29; x++)
        for (int y = 0; y < 29; y++) {
            across += color_at(canvas, x, y) != color_at(canvas, x + 1, y);
            up += color_at(canvas, x, y) != color_at(canvas, x, y + 1);
        }
    CHECK_EQUAL(across, 29 * 29);
    CHECK_AT_LEAST(up, 29 * 29 / 2.0);
}

TEST(a_spot_turns_with_its_ball)
{
    for (int angle = 0; angle < 6; angle++) {
        phys2d_canvas *canvas = halves(text_of("ball 20 20 radius=10 angle=%d", angle));
        vec arm = vec_scale(p2_rotation(angle), 5);
        CHECK(color_at(canvas, 20 + arm.x, 20 + arm.y) != color_at(canvas, 20, 20));
        CHECK_EQUAL(color_at(canvas, 20 - arm.x, 20 - arm.y), color_at(canvas, 20, 20));
    }
}

TEST(pivots_axles_and_hooks_have_the_same_pin)
{
    phys2d_canvas *canvas = halves("segment 2 5 30 5 mass=1 pivot=8,5\nsegment 2 15 18 15 spin=1\n"
                                   "ball 30 35 radius=0.01 fixed name=hook\n"
                                   "ball 30 25 name=bob\nlink hook bob");
    int64_t pin = color_at(canvas, 8, 5);
    CHECK(pin >= 16);
    CHECK_EQUAL(color_at(canvas, 10, 15), pin);
    CHECK_EQUAL(color_at(canvas, 30, 35), pin);
    CHECK_EQUAL(dots_in(canvas, pin), 3 * 4);
}

TEST(a_cloth_is_a_check_with_a_hole_where_a_link_has_gone)
{
    phys2d_level *level = scene("world 40 40 walls=off\n"
                                "cloth 2 2 30 30 columns=4 rows=4 pin=none name=a-1.2 color=cyan");
    phys2d_world *world = phys2d_level_world(level);
    CHECK_OK(phys2d_body_remove(world, scene_id(level, "a-1.2.2.2-2.3")));
    phys2d_canvas *canvas = halves("");
    phys2d_draw_world(canvas, world, (phys2d_id){0});
    CHECK(color_at(canvas, 7, 7) && color_at(canvas, 17, 7) && color_at(canvas, 7, 27));
    CHECK(color_at(canvas, 7, 7) != color_at(canvas, 17, 7));
    CHECK_EQUAL(color_at(canvas, 7, 7), color_at(canvas, 17, 17));
    CHECK(!color_at(canvas, 17, 27) && !color_at(canvas, 27, 27));
}

TEST(sensors_sinks_and_goals_are_told_from_bodies_and_from_each_other)
{
    static const char *const shapes[] = {"ball 20 20 radius=9", "segment 3 20 37 20"};
    static const char *const roles[] = {"", "sensor", "sink", "goal"};
    const char *looks[8];
    for (int i = 0; i < 8; i++) {
        looks[i] = picture(halves(text_of("%s %s", shapes[i / 4], roles[i % 4])));
        for (int other = 0; other < i; other++)
            CHECK(strcmp(looks[i], looks[other]) != 0);
    }
}

TEST(the_letter_of_a_goal_gives_way_to_a_ball_but_the_callers_character_does_not)
{
    const char *goal = "ball 20.5 21 radius=2.5 goal\n";
    CHECK_EQUAL(cell_at(halves(goal), 20, 9).code, 'X');
    phys2d_canvas *canvas = halves(text_of("%sball 20.5 21 radius=2", goal));
    CHECK_EQUAL(cell_at(canvas, 20, 9).code, ' ');
    phys2d_draw_glyph(canvas, (vec){20.5, 21}, '+', PHYS2D_RED | PHYS2D_BOLD);
    phys2d_cell cell = cell_at(canvas, 20, 9);
    CHECK(cell.code == '+' && cell.color == PHYS2D_RED && cell.emphasis == PHYS2D_BOLD);
    CHECK(cell.foreground >= 16 && cell.background == 0);
}

TEST(only_the_selected_body_has_brackets_in_the_terminals_own_foreground)
{
    CHECK_EQUAL(dots_in(halves(GRAINS "ball 35 35 radius=3 color=white"), OWN_FOREGROUND), 0);
    phys2d_canvas *canvas = halves(GRAINS "ball 15 15 radius=0.01 name=chosen");
    CHECK_EQUAL(dots_in(canvas, OWN_FOREGROUND), 4 * 3);
    CHECK_EQUAL(color_at(canvas, 13, 13), 0); /* a grain that shares a cell with a bracket */
    for (int corner = 0; corner < 4; corner++)
        CHECK_EQUAL(color_at(canvas, corner % 2 ? 12 : 17, corner / 2 ? 12 : 17), OWN_FOREGROUND);
}

TEST(one_body_can_be_painted_over_in_another_ink)
{
    phys2d_level *level = scene("world 40 40\nball 20 20 radius=9 name=a color=blue");
    phys2d_canvas *canvas = halves("ball 20 20 radius=9 color=blue");
    CHECK_OK(phys2d_draw_body(canvas, phys2d_level_world(level), scene_id(level, "a"), PHYS2D_RED));
    CHECK_EQUAL(colors_in(canvas), 1);
    CHECK_EQUAL(color_at(canvas, 20, 20),
                color_at(halves("ball 20 20 radius=9 color=red"), 20, 20));
}

TEST(a_dim_ink_takes_the_colour_of_what_is_fixed)
{
    phys2d_canvas *canvas = halves("ball 20 20 radius=9 color=red fixed");
    phys2d_draw_dot(canvas, (vec){1.5, 1.5}, PHYS2D_RED | PHYS2D_DIM);
    CHECK_EQUAL(color_at(canvas, 1, 1), color_at(canvas, 20, 20));
}

TEST(less_detail_keeps_the_silhouette_with_fewer_colours)
{
    const char *bodies = GRAINS "ball 35 35 radius=4 color=red";
    phys2d_canvas *full = halves(bodies);
    phys2d_canvas *flat =
        draw(PHYS2D_HALVES, (phys2d_style){sizeof PLAIN, .detail = PHYS2D_DETAIL_FLAT}, bodies);
    phys2d_canvas *bare = draw(
        PHYS2D_HALVES, (phys2d_style){sizeof PLAIN, .detail = PHYS2D_DETAIL_SILHOUETTE}, bodies);
    CHECK(colors_in(full) > 2 && colors_in(flat) == 2 && colors_in(bare) == 0);
    CHECK_EQUAL(dots_in(flat, 0), dots_in(full, 0));
    CHECK_EQUAL(dots_in(bare, 0), dots_in(full, 0));
}

TEST(what_moves_can_be_coloured_by_its_speed_in_any_glyphs)
{
    const char *bodies =
        "default ball radius=0.1 color=green\nball 0.5 39.5\n"
        "ball 1.5 39.5 velocity=3,4\nball 2.5 39.5 velocity=0,99\nball 3.5 39.5 fixed";
    for (phys2d_glyphs glyphs = PHYS2D_BRAILLE; glyphs <= PHYS2D_SEXTANTS; glyphs++) {
        phys2d_canvas *canvas = draw(glyphs, (phys2d_style){sizeof PLAIN, .top_speed = 10}, bodies);
        for (int i = 0; i < 3; i++)
            CHECK_EQUAL(cell_at(canvas, i, 0).foreground, phys2d_speed_color(i / 2.0));
        CHECK_EQUAL(cell_at(canvas, 3, 0).foreground,
                    cell_at(draw(glyphs, PLAIN, bodies), 3, 0).foreground);
        CHECK(glyphs >= PHYS2D_HALVES || (cell_at(canvas, 0, 0).color == PHYS2D_BLUE &&
                                          cell_at(canvas, 2, 0).color == PHYS2D_RED));
    }
    CHECK(phys2d_speed_color(0) != phys2d_speed_color(0.5));
    CHECK_EQUAL(phys2d_speed_color(NAN), phys2d_speed_color(-1));
}

TEST(a_style_out_of_range_is_refused)
{
    const phys2d_style bad[] = {{0},
                                {sizeof PLAIN, .backdrop = 3},
                                {sizeof PLAIN, .detail = -1},
                                {sizeof PLAIN, .top_speed = -1},
                                {sizeof PLAIN, .top_speed = NAN}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        CHECK_EQUAL(phys2d_canvas_set_style(halves(""), &bad[i]), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_canvas_set_style(NULL, &PLAIN), PHYS2D_ERR_RANGE);
}

TEST(a_cell_of_the_first_release_is_not_written_past_its_end)
{
    phys2d_cell cell = {offsetof(phys2d_cell, foreground), .foreground = -7, .background = -7};
    CHECK_OK(phys2d_canvas_cell(halves("ball 0 40 radius=9"), 0, 0, &cell));
    CHECK(cell.code == ' ' && cell.foreground == -7 && cell.background == -7);
}
