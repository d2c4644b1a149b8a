/* The world in play, with its instruments. */
#include "draw.h"

#include "base/utf8.h"

static const double arrow_time = 0.5;   /* s: a velocity arrow is as long as the travel in this */
static const double trail_time = 3;     /* s */
static const double flash_time = 0.15;  /* s of the player's time */
static const double faint_flash = 0.02; /* of the strongest impulse on show: less is left out */

const char *arrow_for(const struct page *page, phys2d_vec direction)
{
    static const char *const rich[] = {"→", "↗", "↑", "↖", "←", "↙", "↓", "↘"};
    static const char *const plain[] = {">", "<", "^", "v"};
    int octant = (int)lround(atan2(direction.y, direction.x) / atan(1)) & 7;
    int side = fabs(direction.x) > fabs(direction.y) ? direction.x < 0 : 2 + (direction.y < 0);
    return page_glyph(page, rich[octant], plain[side]);
}

void draw_character(phys2d_canvas *canvas, phys2d_vec point, const char *character, unsigned ink)
{
    phys2d_draw_glyph(canvas, point, p2_utf8_decode(&character, SIZE_MAX), ink);
}

static double rim_of(const phys2d_world *world, phys2d_id id)
{
    phys2d_body body = body_of(world, id);
    return body.kind == PHYS2D_BALL ? body.radius : 0;
}

void draw_velocities(const struct app *app, phys2d_canvas *canvas)
{
    const phys2d_world *world = app_world(app);
    double column = view_of(canvas).scale;
    EACH_BODY (id, world) {
        phys2d_motion motion = motion_of(world, id);
        double speed = length(motion.velocity);
        if (!motion.can_move || speed * arrow_time < column / 2)
            continue;
        phys2d_vec way = times(motion.velocity, 1 / speed);
        phys2d_vec tail = plus(motion.position, times(way, rim_of(world, id)));
        phys2d_vec head = plus(tail, times(motion.velocity, arrow_time));
        phys2d_draw_line(canvas, tail, head, PHYS2D_GREEN);
        draw_character(canvas, head, arrow_for(&app->page, way), PHYS2D_GREEN);
    }
}

static const struct reading *recent(const struct log *log, size_t age, double since)
{
    const struct reading *reading = log_reading(log, age);
    return reading && reading->time >= since ? reading : NULL;
}

static void draw_trails(const struct app *app, phys2d_canvas *canvas)
{
    double since = phys2d_world_time(app_world(app)) - trail_time;
    const struct reading *reading;
    for (size_t age = 0; (reading = recent(&app->telemetry.tracks, age, since)); age++)
        phys2d_draw_dot(canvas, reading->track.point, reading->track.ink | PHYS2D_DIM);
}

static void draw_flashes(const struct app *app, phys2d_canvas *canvas)
{
    double lasts = fmax(flash_time * app_speed(app), 1 / app->play.timeline.rate);
    double since = phys2d_world_time(app_world(app)) - lasts, strongest = 0;
    const struct reading *reading;
    for (size_t age = 0; (reading = recent(&app->telemetry.impacts, age, since)); age++)
        strongest = fmax(strongest, reading->impact.impulse);
    for (size_t age = 0; (reading = recent(&app->telemetry.impacts, age, since)); age++)
        if (reading->impact.impulse >= faint_flash * strongest)
            draw_character(canvas, reading->impact.point, "*", PHYS2D_YELLOW | PHYS2D_REVERSE);
}

static void draw_thrust(const struct app *app, phys2d_canvas *canvas, phys2d_vec centre)
{
    phys2d_vec way = held_keys_direction(&app->play.steering.keys, app->play.timeline.present);
    if (length(way) == 0)
        return;
    way = times(way, 1 / length(way));
    double rim = rim_of(app_world(app), app_selected(app)), column = view_of(canvas).scale;
    phys2d_vec tip = plus(centre, vec(way.x * (rim + 1.5 * column), way.y * (rim + 2 * column)));
    draw_character(canvas, tip, arrow_for(&app->page, way), PHYS2D_BOLD);
}

/* Where the line from the middle of the view to a point leaves the view. */
static void draw_edge_mark(const struct app *app, phys2d_canvas *canvas, phys2d_vec point)
{
    phys2d_view view = view_of(canvas);
    phys2d_vec away = minus(point, view.centre), extent = extent_of(canvas);
    double across = fabs(away.x) / (fmax(extent.x - 1, 0.5) / 2 * view.scale);
    double up = fabs(away.y) / (fmax(extent.y - 1, 0.5) * view.scale);
    draw_character(canvas, plus(view.centre, times(away, 1 / fmax(across, up))),
                   arrow_for(&app->page, away), PHYS2D_BOLD | PHYS2D_REVERSE);
}

void draw_play(struct app *app, phys2d_canvas *canvas)
{
    const bool *shown = app->telemetry.shown;
    phys2d_id selected = app_selected(app);
    if (shown[SHOW_TRAILS])
        draw_trails(app, canvas);
    if (shown[SHOW_ARROWS])
        draw_velocities(app, canvas);
    if (app_is_aiming(app))
        draw_shot(app, canvas);
    phys2d_draw_world(canvas, app_world(app), selected);
    if (shown[SHOW_FLASHES])
        draw_flashes(app, canvas);
    if (!selected.bits)
        return;
    phys2d_vec centre = motion_of(app_world(app), selected).position;
    if (is_in_view(canvas, centre))
        draw_thrust(app, canvas, centre);
    else
        draw_edge_mark(app, canvas, centre);
}
