/* Laws that hold in any mix of bodies, tried on seeded random scenes. */
#include "support/allocations.h"
#include "support/check.h"
#include "support/random.h"
#include "support/watch.h"

#include <math.h>
#include <stdio.h>

/* Each body is laid in a cell of its own, 3 m square, so that none begins crossed. */
enum { COLUMNS = 4, ROWS = 3, CELLS = COLUMNS * ROWS, SCENES = 8 };

enum kind { BALL, ROD, BOX, CUP, ROPE, CLOTH, DUMBBELL, LEDGE, HINGE, KINDS };

struct recipe {
    double speed;   /* the most, m/s */
    bool adrift;    /* nothing is fixed, and there are no walls and no gravity */
    bool backwards; /* the cells are written last first */
};

static void say_body(struct text *text, struct random *random, int cell, struct recipe recipe)
{
    int row = cell / COLUMNS;
    double x = 3 * (cell % COLUMNS) + 1.5, y = 3 * row + 1.5,
           mass = pow(10, random_between(random, -1, 2));
    double vx = recipe.speed * random_between(random, -1, 1);
    double vy = recipe.speed * random_between(random, -1, 1), size = random_between(random, 0.4, 1);
    char stuff[128], moving[256];
    (void)snprintf(stuff, sizeof stuff, "name=n%d mass=%g bounce=%g friction=%g", cell, mass,
                   (double)random_below(random, 4) / 3, random_between(random, 0, 1));
    (void)snprintf(moving, sizeof moving, "%s velocity=%g,%g spin=%g", stuff, vx, vy, vx - vy);
    double left = x - size, right = x + size, low = y - size, high = y + size;
    const char *pin = recipe.adrift || random_below(random, 2) ? "pin=none" : "";

    switch (random_below(random, recipe.adrift ? LEDGE : KINDS)) {
    case BALL:
        say(text, "ball %g %g radius=%g %s", x, y, size * size * size, moving);
        break;
    case ROD:
        say(text, "segment %g %g %g %g %s", left, low, right, y, moving);
        break;
    case BOX:
        say(text, "polygon %g %g %g %g %g %g %g %g %s", left, low, right, low, right, y, left, high,
            moving);
        break;
    case CUP:
        say(text, "chain %g %g %g %g %g %g %s", left, high, x, low, right, high, moving);
        break;
    case ROPE:
        say(text, "rope %g %g %g %g links=8 %s %s", left, high, right, low, stuff, pin);
        say(text, "at 0 velocity n%d.8 %g %g", cell, vx, vy);
        break;
    case CLOTH:
        say(text, "cloth %g %g 1.5 1 columns=4 rows=3 %s %s", left, low, stuff, pin);
        break;
    case DUMBBELL:
        say(text, "ball %g %g radius=0.2 %s\nball %g %g radius=0.1 name=m%d", left, y, moving,
            right, y, cell);
        say(text, "link n%d m%d name=l%d %s", cell, cell, cell, vx > 0 ? "stiffness=500" : "");
        break;
    case LEDGE:
        say(text, "segment %g %g %g %g name=n%d", left, y, right, low, cell);
        break;
    default:
        say(text, "segment %g %g %g %g pivot=%g,%g %s", left, y, right, y, x - size / 2, y, stuff);
    }
}

static phys2d_level *mix(uint64_t seed, struct recipe recipe)
{
    struct text text = {0};
    say(&text, "world %d %d %s", 3 * COLUMNS, 3 * ROWS,
        recipe.adrift ? "walls=off" : "gravity=0,-9.81");
    for (int i = 0; i < CELLS; i++) {
        int cell = recipe.backwards ? CELLS - 1 - i : i;
        struct random random = {seed * CELLS + (uint64_t)cell};
        say_body(&text, &random, cell, recipe);
    }
    return scene("%s", text.letters);
}

TEST(nothing_in_a_random_mix_ever_crosses_or_escapes)
{
    for (uint64_t seed = 0; seed < SCENES; seed++)
        run_uncrossed(mix(seed, (struct recipe){.speed = pow(10, (double)(seed % 4))}), 1.5);
}

TEST(a_random_mix_never_has_more_energy_than_it_began_with)
{
    for (uint64_t seed = 100; seed < 100 + SCENES; seed++) {
        phys2d_level *level = mix(seed, (struct recipe){.speed = 10});
        scene_run(level, TICK);
        double before = scene_stats(level).energy;
        for (int i = 0; i < 100; i++) {
            scene_run(level, TICK);
            CHECK_AT_MOST(scene_stats(level).energy, 1.005 * before);
        }
    }
}

TEST(a_random_mix_adrift_keeps_its_momentum)
{
    for (uint64_t seed = 200; seed < 200 + SCENES; seed++) {
        phys2d_level *level = mix(seed, (struct recipe){.speed = 5, .adrift = true});
        scene_run(level, TICK);
        phys2d_vec before = scene_stats(level).momentum;
        scene_run(level, 2);
        CHECK_NEAR(scene_stats(level).momentum.x, before.x, 1e-8);
        CHECK_NEAR(scene_stats(level).momentum.y, before.y, 1e-8);
    }
}

static void check_same(const phys2d_level *level, const phys2d_level *other)
{
    for (struct visit visit = {0}; next_body(level, &visit);) {
        if (visit.body.kind == PHYS2D_LINK)
            continue;
        phys2d_motion twin = scene_motion(other, visit.body.name);
        CHECK_EQUAL(visit.motion.position.x, twin.position.x);
        CHECK_EQUAL(visit.motion.velocity.y, twin.velocity.y);
        CHECK_EQUAL(visit.motion.angle, twin.angle);
    }
}

TEST(a_random_mix_gives_the_same_bits_whatever_the_order_of_its_lines)
{
    for (uint64_t seed = 300; seed < 303; seed++) {
        phys2d_level *level = mix(seed, (struct recipe){.speed = 8});
        phys2d_level *other = mix(seed, (struct recipe){.speed = 8, .backwards = true});
        scene_run(level, 2);
        scene_run(other, 2);
        check_same(level, other);
    }
}

TEST(a_copy_of_a_random_mix_goes_on_exactly_as_it_does)
{
    phys2d_level *level = mix(400, (struct recipe){.speed = 8}), *copy = NULL;
    scene_run(level, 1.5);
    CHECK_OK(phys2d_level_copy(level, &copy));
    scene_run(level, 1);
    scene_run(copy, 1);
    check_same(level, copy);
    phys2d_level_destroy(copy);
}

TEST(a_steady_tick_of_a_mix_allocates_nothing)
{
    phys2d_level *level = scene("world 10 10 gravity=0,-9.81 sleep=off\ncloth 2 4 6 1.5 rows=4\n"
                                "polygon 4.5 5.6 5.5 5.6 5.5 6.6 4.5 6.6 mass=1 bounce=0");
    scene_run(level, 2);
    long before = allocations_made();
    scene_run(level, 0.5);
    CHECK_EQUAL(allocations_made(), before);
}

TEST(a_step_of_a_mix_that_runs_out_of_memory_can_be_taken_again)
{
    phys2d_level *level = mix(500, (struct recipe){.speed = 30});
    phys2d_level *spared = mix(500, (struct recipe){.speed = 30});
    int failures = 0;
    for (int tick = 0; tick < 8; tick++) {
        phys2d_status status = PHYS2D_ERR_MEMORY;
        while (status == PHYS2D_ERR_MEMORY) {
            allocations_fail_after(1);
            status = phys2d_level_step(level);
            failures += allocations_did_fail();
        }
        CHECK_OK(status);
        scene_run(spared, TICK);
        check_same(level, spared);
    }
    CHECK_AT_LEAST(failures, 20);
}
