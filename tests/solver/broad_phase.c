/* The grid and the overflow grid, through the broad phase, against a test of every pair. */
#include "step/scratch.h"
#include "support/check.h"
#include "support/random.h"
#include "support/watch.h"
#include "world/order.h"

enum { BALLS = 400 };

struct layout {
    double offset, width, height; /* m */
    double max_radius, max_speed;
};

/* Most balls are small and slow. One in twenty is large, and one in twenty is fast. */
static phys2d_world *random_world(struct random *random, struct layout layout)
{
    phys2d_settings settings = phys2d_settings_of(1, 1);
    settings.walls = 0;
    phys2d_world *world = NULL;
    CHECK_OK(phys2d_world_create(&settings, &world));
    for (int i = 0; i < BALLS; i++) {
        phys2d_body ball = phys2d_body_of(PHYS2D_BALL);
        double speed = i % 20 == 1 ? layout.max_speed : 5;
        ball.radius = random_between(random, 0.2, i % 20 == 0 ? layout.max_radius : 0.5);
        ball.position.x = layout.offset + random_between(random, 0, layout.width);
        ball.position.y = layout.offset + random_between(random, 0, layout.height);
        ball.velocity.x = random_between(random, -speed, speed);
        ball.velocity.y = random_between(random, -speed, speed);
        CHECK_OK(phys2d_body_add(world, &ball, NULL));
    }
    return world;
}

/* Whether two balls in free flight touch within a time. */
static bool will_touch(const struct p2_ball *a, const struct p2_ball *b, double time)
{
    vec start = vec_sub(a->position, b->position);
    vec end = vec_mul_add(start, vec_sub(a->velocity, b->velocity), time);
    return vec_length(p2_from_segment(start, end, (vec){0, 0})) <= a->radius + b->radius;
}

static void check_pairs(const struct p2_scratch *scratch)
{
    static uint8_t listed[BALLS][BALLS];
    const struct p2_bodies *bodies = &scratch->bodies;
    p2_fill_bytes(listed, 0, sizeof listed);
    for (size_t k = 0; k <= scratch->broad.part_count; k++) {
        const p2_shape_pairs *pairs =
            k ? &scratch->broad.parts[k - 1].free_pairs : &scratch->broad.pairs;
        for (size_t i = 0; i < pairs->count; i++) {
            struct p2_shape_pair pair = pairs->at[i];
            CHECK(pair.a < pair.b && !listed[pair.b][pair.a]);
            listed[pair.b][pair.a] = 1;
        }
    }
    size_t touching = 0, candidates = 0;
    for (uint32_t a = 0; a < BALLS; a++) {
        for (uint32_t b = 0; b < a; b++) {
            double time = p2_min(p2_until(bodies, a), p2_until(bodies, b));
            bool touches =
                will_touch(&bodies->world->balls.at[a], &bodies->world->balls.at[b], time);
            CHECK(listed[a][b] || !touches);
            touching += touches;
            candidates += listed[a][b];
        }
    }
    CHECK_AT_LEAST(touching, 5);
    CHECK_AT_MOST(candidates, 0.05 * BALLS * BALLS);
}

static void check_layout(struct layout layout)
{
    struct random random = {1};
    for (int round = 0; round < 8; round++) {
        phys2d_world *world = random_world(&random, layout);
        world->widest_lanes = round % 2 ? 4 : 0;
        p2_sort_bodies(world);

        /* A ball that is not new takes short bounds if it is fast. */
        for (size_t i = 0; round >= 4 && i < BALLS; i++)
            world->balls.at[i].flags = 0;
        CHECK(p2_update_obstacles(world) && p2_scratch_prepare(world));
        struct p2_scratch *scratch = world->scratch;
        CHECK(p2_bodies_load(&scratch->bodies, world) &&
              p2_shapes_prepare(&scratch->shapes, &scratch->bodies));
        CHECK(p2_find_pairs(&scratch->broad, &scratch->shapes));
        check_pairs(scratch);
        phys2d_world_destroy(world);
    }
}

TEST(the_broad_phase_lists_once_each_pair_that_will_touch)
{
    check_layout((struct layout){0, 30, 30, 0.5, 5});
}

TEST(the_broad_phase_misses_no_pair_of_large_or_fast_balls)
{
    check_layout((struct layout){-30, 60, 60, 5, 500});
}

TEST(the_broad_phase_misses_no_pair_far_from_the_origin_or_in_a_long_strip)
{
    check_layout((struct layout){9e5, 30, 30, 2, 50});
    check_layout((struct layout){0, 3000, 1, 2, 50});
    check_layout((struct layout){0, 1, 3000, 2, 50});
}

TEST(the_broad_phase_misses_no_pair_in_crowded_cells)
{
    check_layout((struct layout){0, 6, 6, 0.5, 5});
}

static void check_holds(const struct p2_scratch *scratch, uint32_t shape, double time)
{
    const struct p2_grid *grid = &scratch->broad.grid;
    const struct p2_bound bound = grid->bounds.at[shape];
    const struct p2_core core = p2_core_at(&scratch->shapes, shape, time);
    const double radius = p2_shape_radius(&scratch->shapes, shape) * grid->units;
    for (size_t i = 0; i < core.count; i++) {
        const int32_t across = (int32_t)((uint32_t)p2_grid_units(grid, core.points[i].x) - bound.x),
                      up = (int32_t)((uint32_t)p2_grid_units(grid, core.points[i].y) - bound.y);
        CHECK_AT_MOST(abs(across) + radius, bound.half_width);
        CHECK_AT_MOST(abs(up) + radius, bound.half_height);
    }
}

/* The counts leave every remainder of lanes, and the pieces of a chain lie off its anchor. */
TEST(a_first_bound_holds_its_shape_all_through_the_tick)
{
    struct random random = {1};
    for (int round = 0; round < 16; round++) {
        struct text text = {0};
        say(&text,
            "world 9 9 walls=off gravity=3,-40\ndefault chain mass=1\ndefault polygon mass=1");
        for (int i = 0; i < 20 + round; i++) {
            const int x = 4 * i - 50;
            say(&text, "ball %d 5 velocity=%g,%g", x, random_between(&random, -9, 9),
                random_between(&random, -9, 9));
            say(&text, "%s %d 0 %d 1 %d 1 velocity=%g,%g spin=%g", i % 2 ? "chain" : "polygon", x,
                x + 1, x - 1, random_between(&random, -9, 9), random_between(&random, -9, 9),
                random_between(&random, -20, 20));
        }
        phys2d_level *level = scene("%s", text.letters);
        phys2d_world *world = phys2d_level_world(level);
        world->widest_lanes = round < 8 ? 4 : 0;
        scene_run(level, 3 * TICK);
        struct p2_scratch *scratch = world->scratch;
        CHECK(p2_bodies_load(&scratch->bodies, world) &&
              p2_shapes_prepare(&scratch->shapes, &scratch->bodies) &&
              p2_find_pairs(&scratch->broad, &scratch->shapes));
        for (uint32_t shape = 0; shape < scratch->shapes.count; shape++)
            for (int quarter = 0; quarter <= 4; quarter++)
                check_holds(scratch, shape, quarter * p2_shape_until(&scratch->shapes, shape) / 4);
    }
}
