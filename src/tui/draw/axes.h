/* The axes of a chart, and the kinds of chart that are drawn on them. */
#ifndef TUI_AXES_H
#define TUI_AXES_H

#include "draw.h"

enum { AXIS_STEPS = 4 }; /* about this many round steps make up an axis */

struct axes {
    struct range x, y;
    const char *x_name, *x_unit, *y_unit;
};

#define EMPTY_RANGE ((struct range){INFINITY, -INFINITY})

/* Widens a range to hold a value, unless that is NAN. */
void range_include(struct range *range, double value);

/* A range that holds the data and ends on multiples of a round step, about `steps` of which fit in
 * it. Stores that step unless `step` is NULL. */
struct range range_round(struct range data, double steps, double *step);

/* The part of a box that the axes and their labels leave for the data. */
struct box axes_inside(const struct axes *axes, struct box box);

/* Draws the axes to the left of that part and under it. The ends of the range of y belong to the
 * middles of its first and last rows. */
void axes_draw(struct page *page, const struct axes *axes, struct box inside);

/* A plot's title, as its column in phys2d measure. */
void format_title(const struct app *app, const struct plot *plot, char title[MESSAGE_SIZE]);

/* The colour of its subject, or else one that differs for each place in a chart. */
unsigned ink_of_plot(const struct app *app, const struct plot *plot, size_t place);

void draw_curves(struct app *app, const struct chart *chart, struct box box);
void draw_histogram(struct app *app, struct chart *chart, struct box box);

#endif
