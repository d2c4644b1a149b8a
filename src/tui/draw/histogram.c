/* A quantity's distribution over the members of a group, now. */
#include "axes.h"

#include <stdlib.h>
#include <string.h>

/* A range is kept from frame to frame while it holds the data and they fill this much of it. */
static const double min_fill = 0.5;

enum { MAX_BINS = 128, EIGHTHS = 8, MARGIN_COLUMNS = 9 };

struct bins {
    struct range range;
    int count;
    double members[MAX_BINS];
};

static void keep_or_fit(struct range *kept, struct range fitted)
{
    if (fitted.low < kept->low || fitted.high > kept->high ||
        fitted.high - fitted.low < min_fill * (kept->high - kept->low))
        *kept = fitted;
}

/* The bins have a round width, and are about as many as Rice's rule gives, if that many fit. */
static struct bins bins_of(struct chart *chart, const double *values, size_t count, int columns)
{
    struct range data = EMPTY_RANGE;
    for (size_t i = 0; i < count; i++)
        range_include(&data, values[i]);
    double wanted =
        fmax(fmin(2 * cbrt((double)count), min_int(columns, MAX_BINS) / 2.0), AXIS_STEPS);
    double width;
    keep_or_fit(&chart->values, range_round(data, wanted, NULL));
    struct bins bins = {.range = range_round(chart->values, wanted, &width)};
    bins.count = (int)clamp(round((bins.range.high - bins.range.low) / width), 1, MAX_BINS);
    for (size_t i = 0; i < count; i++)
        bins.members[(int)clamp((values[i] - bins.range.low) / width + 1e-9, 0, bins.count - 1)]++;
    return bins;
}

/* A bin that is not empty always shows. */
static void draw_bar(struct page *page, struct box bar, double fraction, unsigned ink)
{
    static const char *const rich[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const plain[] = {"_", "_", ".", ".", "=", "=", "#", "#"};
    int eighths = max_int((int)lround(fraction * bar.rows * EIGHTHS), fraction > 0);
    for (int row = bar.top + bar.rows - 1; eighths > 0; row--, eighths -= EIGHTHS) {
        int height = min_int(eighths, EIGHTHS) - 1;
        page_fill(page, (struct box){bar.left, row, bar.columns, 1},
                  page_glyph(page, rich[height], plain[height]), ink);
    }
}

static void draw_bins(struct app *app, struct chart *chart, const struct bins *bins, struct box box)
{
    const struct plot *plot = &app->plots.at[chart->first];
    struct range counts = {0, AXIS_STEPS};
    for (int i = 0; i < bins->count; i++)
        range_include(&counts, bins->members[i]);
    keep_or_fit(&chart->counts, range_round(counts, AXIS_STEPS, NULL));

    struct axes axes = {bins->range, chart->counts, plot->quantity, plot->unit, "bodies"};
    struct box inside = axes_inside(&axes, box);
    if (inside.columns < bins->count || inside.rows < 1)
        return;
    for (int i = 0; i < inside.columns; i++)
        draw_bar(&app->page, (struct box){inside.left + i, inside.top, 1, inside.rows},
                 bins->members[i * bins->count / inside.columns] / chart->counts.high,
                 ink_of_plot(app, plot, 0));
    axes_draw(&app->page, &axes, inside);
}

void draw_histogram(struct app *app, struct chart *chart, struct box box)
{
    const struct plot *plot = &app->plots.at[chart->first];
    size_t capacity = phys2d_body_count(app_world(app)) + 1;
    double *values = malloc(capacity * sizeof *values);
    phys2d_sample sample = PHYS2D_INIT(phys2d_sample);
    if (!values)
        return;
    (void)phys2d_level_measure(app_level(app), plot->subject, plot->quantity, &sample, values,
                               capacity);
    struct bins bins = bins_of(chart, values, sample.count, box.columns - MARGIN_COLUMNS);
    free(values);

    char text[MESSAGE_SIZE], digits[QUANTITY_SIZE];
    format_title(app, plot, text);
    int used = 1 + page_write(&app->page, box.left + 1, box.top, box.columns - 1, text,
                              ink_of_plot(app, plot, 0) | PHYS2D_BOLD);
    format_quantity(sample.value, digits);
    format(text, sizeof text, " mean %s", digits);
    if (sample.count > 0 && used + (int)strlen(text) <= box.columns)
        page_write(&app->page, box.left + used, box.top, box.columns - used, text, 0);
    draw_bins(app, chart, &bins, (struct box){box.left, box.top + 1, box.columns, box.rows - 1});
}
