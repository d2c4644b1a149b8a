/* The charts that are on screen, in rows and columns. */
#include "axes.h"

void format_title(const struct app *app, const struct plot *plot, char title[MESSAGE_SIZE])
{
    const char *subject = plot_subject(plot, app_level(app), app_selected(app));
    format(title, MESSAGE_SIZE, "%s%s%s", subject, *subject ? "." : "", plot->quantity);
}

unsigned ink_of_plot(const struct app *app, const struct plot *plot, size_t place)
{
    static const unsigned inks[MAX_CURVES] = {PHYS2D_CYAN, PHYS2D_MAGENTA, PHYS2D_GREEN,
                                              PHYS2D_YELLOW};
    const phys2d_world *world = app_world(app);
    const char *subject = plot_subject(plot, app_level(app), app_selected(app));
    unsigned color = (unsigned)body_of(world, phys2d_body_find(world, subject)).color;
    return color == PHYS2D_NO_COLOR ? inks[place] : color;
}

static void draw_chart(struct app *app, struct chart *chart, struct box box)
{
    const struct plot *plot = &app->plots.at[chart->first];
    if (!plot_subject(plot, app_level(app), app_selected(app)))
        page_write(&app->page, box.left + 1, box.top, box.columns - 1, "No body is selected.", 0);
    else if (plot->kind == PHYS2D_HISTOGRAM)
        draw_histogram(app, chart, box);
    else
        draw_curves(app, chart, box);
}

void draw_plots(struct app *app, struct box box)
{
    if (box.rows == 0 || timeline_is_behind(&app->play.timeline))
        return;
    int count = (int)plots_on_screen(&app->plots, charts_that_fit(box));
    int across = min_int(count, charts_across(box)), down = (count + across - 1) / across;
    int columns = box.columns / across, rows = box.rows / down;
    for (int i = 0; i < count; i++)
        draw_chart(app, &app->plots.charts[app->plots.first_shown + (size_t)i],
                   (struct box){box.left + i % across * columns, box.top + i / across * rows,
                                columns, rows});
    size_t next = app->plots.first_shown + (size_t)count;
    if (next < app->plots.chart_count && plots_topic(&app->plots, next) == TOPIC_OWN)
        page_write(&app->page, box.left + 1, box.top + down * rows - 1, columns, "p more",
                   PHYS2D_DIM);
}
