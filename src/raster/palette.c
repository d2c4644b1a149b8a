#include "raster/palette.h"

#include "base/array.h"
#include "base/record.h"
#include "geometry/vec.h"

/* Every tone but the dark one has a contrast ratio (WCAG 2) of at least 3 with black and 1.75 with
 * white, so the picture reads on a terminal whose background is not known. */
static const uint8_t hues[P2_HUE_ORANGE + 1][P2_TONES] = {
    [PHYS2D_NO_COLOR] = {246, 244, 242, 238, 244}, [PHYS2D_RED] = {203, 167, 160, 88, 131},
    [PHYS2D_GREEN] = {41, 35, 28, 22, 65},         [PHYS2D_YELLOW] = {178, 214, 136, 94, 137},
    [PHYS2D_BLUE] = {69, 33, 27, 19, 61},          [PHYS2D_MAGENTA] = {171, 170, 128, 90, 97},
    [PHYS2D_CYAN] = {44, 38, 31, 23, 30},          [PHYS2D_WHITE] = {250, 248, 245, 239, 246},
    [PHYS2D_GREY] = {246, 244, 242, 238, 243},     [P2_HUE_ORANGE] = {209, 208, 166, 88, 137}};

/* By backdrop: unknown, dark and light. Walls lie near the backdrop, and pins far from it. */
static const uint8_t walls[] = {242, 239, 250}, pins[] = {248, 250, 240};
static const uint8_t white_on_dark[P2_TONES] = {255, 252, 248, 242, 246};

uint8_t p2_color_of(int hue, enum p2_tone tone, const phys2d_style *style)
{
    if (hue == P2_HUE_WALL || hue == P2_HUE_PIN)
        return (hue == P2_HUE_WALL ? walls : pins)[style->backdrop];
    if (hue == PHYS2D_WHITE && style->backdrop == PHYS2D_BACKDROP_DARK)
        return white_on_dark[tone];
    return hues[hue][tone];
}

uint8_t p2_color_of_ink(unsigned ink, const phys2d_style *style)
{
    int hue = (uint8_t)ink;
    if (hue == PHYS2D_NO_COLOR || hue == PHYS2D_WHITE || hue > PHYS2D_GREY)
        return P2_FOREGROUND;
    return p2_color_of(hue, P2_TONE_BRIGHT, style);
}

int phys2d_speed_color(double fraction)
{
    static const uint8_t scale[] = {27, 33, 38, 36, 70, 142, 178, 208, 202, 196};
    int last = P2_COUNT(scale) - 1;
    return scale[(int)(p2_clamp(fraction, 0, 1) * last + 0.5)];
}

/* Colours 16 to 231 are a 6x6x6 cube, and the rest are greys. `place` is 36 for red, 6 for green
 * and 1 for blue. */
static int channel_of(int color, int place)
{
    if (color >= 232)
        return 8 + 10 * (color - 232);
    int level = (color - 16) / place % 6;
    return level ? 55 + 40 * level : 0;
}

int p2_color_distance(int a, int b)
{
    int red = channel_of(a, 36) - channel_of(b, 36), green = channel_of(a, 6) - channel_of(b, 6);
    int blue = channel_of(a, 1) - channel_of(b, 1);
    return red * red + green * green + blue * blue;
}

bool p2_read_style(const phys2d_style *given, phys2d_style *style)
{
    *style = PHYS2D_INIT(phys2d_style);
    return p2_record_copy(style, given) == PHYS2D_OK &&
           (uint64_t)style->backdrop <= PHYS2D_BACKDROP_LIGHT &&
           (uint64_t)style->detail <= PHYS2D_DETAIL_SILHOUETTE && style->top_speed >= 0;
}
