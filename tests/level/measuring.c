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
