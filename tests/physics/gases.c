/* Many balls that only fly and bounce. */
#include "support/probe.h"

#include <stdlib.h>

TEST(an_elastic_gas_keeps_its_energy_under_gravity)
{
    phys2d_level *level = scene("world 20 20 gravity=0,-9.81\n" ELASTIC
                                "grid 1 1 10 10 radius=0.2 pitch=1.9 scatter=5");
    double before = scene_stats(level).energy;
    scene_run(level, 60);
    CHECK_NEAR(scene_stats(level).energy / before, 1, 1e-5);
}

TEST(a_thin_fast_gas_collides_and_keeps_its_energy)
{
    phys2d_level *level =
        scene("world 64 64\n" ELASTIC "grid 1 1 20 20 radius=0.01 pitch=3.2 scatter=1000 name=g");
    double energy = scene_stats(level).energy;
    scene_run(level, 1);
    CHECK_NEAR(scene_stats(level).energy / energy, 1, 1e-12);

    /* Each meets about 4 r v n = 4 others in a second, and so nearly all have changed speed. */
    int changed = 0;
    for (int i = 0; i < 400; i++)
        changed += fabs(speed_of(motion_in_grid(level, "g", i)) - 1000) > 1;
    CHECK_AT_LEAST(changed, 380);
}

/* A ball of radius 1/4 at 5 m/s in each square metre. */
static phys2d_level *gas(int columns, int rows, const char *more)
{
    return scene("world %d %d\n" ELASTIC "grid 0.5 0.5 %d %d radius=0.25 pitch=1 scatter=5\n%s",
                 columns, rows, columns, rows, more);
}

/* Enskog: a disc of diameter d meets 2 n d g sqrt(π kT/m) others in a second, where Henderson's
 * g = (1 - 7φ/16) / (1 - φ)² allows for the share φ of the plane that they cover. */
TEST(a_large_gas_collides_as_often_as_kinetic_theory_says)
{
    enum { SIDE = 160 };
    const double cover = M_PI / 16, heat = 5 * 5 / 2.0;
    double each = (1 - 7 * cover / 16) / ((1 - cover) * (1 - cover)) * sqrt(M_PI * heat);
    phys2d_level *level = gas(SIDE, SIDE, "");
    double energy = scene_stats(level).energy;
    scene_run(level, 0.5);
    CHECK_NEAR(run_counting(level, 0.5, PHYS2D_IMPACT) / (each * SIDE * SIDE / 4), 1, 0.03);
    CHECK_NEAR(scene_stats(level).energy / energy, 1, 1e-12);
    CHECK_AT_MOST(scene_stats(level).overlap, 1e-9);
}

/* Its rows are so long that neighbours lie tens of thousands of places apart in memory. */
TEST(no_ball_of_a_gas_in_a_long_pipe_enters_another)
{
    phys2d_level *level = gas(40000, 2, "");
    scene_run(level, 0.1);
    for (int tick = 0; tick < 3; tick++) {
        CHECK_AT_LEAST(run_counting(level, TICK, PHYS2D_IMPACT), 1000);
        CHECK_AT_MOST(scene_stats(level).overlap, 1e-9);
    }
}

/* With a sensor about, every ball has a track; without, only those that have events. */
TEST(a_sensor_changes_nothing_in_a_gas)
{
    phys2d_level *plain = gas(70, 70, ""), *watched = gas(70, 70, "ball 30 30 radius=5 sensor");
    CHECK_EQUAL(run_counting(plain, 0.5, PHYS2D_IMPACT), run_counting(watched, 0.5, PHYS2D_IMPACT));
    struct visit first = {0}, second = {0};
    while (next_body(plain, &first) && next_body(watched, &second))
        CHECK_VEC(first.motion.position, second.motion.position.x, second.motion.position.y, 1e-6);
}

TEST(a_gas_has_the_same_bits_on_any_number_of_threads)
{
    phys2d_level *levels[] = {gas(100, 100, ""), gas(100, 100, "")};
    for (int i = 0; i < 2; i++) {
        CHECK_OK(phys2d_world_set_threads(phys2d_level_world(levels[i]), 1 + 2 * i));
        scene_run(levels[i], 0.6);
    }
    CHECK(phys2d_world_hash(phys2d_level_world(levels[0])) ==
          phys2d_world_hash(phys2d_level_world(levels[1])));
}

static void check_stays_exact(phys2d_level *level)
{
    double energy = scene_stats(level).energy;
    for (int tick = 0; tick < 40; tick++) {
        scene_run(level, TICK);
        CHECK_AT_MOST(scene_stats(level).overlap, 1e-6);
        CHECK_NEAR(scene_stats(level).energy, energy, 1e-8 * energy);
    }
    CHECK_AT_LEAST(scene_counters(level).impacts, 40 * 4 * 400 / 2.0);
}

/* Balls that are struck this often have neighbour lists, which must miss nothing. */
TEST(no_impact_is_missed_in_a_dense_gas_whatever_else_is_in_it)
{
    const char *gas = ELASTIC "grid 0.56 0.56 20 20 pitch=1.12 scatter=70";
    check_stays_exact(scene("world 22.4 22.4\n%s", gas));
    check_stays_exact(scene("world 22.4 22.4 gravity=20,-50\n%s", gas));
    check_stays_exact(scene("world 22.4 22.4\n%s\nball 11.2 11.2 radius=0.05 mass=0.01\n"
                            "ball 5.6 5.6 radius=0.2 fixed\n"
                            "ball 2.24 2.24 radius=0.2 mass=9 velocity=3000,1000",
                            gas));
    check_stays_exact(
        scene("world 22.4 22.4\n%s\nsegment 11.2 3 11.2 19 mass=20 radius=0.02", gas));
}

TEST(a_dense_gas_has_the_same_bits_beside_far_balls_of_another_size)
{
    const char *gas =
        SPACE ELASTIC "polygon 0 0 22.4 0 22.4 22.4 0 22.4 radius=0 bounce=1 friction=0\n"
                      "grid 0.56 0.56 20 20 pitch=1.12 scatter=20 name=g";
    phys2d_level *alone = scene("%s", gas);
    phys2d_level *beside = scene("%s\ngrid 500 500 5 5 pitch=3 radius=0.9", gas);
    scene_run(alone, 10 * TICK);
    scene_run(beside, 10 * TICK);
    for (int i = 0; i < 400; i++) {
        phys2d_vec place = motion_in_grid(alone, "g", i).position;
        CHECK_VEC(motion_in_grid(beside, "g", i).position, place.x, place.y, 0);
    }
}

/* A ball of 1 kg, followed through a tick from its impacts alone. Its path is seen from a frame
 * that falls freely, and taken back to the start of the tick. */
struct flight {
    phys2d_vec position, velocity;
};

static phys2d_vec place_at(const struct flight *flight, double time)
{
    return (phys2d_vec){flight->position.x + flight->velocity.x * time,
                        flight->position.y + flight->velocity.y * time};
}

static void deflect(struct flight *flight, double time, phys2d_vec normal, double impulse)
{
    flight->velocity.x += normal.x * impulse;
    flight->velocity.y += normal.y * impulse;
    flight->position.x -= normal.x * impulse * time;
    flight->position.y -= normal.y * impulse * time;
}

/* Steps the grid "g" of 400 balls for a tick. Returns the widest gap at an impact of two of them,
 * leaving out any ball whose impacts do not explain where it ends. */
static double widest_gap_at_impact(phys2d_level *level, double gravity)
{
    enum { BALLS = 400, MAX_IMPACTS = 8192 };
    static struct {
        long a, b;
        double gap;
    } impacts[MAX_IMPACTS];
    struct flight flights[BALLS + 1] = {0}; /* the last stands for any other body */
    for (int i = 0; i < BALLS; i++) {
        phys2d_motion motion = motion_in_grid(level, "g", i);
        flights[i] = (struct flight){motion.position, motion.velocity};
    }
    const phys2d_world *world = phys2d_level_world(level);
    double start = phys2d_world_time(world), widest = 0;
    scene_run(level, TICK);
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    size_t count = 0;
    for (; count < MAX_IMPACTS && phys2d_event_get(world, count, &event) == PHYS2D_OK; count++) {
        long a = event.a_name[0] == 'g' ? strtol(event.a_name + 2, NULL, 10) : BALLS,
             b = event.b_name[0] == 'g' ? strtol(event.b_name + 2, NULL, 10) : BALLS;
        double time = event.time - start;
        phys2d_vec from = place_at(&flights[a], time), to = place_at(&flights[b], time);
        impacts[count].a = a, impacts[count].b = b;
        impacts[count].gap = hypot(to.x - from.x, to.y - from.y) - 1;
        deflect(&flights[a], time, event.normal, -event.impulse);
        deflect(&flights[b], time, event.normal, event.impulse);
    }
    bool explained[BALLS + 1] = {false};
    for (int i = 0; i < BALLS; i++) {
        phys2d_vec end = motion_in_grid(level, "g", i).position, own = place_at(&flights[i], TICK);
        explained[i] = hypot(own.x - end.x, own.y - gravity * TICK * TICK / 2 - end.y) < 1e-9;
    }
    for (size_t i = 0; i < count; i++)
        if (explained[impacts[i].a] && explained[impacts[i].b])
            widest = fmax(widest, impacts[i].gap);
    return widest;
}

/* The soft balls take balls of the gas into the solver's islands, and let them go again. */
TEST(the_balls_of_a_dense_gas_strike_only_when_they_touch_even_among_soft_balls)
{
    for (int speed = 19; speed < 27; speed++) {
        phys2d_level *level = scene("world 20.8 20.8 gravity=0,-40\n" ELASTIC
                                    "grid 0.52 0.52 20 20 pitch=1.04 scatter=%d name=g\n"
                                    "grid 1.04 1.04 19 1 pitch=1.04 radius=0.2 bounce=0 name=soft",
                                    speed);
        for (int tick = 0; tick < 45; tick++)
            CHECK_AT_MOST(widest_gap_at_impact(level, 40), 1e-5);
        CHECK_AT_LEAST(scene_counters(level).impacts, 10000);
    }
}
