#include "shot.h"

#include <string.h>
#include <time.h>

static const double repeat_gap = 0.1;     /* s: arrows that come closer are a held key */
static const double table_gravity = 9.81; /* m/s², in place of a gravity of zero */
static const double at_rest = 0.005;      /* of the hardest strike's speed */
static const double longest_shot = 10;    /* s after which a body that still moves may be struck */
static const double look_ahead = 1.5;     /* s of a shot that are shown */
static const double work_limit = 0.02;    /* s of processor time for that */

enum { FULL_TURN = 360, FULL_POWER = 100, POWER_STEP = 2 };
enum { REPEATS_A_STEP = 4, MAX_STEP = 5 }; /* a held key's step grows, to this many degrees */
enum { MAX_BODIES = 2000 };                /* with more, even one tick may hold up the keys */

struct shot shot_begin(const phys2d_world *world)
{
    return (struct shot){.angle = settings_of(world).gravity.y < 0 ? FULL_TURN / 8 : 0,
                         .power = FULL_POWER / 2};
}

void shot_adjust(struct shot *shot, phys2d_vec way, double time)
{
    shot->repeats = time - shot->adjusted <= repeat_gap ? shot->repeats + 1 : 0;
    shot->adjusted = time;
    int step = min_int(1 + shot->repeats / REPEATS_A_STEP, MAX_STEP);
    shot->angle = (shot->angle - (int)way.x * step + FULL_TURN) % FULL_TURN;
    shot->power = max_int(POWER_STEP, min_int(shot->power + (int)way.y * POWER_STEP, FULL_POWER));
}

static phys2d_vec shot_direction(const struct shot *shot)
{
    double angle = shot->angle * 8 * atan(1) / FULL_TURN;
    return vec(cos(angle), sin(angle));
}

/* The hardest strike reaches a ball's max-speed. With none, at 45 degrees it carries a body the
 * length of the world: v² = g L. */
static double top_speed(const phys2d_world *world, const phys2d_body *body)
{
    phys2d_settings settings = settings_of(world);
    double gravity = length(settings.gravity) > 0 ? length(settings.gravity) : table_gravity;
    return body->max_speed > 0 ? body->max_speed
                               : sqrt(gravity * fmax(settings.size.x, settings.size.y));
}

double shot_wait(const struct timeline *timeline, phys2d_id id)
{
    const phys2d_world *world = phys2d_level_world(timeline->level);
    phys2d_body body = body_of(world, id);
    if (length(motion_of(world, id).velocity) <= at_rest * top_speed(world, &body))
        return 0;
    for (size_t i = timeline->input_count; i-- > 0;) {
        const struct timed_input *input = &timeline->inputs[i];
        if (strcmp(input->action, "press enter") == 0)
            return fmax(0,
                        longest_shot - (double)(timeline->present - input->tick) / timeline->rate);
    }
    return 0;
}

bool shot_action(const struct shot *shot, const phys2d_world *world, phys2d_id id,
                 char action[MESSAGE_SIZE])
{
    if (!is_free(world, id))
        return false;
    phys2d_body body = body_of(world, id);
    double impulse = body.mass * top_speed(world, &body) * shot->power / FULL_POWER;
    phys2d_vec way = shot_direction(shot);
    return format(action, MESSAGE_SIZE, "kick %s %.6g %.6g", body.name,
                  impulse * round_to(way.x, 1e-6) + 0.0, impulse * round_to(way.y, 1e-6) + 0.0);
}

static phys2d_id first_struck(const phys2d_world *world, phys2d_id id)
{
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (size_t i = 0; phys2d_event_get(world, i, &event) == PHYS2D_OK; i++) {
        phys2d_id other = same_body(event.a, id) ? event.b : event.a;
        if (event.kind == PHYS2D_IMPACT && (same_body(event.a, id) || same_body(event.b, id)) &&
            is_free(world, other))
            return other;
    }
    return NO_BODY;
}

static void run_ahead(phys2d_level *level, struct path paths[2])
{
    const phys2d_world *world = phys2d_level_world(level);
    uint64_t ticks = (uint64_t)ceil(look_ahead * settings_of(world).rate);
    uint64_t stride = ticks / MAX_PATH_POINTS + 1;
    clock_t start = clock();
    for (uint64_t tick = 1; tick <= ticks && phys2d_level_step(level) == PHYS2D_OK; tick++) {
        if (!paths[1].body.bits)
            paths[1].body = first_struck(world, paths[0].body);
        for (struct path *path = paths; path < paths + 2 && tick % stride == 0; path++)
            if (is_free(world, path->body))
                path->points[path->count++] = motion_of(world, path->body).position;
        if ((double)(clock() - start) > work_limit * CLOCKS_PER_SEC)
            return;
    }
}

void shot_predict(const struct shot *shot, const phys2d_level *level, phys2d_id id,
                  struct path paths[2])
{
    const phys2d_world *world = phys2d_level_world(level);
    char action[MESSAGE_SIZE];
    phys2d_level *copy = NULL;
    paths[0] = (struct path){.body = id};
    paths[1] = (struct path){0};
    if (phys2d_body_count(world) <= MAX_BODIES && shot_action(shot, world, id, action) &&
        phys2d_level_copy(level, &copy) == PHYS2D_OK &&
        phys2d_level_act(copy, action, NULL, NULL, NULL) == PHYS2D_OK &&
        phys2d_level_act(copy, "press enter", NULL, NULL, NULL) == PHYS2D_OK)
        run_ahead(copy, paths);
    phys2d_level_destroy(copy);
}
