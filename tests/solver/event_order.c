/* Sorting the events of a tick, against the order that phys2d_event_get promises. */
#include "support/check.h"
#include "support/random.h"
#include "support/scene.h"
#include "world/world.h"

/* Times are spread over the tick, crowded into a ten-thousandth of it, or right at either end. */
static double random_time(struct random *random, double start, double dt)
{
    const double shares[] = {random_between(random, 0, 1), random_between(random, 0.5, 0.5001), 0,
                             1};
    return start + dt * shares[random_below(random, P2_COUNT(shares))];
}

TEST(events_are_sorted_by_time_and_those_of_one_time_by_the_order_of_adding)
{
    struct random random = {1};
    phys2d_level *level = scene("world 4 4\nball 2 2");
    scene_run(level, 1);
    phys2d_world *world = phys2d_level_world(level);
    for (size_t count = 2; count < 10000; count += count / 2) {
        world->events.count = 0;
        for (size_t i = 0; i < count; i++)
            CHECK(p2_event_add(world, PHYS2D_IMPACT,
                               random_time(&random, 1, 1 / world->settings.rate), 0, 0, (vec){0, 0},
                               (double)i));
        p2_sort_events(world);
        CHECK_EQUAL(phys2d_event_count(world), count);
        for (const struct p2_event *next = world->events.at + 1; next < world->events.at + count;
             next++)
            CHECK(next[-1].time < next->time ||
                  (next[-1].time == next->time && next[-1].impulse < next->impulse));
    }
}
