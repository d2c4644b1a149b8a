/* Energy and momentum against time. Each curve ends in its letter, so colour is not needed. */
#include "draw.h"

#include "tui/terminal/glyphs.h"
#include "tui/terminal/text_width.h"

static const double span = 10; /* s across a plot */

static const char time_label[] = " time, s ";

/* A value may pass a round number by this fraction of a step and not widen the range. */
static const double overshoot = 1e-3;

enum { CURVES = 2, VALUE_COLUMNS = 9, UNIT_COLUMNS = 6 };

struct curve {
    enum quantity quantity;
    const char *letter;
    unsigned ink;
};

struct plot {
    const char *title, *unit;
    struct curve curves[CURVES];
};

static const struct plot plots[] = {
    {"energy", "J", {{TOTAL_ENERGY, "E", PHYS2D_YELLOW}, {KINETIC_ENERGY, "K", PHYS2D_MAGENTA}}},
    {"momentum", "kg m/s", {{MOMENTUM_X, "x", PHYS2D_CYAN}, {MOMENTUM_Y, "y", PHYS2D_GREEN}}},
};

struct axes {
    double start;     /* s, at the left */
    double low, high; /* at the bottom and top */
    struct box box;   /* of the curves */
};

static void fit_range(struct axes *axes, const struct plot *plot, const struct log *log,
                      const struct reading *present)
{
    double low = 0, high = 0;
    const struct reading *reading = present;
    for (size_t age = 0; reading && reading->time >= axes->start; reading = log_reading(log, age++))
        for (int i = 0; i < CURVES; i++) {
            low = fmin(low, reading->sums[plot->curves[i].quantity]);
            high = fmax(high, reading->sums[plot->curves[i].quantity]);
        }
    double step = round_number_near(high - low > 1e-12 ? (high - low) / 4 : 1);
    axes->low = round_to(floor(low / step + overshoot) * step, step);
    axes->high = fmax(round_to(ceil(high / step - overshoot) * step, step), axes->low + step);
}

/* A new canvas has a scale of 1: a column is 1 wide and a row 2 high, from the lower left. The
 * ends of the range lie in the middle of the rows that are labelled with them. */
static double height_of(const struct axes *axes, double value)
{
    return 0.9 + (value - axes->low) / (axes->high - axes->low) * (2 * axes->box.rows - 2);
}

static phys2d_vec point_of(const struct axes *axes, const struct reading *reading,
                           const struct curve *curve)
{
    return vec(0.1 + (reading->time - axes->start) / span * (axes->box.columns - 1.2),
               height_of(axes, reading->sums[curve->quantity]));
}

static void draw_curve(phys2d_canvas *canvas, const struct axes *axes, const struct curve *curve,
                       const struct log *log, const struct reading *present)
{
    phys2d_vec later = point_of(axes, present, curve);
    const struct reading *reading;
    for (size_t age = 0; (reading = log_reading(log, age)) && reading->time >= axes->start; age++) {
        phys2d_vec point = point_of(axes, reading, curve);
        if (later.x - point.x < 0.5 && fabs(later.y - point.y) < 0.5)
            continue;
        phys2d_draw_line(canvas, point, later, curve->ink);
        later = point;
    }
}

/* Where two letters would share a cell, the second stands before the first. */
static void draw_letters(phys2d_canvas *canvas, const struct axes *axes, const struct plot *plot,
                         const struct reading *present)
{
    double taken = -1;
    for (int i = 0; i < CURVES; i++) {
        const struct curve *curve = &plot->curves[i];
        phys2d_vec end = point_of(axes, present, curve);
        double row = floor(end.y / 2);
        draw_character(canvas, vec(fmax(end.x, 1) + (row == taken ? 0 : 1), end.y), curve->letter,
                       curve->ink | PHYS2D_BOLD);
        taken = row;
    }
}

static void write_ending_at(struct page *page, int end, int row, const char *text)
{
    page_write(page, end - text_width(text, SIZE_MAX), row, page->columns, text, 0);
}

static void draw_axes(struct page *page, const struct axes *axes, const struct plot *plot)
{
    struct box box = axes->box;
    int bottom = box.top + box.rows;
    char text[QUANTITY_SIZE];
    page_fill(page, (struct box){box.left - 1, box.top, 1, box.rows}, page_glyph(page, "│", "|"),
              0);
    page_fill(page, (struct box){box.left, bottom, box.columns, 1}, page_glyph(page, "─", "-"), 0);
    page_write(page, box.left - 1, bottom, 1, page_glyph(page, "└", "+"), 0);
    int zero = bottom - 1 - (int)(height_of(axes, 0) / 2), middle = box.top + (box.rows - 1) / 2;
    if (box.rows > 3)
        write_ending_at(page, box.left - 1, middle + (middle == zero), plot->unit);
    write_ending_at(page, box.left - 1, zero, "0");
    format(text, sizeof text, "%.3g", axes->high);
    write_ending_at(page, box.left - 1, box.top, text);
    format(text, sizeof text, "%.3g", axes->low);
    write_ending_at(page, box.left - 1, bottom - 1, text);
    format(text, sizeof text, "%.0f ", axes->start);
    int room = box.columns - page_write(page, box.left, bottom, box.columns, text, 0);
    format(text, sizeof text, " %.0f", axes->start + span);
    room -= text_width(text, SIZE_MAX);
    if (room >= 0)
        write_ending_at(page, box.left + box.columns, bottom, text);
    if (room > (int)sizeof time_label + 2)
        write_ending_at(page, box.left + box.columns / 2 + 5, bottom, time_label);
}

/* In a narrow window the title goes first, and then a whole value: a number is never cut. */
static void draw_heading(struct page *page, struct box box, const struct plot *plot,
                         const struct reading *present)
{
    int at = box.left + 1, end = box.left + box.columns;
    int value_width = (int)sizeof "  E" + VALUE_COLUMNS;
    if (text_width(plot->title, SIZE_MAX) + CURVES * value_width < box.columns)
        at += page_write(page, at, box.top, end - at, plot->title, PHYS2D_BOLD) + 2;
    for (int i = 0; i < CURVES; i++, at += value_width) {
        char digits[QUANTITY_SIZE], text[MESSAGE_SIZE];
        format_quantity(present->sums[plot->curves[i].quantity], digits);
        format(text, sizeof text, "%s %s", plot->curves[i].letter, digits);
        if (at + text_width(text, SIZE_MAX) <= end)
            page_write(page, at, box.top, end - at, text, plot->curves[i].ink);
    }
}

/* The columns left of the axis: a space, and room for the unit or the longest label. */
static int label_columns(const struct axes *axes)
{
    char high[QUANTITY_SIZE], low[QUANTITY_SIZE];
    format(high, sizeof high, "%.3g", axes->high);
    format(low, sizeof low, "%.3g", axes->low);
    int widest = max_int(text_width(high, SIZE_MAX), text_width(low, SIZE_MAX));
    return 1 + max_int(widest, UNIT_COLUMNS);
}

static void draw_plot(struct app *app, struct box box, const struct plot *plot,
                      const struct reading *present)
{
    draw_heading(&app->page, box, plot, present);
    struct axes axes = {.start = fmax(0, ceil(present->time) - span)};
    fit_range(&axes, plot, &app->telemetry.sums, present);
    int margin = label_columns(&axes) + 1;
    axes.box = (struct box){box.left + margin, box.top + 1, box.columns - margin - 1, box.rows - 2};
    phys2d_glyphs glyphs = is_solid(app->page.glyphs) ? PHYS2D_BRAILLE : app->page.glyphs;
    phys2d_canvas *canvas = cached_canvas_fit(&app->plot, axes.box, glyphs);
    if (!canvas)
        return;
    phys2d_canvas_clear(canvas);
    for (int i = CURVES - 1; i >= 0; i--)
        draw_curve(canvas, &axes, &plot->curves[i], &app->telemetry.sums, present);
    draw_letters(canvas, &axes, plot, present);
    page_picture(&app->page, axes.box, canvas, app->picture.detail != PHYS2D_DETAIL_SILHOUETTE);
    draw_axes(&app->page, &axes, plot);
}

void draw_plots(struct app *app, struct box box)
{
    if (box.rows == 0 || timeline_is_behind(&app->play.timeline))
        return;
    struct reading present = sums_of(app_world(app));
    box.columns /= (int)COUNT(plots);
    for (size_t i = 0; i < COUNT(plots); i++, box.left += box.columns)
        draw_plot(app, box, &plots[i], &present);
}
