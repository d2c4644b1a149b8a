/* Laws that hold in seeded random machines, thrown about a room. */
#include "support/allocations.h"
#include "support/check.h"
#include "support/random.h"
#include "support/watch.h"

#include <math.h>
#include <stdio.h>

enum { COLUMNS = 3, CELLS = 6, PARTS = 4, SCENES = 12 };

struct recipe {
    double speed;   /* the most, m/s */
    double decades; /* that the masses span */
    bool adrift;    /* nothing is fixed, and there are no walls and no gravity */
};

/* Each part has a velocity of its own, so its joint starts with a blow. */
static void say_part(struct text *text, struct random *random, const char *name, phys2d_vec at,
                     struct recipe recipe)
{
    double mass = pow(10, random_between(random, 0, recipe.decades));
    double vx = recipe.speed * random_between(random, -1, 1);
    double vy = recipe.speed * random_between(random, -1, 1);
    double bounce = (double)random_below(random, 4) / 3, x = at.x, y = at.y;
    char options[256];
    (void)snprintf(options, sizeof options, "name=%s mass=%g bounce=%g velocity=%g,%g", name, mass,
                   bounce, vx, vy);
    size_t kind = random_below(random, 3);
    if (kind == 0)
        say(text, "ball %g %g radius=%g %s", x + 0.3, y, random_between(random, 0.1, 0.3), options);
    else if (kind == 1)
        say(text, "segment %g %g %g %g %s", x, y, x + 0.6, y + 0.1, options);
    else
        say(text, "polygon %g %g %g %g %g %g filled %s", x, y - 0.2, x + 0.6, y, x, y + 0.2,
            options);
}

static void say_joint(struct text *text, struct random *random, const char *a, const char *b,
                      phys2d_vec at)
{
    static const char *const drives[] = {"stiffness=100", "min=-0.5 max=0.5",
                                         "damping=9 stiffness=1", "min=-0.1 max=0.3 strength=3000"};
    const char *drive = drives[random_below(random, 4)];
    size_t kind = random_below(random, *b ? 6 : 4);
    if (kind < 2)
        say(text, "hinge %s %s %g %g %s", a, b, at.x - 0.1, at.y, kind ? drive : "");
    else if (kind == 2)
        say(text, "slider %s %s 1 0.2 %s", a, b, drive);
    else if (kind == 3)
        say(text, "weld %s %s", a, b);
    else
        say(text, "link %s %s from=%g,%g %s", a, b, at.x, at.y, kind == 4 ? "slack" : "");
}

static phys2d_level *machines(uint64_t seed, struct recipe recipe)
{
    struct text text = {0};
    struct random random = {seed};
    say(&text, "world 12 9 %s", recipe.adrift ? "walls=off" : "gravity=0,-9.81");
    for (int i = 0; i < CELLS * PARTS; i++) {
        int cell = i / PARTS, part = i % PARTS, row = cell / COLUMNS;
        phys2d_vec at = {4 * (cell % COLUMNS) + 0.5 + 0.8 * part, 4.5 * row + 2.2};
        char a[16], b[16];
        (void)snprintf(a, sizeof a, "n%d", i);
        (void)snprintf(b, sizeof b, "n%d", i - 1);
        say_part(&text, &random, a, at, recipe);
        if (part > 0 || (!recipe.adrift && cell % 2))
            say_joint(&text, &random, a, part > 0 ? b : "", at);
    }
    return scene("%s", text.letters);
}

TEST(random_machines_never_cross_or_gain_energy_at_any_speed)
{
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        phys2d_level *level =
            machines(seed, (struct recipe){.speed = pow(10, (double)(seed % 4)), .decades = 3});
        double before = scene_stats(level).energy;
        for (int i = 0; i < 45; i++) {
            run_uncrossed(level, TICK);
            CHECK_AT_MOST(scene_stats(level).energy, 1.005 * before);
        }
    }
}

TEST(random_machines_adrift_keep_their_momentum)
{
    for (uint64_t seed = 100; seed < 100 + SCENES; seed++) {
        phys2d_level *level =
            machines(seed, (struct recipe){.speed = 5, .decades = 2, .adrift = true});
        phys2d_vec before = scene_stats(level).momentum;
        scene_run(level, 2);
        CHECK_NEAR(scene_stats(level).momentum.x, before.x, 1e-8);
        CHECK_NEAR(scene_stats(level).momentum.y, before.y, 1e-8);
    }
}

TEST(a_step_of_machines_that_runs_out_of_memory_can_be_taken_again)
{
    struct recipe recipe = {.speed = 30, .decades = 2};
    phys2d_level *level = machines(200, recipe), *spared = machines(200, recipe);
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
        CHECK(phys2d_world_hash(phys2d_level_world(level)) ==
              phys2d_world_hash(phys2d_level_world(spared)));
    }
    CHECK_AT_LEAST(failures, 20);
}
