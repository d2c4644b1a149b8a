/* Discs and capsules. Both are convex, so each row of dots cuts them in one run. Comparing a run
 * with those above and below finds the rim, and in ASCII which way it leans. */
#include "raster/primitives.h"

/* Here y is in dot widths too, so that circles are circles. */
struct capsule {
    vec a, b;
    double radius;
    vec side; /* from the centre line to a straight side; zero for a disc */
    double row_height;
};

#define NO_RUN ((struct p2_dot_run){INT32_MAX / 2, -INT32_MAX / 2})

struct chord {
    double left, right;
};

struct rows {
    struct p2_dot_run above, here, below;
    int y;
};

static int lesser(int a, int b)
{
    return a < b ? a : b;
}

static int greater(int a, int b)
{
    return a > b ? a : b;
}

static bool is_empty(struct p2_dot_run run)
{
    return run.first > run.last;
}

static void reach_to(struct chord *chord, double left, double right)
{
    *chord = (struct chord){p2_min(left, chord->left), p2_max(right, chord->right)};
}

static void cut_circle(struct chord *chord, vec centre, double radius, double y)
{
    double square = (radius - (y - centre.y)) * (radius + (y - centre.y));
    if (square >= 0)
        reach_to(chord, centre.x - sqrt(square), centre.x + sqrt(square));
}

static void cut_side(struct chord *chord, vec a, vec b, double y)
{
    if ((a.y < y) == (b.y < y))
        return;
    double x = a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
    reach_to(chord, x, x);
}

/* The dots of a row whose middles lie in the shape. */
static struct p2_dot_run run_at(const struct capsule *shape, int row)
{
    double y = (row + 0.5) * shape->row_height;
    struct chord chord = {INFINITY, -INFINITY};
    cut_circle(&chord, shape->a, shape->radius, y);
    if (!vec_is_zero(shape->side)) {
        cut_circle(&chord, shape->b, shape->radius, y);
        cut_side(&chord, vec_add(shape->a, shape->side), vec_add(shape->b, shape->side), y);
        cut_side(&chord, vec_sub(shape->a, shape->side), vec_sub(shape->b, shape->side), y);
    }
    struct p2_dot_run run = {p2_dot_index(chord.left + 0.5), p2_dot_index(chord.right - 0.5)};
    return is_empty(run) ? NO_RUN : run;
}

static struct p2_dot_run on_canvas(const phys2d_canvas *canvas, struct p2_dot_run run)
{
    return (struct p2_dot_run){greater(run.first, 0), lesser(run.last, canvas->width - 1)};
}

/* Dashes are counted along the rim: by rows where it is steep, else by columns. */
static void draw_rim(const struct p2_pen *pen, struct p2_dot_run run, int y, char ascii)
{
    bool steep = run.first == run.last && ascii != '_';
    run = on_canvas(pen->canvas, run);
    for (int x = run.first; x <= run.last; x++)
        if (p2_pen_is_down(pen, steep ? y : x))
            p2_plot(pen, x, y, ascii);
}

static void draw_inside(const struct p2_pen *pen, struct p2_dot_run run, int y, enum p2_fill fill)
{
    bool is_solid = fill == P2_FILLED || pen->canvas->glyphs == PHYS2D_ASCII;
    run = on_canvas(pen->canvas, run);
    for (int x = run.first; fill != P2_HOLLOW && x <= run.last; x++)
        if (is_solid || p2_is_shaded(pen->canvas, x, y))
            p2_plot(pen, x, y, fill == P2_FILLED ? '@' : '#');
}

/* A dot is inside if its four neighbours are in the shape. */
static void draw_dot_row(const struct p2_pen *pen, const struct rows *rows, enum p2_fill fill)
{
    struct p2_dot_run here = rows->here;
    struct p2_dot_run inside = {
        greater(here.first + 1, greater(rows->above.first, rows->below.first)),
        lesser(here.last - 1, lesser(rows->above.last, rows->below.last))};
    if (is_empty(inside)) {
        draw_rim(pen, here, rows->y, 0);
        return;
    }
    draw_rim(pen, (struct p2_dot_run){here.first, inside.first - 1}, rows->y, 0);
    draw_rim(pen, (struct p2_dot_run){inside.last + 1, here.last}, rows->y, 0);
    draw_inside(pen, inside, rows->y, fill);
}

enum lean { WIDENS, NARROWS, UPRIGHT, ALONE };

/* Which way one side of a shape slopes, given how much further out it is in the rows above and
 * below. */
static enum lean lean_of(const struct rows *rows, int out_above, int out_below)
{
    bool is_top = is_empty(rows->above), is_bottom = is_empty(rows->below);
    if (is_top && is_bottom)
        return ALONE;
    if (out_below > 0)
        return WIDENS;
    if (out_above > 0 || is_bottom)
        return NARROWS;
    return is_top ? WIDENS : UPRIGHT;
}

/*     __      Each row has its two sides, and `_` along the line between it and the next wherever
 *    /  \     only one of the two lies in the shape.
 *    \__/  */
static void draw_ascii_row(const struct p2_pen *pen, const struct rows *rows, enum p2_fill fill)
{
    struct p2_dot_run above = rows->above, here = rows->here, below = rows->below;
    struct p2_dot_run inside = {here.first + 1, here.last - 1};
    struct p2_dot_run outer = {lesser(here.first, below.first) + 1,
                               greater(here.last, below.last) - 1};
    struct p2_dot_run inner = {greater(here.first, below.first), lesser(here.last, below.last)};
    if (fill == P2_HOLLOW) {
        draw_rim(pen, (struct p2_dot_run){outer.first, lesser(inner.first - 1, outer.last)},
                 rows->y, '_');
        draw_rim(pen, (struct p2_dot_run){greater(inner.last + 1, outer.first), outer.last},
                 rows->y, '_');
    }
    if (is_empty(here))
        return;
    draw_inside(pen, here.last - here.first < 2 ? here : inside, rows->y, fill);
    if (fill != P2_HOLLOW && here.last - here.first < 2)
        return;
    enum lean left = lean_of(rows, here.first - above.first, here.first - below.first);
    enum lean right = lean_of(rows, above.last - here.last, below.last - here.last);
    draw_rim(pen, (struct p2_dot_run){here.first, here.first}, rows->y, "/\\|("[left]);
    draw_rim(pen, (struct p2_dot_run){here.last, here.last}, rows->y, "\\/|)"[right]);
}

static void draw_rows(const struct p2_pen *pen, const struct capsule *shape, enum p2_fill fill)
{
    const phys2d_canvas *canvas = pen->canvas;
    bool is_ascii = canvas->glyphs == PHYS2D_ASCII;
    struct p2_aabb box = p2_segment_aabb(shape->a, shape->b, shape->radius);
    if (!(box.high.x >= 0 && box.low.x <= canvas->width))
        return;
    int top = greater(p2_dot_index(box.low.y / shape->row_height) - is_ascii, 0);
    int bottom = lesser(p2_dot_index(box.high.y / shape->row_height - 0.5), canvas->height - 1);
    if (top > bottom)
        return;

    /* Colour makes a rim needless, and a bar in ASCII is too thin for one. */
    bool has_rim =
        fill == P2_HOLLOW || !(canvas->pixels || (is_ascii && !vec_is_zero(shape->side)));
    struct rows rows = {NO_RUN, run_at(shape, top - 1), run_at(shape, top), top};
    for (; rows.y <= bottom; rows.y++) {
        rows = (struct rows){rows.here, rows.below, run_at(shape, rows.y + 1), rows.y};
        if (!has_rim)
            draw_inside(pen, rows.here, rows.y, fill);
        else if (is_ascii)
            draw_ascii_row(pen, &rows, fill);
        else
            draw_dot_row(pen, &rows, fill);
    }
}

/* The nearest middle of a whole number of dots in a row. */
static double snap(double middle, double dots)
{
    return floor(middle - dots / 2 + 0.5) + dots / 2;
}

vec p2_draw_disc(const struct p2_pen *pen, vec centre, double radius, enum p2_fill fill)
{
    double across = p2_max(floor(2 * radius + 0.5), 1);
    bool is_ascii = pen->canvas->glyphs == PHYS2D_ASCII;
    double rows = across * pen->canvas->cell_height / (2 * pen->canvas->cell_width);
    double down = p2_max(floor(rows + (is_ascii ? 0.25 : 0.5)), 1);
    centre = (vec){snap(centre.x, across), snap(centre.y, down)};

    /* Three dots across, a true circle would take in the corners and make a square. */
    vec middle = {centre.x, centre.y * (across / down)};
    struct capsule disc = {middle,
                           middle,
                           across == 3 && (down == 3 || is_ascii) ? 1.25 : across / 2,
                           {0, 0},
                           across / down};
    if (isfinite(middle.x) && isfinite(middle.y))
        draw_rows(pen, &disc, fill);
    return centre;
}

void p2_draw_capsule(const struct p2_pen *pen, vec a, vec b, double radius, enum p2_fill fill)
{
    double row_height = pen->canvas->dot_height;
    a.y *= row_height;
    b.y *= row_height;
    vec side = vec_scale(vec_perp(vec_unit(vec_sub(b, a), (vec){0, 0})), radius);
    if (isfinite(side.x) && isfinite(side.y))
        draw_rows(pen, &(struct capsule){a, b, radius, side, row_height}, fill);
}
