/* The selected body's numbers, the most useful first, for as many rows as there are. */
#include "draw.h"

#include <string.h>

enum { LABEL_COLUMNS = 9, VALUE_COLUMNS = 9, SIGNIFICANT_DIGITS = 5 };

struct panel_writer {
    struct page *page;
    struct box rest;
};

static void add_line(struct panel_writer *panel_writer, const char *text, unsigned ink)
{
    if (panel_writer->rest.rows-- > 0)
        page_write(panel_writer->page, panel_writer->rest.left, panel_writer->rest.top++,
                   panel_writer->rest.columns, text, ink);
}

void format_quantity(double value, char text[QUANTITY_SIZE])
{
    double size = fabs(value);
    if (size < 1e-12)
        format(text, QUANTITY_SIZE, "0");
    else if (size < 1e-3 || size >= 1e7)
        format(text, QUANTITY_SIZE, "%.2e", value);
    else
        format(text, QUANTITY_SIZE, "%.*f",
               (int)clamp(SIGNIFICANT_DIGITS - 1 - floor(log10(size * (1 + 1e-9))), 0, 5), value);
}

static void add_number(struct panel_writer *panel_writer, const char *label, double value,
                       const char *unit)
{
    char digits[QUANTITY_SIZE], line[MESSAGE_SIZE];
    format_quantity(value, digits);
    format(line, sizeof line, "%-*s%*s %s", LABEL_COLUMNS, label, VALUE_COLUMNS, digits, unit);
    add_line(panel_writer, line, 0);
}

/* Each quantity of the library's table that the body has, or only the one named. */
static void add_quantities(struct panel_writer *panel_writer, const phys2d_level *level,
                           const char *subject, const char *only)
{
    phys2d_quantity quantity = PHYS2D_INIT(phys2d_quantity);
    for (size_t i = 0; phys2d_quantity_get(i, &quantity) == PHYS2D_OK; i++) {
        phys2d_sample sample = PHYS2D_INIT(phys2d_sample);
        if (!quantity.of_body || (only && strcmp(only, quantity.name) != 0))
            continue;
        (void)phys2d_level_measure(level, subject, quantity.name, &sample, NULL, 0);
        if (sample.count > 0)
            add_number(panel_writer, quantity.name, sample.value, quantity.unit);
    }
}

static void add_link(struct panel_writer *panel_writer, const phys2d_world *world, phys2d_id id)
{
    phys2d_body link = body_of(world, id);
    phys2d_vec span = link.flags & PHYS2D_ANCHORED ? minus(link.from, link.to)
                                                   : minus(motion_of(world, link.a).position,
                                                           motion_of(world, link.b).position);
    add_number(panel_writer, "tension", motion_of(world, id).tension, "N");
    add_number(panel_writer, "length", length(span), "m");
    add_number(panel_writer, "at rest", link.length, "m");
    if (link.stiffness > 0)
        add_number(panel_writer, "stiffness", link.stiffness, "N/m");
    if (link.strength > 0)
        add_number(panel_writer, "strength", link.strength, "N");
}

static void add_crossings(struct panel_writer *panel_writer, const struct log *log,
                          phys2d_id sensor)
{
    add_line(panel_writer, "last crossings, s", PHYS2D_BOLD);
    const struct reading *reading;
    for (size_t age = 0; panel_writer->rest.rows > 0 && (reading = log_reading(log, age)); age++) {
        char line[MESSAGE_SIZE];
        if (same_body(reading->crossing.sensor, sensor) &&
            format(line, sizeof line, "%9.6f %-3s %s", reading->time,
                   reading->crossing.enters ? "in" : "out", reading->crossing.name))
            add_line(panel_writer, line, 0);
    }
}

static void add_last_impact(struct panel_writer *panel_writer, const struct app *app, phys2d_id id)
{
    const struct reading *hit = telemetry_last_impact(&app->telemetry, id);
    if (!hit || app->mode != MODE_PLAY)
        return;
    phys2d_id other = same_body(hit->impact.a, id) ? hit->impact.b : hit->impact.a;
    const char *name = body_of(app_world(app), other).name;
    char line[MESSAGE_SIZE];
    format(line, sizeof line, "last hit %s", name ? name : "a body now gone");
    add_line(panel_writer, line, PHYS2D_BOLD);
    add_number(panel_writer, "when", hit->time, "s");
    add_number(panel_writer, "impulse", hit->impact.impulse, "N s");
}

static void add_body(struct panel_writer *panel_writer, const struct app *app, phys2d_id id)
{
    phys2d_body body = body_of(app_world(app), id);
    add_line(panel_writer, body.name, PHYS2D_BOLD);
    if (body.role != PHYS2D_SOLID && app->mode == MODE_PLAY) {
        add_quantities(panel_writer, app_level(app), body.name, "inside");
        add_crossings(panel_writer, &app->telemetry.crossings, id);
        return;
    }
    if (body.kind == PHYS2D_LINK)
        add_link(panel_writer, app_world(app), id);
    else if (joins_bodies(body.kind))
        add_number(panel_writer, "load", motion_of(app_world(app), id).tension, "N");
    add_quantities(panel_writer, app_level(app), body.name, NULL);
    if (joins_bodies(body.kind))
        return;
    add_last_impact(panel_writer, app, id);
    add_line(panel_writer, "", 0);
    if (body.mass > 0)
        add_number(panel_writer, "mass", body.mass, "kg");
    add_number(panel_writer, "radius", body.radius, "m");
    add_number(panel_writer, "bounce", body.bounce, "");
    add_number(panel_writer, "friction", body.friction, "");
}

void draw_panel(struct app *app, struct box box)
{
    if (box.columns == 0)
        return;
    struct panel_writer panel_writer = {&app->page,
                                        {box.left + 1, box.top, box.columns - 1, box.rows}};
    if (app_selected(app).bits)
        add_body(&panel_writer, app, app_selected(app));
    else
        add_line(&panel_writer, "No body is selected.", 0);
}
