/* Quantities and plots. */
#include "helpers.h"

#include <math.h>

TEST(a_bodys_quantities_are_those_of_mechanics)
{
    phys2d_level *level = scene("world 9 9\nball 1 2 velocity=3,4 spin=2 angle=1 mass=2 name=a");
    static const struct {
        const char *quantity;
        double value;
    } rows[] = {{"x", 1},     {"Y", 2},    {"vx", 3},         {"vy", 4}, {"speed", 5},
                {"angle", 1}, {"spin", 2}, {"kinetic", 25.5}, {"px", 6}, {"py", 8}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        CHECK_EQUAL(measured(level, "a", rows[i].quantity), rows[i].value);
    CHECK_EQUAL(measured(level, "", "kinetic"), 25.5);
    CHECK_EQUAL(measured(level, "", "energy"), 25.5);
    CHECK_EQUAL(measured(level, "", "px"), 6);
    CHECK_EQUAL(measured(level, "", "py"), 8);
}

TEST(a_group_gives_its_mean_and_its_members_values)
{
    phys2d_level *level = scene("world 9 9\nrope 1 1 7 1 links=3 name=r\nat 0 remove r");
    phys2d_sample sample = PHYS2D_INIT(phys2d_sample);
    double values[3] = {0};
    CHECK_OK(phys2d_level_measure(level, "r", "x", &sample, values, 2));
    CHECK(sample.count == 4 && sample.value == 4);
    CHECK(values[0] == 1 && values[1] == 3 && values[2] == 0);
    CHECK_EQUAL(phys2d_level_measure(level, "r", "energy", &sample, NULL, 0), PHYS2D_ERR_NAME);
    scene_run(level, 0.1);
    CHECK_OK(phys2d_level_measure(level, "r", "x", &sample, NULL, 0));
    CHECK_EQUAL(sample.count, 0);
}

TEST(impacts_are_counted_for_each_body_and_a_sensor_knows_what_is_inside)
{
    phys2d_level *level = scene("world 5 4\nball 2.5 2 velocity=4,0 bounce=1 name=a\n"
                                "ball 2.5 2 radius=0.2 sensor name=s\nplot a impacts\n"
                                "at 3.1 remove a\nat 3.1 ball 1 1 name=b");
    scene_run(level, 3);
    CHECK_EQUAL(measured(level, "a", "impacts"), 3);
    CHECK_EQUAL(measured(level, "right", "impacts"), 2);
    CHECK_EQUAL(measured(level, "s", "inside"), 1);
    scene_run(level, 0.5);
    CHECK_EQUAL(measured(level, "b", "impacts"), 0);
    CHECK_EQUAL(measured(level, "s", "inside"), 0);
}

TEST(what_a_level_does_not_tally_has_no_value)
{
    phys2d_level *level = scene("world 9 9\nball 1 1 name=a\nball 4 1 name=b\nlink a b name=rod");
    phys2d_sample sample = PHYS2D_INIT(phys2d_sample);
    CHECK_OK(phys2d_level_measure(level, "a", "impacts", &sample, NULL, 0));
    CHECK_EQUAL(sample.count, 0);
    CHECK_OK(phys2d_level_measure(level, "rod", "force", &sample, NULL, 0));
    CHECK_EQUAL(sample.count, 0);
}

TEST(a_links_force_is_its_mean_tension_since_the_last_sample)
{
    phys2d_level *level =
        scene("world 9 9 gravity=0,-10\nball 5 8 fixed name=hook\nball 5 4 mass=3 name=a\n"
              "link hook a name=cord\nplot cord force\nat 11 push a 0 -20 for=9");
    CHECK_EQUAL(measured(level, "cord", "force"), 0);
    scene_run(level, 10);
    CHECK_EQUAL(scene_stats(level).awake, 0);
    phys2d_level_end_sample(level);
    CHECK_NEAR(measured(level, "cord", "force"), 30, 0.05);
    scene_run(level, 2);
    CHECK_NEAR(measured(level, "cord", "force"), 40, 0.05);
    phys2d_level_end_sample(level);
    scene_run(level, 1);
    CHECK_NEAR(measured(level, "cord", "force"), 50, 0.05);
}

/* The links bear four, three, two and one of the knots, each of 1 kg. */
TEST(a_ropes_force_is_the_mean_of_its_links)
{
    phys2d_level *level =
        scene("world 9 9 gravity=0,-10\nrope 5 8 5 4 links=4 mass=5 name=r\nplot r force");
    scene_run(level, 5);
    CHECK_NEAR(measured(level, "r", "force"), 25, 0.05);
}

/* The blow lifts the larger ball, for less than a tick at the lower speed and for more at the
 * higher. */
TEST(the_floors_force_is_the_weight_and_the_change_of_momentum_as_a_ball_is_struck_off_it)
{
    for (int tenths = 3; tenths <= 30; tenths *= 10) {
        phys2d_level *level = scene(
            "world 40 9 gravity=0,-10\ndefault ball bounce=1 friction=0\nball 20 0.3 radius=0.3\n"
            "ball 19.3 0.28 radius=0.28 velocity=%g,0\nplot bottom force",
            tenths / 10.0);
        for (int tick = 0; tick < 30; tick++) {
            const double before = scene_stats(level).momentum.y;
            phys2d_level_end_sample(level);
            scene_run(level, 1.0 / 60);
            CHECK_NEAR(measured(level, "bottom", "force"),
                       20 + (scene_stats(level).momentum.y - before) * 60, 1e-3);
        }
        CHECK_AT_LEAST(scene_counters(level).impacts, 1);
    }
}

/* The mean force on "f" over the fifth second. */
static double late_force(const char *bodies)
{
    phys2d_level *level = scene("world 40 40 gravity=0,-10\ndefault ball bounce=0\n"
                                "default polygon bounce=0\nplot f force\n%s",
                                bodies);
    scene_run(level, 4);
    phys2d_level_end_sample(level);
    scene_run(level, 1);
    return measured(level, "f", "force");
}

/* Normals that differ, and friction, must add as vectors to give the weight. */
TEST(a_fixed_body_bears_the_weight_of_what_rests_on_it)
{
    static const char *const scenes[] = {
        "segment 1 1 9 1 name=f\nball 5 1.5 mass=2",
        "chain 0.5 10 5 1 8 10 name=f\nball 5 3 mass=2",
        "segment 1 1 9 1 name=f\npolygon 4 1 6 1 6 2 4 2 mass=2 radius=0",
        "segment 0 20 40 10 name=f\npolygon 4 19.1 6 18.6 6.2 19.4 4.2 19.9 mass=2 friction=1",
        "chain 3 3 3 1 7 1 7 3 name=f\nsegment 1 3.05 9 3.05 mass=2 bounce=0",
        "segment 1 1 9 1 name=f\nrope 3 1.1 7 1.1 pin=none mass=2",
        "segment 1 1 9 1 name=f\npolygon 4 2 6 2 5 3 mass=2\nat 0 velocity f 0 0.5 for=1",
        "chain 1 9 1 1 3 1 3 9 name=f\ngrid 1.4 1.3 4 5 radius=0.2 mass=0.1 scatter=0.1"};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        CHECK_NEAR(late_force(scenes[i]), 20, 0.05);
}

TEST(a_floor_still_bears_a_ball_that_sleeps)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-10\nball 5 0.5 mass=3\nplot bottom force");
    scene_run(level, 10);
    CHECK_EQUAL(scene_stats(level).awake, 0);
    phys2d_level_end_sample(level);
    scene_run(level, 1);
    CHECK_NEAR(measured(level, "bottom", "force"), 30, 0.01);
    CHECK_EQUAL(measured(level, "left", "force"), 0);
}

/* The ball meets a side, a thin end, a peg, and the edges of a chain in turn. */
TEST(the_force_of_impacts_is_the_momentum_that_they_turn)
{
    static const char *const targets[] = {"segment 4 1 7 9", "segment 5 5 5 0", "ball 5 5 fixed",
                                          "chain 3 9 3.5 6 6 3 1 1"};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        phys2d_level *level = scene("world 9 9 walls=off\n%s friction=0 name=f\nplot f force\n"
                                    "ball 1 5.3 velocity=9,0 bounce=1 name=a",
                                    targets[i]);
        scene_run(level, 2);
        double turned = hypot(measured(level, "a", "px") - 9, measured(level, "a", "py"));
        CHECK(turned > 1);
        CHECK_NEAR(measured(level, "f", "force"), turned / 2, 1e-6);
    }
}

/* The mean force that would account for a change of momentum under gravity. */
static double force_for(const phys2d_level *level, const char *subject, phys2d_vec before,
                        double weight, double seconds)
{
    return hypot((measured(level, subject, "px") - before.x) / seconds,
                 (measured(level, subject, "py") - before.y) / seconds + weight);
}

/* Each lands, bounces, slides, rolls or tumbles, and touches nothing but the floor. A grain that is
 * struck upward is let off the rest of its support for that tick, which the floor has already
 * borne. */
TEST(a_floor_gives_the_momentum_of_whatever_lands_on_it_in_every_sample)
{
    static const char *const loads[] = {
        "grid 50 0.5 7 10 radius=0.25 mass=0.1 bounce=0.2 scatter=0.5",
        "grid 50 3 7 10 radius=0.25 mass=0.1 velocity=4,-9 scatter=1",
        "ball 50 2 mass=7 velocity=5,0 spin=30",
        "polygon 50 2 52 2.5 51.8 3.5 49.8 3 filled mass=7 velocity=3,0 bounce=0.3 friction=0.4"};
    for (size_t i = 0; i < sizeof loads / sizeof *loads; i++) {
        phys2d_level *level =
            scene("world 200 20 gravity=0,-10 walls=bottom\nplot bottom force\n%s", loads[i]);
        for (int sample = 0; sample < 16; sample++) {
            phys2d_vec before = scene_stats(level).momentum;
            phys2d_level_end_sample(level);
            scene_run(level, 0.25);
            double expected = force_for(level, "", before, 70, 0.25);
            CHECK_NEAR(measured(level, "bottom", "force"), expected, 0.02 * fmax(expected, 70));
        }
    }
}

TEST(the_force_on_a_moving_body_accounts_for_its_momentum)
{
    static const char *const scenes[] = {
        "ball 5 5 mass=2 friction=0 name=a\ngrid 1 1 9 4 pitch=1 radius=0.2 bounce=1 scatter=20",
        "ball 5 1 mass=2 name=a\ngrid 1 2 15 5 radius=0.25 mass=0.3 scatter=1",
        "polygon 4 1 6 1 5 2 filled mass=2 name=a\ngrid 3 4 8 3 radius=0.25 mass=0.3 scatter=1",
        "rope 1 4 9 4 pin=both length=9\nball 4 6 mass=2 name=a",
        "segment 0 2 10 2 belt=1\npolygon 4 2 5 2 5 3 4 3 filled mass=2 name=a"};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        phys2d_level *level = scene("world 10 10 gravity=0,-10\nplot a force\n%s", scenes[i]);
        for (int sample = 0; sample < 12; sample++) {
            phys2d_vec before = {measured(level, "a", "px"), measured(level, "a", "py")};
            phys2d_level_end_sample(level);
            scene_run(level, 0.5);
            double expected = force_for(level, "a", before, 20, 0.5);
            CHECK_NEAR(measured(level, "a", "force"), expected, 0.001 * fmax(expected, 20));
        }
    }
}

TEST(a_motor_bears_what_it_lifts)
{
    CHECK_NEAR(late_force("segment 1 1 9 1 velocity=0,1 name=f\nball 5 1.5 mass=2"), 20, 0.05);
}

/* A shot of 1 kg at 6 m/s bounces straight back from a ball that is held in line with it. */
TEST(the_load_of_a_link_or_joint_has_the_impacts_that_it_passes_on)
{
    static const struct {
        const char *holder;
        double force;
    } rows[] = {{"link peg a", -6},
                {"link a peg", -6},
                {"link back a slack ghost", 6},
                {"link a peg from=5.2,5", -6},
                {"hinge a 7 5", 6},
                {"weld a", 6}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        phys2d_level *level =
            scene("world 9 9 walls=off\ndefault ball bounce=1 friction=0\nball 5 5 name=a\n"
                  "ball 8 5 fixed name=peg\nball 1 5 fixed layer=2 name=back\n"
                  "ball 3 5 velocity=6,0 hits=1\n%s name=f\nplot f force",
                  rows[i].holder);
        scene_run(level, 2);
        CHECK_NEAR(measured(level, "f", "force"), rows[i].force, 1e-3);
        CHECK_NEAR(measured(level, "a", "force"), 6, 1e-3);
    }
}

TEST(measuring_forces_changes_no_motion)
{
    const char *pile = "world 5 9 gravity=0,-10\ngrid 1 1 6 6 radius=0.25 scatter=2 name=g\n";
    phys2d_level *plain = scene("%s", pile), *watched = scene("%splot g force", pile);
    scene_run(plain, 2);
    scene_run(watched, 2);
    CHECK(phys2d_world_hash(phys2d_level_world(plain)) ==
          phys2d_world_hash(phys2d_level_world(watched)));
}

TEST(a_level_lists_its_plots_with_their_units)
{
    phys2d_level *level = scene("world 9 9\nPLOT g VX AGAINST=X\nplot px\nplot energy\n"
                                "histogram g speed\ncounter energy\ngrid 1 1 2 2 name=g");
    const char *list = "";
    phys2d_plot plot = PHYS2D_INIT(phys2d_plot);
    for (size_t i = 0; phys2d_level_plot(level, i, &plot) == PHYS2D_OK; i++)
        list = text_of("%s%d|%s|%s|%s|%s|%s\n", list, (int)plot.kind, plot.subject, plot.quantity,
                       plot.unit, plot.against, plot.against_unit);
    CHECK_TEXT(list, "0|g|vx|m/s|x|m\n0||px|kg m/s||\n0||energy|||\n1|g|speed|m/s||\n");
}
