/* Every input becomes an action that a level could hold, so recording and replay need no more. */
#include "commands.h"

#include "keys.h"
#include "tui/document/statements.h"

#include <string.h>

static const double ball_fraction = 1.0 / 18; /* a new ball's radius, of the world's shorter side */
static const double min_lever = 1e-6;         /* of the radius of gyration; less is rounding */
static const double golden_ratio = 0.6180339887; /* its multiples spread most evenly */

static const char nothing_to_steer[] = "There is nothing to steer. Press a to drop a ball.";

bool play_act(struct app *app, const char *action)
{
    struct problem problem;
    app->scene_stale = true;
    if (timeline_act(&app->play.timeline, action, &problem))
        return true;
    app_say(app, TONE_BAD, "%s", problem.message);
    return false;
}

phys2d_id play_steered(const struct app *app)
{
    phys2d_id id = app_selected(app);
    phys2d_body body = body_of(app_world(app), id);
    if (!joins_bodies(body.kind))
        return id;
    return is_free(app_world(app), body.b) ? body.b : body.a;
}

/* Steering acts on the centre of mass, so it has no lever on a body that is pivoted there. */
static bool is_balanced(const phys2d_world *world, phys2d_id id)
{
    phys2d_body body = body_of(world, id);
    if (!(body.flags & PHYS2D_PIVOTED))
        return false;
    phys2d_motion motion = motion_of(world, id);
    double lever = length(minus(motion.position, plus(body.pivot, body.shift)));
    return lever < min_lever * sqrt(motion.inertia / body.mass);
}

void steer(struct app *app)
{
    const phys2d_world *world = app_world(app);
    phys2d_id id = play_steered(app);
    app->notes.about_time_left = 0;
    if (app->play.paused)
        app_say(app, TONE_PLAIN, "Paused: the key waits for Space, or a step.");
    if (!id.bits)
        app_say(app, TONE_PLAIN, "%s", nothing_to_steer);
    else if (!is_free(world, id))
        app_say(app, TONE_PLAIN, "Nothing can push %s. Press Tab to select another body.",
                body_of(world, id).name);
    else if (is_balanced(world, id))
        app_say(
            app, TONE_PLAIN,
            "%s is pivoted at its centre, where a push cannot turn it. Drop a ball on it with a.",
            body_of(world, id).name);
    else
        steering_press(&app->play.steering,
                       (struct key_press){
                           .direction = key_direction(app->event.key),
                           .key_code = app->event.key_code,
                           .tick = app->play.timeline.present,
                           .tick_rate = app->play.timeline.rate * app_speed(app),
                       });
}

void decline_to_steer(struct app *app)
{
    app_say(app, TONE_PLAIN, "This level has no steering. Press ? for its keys, or d to steer.");
}

static bool choose(struct app *app, phys2d_id id, phys2d_control control)
{
    char action[MESSAGE_SIZE];
    format(action, sizeof action, "select %s by=%s", body_of(app_world(app), id).name,
           control_name(control));
    if (!play_act(app, action))
        return false;
    format(app->play.choice, sizeof app->play.choice, "%s", action);
    steering_release(&app->play.steering);
    return true;
}

void cycle_control(struct app *app)
{
    static const char *const explanations[] = {
        [PHYS2D_BY_STEER] = "The arrows steer: the body goes where they point, and then stops.",
        [PHYS2D_BY_PUSH] = "The arrows push: a force from outside.",
        [PHYS2D_BY_DRIVE] = "The arrows drive: the ball moves only by its grip.",
        [PHYS2D_BY_SHOT] =
            "The arrows aim: left and right turn, up and down set the power. Enter strikes.",
        [PHYS2D_BY_NONE] = "The arrows do not steer.",
    };
    phys2d_id id = phys2d_level_selected(app_level(app));
    phys2d_control own = phys2d_level_control(app->document.level),
                   present = phys2d_level_control(app_level(app));
    phys2d_control next = present < PHYS2D_BY_DRIVE ? present + 1 : PHYS2D_BY_STEER;
    if (present == PHYS2D_BY_DRIVE && own > present)
        next = own;
    if (!id.bits)
        app_say(app, TONE_PLAIN, "%s", nothing_to_steer);
    else if (choose(app, id, next))
        app_say(app, TONE_PLAIN, "%s", explanations[next]);
}

/* A level can select only what it can steer. Any other body is just examined. */
void play_select(struct app *app, phys2d_id id)
{
    if (same_body(id, app_selected(app)))
        return;
    steering_release(&app->play.steering);
    if (!is_free(app_world(app), id))
        app->play.examined = id;
    else if (choose(app, id, phys2d_level_control(app_level(app))))
        app->play.examined = NO_BODY;
}

/* With the panel open, Tab also stops at sensors, whose crossings it lists. */
static bool is_tab_stop(const struct app *app, phys2d_id id)
{
    return is_free(app_world(app), id) ||
           (app->telemetry.shown[SHOW_PANEL] && body_of(app_world(app), id).role != PHYS2D_SOLID);
}

static void select_along(struct app *app, phys2d_id (*step)(const phys2d_world *, phys2d_id))
{
    const phys2d_world *world = app_world(app);
    phys2d_id id = app_selected(app);
    for (size_t left = phys2d_body_count(world) + 1; left > 0; left--) {
        id = step(world, id);
        if (is_tab_stop(app, id)) {
            play_select(app, id);
            return;
        }
    }
    app_say(app, TONE_PLAIN, "No body here can be pushed. Press a to drop a ball.");
}

void select_next(struct app *app)
{
    select_along(app, phys2d_body_next);
}

void select_previous(struct app *app)
{
    select_along(app, phys2d_body_previous);
}

void report_removal(struct app *app, const char *name)
{
    const char *next = body_of(app_world(app), app_selected(app)).name;
    steering_release(&app->play.steering);
    if (next)
        app_say(app, TONE_PLAIN, "%s was removed; %s is selected now.", name, next);
    else
        app_say(app, TONE_PLAIN, "%s was removed, and no ball is left. Press r to restart.", name);
}

void remove_selected(struct app *app)
{
    const char *selected = body_of(app_world(app), app_selected(app)).name;
    char action[MESSAGE_SIZE];
    if (selected && format(action, sizeof action, "remove %s", selected) && play_act(app, action))
        report_removal(app, strchr(action, ' ') + 1);
}

static bool is_defaulted(phys2d_text text, const char *flag)
{
    for (struct line_walk walk = lines_of(text); walk_on(&walk);)
        if (statement_is(walk.start, "default") && statement_has_option(walk.start, flag))
            return true;
    return false;
}

/* A new ball comes after all of the level's `default` lines, the last of which may be for pegs or
 * pockets. */
static void undo_default_flags(phys2d_text text, char options[MESSAGE_SIZE])
{
    static const char *const flags[] = {"fixed", "knot", "hidden", "sensor", "sink", "goal"};
    for (size_t i = 0; i < COUNT(flags); i++)
        if (is_defaulted(text, flags[i]))
            append(options, MESSAGE_SIZE, " %s=off", flags[i]);
}

double describe_new_ball(const struct app *app, size_t nth, char options[MESSAGE_SIZE])
{
    static const char *const colors[] = {"yellow", "cyan", "magenta", "green", "red", "blue"};
    phys2d_vec size = settings_of(app_world(app)).size;
    phys2d_body model = body_of(app_world(app), phys2d_level_selected(app_level(app)));
    if (!model.name || model.kind != PHYS2D_BALL || (model.flags & PHYS2D_KNOT)) {
        model = phys2d_body_of(PHYS2D_BALL);
        model.radius = clamp(round_number_near(ball_fraction * fmin(size.x, size.y)),
                             PHYS2D_MIN_RADIUS, PHYS2D_MAX_RADIUS);
    }
    format(options, MESSAGE_SIZE, "radius=%g mass=%g color=%s", model.radius, model.mass,
           colors[nth % COUNT(colors)]);
    undo_default_flags(document_text(&app->document), options);
    return model.radius;
}

phys2d_vec inside_walls(const phys2d_world *world, phys2d_vec point, double radius)
{
    phys2d_settings settings = settings_of(world);
    phys2d_vec size = settings.size;
    double margin = fmin(radius, fmin(size.x, size.y) / 2);
    if (!settings.walls)
        return point;
    return vec(clamp(point.x, margin, size.x - margin), clamp(point.y, margin, size.y - margin));
}

/* From the keyboard, balls come in along the top of the view, each well apart from the last. */
static phys2d_vec drop_point(struct app *app, const phys2d_canvas *canvas)
{
    if (app->event.key == INPUT_RIGHT_CLICK)
        return app_pointer(app);
    double across = 0.2 + 0.6 * fmod(0.5 + golden_ratio * app->play.dropped, 1);
    phys2d_vec extent = extent_of(canvas);
    phys2d_vec left = phys2d_view_to_world(canvas, vec(0, 0.1 * extent.y));
    phys2d_vec right = phys2d_view_to_world(canvas, vec(extent.x, 0.1 * extent.y));
    left = inside_walls(app_world(app), left, 0);
    right = inside_walls(app_world(app), right, 0);
    return plus(left, times(minus(right, left), across));
}

void drop_ball(struct app *app)
{
    const phys2d_canvas *canvas = app_canvas(app);
    if (!canvas)
        return;
    char options[MESSAGE_SIZE], action[MESSAGE_SIZE];
    double radius = describe_new_ball(app, app->play.dropped, options);
    phys2d_vec at = inside_walls(app_world(app), drop_point(app, canvas), radius);
    format(action, sizeof action, "ball %.14g %.14g %s", round_to(at.x, radius / 100),
           round_to(at.y, radius / 100), options);
    app->play.dropped += play_act(app, action);
}

static bool perform_typed(struct app *app, const char *action)
{
    struct problem problem;
    if (!*action)
        return true;
    phys2d_id before = phys2d_level_selected(app_level(app));
    if (!timeline_act(&app->play.timeline, action, &problem))
        return prompt_refuse(app, "%s", problem.message);
    if (!same_body(before, phys2d_level_selected(app_level(app))))
        app->play.examined = NO_BODY;
    hear_level(app, true);
    return true;
}

void type_action(struct app *app)
{
    prompt_open(app, "Action",
                "As after `at` in a level: kick NAME JX JY, velocity NAME VX VY, move NAME X Y, "
                "push NAME FX FY for=S, set NAME OPTIONS, remove NAME, ball X Y ...",
                "", perform_typed);
}
