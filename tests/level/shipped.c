/* The maze, which is drawn as a map, can be played through. */
#include "helpers.h"

#include <math.h>

/* Steps once, and says whether the player came into a sensor. */
static bool step_into(phys2d_level *level, const char *sensor)
{
    CHECK_OK(phys2d_level_step(level));
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (size_t i = 0; phys2d_event_get(phys2d_level_world(level), i, &event) == PHYS2D_OK; i++)
        if (event.kind == PHYS2D_ENTER && !strcmp(event.a_name, "player") &&
            !strcmp(event.b_name, sensor))
            return true;
    return false;
}

/* Heads for each place in turn, and says whether that led to the goal. */
static bool follow(phys2d_level *level, const phys2d_vec *route, size_t count)
{
    for (int tick = 0; tick < 1500 && count > 0; tick++) {
        phys2d_vec at = scene_motion(level, "player").position;
        phys2d_vec way = {route->x - at.x, route->y - at.y};
        double distance = hypot(way.x, way.y);
        CHECK_TEXT(act(level, text_of("velocity player %g %g", 9 * way.x / distance,
                                      9 * way.y / distance)),
                   "");
        if (step_into(level, "goal1"))
            return true;
        route += distance < 0.3;
        count -= distance < 0.3;
    }
    return false;
}

TEST(the_maze_has_a_way_to_its_goal_and_no_straight_one)
{
    static const phys2d_vec route[] = {{2.5, 11},  {10.5, 11}, {10.5, 15}, {6.5, 15},  {6.5, 19},
                                       {14.5, 19}, {14.5, 15}, {18.5, 15}, {18.5, 19}, {22.5, 19},
                                       {22.5, 15}, {26.5, 15}, {26.5, 19}, {30.5, 19}, {30.5, 12},
                                       {18.5, 12}, {18.5, 3},  {22.5, 3},  {22.5, 7},  {30.5, 7},
                                       {30.5, 3},  {27.5, 3}};
    const size_t count = sizeof route / sizeof *route;
    const char *maze = read_file("levels/maze.txt");
    CHECK(follow(scene("%s", maze), route, count));
    CHECK(!follow(scene("%s", maze), &route[count - 1], 1));
}
