#include "support/watch.h"
#include "support/check.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void say(struct text *text, const char *format, ...)
{
    size_t room = sizeof text->letters - text->length - 1;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text->letters + text->length, room, format, arguments);
    va_end(arguments);
    CHECK_BETWEEN(length, 0, room - 1);
    text->length += (size_t)length;
    text->letters[text->length++] = '\n';
    text->letters[text->length] = '\0';
}

double speed_of(phys2d_motion motion)
{
    return hypot(motion.velocity.x, motion.velocity.y);
}

bool next_body(const phys2d_level *level, struct visit *visit)
{
    const phys2d_world *world = phys2d_level_world(level);
    visit->id = phys2d_body_next(world, visit->id);
    if (!visit->id.bits)
        return false;
    visit->body = PHYS2D_INIT(phys2d_body);
    visit->motion = PHYS2D_INIT(phys2d_motion);
    CHECK_OK(phys2d_body_get(world, visit->id, &visit->body));
    CHECK_OK(phys2d_body_motion(world, visit->id, &visit->motion));
    return true;
}

double top_speed(const phys2d_level *level)
{
    double top = 0;
    for (struct visit visit = {0}; next_body(level, &visit);)
        top = fmax(top, speed_of(visit.motion));
    return top;
}

double worst_stretch(const phys2d_level *level)
{
    double worst = 0;
    for (struct visit visit = {0}; next_body(level, &visit);) {
        if (visit.body.kind != PHYS2D_LINK || visit.body.stiffness > 0)
            continue;
        phys2d_vec a, b;
        CHECK_OK(phys2d_body_point(phys2d_level_world(level), visit.id, 0, &a));
        CHECK_OK(phys2d_body_point(phys2d_level_world(level), visit.id, 1, &b));
        worst = fmax(worst, fabs(hypot(a.x - b.x, a.y - b.y) / visit.body.length - 1));
    }
    return worst;
}

int run_counting_on(phys2d_level *level, double seconds, phys2d_event_kind kind, const char *b)
{
    int count = 0;
    for (long ticks = lround(seconds / TICK); ticks > 0; ticks--) {
        scene_run(level, TICK);
        phys2d_event event = PHYS2D_INIT(phys2d_event);
        for (size_t i = 0; phys2d_event_get(phys2d_level_world(level), i, &event) == PHYS2D_OK; i++)
            count += event.kind == kind && (!b || !strcmp(event.b_name, b));
    }
    return count;
}

int run_counting(phys2d_level *level, double seconds, phys2d_event_kind kind)
{
    return run_counting_on(level, seconds, kind, NULL);
}

static void check_inside(const phys2d_level *level)
{
    const phys2d_world *world = phys2d_level_world(level);
    phys2d_settings settings = PHYS2D_INIT(phys2d_settings);
    CHECK_OK(phys2d_world_settings(world, &settings));
    for (struct visit visit = {0}; next_body(level, &visit);) {
        phys2d_vec point;
        for (size_t i = 0; visit.body.mass > 0 && visit.motion.can_move &&
                           phys2d_body_point(world, visit.id, i, &point) == PHYS2D_OK;
             i++) {
            CHECK_BETWEEN(point.x, 0, settings.size.x);
            CHECK_BETWEEN(point.y, 0, settings.size.y);
        }
    }
}

void run_uncrossed(phys2d_level *level, double seconds)
{
    for (long ticks = lround(seconds / TICK); ticks > 0; ticks--) {
        scene_run(level, TICK);
        CHECK_EQUAL(scene_stats(level).crossings, 0);
        check_inside(level);
    }
}
