#include "axes.h"

#include "tui/terminal/text_width.h"

/* A value may pass a round number by this fraction of a step and not widen the range. */
static const double overshoot = 1e-3;

/* Data that vary by less than this fraction of their size are shown as level, on an axis from 0. */
static const double level_variation = 1e-3;

static const double negligible = 1e-9; /* in any unit: smaller values are rounding errors */

enum { UNIT_COLUMNS = 6 };

void range_include(struct range *range, double value)
{
    *range = (struct range){fmin(range->low, value), fmax(range->high, value)};
}

struct range range_round(struct range data, double steps, double *step)
{
    double size = fmax(-data.low, data.high);
    if (!(size > negligible) || !isfinite(size))
        data = (struct range){0, 1};
    else if (data.high - data.low < level_variation * size)
        range_include(&data, 0);
    double unit = round_number_near((data.high - data.low) / steps);
    if (step)
        *step = unit;
    return (struct range){round_to(floor(data.low / unit + overshoot) * unit, unit),
                          round_to(ceil(data.high / unit - overshoot) * unit, unit)};
}

struct label {
    char text[QUANTITY_SIZE];
    int columns;
};

static struct label label_of(double value)
{
    struct label label;
    format(label.text, sizeof label.text, "%g", value);
    label.columns = text_width(label.text, SIZE_MAX);
    return label;
}

struct box axes_inside(const struct axes *axes, struct box box)
{
    int widest = max_int(label_of(axes->y.low).columns, label_of(axes->y.high).columns);
    int margin = 2 + max_int(widest, UNIT_COLUMNS);
    return (struct box){box.left + margin, box.top, box.columns - margin - 1, box.rows - 1};
}

static void write_ending_at(struct page *page, int end, int row, const char *text)
{
    page_write(page, end - text_width(text, SIZE_MAX), row, page->columns, text, 0);
}

static void label_y(struct page *page, const struct axes *axes, struct box box)
{
    int last = box.top + box.rows - 1, middle = box.top + (box.rows - 1) / 2, zero = last;
    if (axes->y.low < 0 && axes->y.high > 0)
        zero -= (int)lround(-axes->y.low / (axes->y.high - axes->y.low) * (box.rows - 1));
    if (zero > box.top && zero < last)
        write_ending_at(page, box.left - 1, zero, "0");
    middle += middle == zero;
    if (middle > box.top && middle < last)
        write_ending_at(page, box.left - 1, middle, axes->y_unit);
    write_ending_at(page, box.left - 1, box.top, label_of(axes->y.high).text);
    if (last > box.top)
        write_ending_at(page, box.left - 1, last, label_of(axes->y.low).text);
}

/* A label that does not fit whole is left out. */
static void label_x(struct page *page, const struct axes *axes, struct box box)
{
    char low[MESSAGE_SIZE], high[MESSAGE_SIZE], name[MESSAGE_SIZE];
    format(low, sizeof low, "%g ", axes->x.low);
    format(high, sizeof high, " %g", axes->x.high);
    format(name, sizeof name, " %s%s%s ", axes->x_name, *axes->x_unit ? ", " : "", axes->x_unit);
    int row = box.top + box.rows, start = text_width(low, SIZE_MAX);
    int room = box.columns - start - text_width(high, SIZE_MAX);
    if (room < 0)
        return;
    page_write(page, box.left, row, start, low, 0);
    write_ending_at(page, box.left + box.columns, row, high);
    int spare = room - text_width(name, SIZE_MAX);
    if (spare >= 0)
        page_write(page, box.left + start + spare / 2, row, room, name, 0);
}

void axes_draw(struct page *page, const struct axes *axes, struct box inside)
{
    int bottom = inside.top + inside.rows;
    page_fill(page, (struct box){inside.left - 1, inside.top, 1, inside.rows},
              page_glyph(page, "│", "|"), 0);
    page_fill(page, (struct box){inside.left, bottom, inside.columns, 1},
              page_glyph(page, "─", "-"), 0);
    page_write(page, inside.left - 1, bottom, 1, page_glyph(page, "└", "+"), 0);
    label_y(page, axes, inside);
    label_x(page, axes, inside);
}
