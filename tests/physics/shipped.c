/* The shipped levels do what they say they do. */
#include "support/probe.h"
#include "support/shell.h"

static phys2d_level *shipped(const char *path)
{
    return scene("%s", read_file(path));
}

static int count_balls_in(const phys2d_level *level, phys2d_vec low, phys2d_vec high)
{
    int count = 0;
    for (struct visit visit = {0}; next_body(level, &visit);) {
        phys2d_vec at = visit.motion.position;
        count += visit.body.kind == PHYS2D_BALL && visit.motion.can_move && at.x > low.x &&
                 at.x < high.x && at.y > low.y && at.y < high.y;
    }
    return count;
}

TEST(the_box_comes_to_rest_if_left_alone)
{
    phys2d_level *level = shipped("levels/box.txt");
    scene_run(level, 60);
    CHECK_EQUAL(scene_stats(level).awake, 0);
    CHECK_EQUAL(count_balls_in(level, (phys2d_vec){0, 0}, (phys2d_vec){16, 9}), 6);
}

TEST(the_halves_of_the_billiard_break_mirror_each_other)
{
    const double margin = 1e-6; /* m */
    phys2d_level *level = shipped("levels/billiards.txt");
    CHECK_OK(phys2d_level_act(level, "kick cue 0.85 0", NULL, NULL, NULL));
    scene_run(level, 10);
    CHECK_EQUAL(scene_stats(level).awake, 0);
    CHECK_AT_LEAST(count_balls_in(level, (phys2d_vec){0, 0.8}, (phys2d_vec){2.54, 1.27}), 1);
    for (struct visit visit = {0}; next_body(level, &visit);) {
        phys2d_vec twin = {visit.motion.position.x, 1.27 - visit.motion.position.y};
        CHECK_EQUAL(count_balls_in(level, (phys2d_vec){twin.x - margin, twin.y - margin},
                                   (phys2d_vec){twin.x + margin, twin.y + margin}),
                    visit.motion.can_move);
    }
}

TEST(the_cradles_keep_one_two_and_three_balls_moving)
{
    phys2d_level *level = shipped("levels/cradle.txt");
    for (int look = 0; look < 20; look++) {
        scene_run(level, 3);
        int moving[3] = {0};
        for (struct visit visit = {0}; next_body(level, &visit);) {
            if (speed_of(visit.motion) < 1e-6)
                continue;
            CHECK_NEAR(speed_of(visit.motion), 4, 1e-6);
            moving[visit.motion.position.y > 6.8 ? 2 : visit.motion.position.y > 3.4]++;
        }
        for (int shelf = 0; shelf < 3; shelf++)
            CHECK_EQUAL(moving[shelf], shelf + 1);
    }
}

TEST(the_gas_escapes_jostles_the_pollen_and_keeps_its_energy_to_twelve_digits)
{
    phys2d_level *level = shipped("levels/gas.txt");
    double before = scene_stats(level).energy;
    CHECK_AT_LEAST(speed_of(motion_after(level, 60, "pollen")), 0.01);
    CHECK_NEAR(scene_stats(level).energy / before, 1, 1e-12);
    CHECK_BETWEEN(count_balls_in(level, (phys2d_vec){12, 0}, (phys2d_vec){32, 18}), 90, 150);
}

/* Ten fair tosses put 66% of the balls in the middle three bins, and 17% in the three to each side.
 */
TEST(the_bins_of_the_galton_board_fill_up_as_a_bell)
{
    enum { SHOT = 26 * 11 };
    static const double shares[] = {0.001, 0.171, 0.656, 0.171, 0.001};
    phys2d_level *level = shipped("levels/galton.txt");
    scene_run(level, 45);
    for (int i = 0; i < 5; i++) {
        double left = 1.75 + 4.5 * i;
        CHECK_NEAR(count_balls_in(level, (phys2d_vec){left, 0}, (phys2d_vec){left + 4.5, 9}),
                   SHOT * shares[i], 0.15 * SHOT);
    }
}

TEST(the_hourglass_runs_steadily_and_its_heap_falls_asleep)
{
    enum { GRAINS = 45 * 12, PERIODS = 3 };
    phys2d_level *level = shipped("levels/hourglass.txt");
    int fallen[PERIODS + 1];
    for (int i = 0; i <= PERIODS; i++) {
        scene_run(level, 1.8);
        fallen[i] = count_balls_in(level, (phys2d_vec){2, 0.5}, (phys2d_vec){18, 12});
    }
    double mean = (double)(fallen[PERIODS] - fallen[0]) / PERIODS;
    CHECK_AT_LEAST(mean, GRAINS / 10.0);
    for (int i = 0; i < PERIODS; i++)
        CHECK_NEAR(fallen[i + 1] - fallen[i], mean, 0.25 * mean);
    scene_run(level, 48);
    CHECK_EQUAL(count_balls_in(level, (phys2d_vec){2, 0.5}, (phys2d_vec){18, 12}), GRAINS);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(the_mixer_stirs_its_grains_and_loses_none)
{
    phys2d_level *level = shipped("levels/mixer.txt");
    run_confined(level, 12);
    CHECK_AT_LEAST(top_speed(level), 1);
}

TEST(the_level_of_pi_has_31415_impacts)
{
    CHECK_EQUAL(run_counting(shipped("levels/pi.txt"), 60, PHYS2D_IMPACT), 31415);
}

/* Where a ball is highest on the loop, whose top lies at 15,7.6, and how far it is from the track.
 */
static double gap_at_the_top(phys2d_level *level, const char *ball)
{
    phys2d_vec top = {0, 0};
    for (int tick = 0; tick < 230 && phys2d_body_find(phys2d_level_world(level), ball).bits;
         tick++) {
        phys2d_vec at = scene_motion(level, ball).position;
        top = at.x > 12 && at.y > top.y ? at : top;
        scene_run(level, TICK);
    }
    return 7.6 - 0.3 - top.y;
}

/* A ball from 2.2 radii leaves at 1.8 radii with v² = 0.8 g r, and so rises 0.144 radii more. */
TEST(only_the_ball_that_starts_high_enough_stays_on_the_loop)
{
    phys2d_level *level = shipped("levels/loop.txt");
    CHECK_NEAR(gap_at_the_top(level, "high"), 0, 0.01);
    scene_run(level, 4.1 - phys2d_world_time(phys2d_level_world(level)));
    CHECK_NEAR(gap_at_the_top(level, "low"), 3 * (2 - 1.944), 0.01);
}

TEST(the_planet_keeps_its_distance_and_its_moon_for_three_years)
{
    phys2d_level *level = shipped("levels/orbit.txt");
    for (int second = 0; second < 60; second++) {
        phys2d_vec planet = motion_after(level, 1, "planet").position;
        phys2d_vec moon = scene_motion(level, "moon").position;
        CHECK_NEAR(hypot(planet.x - 20, planet.y - 20), 16, 0.1);
        CHECK_BETWEEN(hypot(moon.x - planet.x, moon.y - planet.y), 0.85, 4); /* the Hill radius */
    }
}
