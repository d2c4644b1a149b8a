/* Random rooms of elastic bodies of every kind: they keep their energy, and nothing outside the
 * room changes what they do. */
#include "support/check.h"
#include "support/random.h"
#include "support/watch.h"

#include <math.h>
#include <stdio.h>

enum { COLUMNS = 4, ROWS = 3, SEEDS = 12 };

/* The kinds before DUMBBELL have no joint. */
enum kind { BALL, ROD, TRIANGLE, BOX, CUP, PEG, DUMBBELL, SPRING, PENDULUM, HINGE, KINDS };

/* Each body is laid in a cell of its own, 3 m square, so that none begins crossed. */
static void say_body(struct text *text, struct random *random, int cell, enum kind kinds)
{
    int row = cell / COLUMNS;
    double x = 3 * (cell % COLUMNS) + 1.5, y = 3 * row + 1.5, size = random_between(random, 0.4, 1);
    double left = x - size, right = x + size, low = y - size, high = y + size;
    double mass = pow(10, random_between(random, -0.5, 1));
    double vx = random_between(random, -6, 6), vy = random_between(random, -6, 6);
    char own[128];
    (void)snprintf(own, sizeof own, "name=n%d mass=%g velocity=%g,%g spin=%g", cell, mass, vx, vy,
                   vx - vy);
    enum kind kind = (enum kind)random_below(random, kinds);
    if (kind == BALL) {
        say(text, "ball %g %g radius=%g %s", x, y, size * size, own);
    } else if (kind == ROD) {
        say(text, "segment %g %g %g %g %s", left, low, right, y, own);
    } else if (kind == TRIANGLE || kind == CUP) {
        say(text, "%s %g %g %g %g %g %g %s", kind == CUP ? "chain" : "polygon", left, high, x, low,
            right, high, own);
    } else if (kind == BOX) {
        say(text, "polygon %g %g %g %g %g %g %g %g %s", left, low, right, low, right, y, left, y,
            own);
    } else if (kind == PEG) {
        say(text, "ball %g %g radius=%g fixed", x, y, size / 2);
    } else if (kind == HINGE) {
        say(text, "segment %g %g %g %g pivot=%g,%g name=n%d mass=%g spin=%g", left, y, right, y,
            x - size / 4, y, cell, mass, vx);
    } else {
        say(text, "ball %g %g radius=0.2 name=m%d velocity=0,0 %s", left, y, cell,
            kind == PENDULUM ? "fixed" : "");
        say(text, "ball %g %g radius=0.25 name=n%d mass=%g velocity=0,%g", x, y, cell, mass, vy);
        say(text, "link m%d n%d %s", cell, cell, kind == SPRING ? "stiffness=500" : "");
    }
}

static phys2d_level *room(uint64_t seed, enum kind kinds, double gravity, const char *outside)
{
    static const char *const keywords[] = {"ball", "segment", "chain", "polygon"};
    struct text text = {0};
    struct random random = {seed};
    say(&text, "world 200 60 gravity=0,%g", -gravity);
    for (size_t i = 0; i < 4; i++)
        say(&text, "default %s bounce=1 friction=0", keywords[i]);
    say(&text, "chain 0 %d %d %d %d 0", 3 * ROWS, 3 * COLUMNS, 3 * ROWS, 3 * COLUMNS);
    for (int cell = 0; cell < COLUMNS * ROWS; cell++)
        say_body(&text, &random, cell, kinds);
    printf("seed %d\n", (int)seed);
    return scene("%s%s", text.letters, outside);
}

static void check_energy_holds(enum kind kinds, double gravity, double tolerance)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        phys2d_level *level = room(seed, kinds, gravity, "");
        double before = scene_stats(level).energy;
        for (int i = 0; i < 20; i++) {
            run_uncrossed(level, 0.25);
            CHECK_NEAR(scene_stats(level).energy / before, 1, tolerance);
        }
        CHECK_AT_LEAST(scene_counters(level).impacts, 20);
    }
}

TEST(elastic_balls_and_outlines_in_random_rooms_keep_their_energy)
{
    check_energy_holds(DUMBBELL, 0, 1e-9);
    check_energy_holds(DUMBBELL, G, 1e-9);
}

TEST(elastic_bodies_with_joints_in_random_rooms_keep_their_energy)
{
    check_energy_holds(KINDS, 0, 0.01);
}

TEST(elastic_bodies_of_every_kind_keep_their_energy_under_gravity)
{
    check_energy_holds(KINDS, G, 0.01);
}

TEST(nothing_outside_a_room_changes_what_happens_in_it)
{
    static const char *const outsides[] = {
        "cloth 100 20 6 6 columns=10 rows=10", "grid 100 1 15 15 radius=0.1 scatter=3",
        "ball 100 30 radius=9 velocity=0,500",
        "polygon 100 1 102 1 102 2 100 2 mass=1000\nball 101 0.4 radius=0.4 mass=0.1"};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        phys2d_level *alone = room(seed, KINDS, G, "");
        phys2d_level *beside = room(seed, KINDS, G, outsides[seed % 4]);
        scene_run(alone, 1);
        scene_run(beside, 1);
        for (struct visit visit = {0}; next_body(alone, &visit);) {
            phys2d_motion twin = scene_motion(beside, visit.body.name);
            CHECK_NEAR(twin.position.x, visit.motion.position.x, 1e-6);
            CHECK_NEAR(twin.position.y, visit.motion.position.y, 1e-6);
        }
    }
}

/* The weight is let go level with the hook, so it must come back to that height. */
TEST(a_weight_on_a_rope_swings_back_to_its_height_beside_a_far_cloth)
{
    phys2d_level *level = scene("world 50 12 gravity=0,-9.81\nrope 10 10 18 10 links=60 name=r\n"
                                "ball 18.6 10 mass=20 name=weight\nlink r.60 weight\n"
                                "cloth 36 4 6 6 columns=20 rows=20");
    double top = 0;
    scene_run(level, 2.5);
    for (int tick = 0; tick < 90; tick++) {
        scene_run(level, TICK);
        top = fmax(top, scene_motion(level, "weight").position.y);
    }
    CHECK_NEAR(top, 10, 0.1);
}

/* A corner that turns at 300 rad/s is pressed hard against what it meets, but only for a moment. */
TEST(light_elastic_outlines_that_spin_fast_keep_their_energy)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct random random = {seed};
        phys2d_level *level =
            scene("world 5 5\ndefault polygon bounce=1 friction=0\nball 1 1 radius=0.5 mass=30 "
                  "bounce=1 friction=0 velocity=3,2\n"
                  "polygon 3 3 3.9 3 3.9 3.5 3 3.5 mass=0.15 velocity=-20,%g spin=%g\n"
                  "segment 1 3 2 4 mass=0.2 bounce=1 friction=0 spin=-200",
                  random_between(&random, -20, 20), random_between(&random, 200, 400));
        double before = scene_stats(level).energy;
        scene_run(level, 2);
        CHECK_NEAR(scene_stats(level).energy / before, 1, 1e-9);
    }
}

/* The floor gives the light ball much of the heavy one's energy, so that within a tick it goes from
 * a few rad/s to hundreds. */
TEST(an_uneven_dumbbell_that_bounces_keeps_its_energy)
{
    for (uint64_t seed = 1; seed <= 4 * SEEDS; seed++) {
        struct random random = {seed};
        const double mass = pow(10, random_between(&random, 1, 2.5)),
                     speed = random_between(&random, -6, 6);
        phys2d_level *level =
            scene("world 12 9 gravity=0,-9.81\ndefault ball radius=0.2 bounce=1 friction=0\n"
                  "ball 6 7.5 mass=%g name=a\nball 6.75 7.5 velocity=0,%g name=b\nlink a b %s",
                  mass, speed, seed % 2 ? "" : "from=6.01,7.5");
        const double before = scene_stats(level).energy;
        for (int tick = 0; tick < 150; tick++) {
            scene_run(level, TICK);
            CHECK_NEAR(scene_stats(level).energy / before, 1, 0.003);
        }
    }
}

TEST(a_blow_on_the_link_of_a_light_pendulum_keeps_the_energy_whichever_end_is_named_first)
{
    for (int order = 0; order < 2; order++) {
        phys2d_level *level = scene(
            "world 12 9\ndefault ball bounce=1 friction=0 radius=0.05\nball 6 7 fixed name=h\n"
            "ball 6 6 mass=0.01 name=b\nball 5 6.7 radius=0.1 mass=5 velocity=20,0\nlink %s",
            order ? "h b" : "b h");
        scene_run(level, 0.5);
        CHECK_NEAR(scene_stats(level).energy, 1000, 1);
    }
}

TEST(a_welded_hammer_that_a_bounce_sets_spinning_keeps_its_energy)
{
    for (int speed = -3; speed <= 3; speed++) {
        phys2d_level *level = scene("world 12 9 gravity=0,-9.81\ndefault ball bounce=1 friction=0\n"
                                    "segment 5.5 7.5 6 7.5 mass=9 friction=0 velocity=%d,0 name=a\n"
                                    "ball 6 7.5 radius=0.3 mass=3 velocity=%d,0 name=b\nweld a b",
                                    speed, speed);
        const double before = scene_stats(level).energy;
        scene_run(level, 2);
        CHECK_NEAR(scene_stats(level).energy / before, 1, 5e-4);
    }
}
