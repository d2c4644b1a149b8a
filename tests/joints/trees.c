/* Bodies that only plain hinges join, which the solver takes in floats if their masses allow. */
#include "step/scratch.h"
#include "support/check.h"
#include "support/watch.h"

#include <stdio.h>

enum { RODS = 3 };

/* A zigzag of three rods from x, y on, which spins as one about the middle of the second. */
static void say_linkage(struct text *text, int number, vec at, double speed, double spin,
                        double end_mass)
{
    static const vec points[RODS + 1] = {{-1, -1}, {-0.5, 0}, {0.5, 0}, {1.5, 0.5}};
    for (int i = 0; i < RODS; i++) {
        const vec from = vec_add(at, points[i]), to = vec_add(at, points[i + 1]),
                  middle = vec_scale(vec_add(points[i], points[i + 1]), 0.5);
        say(text,
            "segment %.17g %.17g %.17g %.17g mass=%g velocity=%.17g,%.17g spin=%g hits=none "
            "name=r%d.%d\n",
            from.x, from.y, to.x, to.y, i == 1 ? 1 : end_mass, speed - spin * middle.y,
            spin * middle.x, spin, number, i);
        if (i > 0)
            say(text, "hinge r%d.%d r%d.%d %.17g %.17g\n", number, i, number, i - 1, from.x,
                from.y);
    }
}

static phys2d_level *linkage(double place, double speed, double end_mass)
{
    struct text text = {0};
    say(&text, "world 10 10 walls=off sleep=off\n");
    say_linkage(&text, 0, (vec){place, place}, speed, 2, end_mass);
    return scene("%s", text.letters);
}

static enum p2_precision precision_of(const phys2d_level *level)
{
    return phys2d_level_world(level)->scratch->solver.mechanisms.all.at->precision;
}

static phys2d_motion rod(const phys2d_level *level, int number, int index)
{
    char name[32];
    (void)snprintf(name, sizeof name, "r%d.%d", number, index);
    return scene_motion(level, name);
}

TEST(a_free_linkage_keeps_its_energy_and_momenta_at_any_ratio_of_masses)
{
    static const double masses[] = {1, 100, 1e6};
    for (size_t i = 0; i < P2_COUNT(masses); i++) {
        phys2d_level *level = linkage(0, 0, masses[i]);
        const phys2d_stats before = scene_stats(level);
        scene_run(level, 20);
        const phys2d_stats after = scene_stats(level);
        CHECK_EQUAL(precision_of(level), masses[i] < 1e6 ? P2_IN_FLOATS : P2_IN_DOUBLES);
        CHECK_NEAR(after.energy / before.energy, 1, 1e-3);
        CHECK_NEAR(after.angular_momentum / before.angular_momentum, 1, 1e-4);
        CHECK_NEAR(after.momentum.x / before.momentum.x, 1, 1e-9);
        CHECK_NEAR(after.momentum.y / before.momentum.y, 1, 1e-9);
    }
}

TEST(a_linkage_swings_alike_far_from_the_origin_and_at_great_speed)
{
    phys2d_level *near = linkage(0, 0, 1), *far = linkage(1e6, 1e4, 1);
    scene_run(near, 2);
    scene_run(far, 2);
    for (int i = 0; i < RODS; i++)
        CHECK_NEAR(rod(far, 0, i).angle, rod(near, 0, i).angle, 1e-4);
}

static phys2d_level *linkages(int first, int end, int widest_lanes)
{
    struct text text = {0};
    say(&text, "world 10 10 walls=off sleep=off\n");
    for (int i = first; i < end; i++)
        say_linkage(&text, i, (vec){10 * i, 0}, 0, 1 + 9 * i, 1 + i);
    phys2d_level *level = scene("%s", text.letters);
    phys2d_level_world(level)->widest_lanes = widest_lanes;
    scene_run(level, 1);
    return level;
}

TEST(a_linkage_has_the_same_bits_alone_and_among_its_like_with_any_width_of_lanes)
{
    enum { COUNT = 11 };
    const phys2d_level *wide = linkages(0, COUNT, 0), *plain = linkages(0, COUNT, 4);
    for (int i = 0; i < COUNT; i++) {
        const phys2d_level *alone = linkages(i, i + 1, 0);
        for (int k = 0; k < RODS; k++)
            CHECK(rod(alone, i, k).angle == rod(wide, i, k).angle &&
                  rod(alone, i, k).angle == rod(plain, i, k).angle);
    }
}

/* A copy has to work out anew what the original has kept of its joints. */
static void check_copy_keeps_up(phys2d_level *level)
{
    phys2d_world *world = phys2d_level_world(level), *copy = NULL;
    CHECK_OK(phys2d_world_copy(world, &copy));
    for (int tick = 0; tick < 10; tick++) {
        CHECK_OK(phys2d_world_step(world));
        CHECK_OK(phys2d_world_step(copy));
    }
    CHECK(phys2d_world_hash(copy) == phys2d_world_hash(world));
    phys2d_world_destroy(copy);
}

TEST(a_linkage_and_its_copy_go_on_alike_after_a_change_of_mass_and_a_removal)
{
    phys2d_level *level = linkage(0, 0, 1);
    phys2d_world *world = phys2d_level_world(level);
    scene_run(level, 0.5);
    check_copy_keeps_up(level);

    phys2d_body end = phys2d_body_of(PHYS2D_SEGMENT);
    CHECK_OK(phys2d_body_get(world, scene_id(level, "r0.0"), &end));
    end.mass = 1e6;
    CHECK_OK(phys2d_body_set(world, scene_id(level, "r0.0"), &end));
    check_copy_keeps_up(level);
    CHECK_EQUAL(precision_of(level), P2_IN_DOUBLES);

    CHECK_OK(phys2d_body_remove(world, scene_id(level, "r0.0")));
    check_copy_keeps_up(level);
    CHECK_EQUAL(precision_of(level), P2_IN_FLOATS);
}

/* The hinge at the end bears m ω² r, for the last rod's middle. */
TEST(the_force_in_a_whirling_chain_of_rods_is_centripetal_at_any_rate)
{
    static const int rates[] = {60, 120, 1000};
    for (size_t i = 0; i < P2_COUNT(rates); i++) {
        struct text text = {0};
        say(&text, "world 20 20 walls=off rate=%d\n", rates[i]);
        for (int k = 0; k < 12; k++) {
            say(&text, "segment %d 0 %d 0 mass=1 velocity=0,%g spin=1 name=r%d\n", k - 6, k - 5,
                k - 5.5, k);
            if (k > 0)
                say(&text, "hinge r%d r%d %d 0 name=h%d\n", k, k - 1, k - 6, k);
        }
        phys2d_level *level = scene("%s", text.letters);
        for (int step = 0; step < 20; step++) {
            scene_run(level, 0.2);
            CHECK_NEAR(scene_motion(level, "h11").tension, 5.5, 1e-3);
        }
    }
}

TEST(a_motor_turns_its_wheel_beside_a_linkage_that_is_solved_in_floats)
{
    struct text text = {0};
    say(&text, "world 10 10 walls=off\nball 5 5 name=wheel\nhinge wheel 5 5 speed=2 torque=100\n");
    for (int i = 0; i < 20; i++)
        say_linkage(&text, i, (vec){10 * i, 0}, 0, 1, 1);
    phys2d_level *level = scene("%s", text.letters);
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "wheel").spin, 2, 1e-4);
}

TEST(a_cart_of_ten_tonnes_rolls_on_at_its_speed_on_wheels_of_a_kilogram)
{
    phys2d_level *level =
        scene("world 20 5 gravity=0,-9.81\n"
              "segment 2 0.2 4 0.2 mass=1e4 velocity=1.2,0 name=cart\n"
              "ball 2 0.2 radius=0.2 mass=1 velocity=1.2,0 spin=-6 bounce=0 name=back\n"
              "ball 4 0.2 radius=0.2 mass=1 velocity=1.2,0 spin=-6 bounce=0 name=front\n"
              "hinge back cart 2 0.2\nhinge front cart 4 0.2\n");
    scene_run(level, 4);
    CHECK_NEAR(scene_motion(level, "cart").velocity.x, 1.2, 1e-3);
    CHECK_NEAR(scene_motion(level, "back").position.y, 0.2, 0.005);
}
