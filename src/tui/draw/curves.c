/* Quantities against time, or against each other. Curves that share axes each end in a letter, so
 * colour is not needed to tell them apart. */
#include "axes.h"

#include "tui/terminal/glyphs.h"
#include "tui/terminal/text_width.h"

/* Values that vary by more than this fraction of their size lose little on an axis from 0. */
static const double wide_variation = 0.5;

static const double noise = 1e-7; /* of the axis: a smaller value is shown as 0 */

enum { VALUE_COLUMNS = 9, SCROLL_STEPS = 10 };

struct curve {
    size_t index; /* of its plot */
    phys2d_vec present;
    unsigned ink;
    const char *letter; /* empty if it is alone */
};

struct graph {
    struct app *app;
    struct curve curves[MAX_CURVES];
    size_t count;
    double since; /* s: older samples are left out */
    phys2d_id selected;
    struct axes axes;
    struct box inside;
};

/* Seconds across a plot: about ten of the player's, at any speed of time from 1/8 to 8. */
static double time_span(const struct app *app)
{
    static const double spans[] = {1, 2, 5, 10, 20, 50, 100};
    enum { MIDDLE = COUNT(spans) / 2 };
    return spans[MIDDLE + max_int(-MIDDLE, min_int(app->play.speed_power, MIDDLE))];
}

/* Age 0 is the present, which may lie between samples. */
static bool point_of(const struct graph *graph, const struct curve *curve, size_t age,
                     phys2d_vec *point)
{
    *point = curve->present;
    return age == 0 || plots_recall(&graph->app->plots, curve->index, age - 1, graph->since,
                                    graph->selected, point);
}

static void fit_axes(struct graph *graph, const struct plot *plot)
{
    double span = time_span(graph->app), step = span / SCROLL_STEPS;
    double end = ceil(phys2d_world_time(app_world(graph->app)) / step) * step;
    graph->since = round_to(fmax(0, end - span), step);

    struct range x = EMPTY_RANGE, y = EMPTY_RANGE;
    phys2d_vec point;
    for (size_t i = 0; i < graph->count; i++)
        for (size_t age = 0; point_of(graph, &graph->curves[i], age, &point); age++) {
            range_include(&x, point.x);
            range_include(&y, point.y);
        }
    if (y.high - y.low > wide_variation * fmax(-y.low, y.high))
        range_include(&y, 0);
    y = range_round(y, AXIS_STEPS, NULL);
    graph->axes = (struct axes){{graph->since, graph->since + span}, y, "time", "s", plot->unit};
    if (*plot->against)
        graph->axes = (struct axes){range_round(x, AXIS_STEPS, NULL), y, plot->against,
                                    plot->against_unit, plot->unit};
}

/* A new canvas has a scale of 1: a column is 1 wide and a row 2 high, from the lower left. The
 * last column is kept for the letters. */
static phys2d_vec place_of(const struct graph *graph, phys2d_vec point)
{
    struct range x = graph->axes.x, y = graph->axes.y;
    return vec(0.1 + (point.x - x.low) / (x.high - x.low) * (graph->inside.columns - 1.2),
               0.9 + (point.y - y.low) / (y.high - y.low) * (2 * graph->inside.rows - 2));
}

/* The canvas leaves out a line with an end that is NAN, which makes the gaps. */
static void draw_curve(phys2d_canvas *canvas, const struct graph *graph, const struct curve *curve)
{
    phys2d_vec later = place_of(graph, curve->present), point;
    for (size_t age = 1; point_of(graph, curve, age, &point); age++) {
        phys2d_vec place = place_of(graph, point);
        if (fabs(later.x - place.x) < 0.5 && fabs(later.y - place.y) < 0.5)
            continue;
        phys2d_draw_line(canvas, place, later, curve->ink);
        later = place;
    }
}

/* A letter stands just after its curve, or where that cell is taken, in the first free one before
 * it. A lone curve ends in a ring. */
static void mark_ends(phys2d_canvas *canvas, const struct graph *graph)
{
    phys2d_vec ends[MAX_CURVES];
    for (size_t i = 0; i < graph->count; i++) {
        const struct curve *curve = &graph->curves[i];
        ends[i] = place_of(graph, curve->present);
        if (*curve->letter && !isnan(ends[i].x))
            ends[i].x = fmax(ends[i].x + 1, (double)graph->count - 1);
        for (size_t j = 0; j < i; j++)
            ends[i].x -= floor(ends[j].y / 2) == floor(ends[i].y / 2) &&
                         floor(ends[j].x) == floor(ends[i].x);
        draw_character(canvas, ends[i], *curve->letter ? curve->letter : "o",
                       curve->ink | PHYS2D_BOLD);
    }
}

/* Writes each curve's title and present value, and returns the rows taken. A title may be cut, but
 * a number never is. */
static int draw_legend(const struct graph *graph, struct box box)
{
    struct page *page = &graph->app->page;
    int row = 0, used = 0;
    for (size_t i = 0; i < graph->count; i++) {
        const struct curve *curve = &graph->curves[i];
        char title[MESSAGE_SIZE], text[MESSAGE_SIZE], digits[QUANTITY_SIZE] = "";
        format_title(graph->app, &graph->app->plots.at[curve->index], title);
        format(text, sizeof text, "%s%s%s", curve->letter, *curve->letter ? " " : "", title);
        int width = min_int(text_width(text, SIZE_MAX), box.columns - VALUE_COLUMNS - 2);
        if (used > 0 && used + width + VALUE_COLUMNS + 2 > box.columns) {
            row++;
            used = 0;
        }
        if (width <= 0 || row > box.rows / 2)
            return row;
        double value = curve->present.y, height = graph->axes.y.high - graph->axes.y.low;
        if (!isnan(value))
            format_quantity(fabs(value) < noise * height ? 0 : value, digits);
        int left = box.left + used + 1;
        page_write(page, left, box.top + row, width, text, curve->ink | PHYS2D_BOLD);
        page_write(page, left + width + 1, box.top + row, VALUE_COLUMNS, digits, 0);
        used += width + VALUE_COLUMNS + 2;
    }
    return row + 1;
}

void draw_curves(struct app *app, const struct chart *chart, struct box box)
{
    static const char *const letters[MAX_CURVES] = {"A", "B", "C", "D"};
    const struct plot *plots = &app->plots.at[chart->first];
    struct graph graph = {.app = app, .count = chart->count, .selected = app_selected(app)};
    for (size_t i = 0; i < chart->count; i++)
        graph.curves[i] = (struct curve){
            chart->first + i, plot_measure(&plots[i], app_level(app), graph.selected),
            ink_of_plot(app, &plots[i], i), chart->count > 1 ? letters[i] : ""};
    fit_axes(&graph, plots);
    int rows = draw_legend(&graph, box);
    graph.inside = axes_inside(
        &graph.axes, (struct box){box.left, box.top + rows, box.columns, box.rows - rows});

    phys2d_glyphs glyphs = is_solid(app->page.glyphs) ? PHYS2D_BRAILLE : app->page.glyphs;
    phys2d_canvas *canvas = cached_canvas_fit(&app->plot, graph.inside, glyphs);
    if (!canvas)
        return;
    phys2d_canvas_clear(canvas);
    for (size_t i = graph.count; i-- > 0;)
        draw_curve(canvas, &graph, &graph.curves[i]);
    mark_ends(canvas, &graph);
    page_picture(&app->page, graph.inside, canvas, app->picture.detail != PHYS2D_DETAIL_SILHOUETTE);
    axes_draw(&app->page, &graph.axes, graph.inside);
}
