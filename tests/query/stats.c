/* Energy, momentum, overlap and the hash. */
#include "query/worlds.h"
#include "support/random.h"
#include "support/scene.h"

TEST(a_balls_energy_counts_flight_spin_and_height)
{
    phys2d_stats stats = scene_stats(scene("world 20 20 gravity=0,-10\n"
                                           "ball 3 4 radius=2 mass=2 velocity=3,-1 spin=5\n"
                                           "ball 12 12 fixed\nsegment 9 2 12 2 spin=1\n"));
    double inertia = 2 * 2 * 2 / 2.0;
    CHECK_EQUAL(stats.kinetic, 10 + inertia * 25 / 2);
    CHECK_EQUAL(stats.energy, stats.kinetic + 2 * 10 * 4);
    CHECK_EQUAL(stats.momentum.x, 6);
    CHECK_EQUAL(stats.momentum.y, -2);
    CHECK_EQUAL(stats.angular_momentum, 3 * -2 - 4 * 6 + inertia * 5);
}

TEST(a_rod_on_a_pivot_has_the_energy_of_its_swing)
{
    phys2d_stats stats = scene_stats(scene("world 20 20\nsegment 5 5 9 5 mass=3 pivot=5,5 spin=2"));
    CHECK_NEAR(stats.kinetic, 3 * 4 * 4 / 3.0 * 2 * 2 / 2, 0.02);
    CHECK_NEAR(stats.momentum.y, 3 * 2 * 2, 1e-12);
}

TEST(a_stretched_spring_holds_energy)
{
    phys2d_level *level = scene("world 20 20\nball 2 5 name=a\nball 7 5 name=b\n"
                                "link a b length=3 stiffness=10\n");
    CHECK_EQUAL(scene_stats(level).energy, 10 * 2 * 2 / 2.0);
}

static double overlap_of(const char *bodies)
{
    return scene_stats(scene("world 20 20\n%s", bodies)).overlap;
}

TEST(overlap_is_a_share_of_the_smaller_balls_radius)
{
    CHECK_EQUAL(overlap_of("ball 5 5 radius=2\nball 7.25 5 radius=0.5"), 0.5);
    CHECK_EQUAL(overlap_of("ball 5 5 radius=2\nball 7.25 5 radius=0.5 fixed"), 0.5);
    CHECK_EQUAL(overlap_of("ball 5 5 radius=2\nsegment 2 7 9 7 radius=0.5"), 0.25);
    CHECK_EQUAL(overlap_of("ball 5 0.75 radius=1"), 0.25);
    CHECK_EQUAL(overlap_of("ball 5 5 radius=1\nball 7 5 radius=1"), 0);
}

TEST(what_cannot_collide_does_not_overlap)
{
    CHECK_EQUAL(overlap_of("ball 5 5\nball 5.2 5 sensor"), 0);
    CHECK_EQUAL(overlap_of("ball 5 5 fixed\nball 5.2 5 fixed\nsegment 4 5.1 9 5.1"), 0);
    CHECK_EQUAL(overlap_of("ball 5 5 name=a\nball 5.5 5 name=b\nlink a b"), 0);
    CHECK_EQUAL(overlap_of("ball 5 5 name=a\nball 5.5 5 name=b\nlink a b stiffness=1"), 1);
    CHECK_EQUAL(overlap_of("ball 2 5 name=a\nball 8 5 name=b\nlink a b ghost\nball 5 5.25"), 0);
    CHECK_EQUAL(overlap_of("ball 2 5 name=a\nball 8 5 name=b\nlink a b radius=0\nball 5 5.25"),
                0.5);
}

enum { BALLS = 300 };

TEST(the_worst_overlap_is_what_a_scan_of_all_pairs_finds_in_any_order)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        struct random random = {seed};
        vec at[BALLS];
        double radius[BALLS], worst = 0;
        phys2d_world *forwards = open_world(), *backwards = open_world();
        for (int i = 0; i < BALLS; i++) {
            at[i] = (vec){random_between(&random, 0, 100), random_between(&random, 0, 100)};
            radius[i] = random_between(&random, 0.2, i % 50 ? 0.6 : 3);
            for (int k = 0; k < i; k++) {
                double depth = radius[i] + radius[k] - vec_length(vec_sub(at[i], at[k]));
                worst = p2_max(worst, depth / p2_min(radius[i], radius[k]));
            }
        }
        for (int i = 0, k = BALLS - 1; i < BALLS; i++, k--) {
            add_ball(forwards, at[i], radius[i], at[k]);
            add_ball(backwards, at[k], radius[k], at[i]);
        }
        CHECK(phys2d_world_hash(forwards) == phys2d_world_hash(backwards));
        phys2d_stats one = last_stats(forwards), other = last_stats(backwards);
        CHECK_EQUAL(one.overlap, worst);
        CHECK_EQUAL(other.overlap, worst);
        CHECK_EQUAL(one.energy, other.energy);
        CHECK_EQUAL(one.angular_momentum, other.angular_momentum);
    }
}

TEST(overlap_is_found_among_very_many_balls_on_one_spot)
{
    phys2d_world *world = open_world();
    for (int i = 0; i < 100000; i++)
        add_ball(world, (vec){50, 50}, 1, (vec){0, 0});
    CHECK_EQUAL(last_stats(world).overlap, 2);
}

TEST(overlap_is_found_between_a_giant_and_dust)
{
    phys2d_world *world = open_world();
    add_ball(world, (vec){0, -1000}, 1000, (vec){0, 0});
    for (int row = 0; row < 200; row++)
        for (int column = 0; column < 200; column++)
            add_ball(world, (vec){column * 0.01, 0.0015 + row * 0.01}, 0.002, (vec){0, 0});
    CHECK_NEAR(last_stats(world).overlap, 0.25, 1e-9);
}

static uint64_t hash_of(const char *bodies)
{
    return phys2d_world_hash(phys2d_level_world(scene("world 20 20\n%s", bodies)));
}

TEST(the_hash_sees_one_bit_of_state_but_no_name)
{
    uint64_t hash = hash_of("ball 5 5\nsegment 1 1 3 1");
    CHECK(hash == hash_of("segment 1 1 3 1 name=shelf\nball 5 5 name=cue"));
    CHECK(hash != hash_of("ball 5 5.000000000000001\nsegment 1 1 3 1"));
    CHECK(hash != hash_of("ball 5 5 spin=1e-300\nsegment 1 1 3 1"));
    CHECK(hash != hash_of("ball 5 5\nsegment 1 1 3 1 velocity=0,1"));
}
