/* Dots and thin lines. */
#include "raster/primitives.h"

/* y as a function of x, or the reverse. */
struct graph {
    vec known; /* the end nearer to the canvas: the other may be too far off to be precise */
    double slope;
    double from, to;
};

void p2_draw_dot(const struct p2_pen *pen, vec dot, char ascii)
{
    if (p2_is_on_canvas(pen->canvas, dot))
        p2_plot(pen, (int)dot.x, (int)dot.y, ascii);
}

void p2_draw_sign(const struct p2_pen *pen, vec dot, uint32_t code)
{
    if (p2_is_on_canvas(pen->canvas, dot))
        p2_mark_cell(pen, (int)dot.x, (int)dot.y, code);
}

static vec transposed(vec a)
{
    return (vec){a.y, a.x};
}

static struct graph graph_of(vec a, vec b)
{
    double slope = a.x == b.x ? 0 : (b.y / 2 - a.y / 2) / (b.x / 2 - a.x / 2);
    return (struct graph){fabs(a.x) < fabs(b.x) ? a : b, slope, p2_min(a.x, b.x), p2_max(a.x, b.x)};
}

static double value_at(const struct graph *graph, double x)
{
    return graph->known.y + (p2_clamp(x, graph->from, graph->to) - graph->known.x) * graph->slope;
}

/* A gentle slope is `_` along the nearest line between rows, with a slash where that changes. */
static void draw_ascii_column(const struct p2_pen *pen, const struct graph *graph, int x)
{
    double left = floor(value_at(graph, x) + 0.5), right = floor(value_at(graph, x + 1) + 0.5);
    if (left == right)
        p2_draw_dot(pen, (vec){x, left - 1}, '_');
    else
        p2_draw_dot(pen, (vec){x, p2_min(left, right)}, right < left ? '/' : '\\');
}

/* A steep one is `|`, with a slash in each row where it passes into another column. */
static void draw_ascii_row(const struct p2_pen *pen, const struct graph *graph, int y)
{
    double top = floor(value_at(graph, y)), bottom = floor(value_at(graph, y + 1));
    const char *stroke = top == bottom ? "|" : bottom < top ? "/" : "\\";
    p2_draw_dot(pen, (vec){value_at(graph, y + 0.5), y}, *stroke);
}

/* A link is drawn more lightly than an outline, with a character for each third of a cell. */
static char link_character(const struct p2_pen *pen, vec dot, bool steep)
{
    if (pen->stroke == P2_ZIGZAG)
        return steep ? 'z' : 'w';
    double depth = dot.y - floor(dot.y);
    return *(steep ? ":" : depth < 0.3 ? "'" : depth > 0.7 ? "." : "-");
}

static void draw_step(const struct p2_pen *pen, const struct graph *graph, int step, bool steep)
{
    bool is_link = pen->stroke == P2_DOTTED || pen->stroke == P2_ZIGZAG || pen->stroke == P2_SPARSE;
    if (pen->canvas->glyphs != PHYS2D_ASCII || is_link) {
        vec dot = {step, value_at(graph, step + 0.5)};
        p2_draw_dot(pen, steep ? transposed(dot) : dot, link_character(pen, dot, steep));
    } else if (steep) {
        draw_ascii_row(pen, graph, step);
    } else {
        draw_ascii_column(pen, graph, step);
    }
}

static bool may_show(const phys2d_canvas *canvas, vec a, vec b)
{
    struct p2_aabb whole = {{0, 0}, {canvas->width, canvas->height + 1}};
    return isfinite(a.x) && isfinite(a.y) && isfinite(b.x) && isfinite(b.y) &&
           p2_aabbs_overlap(p2_segment_aabb(a, b, 0), whole);
}

static vec middle_of_dot(vec place)
{
    return (vec){floor(place.x) + 0.5, floor(place.y) + 0.5};
}

static struct p2_dot_run dots_between(double from, double to)
{
    return (struct p2_dot_run){p2_dot_index(from), p2_dot_index(to)};
}

/* A character fills its cell, so it is drawn only where the line passes the cell's middle. Rows are
 * rounded just as a level line's `_` is, so that corners meet; columns lean inwards. */
static struct p2_dot_run cells_passed(const struct graph *graph, bool steep)
{
    double trim = steep ? 0.5 : 0.51, middle = graph->from / 2 + graph->to / 2;
    struct p2_dot_run run = dots_between(graph->from + trim, graph->to - trim);
    return run.first <= run.last ? run : dots_between(middle, middle);
}

void p2_draw_line(const struct p2_pen *pen, vec a, vec b)
{
    const phys2d_canvas *canvas = pen->canvas;
    if (!may_show(canvas, a, b))
        return;

    /* From middle to middle the steps are even, and lines that share an end share its dot. */
    bool is_ascii = canvas->glyphs == PHYS2D_ASCII;
    if (!is_ascii) {
        a = middle_of_dot(a);
        b = middle_of_dot(b);
    }
    bool steep = fabs(b.y - a.y) > fabs(b.x - a.x);
    struct graph graph = steep ? graph_of(transposed(a), transposed(b)) : graph_of(a, b);

    struct p2_dot_run run =
        is_ascii ? cells_passed(&graph, steep) : dots_between(graph.from, graph.to);
    int end = steep ? canvas->height : canvas->width;
    for (int step = run.first < 0 ? 0 : run.first; step <= run.last && step < end; step++)
        if (run.first == run.last || p2_pen_is_down(pen, step))
            draw_step(pen, &graph, step, steep);
}
