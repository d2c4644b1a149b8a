#include "support/probe.h"

#include <stdio.h>

enum { MAX_CONFINED = 1024, MAX_EDGES = 64 };

void check_vec(const char *file, int line, const char *what, phys2d_vec value, phys2d_vec right,
               double tolerance)
{
    if (!(fabs(value.x - right.x) <= tolerance && fabs(value.y - right.y) <= tolerance))
        test_fail(file, line, "%s is %.17g,%.17g, not %.17g,%.17g (give or take %g)", what, value.x,
                  value.y, right.x, right.y, tolerance);
}

phys2d_motion motion_after(phys2d_level *level, double seconds, const char *name)
{
    scene_run(level, seconds);
    return scene_motion(level, name);
}

phys2d_motion motion_in_grid(const phys2d_level *level, const char *name, int index)
{
    char whole[PHYS2D_MAX_NAME + 1];
    snprintf(whole, sizeof whole, "%s.%d", name, index);
    return scene_motion(level, whole);
}

phys2d_event await_event(phys2d_level *level, phys2d_event_kind kind, double seconds)
{
    const phys2d_world *world = phys2d_level_world(level);
    for (double end = phys2d_world_time(world) + seconds; phys2d_world_time(world) < end;) {
        CHECK_OK(phys2d_level_step(level));
        phys2d_event event = PHYS2D_INIT(phys2d_event);
        for (size_t i = 0; phys2d_event_get(world, i, &event) == PHYS2D_OK; i++)
            if (event.kind == kind)
                return event;
    }
    FAIL("no event of kind %d came within %g s", kind, seconds);
}

struct fence {
    struct edge {
        phys2d_vec from, to;
    } edges[MAX_EDGES];
    size_t count;
};

static struct fence fixed_edges(const phys2d_level *level)
{
    struct fence fence = {0};
    for (struct visit visit = {0}; next_body(level, &visit);) {
        const phys2d_body *body = &visit.body;
        if (body->kind == PHYS2D_BALL || body->role != PHYS2D_SOLID || visit.motion.can_move)
            continue;
        for (size_t i = body->kind != PHYS2D_POLYGON; i < body->point_count; i++) {
            CHECK(fence.count < MAX_EDGES);
            size_t before = (i > 0 ? i : body->point_count) - 1;
            fence.edges[fence.count++] = (struct edge){body->points[before], body->points[i]};
        }
    }
    return fence;
}

static void check_path(const struct fence *fence, phys2d_vec from, const struct visit *ball)
{
    phys2d_vec to = ball->motion.position;
    CHECK(isfinite(to.x + to.y + speed_of(ball->motion) + ball->motion.spin + ball->motion.angle));
    for (size_t i = 0; i < fence->count; i++)
        if (phys2d_segments_meet(from, to, fence->edges[i].from, fence->edges[i].to, NULL))
            FAIL("%s went through a segment, from %g,%g to %g,%g", ball->body.name, from.x, from.y,
                 to.x, to.y);
}

void run_confined(phys2d_level *level, double seconds)
{
    const phys2d_world *world = phys2d_level_world(level);
    struct fence fence = fixed_edges(level);
    phys2d_vec last[MAX_CONFINED] = {0};
    double start = phys2d_world_time(world);
    for (;; CHECK_OK(phys2d_level_step(level))) {
        double elapsed = phys2d_world_time(world) - start;
        size_t count = 0;
        for (struct visit visit = {0}; next_body(level, &visit);) {
            if (visit.body.kind != PHYS2D_BALL)
                continue;
            CHECK(count < MAX_CONFINED);
            if (elapsed > 0)
                check_path(&fence, last[count], &visit);
            last[count++] = visit.motion.position;
        }
        if (elapsed > seconds - TICK / 2)
            return;
    }
}
