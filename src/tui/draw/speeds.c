/* Colour by speed: its scale and its legend. */
#include "draw.h"

static const double top_to_rms = 2; /* the scale's top, over the root mean square speed */
static const double hysteresis = 3; /* the factor by which the top may be off before it changes */
static const double min_top = 0.02; /* of the world's longer side a second */

enum { LEGEND_CELLS = 10 };

double fit_top_speed(const phys2d_world *world, double top)
{
    double sum = 0, count = 0;
    EACH_BODY (id, world) {
        phys2d_motion motion = motion_of(world, id);
        sum += motion.velocity.x * motion.velocity.x + motion.velocity.y * motion.velocity.y;
        count += motion.awake && length(motion.velocity) > 0;
    }
    phys2d_vec size = settings_of(world).size;
    double wanted = fmax(top_to_rms * sqrt(sum / fmax(count, 1)), min_top * fmax(size.x, size.y));
    return wanted > top / hysteresis && wanted < top * sqrt(hysteresis) ? top
                                                                        : round_number_near(wanted);
}

void draw_speed_legend(struct page *page, struct box scene, double top)
{
    char label[QUANTITY_SIZE];
    format(label, sizeof label, " %g m/s ", top);
    int left = scene.left + 1, row = scene.top + scene.rows - 1;
    if (scene.rows < 2)
        return;
    left += page_write(page, left, row, scene.columns, " 0 ", 0);
    for (int i = 0; i < LEGEND_CELLS; i++)
        page_swatch(page, left++, row, phys2d_speed_color(i / (LEGEND_CELLS - 1.0)));
    page_write(page, left, row, scene.left + scene.columns - left, label, 0);
}
