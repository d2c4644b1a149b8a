/* The colours of the solid picture, read through its shapes. */
#include "raster/picture.h"

/* Relative luminance, as WCAG 2 defines it, of one of xterm's colours. */
static double luminance(int64_t color)
{
    static const double levels[] = {0, 95, 135, 175, 215, 255},
                        weights[] = {0.0722, 0.7152, 0.2126};
    CHECK_BETWEEN(color, 16, 255);
    double sum = 0;
    for (int64_t i = 0, digits = color - 16; i < 3; i++, digits /= 6) {
        double value = (color >= 232 ? 8 + 10 * (double)(color - 232) : levels[digits % 6]) / 255;
        sum += weights[i] * (value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    return sum;
}

static double contrast(int64_t color, phys2d_backdrop backdrop)
{
    double level = luminance(color) + 0.05;
    return backdrop == PHYS2D_BACKDROP_DARK ? level / 0.05 : 1.05 / level;
}

static void check_legible(int64_t color)
{
    CHECK_AT_LEAST(contrast(color, PHYS2D_BACKDROP_DARK), 3);
    CHECK_AT_LEAST(contrast(color, PHYS2D_BACKDROP_LIGHT), 1.75);
}

struct colors {
    int64_t at[64];
    int count;
};

static void note_color(void *context, const phys2d_shape *shape)
{
    struct colors *colors = context;
    CHECK(colors->count < 64);
    colors->at[colors->count++] = shape->color;
}

/* The first four are the walls'. No ball is large enough for a spot. */
static struct colors colors_of(const char *color, phys2d_backdrop backdrop)
{
    phys2d_level *level = scene("world 99 99\nball 50 50 color=%s\nball 60 60 fixed color=%s\n"
                                "grid 5 5 6 6 color=%s",
                                color, color, color);
    struct colors colors = {0};
    phys2d_style style = {sizeof style, .backdrop = backdrop};
    CHECK_OK(phys2d_world_shapes(phys2d_level_world(level), &style, 0.4, note_color, &colors));
    CHECK_EQUAL(colors.count, 4 + 2 + 36);
    return colors;
}

static const char *const NAMES[] = {"none",    "red",  "green", "yellow", "blue",
                                    "magenta", "cyan", "white", "grey"};

TEST(every_colour_reads_on_black_and_on_white)
{
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        struct colors colors = colors_of(NAMES[i], PHYS2D_BACKDROP_UNKNOWN);
        for (int k = 0; k < colors.count; k++)
            check_legible(colors.at[k]);
    }
    for (int percent = 0; percent <= 100; percent++)
        check_legible(phys2d_speed_color(percent / 100.0));
}

TEST(walls_are_fainter_on_a_known_backdrop_and_what_is_fixed_is_darker_than_what_moves)
{
    int64_t wall = colors_of("red", PHYS2D_BACKDROP_UNKNOWN).at[0];
    for (phys2d_backdrop known = PHYS2D_BACKDROP_DARK; known <= PHYS2D_BACKDROP_LIGHT; known++)
        CHECK_BETWEEN(contrast(colors_of("red", known).at[0], known), 1.75,
                      0.7 * contrast(wall, known));
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        struct colors colors = colors_of(NAMES[i], PHYS2D_BACKDROP_UNKNOWN);
        CHECK(luminance(colors.at[4]) > fmax(luminance(colors.at[5]), luminance(wall)));
    }
}

TEST(shapes_need_a_world_a_visitor_and_a_finite_resolution)
{
    const phys2d_world *world = phys2d_level_world(scene("world 9 9"));
    phys2d_style style = PHYS2D_INIT(phys2d_style);
    const double bad[] = {0, -1, NAN, INFINITY};
    for (int i = 0; i < 4; i++)
        CHECK_EQUAL(phys2d_world_shapes(world, &style, bad[i], note_color, NULL), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_world_shapes(NULL, &style, 1, note_color, NULL), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_world_shapes(world, NULL, 1, note_color, NULL), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_world_shapes(world, &style, 1, NULL, NULL), PHYS2D_ERR_RANGE);
}
