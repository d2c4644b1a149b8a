/* A held body is given the velocity that takes it to the pointer, so it still hits what is in the
 * way. Let go, it keeps the velocity of the hand. */
#include "commands.h"

#include <string.h>

static const double reach = 2;         /* columns by which a click may miss */
static const double pull_time = 0.06;  /* s in which a held body makes up the distance */
static const double pull_rate = 60;    /* pulls a second, at most */
static const double swing_time = 0.12; /* s of the hand's motion that make a throw */
static const double fastest_throw = 4; /* widths of the view a second */

static void note_swing(struct mouse *mouse, phys2d_vec point)
{
    memmove(mouse->swing + 1, mouse->swing, (SWING_SIZE - 1) * sizeof *mouse->swing);
    mouse->swing[0].time = now();
    mouse->swing[0].point = point;
}

static phys2d_id body_near(const phys2d_world *world, phys2d_vec point, double distance)
{
    unsigned movable = PHYS2D_FIND_BALLS | PHYS2D_FIND_OUTLINES | PHYS2D_FIND_MOVABLE;
    phys2d_id id = phys2d_body_nearest(world, point, distance, movable, NULL);
    unsigned any = PHYS2D_FIND_ANY & ~PHYS2D_FIND_WALLS;
    return id.bits ? id : phys2d_body_nearest(world, point, distance / 2, any, NULL);
}

void grab_press(struct app *app)
{
    struct mouse *mouse = &app->mouse;
    if (!box_holds(app_layout(app).scene, mouse->column, mouse->row))
        return;
    const phys2d_world *world = app_world(app);
    phys2d_vec point = app_pointer(app);
    mouse->held = body_near(world, point, reach * app_scale(app));
    mouse->drag = is_free(world, mouse->held) ? DRAG_PRESSED : DRAG_VIEW;
    if (!mouse->held.bits)
        return;
    play_select(app, mouse->held);
    phys2d_vec position = motion_of(world, mouse->held).position;
    mouse->offset = minus(position, point);
    for (int i = 0; i < SWING_SIZE; i++)
        note_swing(mouse, position);
}

static void act_on_held(struct app *app, const char *verb, phys2d_vec value)
{
    const char *name = body_of(app_world(app), app->mouse.held).name;
    char action[MESSAGE_SIZE];
    if (!name ||
        !format(action, sizeof action, "%s %s %.12g %.12g", verb, name, value.x, value.y) ||
        !play_act(app, action))
        app->mouse.drag = DRAG_NONE;
}

static phys2d_vec rounded(struct app *app, phys2d_vec value)
{
    double step = round_number_near(app_scale(app)) / 100;
    return vec(round_to(value.x, step), round_to(value.y, step));
}

static void set_held_velocity(struct app *app, phys2d_vec velocity)
{
    double limit = fmin(fastest_throw * app_scale(app) * app->page.columns, PHYS2D_MAX_SPEED / 2);
    double speed = length(velocity);
    act_on_held(app, "velocity", rounded(app, times(velocity, speed > limit ? limit / speed : 1)));
}

void grab_drag(struct app *app)
{
    struct mouse *mouse = &app->mouse;
    if (mouse->drag == DRAG_VIEW)
        pan_with_mouse(app);
    if (mouse->drag != DRAG_PRESSED && mouse->drag != DRAG_HOLDING)
        return;
    mouse->drag = DRAG_HOLDING;
    const phys2d_world *world = app_world(app);
    phys2d_vec target = inside_walls(world, plus(app_pointer(app), mouse->offset),
                                     body_of(world, mouse->held).radius);
    note_swing(mouse, target);
    if (app->play.paused)
        act_on_held(app, "move", rounded(app, target));
}

void grab_pull(struct app *app)
{
    const phys2d_world *world = app_world(app);
    double rate = app->play.timeline.rate;
    uint64_t stride = (uint64_t)ceil(rate / pull_rate);
    if (app->mouse.drag != DRAG_HOLDING || phys2d_world_ticks(world) % stride != 0)
        return;
    phys2d_vec away = minus(app->mouse.swing[0].point, motion_of(world, app->mouse.held).position);
    set_held_velocity(app, times(away, 1 / fmax(pull_time, (double)stride / rate)));
}

static phys2d_vec hand_velocity(const struct mouse *mouse)
{
    double time = now();
    int start = 0;
    while (start + 1 < SWING_SIZE && time - mouse->swing[start].time < swing_time)
        start++;
    double taken = clamp(time - mouse->swing[start].time, swing_time / 4, 2 * swing_time);
    return times(minus(mouse->swing[0].point, mouse->swing[start].point), 1 / taken);
}

void grab_release(struct app *app)
{
    phys2d_vec velocity = hand_velocity(&app->mouse);
    if (app->mouse.drag == DRAG_HOLDING && (!app->play.paused || length(velocity) > 0))
        set_held_velocity(app, velocity);
    app->mouse.drag = DRAG_NONE;
}
