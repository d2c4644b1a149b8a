/* Small worlds made through the library alone, for the tests of queries. */
#ifndef QUERY_WORLDS_H
#define QUERY_WORLDS_H

#include "geometry/vec.h"
#include "support/check.h"

#include <phys2d/phys2d.h>

static inline phys2d_world *open_world(void)
{
    phys2d_settings settings = phys2d_settings_of(100, 100);
    settings.walls = 0;
    settings.gravity.y = -9.81;
    phys2d_world *world = NULL;
    CHECK_OK(phys2d_world_create(&settings, &world));
    return world;
}

static inline void add_segment(phys2d_world *world, vec a, vec b, double radius)
{
    phys2d_body body = phys2d_body_of(PHYS2D_SEGMENT);
    body.points = (vec[]){a, b};
    body.point_count = 2;
    body.radius = radius;
    CHECK_OK(phys2d_body_add(world, &body, NULL));
}

static inline void add_ball(phys2d_world *world, vec position, double radius, vec velocity)
{
    phys2d_body body = phys2d_body_of(PHYS2D_BALL);
    body.position = position;
    body.radius = radius;
    body.velocity = velocity;
    CHECK_OK(phys2d_body_add(world, &body, NULL));
}

/* Destroys the world too. */
static inline phys2d_stats last_stats(phys2d_world *world)
{
    phys2d_stats stats = PHYS2D_INIT(phys2d_stats);
    CHECK_OK(phys2d_world_stats(world, PHYS2D_STATS_ALL, &stats));
    phys2d_world_destroy(world);
    return stats;
}

#endif
