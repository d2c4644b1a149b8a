/* What is at or near a point. */
#include "support/check.h"
#include "support/scene.h"

#include <math.h>

static const char *nearest(double x, double y, double reach, unsigned which, double *distance)
{
    static const phys2d_world *world;
    if (!world)
        world = phys2d_level_world(scene("world 20 20\n"
                                         "ball 5 5 radius=3 sensor name=zone\n"
                                         "ball 5 6 radius=1 name=cue\n"
                                         "polygon 10 10 18 10 18 18 10 18 radius=0.5 name=pen\n"));
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    phys2d_id id = phys2d_body_nearest(world, (phys2d_vec){x, y}, reach, which, distance);
    return phys2d_body_get(world, id, &body) == PHYS2D_OK ? body.name : "nothing";
}

TEST(of_the_bodies_at_a_point_the_smallest_is_found)
{
    CHECK_TEXT(nearest(5, 6.5, 0, PHYS2D_FIND_ANY, NULL), "cue");
    CHECK_TEXT(nearest(5, 3, 0, PHYS2D_FIND_ANY, NULL), "zone");
    CHECK_TEXT(nearest(14, 14, 0, PHYS2D_FIND_ANY, NULL), "nothing");
    CHECK_TEXT(nearest(NAN, 6, INFINITY, PHYS2D_FIND_ANY, NULL), "nothing");
}

TEST(the_nearest_body_is_measured_to_its_surface_within_reach)
{
    double distance = 0;
    CHECK_TEXT(nearest(12, 14, 1.5, PHYS2D_FIND_ANY, &distance), "pen");
    CHECK_EQUAL(distance, 1.5);
    CHECK_TEXT(nearest(12, 14, 1.4, PHYS2D_FIND_ANY, NULL), "nothing");
}

TEST(only_the_kinds_asked_for_are_found)
{
    CHECK_TEXT(nearest(5, 3, INFINITY, PHYS2D_FIND_WALLS, NULL), "bottom");
    CHECK_TEXT(nearest(5, 3, INFINITY, PHYS2D_FIND_OUTLINES, NULL), "pen");
    CHECK_TEXT(nearest(5, 3, INFINITY, PHYS2D_FIND_ANY | PHYS2D_FIND_MOVABLE, NULL), "cue");
    CHECK_TEXT(nearest(5, 3, INFINITY, PHYS2D_FIND_LINKS, NULL), "nothing");
}
