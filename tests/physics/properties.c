/* Laws that hold for any scene, tried on seeded random ones. */
#include "support/probe.h"
#include "support/random.h"

#include <stdio.h>

enum { SEEDS = 16, CELLS = 7, SECONDS = 3 };

#define SIDE 14.0 /* m, of the world, which is CELLS cells each way */

/* What a scene may hold, besides loose balls. */
enum { PEGS = 1, OVERLAPS = 2, ALL_ELASTIC = 4 };

static double any_size(struct random *random, double low, double high)
{
    return exp(random_between(random, log(low), log(high)));
}

/* As often at either end of its range as within it. */
static double any_share(struct random *random)
{
    return fmin(fmax(random_between(random, -0.5, 1.5), 0), 1);
}

static void add_material(struct text *text, struct random *random, const char *keyword)
{
    double bounce = any_share(random), friction = any_share(random);
    say(text, "default %s bounce=%.3f friction=%.3f", keyword, bounce, friction);
}

static void add_ball(struct text *text, struct random *random, phys2d_vec at, double speed)
{
    double radius = random_between(random, 0.15, 0.9), mass = any_size(random, 0.1, 100);
    double vx = random_between(random, -speed, speed), vy = random_between(random, -speed, speed);
    double spin = random_between(random, -speed, speed);
    double rolling = random_below(random, 4) == 0 ? 0.1 : 0;
    say(text, "ball %.4f %.4f radius=%.3f mass=%.3f velocity=%.4f,%.4f spin=%.3f rolling=%g", at.x,
        at.y, radius, mass, vx, vy, spin, rolling);
}

static void add_obstacle(struct text *text, struct random *random, phys2d_vec at)
{
    double dx = random_between(random, -0.9, 0.9), dy = random_between(random, -0.9, 0.9);
    if (random_below(random, 2))
        say(text, "ball %.4f %.4f radius=%.3f fixed", at.x, at.y, 0.05 + fabs(dx) * 0.9);
    else
        say(text, "segment %.4f %.4f %.4f %.4f", at.x - dx, at.y - dy, at.x + dx, at.y + dy);
}

/* One body to a cell, so that none overlap unless that is asked for. */
static void add_bodies(struct text *text, struct random *random, double speed, unsigned extras)
{
    double stray = extras & OVERLAPS ? 0.99 : 0.09;
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        int column = cell % CELLS, row = cell / CELLS;
        phys2d_vec at = {2 * column + 1, 2 * row + 1};
        at.x += random_between(random, -stray, stray);
        at.y += random_between(random, -stray, stray);
        if (extras & ALL_ELASTIC)
            say(text, ELASTIC);
        else
            add_material(text, random, "ball");
        if (extras & PEGS && random_below(random, 6) == 0)
            add_obstacle(text, random, at);
        else
            add_ball(text, random, at, speed);
    }
}

static void add_world(struct text *text, struct random *random)
{
    double across = random_between(random, -3, 3), down = 20 * any_share(random);
    double floor = random_below(random, 5) == 0 ? 0.3 : 0;
    double drag = random_below(random, 5) == 0 ? 0.05 : 0;
    say(text, "world %g %g gravity=%.3f,%.3f floor=%g drag=%g", SIDE, SIDE, down > 0 ? across : 0,
        -down, floor, drag);
}

/* The energy that there is to trade: that of the motion, and of a fall from top to bottom. */
static double energy_scale(const phys2d_level *level)
{
    phys2d_settings settings = PHYS2D_INIT(phys2d_settings);
    CHECK_OK(phys2d_world_settings(phys2d_level_world(level), &settings));
    double scale = scene_stats(level).kinetic;
    for (struct visit visit = {0}; next_body(level, &visit);)
        if (visit.motion.can_move)
            scale += visit.body.mass * hypot(settings.gravity.x, settings.gravity.y) * SIDE / 2;
    return scale;
}

/* The most that the energy ever stands above its lowest so far. */
static double worst_rise(phys2d_level *level)
{
    double lowest = scene_stats(level).energy, rise = 0;
    for (int tick = 0; tick < SECONDS * 60; tick++) {
        double energy = (scene_run(level, TICK), scene_stats(level).energy);
        CHECK(isfinite(energy));
        rise = fmax(rise, energy - lowest);
        lowest = fmin(lowest, energy);
    }
    return rise;
}

static void for_each_seed(void (*try_scene)(struct text *text, struct random *random))
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        printf("seed %d\n", (int)seed);
        try_scene(&(struct text){0}, &(struct random){seed});
    }
}

static void try_rooms(struct text *text, struct random *random)
{
    add_world(text, random);
    for (int i = 0; i < 2; i++) {
        double from = random_between(random, 0, SIDE), to = random_between(random, 0, SIDE);
        add_material(text, random, "segment");
        say(text, "segment 0 %.5f %g %.5f\nsegment %.5f 0 %.5f %g", from, SIDE, to, to, from, SIDE);
    }
    double from = random_between(random, 1, 6), spin = random_between(random, -8, 8);
    if (random_below(random, 2))
        say(text, "segment %.3f 5 12 6 spin=%.3f", from, spin);
    add_bodies(text, random, any_size(random, 1, 2000), OVERLAPS);
    run_confined(scene("%s", text->letters), 0.5);
}

TEST(in_random_rooms_every_ball_stays_finite_and_on_its_side)
{
    for_each_seed(try_rooms);
}

static void try_energy(struct text *text, struct random *random)
{
    add_world(text, random);
    add_bodies(text, random, any_size(random, 0.01, 100), PEGS);
    phys2d_level *level = scene("%s", text->letters);
    double scale = energy_scale(level);
    CHECK_AT_MOST(worst_rise(level) / scale, 0.01);
}

TEST(random_scenes_that_nothing_drives_gain_no_energy)
{
    for_each_seed(try_energy);
}

static void try_elastic(struct text *text, struct random *random)
{
    say(text, "world %g %g", SIDE, SIDE);
    add_bodies(text, random, any_size(random, 0.01, 30), PEGS | ALL_ELASTIC);
    phys2d_level *level = scene("%s", text->letters);
    double before = scene_stats(level).energy;
    scene_run(level, SECONDS);
    CHECK_NEAR(scene_stats(level).energy / before, 1, 1e-9);
}

TEST(random_elastic_scenes_keep_their_energy)
{
    for_each_seed(try_elastic);
}

static void try_momentum(struct text *text, struct random *random)
{
    say(text, SPACE);
    add_bodies(text, random, any_size(random, 0.1, 1000), random_below(random, 2) ? OVERLAPS : 0);
    phys2d_level *level = scene("%s", text->letters);
    double scale = 0;
    for (struct visit visit = {0}; next_body(level, &visit);)
        scale += visit.body.mass * speed_of(visit.motion);
    phys2d_vec before = scene_stats(level).momentum;
    scene_run(level, SECONDS);
    phys2d_vec after = scene_stats(level).momentum;
    CHECK_AT_MOST(hypot(after.x - before.x, after.y - before.y) / scale, 1e-12);
}

TEST(random_scenes_in_empty_space_keep_their_momentum)
{
    for_each_seed(try_momentum);
}
