/* Ray casts and area queries, against geometry. */
#include "support/check.h"
#include "support/random.h"
#include "support/watch.h"

#include <math.h>

static phys2d_hit cast(const phys2d_level *level, phys2d_vec from, phys2d_vec to, unsigned which)
{
    phys2d_hit hit = PHYS2D_INIT(phys2d_hit);
    CHECK_OK(
        phys2d_world_cast(phys2d_level_world(level), from, to, which, PHYS2D_ALL_LAYERS, &hit));
    return hit;
}

TEST(a_ray_meets_the_first_surface_and_not_the_body_that_it_starts_in)
{
    phys2d_level *level = scene("world 20 20\nball 1 5\nsegment 3 0 3 9 sensor\n"
                                "ball 6 4.7 layer=2 name=far velocity=0,5");
    phys2d_vec from = {1, 5}, to = {30, 5};
    CHECK_NEAR(cast(level, from, to, PHYS2D_FIND_ANY).distance, 2, 1e-12);
    phys2d_hit hit = cast(level, from, to, PHYS2D_FIND_ANY | PHYS2D_FIND_SOLID);
    CHECK(hit.body.bits == scene_id(level, "far").bits);
    CHECK_NEAR(hit.point.x, 5.6, 1e-12);
    CHECK_NEAR(hit.normal.y, 0.6, 1e-12);
    CHECK_OK(phys2d_world_cast(phys2d_level_world(level), from, to, PHYS2D_FIND_BALLS,
                               PHYS2D_LAYER_BIT(1), &hit));
    CHECK(!hit.body.bits && hit.point.x == 30);
    scene_run(level, 1);
    CHECK_NEAR(cast(level, from, to, PHYS2D_FIND_ANY | PHYS2D_FIND_SOLID).point.x, 20, 1e-12);
    CHECK_OK(
        phys2d_body_move(phys2d_level_world(level), scene_id(level, "far"), (phys2d_vec){9, 5}));
    CHECK_NEAR(cast(level, from, to, PHYS2D_FIND_BALLS).point.x, 8.5, 1e-12);
}

static double up_to(struct random *random, size_t most)
{
    return (double)random_below(random, most * 1000) / 1000;
}

static phys2d_level *clutter(struct random *random)
{
    static const char *const shapes[] = {"segment 0 0 2 0", "chain 0 0 1 1 2 0 radius=0.2",
                                         "polygon 0 0 2 0 1 0.5 0 2 filled"};
    struct text text = {0};
    for (int i = 0; i < 120; i++) {
        double x = up_to(random, 40), y = up_to(random, 40);
        if (i % 4 == 3)
            say(&text, "ball %g %g fixed", x, y);
        else
            say(&text, "%s shift=%g,%g angle=%d", shapes[i % 4], x, y, i);
    }
    return scene("world 40 40 walls=off\n%s", text.letters);
}

/* A step as long as the distance to the nearest body cannot pass through any. */
TEST(a_ray_stops_where_marching_by_the_nearest_body_does)
{
    struct random random = {1};
    phys2d_level *level = clutter(&random);
    const phys2d_world *world = phys2d_level_world(level);
    int hits = 0;
    for (int i = 0; i < 200; i++) {
        phys2d_vec from = {up_to(&random, 40), up_to(&random, 40)}, way = {cos(i), sin(i)};
        double marched = 0, clear = 1;
        while (clear > 1e-9 && marched < 20) {
            phys2d_vec point = {from.x + marched * way.x, from.y + marched * way.y};
            CHECK(phys2d_body_nearest(world, point, 99, PHYS2D_FIND_ANY, &clear).bits);
            marched += clear;
        }
        if (marched == 0)
            continue;
        phys2d_hit hit = cast(level, from, (phys2d_vec){from.x + 20 * way.x, from.y + 20 * way.y},
                              PHYS2D_FIND_ANY);
        CHECK_NEAR(hit.distance, fmin(marched, 20), 1e-6);
        hits += hit.body.bits != 0;
    }
    CHECK_AT_LEAST(hits, 100);
}

static bool count_body(void *count, phys2d_id body)
{
    *(int *)count += body.bits != 0;
    return true;
}

static int count_in(const phys2d_level *level, double left, double low, double right, double high)
{
    int count = 0;
    CHECK_OK(phys2d_world_area(phys2d_level_world(level), (phys2d_vec){right, low},
                               (phys2d_vec){left, high}, PHYS2D_FIND_ANY, PHYS2D_ALL_LAYERS,
                               count_body, &count));
    return count;
}

TEST(an_area_holds_each_body_once_by_its_true_shape)
{
    phys2d_level *level = scene("world 40 40 walls=off\nball 0 0 radius=5\nchain 10 0 20 10 30 0\n"
                                "polygon 0 20 9 20 0 29 filled\npolygon 20 20 29 20 20 29");
    CHECK_EQUAL(count_in(level, -9, -9, 40, 40), 4);
    CHECK_EQUAL(count_in(level, 3, 3.9, 6, 6), 1);
    CHECK_EQUAL(count_in(level, 3, 4.1, 6, 6), 0);
    CHECK_EQUAL(count_in(level, 11, 4, 29, 5), 1);
    CHECK_EQUAL(count_in(level, 18, 1, 22, 5), 0);
    CHECK_EQUAL(count_in(level, 1, 21, 2, 22), 1);
    CHECK_EQUAL(count_in(level, 7, 27, 8, 28), 0);
    CHECK_EQUAL(count_in(level, 21, 21, 22, 22), 0);
}

TEST(a_ray_along_a_segment_of_no_thickness_meets_its_end)
{
    for (int i = 0; i < 49; i++) {
        const int x = 1 + i % 7, y = i / 7;
        phys2d_level *level =
            scene("world 40 40\nsegment %d %d %d %d radius=0", 1 + 2 * x, 1 + 2 * y, 1 + x, 1 + y);
        const phys2d_hit hit =
            cast(level, (phys2d_vec){1, 1}, (phys2d_vec){1 + 3 * x, 1 + 3 * y}, PHYS2D_FIND_ANY);
        CHECK_NEAR(hit.distance, hypot(x, y), 1e-12);
        CHECK_NEAR(hit.normal.x, -x / hypot(x, y), 1e-12);
    }
}

static bool list_body(void *context, phys2d_id id)
{
    phys2d_id **next = context;
    *(*next)++ = id;
    return true;
}

TEST(the_order_of_adding_breaks_ties_and_orders_an_area_when_slots_are_used_again)
{
    phys2d_world *world = phys2d_level_world(scene("world 20 20 walls=off"));
    phys2d_body ball = phys2d_body_of(PHYS2D_BALL);
    phys2d_id ids[40], found[8];
    for (size_t i = 0; i < 40; i++) {
        if (i >= 8)
            CHECK_OK(phys2d_body_remove(world, ids[i - 8]));
        ball.flags = i % 3 ? 0 : PHYS2D_FIXED;
        CHECK_OK(phys2d_body_add(world, &ball, &ids[i]));
        const size_t first = i < 8 ? 0 : i - 7;
        const phys2d_vec from = {-3, 0}, to = {3, 0};
        CHECK_OK(phys2d_body_move(world, ids[first], ball.position));

        phys2d_hit hit = PHYS2D_INIT(phys2d_hit);
        phys2d_id *next = found;
        CHECK_OK(phys2d_world_cast(world, from, to, PHYS2D_FIND_ANY, PHYS2D_ALL_LAYERS, &hit));
        CHECK(hit.body.bits == ids[first].bits);
        CHECK(phys2d_body_nearest(world, from, 9, PHYS2D_FIND_ANY, NULL).bits == ids[first].bits);
        CHECK_OK(phys2d_world_area(world, from, to, PHYS2D_FIND_ANY, PHYS2D_ALL_LAYERS, list_body,
                                   &next));
        CHECK_EQUAL(next - found, i + 1 - first);
        for (size_t k = first; k <= i; k++)
            CHECK(found[k - first].bits == ids[k].bits);
    }
}
