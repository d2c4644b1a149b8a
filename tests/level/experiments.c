/* Each shipped experiment measures what its `about` says that theory predicts. */
#include "helpers.h"

#include <math.h>

static const double G = 9.81;

static phys2d_level *experiment(const char *name)
{
    phys2d_level *level = scene("%s", read_file(text_of("levels/%s.txt", name)));
    phys2d_plot plot = PHYS2D_INIT(phys2d_plot);
    CHECK_OK(phys2d_level_plot(level, 0, &plot));
    return level;
}

/* Checks that the `about` states a figure, and returns it. */
static double stated(const phys2d_level *level, double figure, int decimals)
{
    CHECK_CONTAINS(phys2d_level_about(level), text_of(" %.*f ", decimals, figure));
    return figure;
}

struct summary {
    double least, mean, most;
};

/* Runs on, and measures after each tick. */
static struct summary watch(phys2d_level *level, double seconds, const char *subject,
                            const char *quantity)
{
    struct summary summary = {INFINITY, 0, -INFINITY};
    long ticks = lround(60 * seconds);
    for (long tick = 0; tick < ticks; tick++) {
        CHECK_OK(phys2d_level_step(level));
        double value = measured(level, subject, quantity);
        summary = (struct summary){fmin(summary.least, value), summary.mean + value / (double)ticks,
                                   fmax(summary.most, value)};
    }
    return summary;
}

TEST(equal_balls_part_at_a_right_angle_from_a_glancing_collision)
{
    phys2d_level *level = experiment("glancing");
    scene_run(level, 4);
    double ax = measured(level, "cue", "px"), ay = measured(level, "cue", "py");
    double bx = measured(level, "target", "px"), by = measured(level, "target", "py");
    CHECK_NEAR(ax * bx + ay * by, 0, 1e-9);
    CHECK_NEAR(ax + bx, 2, 1e-9);
    CHECK_NEAR(ay + by, 0, 1e-9);
    CHECK_NEAR(measured(level, "cue", "speed"), stated(level, 1, 0), 1e-9);
    CHECK_NEAR(measured(level, "target", "speed"), stated(level, sqrt(3), 3), 1e-9);
}

TEST(the_ballistic_pendulum_rises_as_far_as_the_shots_momentum_allows)
{
    phys2d_level *level = experiment("ballistic");
    double speed = stated(level, 0.2 * 40 / (0.2 + 1.8), 0);
    CHECK_NEAR(watch(level, 1.5, "bob", "vx").most, speed, 0.01);
    CHECK_NEAR(watch(level, 2, "bob", "y").most - 1, stated(level, speed * speed / (2 * G), 3),
               0.004);
}

/* The gates are crossed at their exact times, between ticks. */
TEST(a_sphere_a_disc_and_a_hoop_reach_their_gates_in_that_order)
{
    phys2d_level *level = experiment("race");
    double times[3] = {0};
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (int tick = 0; tick < 260; tick++) {
        CHECK_OK(phys2d_level_step(level));
        for (size_t i = 0; phys2d_event_get(phys2d_level_world(level), i, &event) == PHYS2D_OK; i++)
            if (event.kind == PHYS2D_ENTER)
                times[event.b_name[strlen("gate")] - '1'] = event.time;
    }
    double sliding = sqrt(2 * 12.5 / (G * 7 / 25));
    CHECK_NEAR(times[0], stated(level, sliding * sqrt(1.4), 3), 0.001);
    CHECK_NEAR(times[1], stated(level, sliding * sqrt(1.5), 3), 0.001);
    CHECK_NEAR(times[2], stated(level, sliding * sqrt(2), 3), 0.001);
}

/* The rope has a two-hundredth of the mass, and its uneven weight is up to 3% of the drive. */
TEST(atwoods_machine_accelerates_by_the_difference_of_its_masses_over_their_sum)
{
    phys2d_level *level = experiment("atwood");
    double acceleration = stated(level, G * (1.1 - 0.9) / (1.1 + 0.9), 3);
    scene_run(level, 1);
    phys2d_level_end_sample(level);
    double before = measured(level, "heavy", "vy");
    scene_run(level, 2);
    CHECK_NEAR((before - measured(level, "heavy", "vy")) / 2, acceleration, 0.03 * acceleration);
    CHECK_NEAR(measured(level, "light", "vy"), 3 * acceleration, 0.09 * acceleration);
    CHECK_NEAR(measured(level, "cord", "force"), stated(level, 1.1 * (G - acceleration), 2), 0.05);
}

TEST(the_tuned_bob_resonates_and_the_others_do_not)
{
    static const struct {
        const char *name;
        double stiffness;
    } bobs[] = {{"soft", 9}, {"tuned", 16}, {"stiff", 25}};
    phys2d_level *level = experiment("resonance");
    scene_run(level, 40);
    for (size_t i = 0; i < sizeof bobs / sizeof *bobs; i++) {
        double amplitude = 1 / hypot(bobs[i].stiffness - 4 * 4, 0.4 * 4);
        CHECK_CONTAINS(phys2d_level_about(level), text_of(" %.3f", amplitude));
        struct summary x = watch(level, 5, bobs[i].name, "x");
        CHECK_NEAR((x.most - x.least) / 2, amplitude, 0.01 * amplitude);
    }
}

/* In a plane, the share of discs that are faster than v is exp(-v^2/u^2). Ten looks at 900 discs
 * give each share with a standard error of at most 0.005. */
TEST(equal_speeds_spread_to_maxwells_distribution)
{
    enum { DISCS = 900, LOOKS = 10, SPEEDS = 8 };
    phys2d_level *level = experiment("maxwell");
    double speeds[DISCS], faster[SPEEDS] = {0}, mean = 0;
    phys2d_sample sample = PHYS2D_INIT(phys2d_sample);
    scene_run(level, 6);
    for (int look = 0; look < LOOKS; look++) {
        scene_run(level, 2);
        CHECK_OK(phys2d_level_measure(level, "atom", "speed", &sample, speeds, DISCS));
        mean += sample.value / LOOKS;
        for (int i = 0; i < DISCS; i++)
            for (int v = 0; v < SPEEDS; v++)
                faster[v] += (speeds[i] > v) / (double)(DISCS * LOOKS);
    }
    for (int v = 0; v < SPEEDS; v++)
        CHECK_NEAR(faster[v], exp(-v * v / 16.0), 0.025);
    CHECK_NEAR(mean, stated(level, 4 * sqrt(M_PI) / 2, 2), 0.03);
    stated(level, 4 / sqrt(2), 2);
}

/* The discs' own size and the piston's share of the energy each move the height by about 1%. */
TEST(a_gas_holds_its_piston_where_force_times_height_is_its_energy)
{
    phys2d_level *level = experiment("piston");
    double energy = measured(level, "", "kinetic") + 100 * 6;
    double height = stated(level, energy / 2 / 100, 1);
    scene_run(level, 10);
    phys2d_level_end_sample(level);
    CHECK_NEAR(watch(level, 200, "piston", "y").mean - 1, height, 0.03 * height);
    CHECK_NEAR(measured(level, "bottom", "force"), 100, 1);
    CHECK_NEAR(measured(level, "", "kinetic") + 100 * (measured(level, "piston", "y") - 1), energy,
               0.005 * energy);
}
