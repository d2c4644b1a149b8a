/* A cell has at most six dots, so every pair of their colours is tried, and the pair with the least
 * weighted squared error is kept. Colours are never blended, because the background is not known.
 */
#include "raster/quantize.h"

#include "raster/appearance.h"
#include "raster/palette.h"

#include <limits.h>

enum { MAX_DOTS = 6 };

/* The distance, as p2_color_distance has it, from the terminal's own colours to any other. It is
 * large so that a silhouette is kept before the colours within it. */
enum { OWN_COLOR_DISTANCE = 200 * 200 };

struct samples {
    int count;
    int colors[MAX_DOTS];
    int weights[MAX_DOTS];
};

/* `mask` has a bit for each dot, row by row. */
static uint32_t block_of(phys2d_glyphs glyphs, unsigned mask)
{
    static const uint16_t halves[] = {' ', 0x2580, 0x2584, 0x2588};
    static const uint16_t quadrants[] = {' ',    0x2598, 0x259d, 0x2580, 0x2596, 0x258c,
                                         0x259e, 0x259b, 0x2597, 0x259a, 0x2590, 0x259c,
                                         0x2584, 0x2599, 0x259f, 0x2588};
    /* Unicode has no sextant for the four patterns that older characters already had. */
    static const uint16_t older[] = {' ', 0x258c, 0x2590, 0x2588};
    if (glyphs == PHYS2D_HALVES)
        return halves[mask];
    if (glyphs == PHYS2D_QUADRANTS)
        return quadrants[mask];
    return mask % 21 == 0 ? older[mask / 21] : 0x1fb00 + mask - 1 - mask / 21;
}

static p2_pixel pixel_at(const phys2d_canvas *canvas, int x, int y)
{
    bool is_on_canvas = x >= 0 && x < canvas->width && y >= 0 && y < canvas->height;
    return is_on_canvas ? canvas->pixels[y * canvas->width + x] : 0;
}

/* Where two bodies of one colour touch, the upper one shows its edge colour. */
static int color_at(const phys2d_canvas *canvas, int x, int y)
{
    static const int steps[][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    p2_pixel pixel = canvas->pixels[y * canvas->width + x];
    uint8_t color = (uint8_t)pixel, edge = (uint8_t)(pixel >> P2_EDGE_SHIFT);
    for (int i = 0; edge && i < 4; i++) {
        p2_pixel other = pixel_at(canvas, x + steps[i][0], y + steps[i][1]);
        if (other < pixel && (uint8_t)other == color)
            return edge;
    }
    return color;
}

/* Where a cell cannot show everything, the dots of least weight give way. */
static int weight_of(p2_pixel pixel)
{
    enum { FIXED = 2, BACKGROUND = 3, MOVING = 6, PIN = 12 };
    unsigned layer = pixel >> P2_PIXEL_LAYER_SHIFT;
    if (pixel == 0 || layer == P2_SHAPES_SPOT || layer == P2_SHAPES_SELECTION)
        return BACKGROUND;
    if (layer == P2_SHAPES_PIN)
        return PIN;
    return layer > P2_SHAPES_FIXED ? MOVING : FIXED;
}

static int distance_between(int a, int b)
{
    if (a == b)
        return 0;
    return a <= P2_FOREGROUND || b <= P2_FOREGROUND ? OWN_COLOR_DISTANCE : p2_color_distance(a, b);
}

/* Gives each dot the nearer of two colours, and `low` if they are equally near. Returns the error,
 * and stores the mask of the dots that took `high`. */
static int split(const struct samples *samples, int low, int high, unsigned *mask)
{
    int error = 0;
    *mask = 0;
    for (int i = 0; i < samples->count; i++) {
        int to_low = distance_between(samples->colors[i], low);
        int to_high = distance_between(samples->colors[i], high);
        *mask |= (unsigned)(to_high < to_low) << i;
        error += samples->weights[i] * (to_high < to_low ? to_high : to_low);
    }
    return error;
}

/* Stores each colour once, and returns how many there are. */
static int distinct_colors(const struct samples *samples, int colors[MAX_DOTS])
{
    int count = 0;
    for (int i = 0; i < samples->count; i++) {
        int k = 0;
        while (k < count && colors[k] != samples->colors[i])
            k++;
        colors[k] = samples->colors[i];
        count += k == count;
    }
    return count;
}

phys2d_cell p2_quantize_cell(const phys2d_canvas *canvas, int column, int row)
{
    struct samples samples = {0};
    bool has_bracket = false;
    for (int y = row * canvas->cell_height; y < (row + 1) * canvas->cell_height; y++)
        for (int x = column * canvas->cell_width; x < (column + 1) * canvas->cell_width; x++) {
            samples.colors[samples.count] = color_at(canvas, x, y);
            p2_pixel pixel = canvas->pixels[y * canvas->width + x];
            samples.weights[samples.count++] = weight_of(pixel);
            has_bracket |= pixel >> P2_PIXEL_LAYER_SHIFT == P2_SHAPES_SELECTION;
        }

    int colors[MAX_DOTS] = {0}, count = distinct_colors(&samples, colors);
    int low = colors[0], high = colors[0], least = INT_MAX;
    unsigned mask = 0, trial;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < count; k++) {
            int error = colors[i] < colors[k] ? split(&samples, colors[i], colors[k], &trial) : -1;
            if (error < 0 || error >= least)
                continue;
            least = error;
            low = colors[i];
            high = colors[k];
            mask = trial;
        }

    /* The terminal's own foreground cannot be a cell's background. The brackets of the selected
     * body clear their cells, so that they show among grains of any colour. */
    bool inverts = low == P2_FOREGROUND;
    phys2d_cell cell = PHYS2D_INIT(phys2d_cell);
    cell.code = block_of(canvas->glyphs, inverts ? mask ^ ((1U << samples.count) - 1) : mask);
    cell.foreground = inverts || !mask || high == P2_FOREGROUND ? 0 : high;
    cell.background = !inverts ? low : mask && !has_bracket ? high : 0;
    return cell;
}

uint32_t p2_silhouette_of(const phys2d_canvas *canvas, int column, int row)
{
    unsigned mask = 0, bit = 0;
    for (int y = row * canvas->cell_height; y < (row + 1) * canvas->cell_height; y++)
        for (int x = column * canvas->cell_width; x < (column + 1) * canvas->cell_width; x++)
            mask |= (unsigned)(canvas->pixels[y * canvas->width + x] != 0) << bit++;
    return block_of(canvas->glyphs, mask);
}
