/* Filling a polygon by the even-odd rule, with the edge-flag algorithm:
 * each edge flips a flag where it crosses a row, and a sweep along the row then fills between the
 * flags. It needs no sorting and no memory for the edges. */
#include "raster/primitives.h"

/* The dots whose middles lie from one place to another, and are below a limit. */
static struct p2_dot_run middles_between(double from, double to, int limit)
{
    int first = p2_dot_index(from + 0.5), last = p2_dot_index(to + 0.5) - 1;
    return (struct p2_dot_run){first < 0 ? 0 : first, last < limit ? last : limit - 1};
}

void p2_flag_edge(phys2d_canvas *canvas, vec a, vec b)
{
    struct p2_dot_run rows = middles_between(p2_min(a.y, b.y), p2_max(a.y, b.y), canvas->height);
    for (int y = rows.first; y <= rows.last; y++) {
        double x = a.x + (b.x - a.x) * ((y + 0.5 - a.y) / (b.y - a.y));
        int column = p2_dot_index(p2_clamp(x, p2_min(a.x, b.x), p2_max(a.x, b.x)) + 0.5);
        if (column < canvas->width)
            canvas->crossings[y * canvas->width + (column < 0 ? 0 : column)] ^= 1;
    }
}

void p2_fill_flagged(const struct p2_pen *pen, struct p2_aabb bounds, enum p2_fill fill)
{
    phys2d_canvas *canvas = pen->canvas;
    struct p2_dot_run rows = middles_between(bounds.low.y, bounds.high.y, canvas->height);
    struct p2_dot_run run =
        middles_between(bounds.low.x, p2_max(bounds.high.x, 0) + 1, canvas->width);
    for (int y = rows.first; y <= rows.last; y++) {
        uint8_t *flags = &canvas->crossings[y * canvas->width], inside = 0;
        for (int x = run.first; x <= run.last; x++) {
            inside ^= flags[x];
            flags[x] = 0;
            if (inside && (fill == P2_FILLED || p2_is_shaded(canvas, x, y)))
                p2_plot(pen, x, y, pen->stroke == P2_DASHED ? ':' : '#');
        }
    }
}
