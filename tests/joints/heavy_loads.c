/* Joints under great forces, and joints that have been opened. Neither may make or take energy. */
#include "support/probe.h"

#include <stdlib.h>

/* J: the least and the most by which the energy differs from what it is now, over a time. */
struct drift {
    double least, most;
};

static struct drift drift_over(phys2d_level *level, double seconds)
{
    const double first = scene_stats(level).energy;
    struct drift drift = {0, 0};
    for (int tick = 0; tick < seconds / TICK; tick++) {
        scene_run(level, TICK);
        const double change = scene_stats(level).energy - first;
        drift = (struct drift){fmin(drift.least, change), fmax(drift.most, change)};
    }
    return drift;
}

/* Planks of 1 m and 1 kg, hinged to each other and to the world, under a ball. */
static phys2d_level *bridge(int planks, double sag, double mass, double drop)
{
    struct text text = {0};
    say(&text, "world 20 20 gravity=0,-9.81\nball %g %g mass=%g\n", 4.2 + planks / 2.0,
        10.55 + drop, mass);
    for (int i = 0; i < planks; i++) {
        const double from = 10 - sag * sin(M_PI * i / planks),
                     to = 10 - sag * sin(M_PI * (i + 1) / planks);
        say(&text, "segment %d %.17g %d %.17g mass=1 name=p%d\n", 4 + i, from, 5 + i, to, i);
        if (i > 0)
            say(&text, "hinge p%d p%d %d %.17g\n", i - 1, i, 4 + i, from);
    }
    return scene("%shinge p0 4 10\nhinge p%d %d 10", text.letters, planks - 1, 4 + planks);
}

TEST(a_taut_bridge_of_planks_gives_its_load_no_energy)
{
    static const double cases[][4] = {
        {3, 0, 100, 0}, {12, 0, 100, 0}, {12, 0, 100, 3.5}, {12, 0.1, 10, 3.5}, {7, 0.02, 30, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        phys2d_level *level = bridge((int)cases[i][0], cases[i][1], cases[i][2], cases[i][3]);
        CHECK_AT_MOST(drift_over(level, 3).most, 1e-3 * cases[i][2] * G);
    }
}

TEST(a_double_pendulum_keeps_its_energy_under_a_bob_of_any_mass)
{
    for (int mass = 3; mass <= 300; mass *= 10) {
        phys2d_level *level = scene("world 20 20 gravity=0,-9.81\ndefault segment mass=1\n"
                                    "segment 10 10 12 10 name=a\nsegment 12 10 14 10 name=b\nball "
                                    "14 10 mass=%d radius=0.2 name=w\n"
                                    "hinge a 10 10\nhinge a b 12 10\nweld w b",
                                    mass);
        const struct drift drift = drift_over(level, 20);
        CHECK_AT_MOST(drift.most - drift.least, 0.005 * 4 * (mass + 1) * G);
    }
}

TEST(a_rod_that_whirls_about_its_end_keeps_its_spin)
{
    phys2d_level *level = scene(
        "world 20 20\nsegment 10 10 12 10 mass=1 spin=50 velocity=0,50 name=a\nhinge a 10 10");
    scene_run(level, 30);
    CHECK_NEAR(scene_motion(level, "a").spin, 50, 50 * 1e-4);
}

TEST(a_limit_that_is_set_past_a_body_moves_it_there_and_gives_it_no_speed)
{
    phys2d_level *level =
        scene("world 20 20\nball 5 5 name=a\nslider a 1 0 name=s\nat 0.5 set s min=1\n"
              "segment 10 10 12 10 mass=1 name=b\nhinge b 10 10 min=1 max=2");
    CHECK_AT_MOST(drift_over(level, 2).most, 1e-9);
    CHECK_NEAR(scene_motion(level, "a").position.x, 6, 1e-6);
    CHECK_NEAR(scene_motion(level, "b").angle, 1, 1e-6);
}

TEST(a_weld_that_is_moved_apart_closes_at_rest_however_long_that_takes)
{
    for (int far = 5; far <= 50000; far *= 100) {
        phys2d_level *level = scene(
            "world 20 20 walls=off\nball 0 0 name=a\nball 2 0 name=b\nweld a b\nat 0 move a 0 %d",
            far);
        CHECK_AT_MOST(drift_over(level, 4).most, 1e-9);
        const phys2d_vec a = scene_motion(level, "a").position,
                         b = scene_motion(level, "b").position;
        CHECK_NEAR(hypot(a.x - b.x, a.y - b.y), 2, 1e-5);
    }
}

TEST(joints_that_bear_a_great_steady_load_do_not_creep_and_so_sleep)
{
    phys2d_level *level =
        scene("world 20 20 gravity=0,-9.81\ndefault segment mass=1\n"
              "segment 4 10 5 10 name=a\nsegment 5 10 6 10 name=b\nhinge a 4 10\nhinge a b 5 "
              "10\nhinge b 6 10\n"
              "polygon 4.6 10.1 5.4 10.1 5.4 10.5 4.6 10.5 mass=200\n"
              "segment 10 10 12 10 name=c\nhinge c 10 10 min=-1 max=1 speed=5 torque=1e5");
    scene_run(level, 20);
    CHECK_EQUAL(scene_stats(level).awake, 0);
    CHECK_NEAR(scene_motion(level, "c").angle, 1, 1e-5);
}

TEST(a_link_that_is_shortened_against_a_ceiling_snaps)
{
    phys2d_level *level =
        scene("world 20 20 gravity=0,-9.81\npolygon 10 5 11 5 11 6 10 6 mass=1 name=a\n"
              "ball 10.5 15 fixed name=f\nlink f a name=l slack strength=100\nsegment 5 6.5 15 "
              "6.5\nat 1 set l length=8.5");
    CHECK_EQUAL(run_counting(level, 0.9, PHYS2D_SNAP), 0);
    CHECK_EQUAL(run_counting(level, 1, PHYS2D_SNAP), 1);
}

/* Each substep may take one event to rejoin the zone, and each tick the 48 that make one. */
TEST(a_rod_that_a_motor_drags_into_a_wall_takes_few_events_and_stays_in)
{
    phys2d_level *level =
        scene("world 40 30 gravity=0,-9.81\nsegment 0.5 10 2.5 10 name=m velocity=-3,0\n"
              "segment 1.5 10 1.5 8 mass=1 name=a\nhinge a m 1.5 10");
    scene_run(level, 1);
    CHECK_AT_MOST(scene_counters(level).inelastic_collapses,
                  scene_counters(level).substeps + 60 * 48);
    CHECK_AT_LEAST(scene_motion(level, "a").position.x, 0);
}

TEST(a_free_chain_that_whips_keeps_its_energy)
{
    struct text text = {0};
    for (int i = 0; i < 8; i++) {
        say(&text, "segment %d 0 %d 0 mass=1 hits=none name=r%d velocity=0,%d\n", i, i + 1, i,
            i == 0 ? 40 : 0);
        if (i > 0)
            say(&text, "hinge r%d r%d %d 0\n", i - 1, i, i);
    }
    phys2d_level *level = scene("world 9 9 walls=off\n%s", text.letters);
    scene_run(level, 1);
    const double energy = scene_stats(level).energy;
    const struct drift drift = drift_over(level, 30);
    CHECK_AT_MOST(drift.most - drift.least, 0.002 * energy);
}

TEST(a_lattice_of_stiff_springs_and_elastic_balls_does_not_heat_as_it_crumples)
{
    struct text text = {0};
    for (int i = 0; i < 196; i++) {
        if (i % 14 > 0)
            say(&text, "link g.%d g.%d ghost stiffness=1e5\n", i - 1, i);
        if (i >= 14)
            say(&text, "link g.%d g.%d ghost stiffness=1e5\n", i - 14, i);
    }
    phys2d_level *level = scene(
        "world 80 80\ngrid 10 10 14 14 pitch=1 radius=0.1 scatter=2 bounce=1 friction=0 name=g\n%s",
        text.letters);
    const double energy = scene_stats(level).energy;
    const struct drift drift = drift_over(level, 4);
    CHECK_AT_LEAST(scene_counters(level).impacts, 20);
    CHECK_AT_MOST(drift.most - drift.least, 0.01 * energy);
}

/* A square of braced springs, with that many balls on a side, which falls 2 m onto the floor. */
static phys2d_level *jelly(int side, double bounce, double damping)
{
    struct text text = {0};
    for (int i = 0; i < side * side; i++) {
        if (i % side > 0)
            say(&text, "link g.%d g.%d\n", i - 1, i);
        if (i >= side)
            say(&text, "link g.%d g.%d\n", i - side, i);
        if (i % side > 0 && i >= side)
            say(&text, "link g.%d g.%d\n", i - side - 1, i);
    }
    return scene(
        "world 40 40 gravity=0,-9.81\ndefault link ghost stiffness=2e4 damping=%g\n"
        "grid 5 2 %d %d pitch=0.5 radius=0.2 mass=1 scatter=1 bounce=%g friction=0 name=g\n%s",
        damping, side, side, bounce, text.letters);
}

TEST(a_large_lattice_of_springs_gains_no_energy_as_it_lands_whatever_its_bounce_and_damping)
{
    for (int i = 0; i < 3; i++) {
        phys2d_level *level = jelly(38, i / 2.0, i == 2 ? 0.01 : 0);
        const double energy = scene_stats(level).energy;
        CHECK_AT_MOST(drift_over(level, 1.2).most, energy * (1 + 1e-4));
    }
}

TEST(springs_do_not_press_a_ball_into_the_floor_that_it_reaches_within_a_tick)
{
    phys2d_level *level = jelly(10, 0.5, 0);
    for (int tick = 0; tick < 120; tick++) {
        scene_run(level, 1.0 / 60);
        CHECK_AT_MOST(scene_stats(level).overlap, 0.02);
    }
    CHECK_EQUAL(scene_counters(level).impact_zones, 0);
}

/* Peaucellier's linkage: a crank, two long arms and a rhombus, which folds flat at each end of the
 * swing. The forces in its hinges have a pole there. */
static phys2d_level *peaucellier(double crank, double reach, double half_height, double mass)
{
    const double middle = 2 * crank + reach;
    const phys2d_vec o = {10, 15}, q = {10 + crank, 15}, a = {10 + 2 * crank, 15},
                     b = {10 + middle, 15 + half_height}, c = {10 + middle, 15 - half_height},
                     p = {10 + middle + reach, 15};
    const struct {
        const char *name;
        phys2d_vec from, to;
    } rods[] = {{"ob", o, b}, {"oc", o, c}, {"qa", q, a}, {"ab", a, b},
                {"ac", a, c}, {"bp", b, p}, {"cp", c, p}};
    const struct {
        const char *bodies;
        phys2d_vec at;
    } hinges[] = {{"ob", o},    {"oc", o},    {"qa", q},    {"ab qa", a}, {"ac qa", a},
                  {"ab ob", b}, {"bp ob", b}, {"ac oc", c}, {"cp oc", c}, {"cp bp", p}};
    struct text text = {0};
    for (size_t i = 0; i < sizeof rods / sizeof *rods; i++)
        say(&text, "segment %g %g %g %g mass=%g hits=none name=%s\n", rods[i].from.x,
            rods[i].from.y, rods[i].to.x, rods[i].to.y, i % 2 ? mass : 1, rods[i].name);
    for (size_t i = 0; i < sizeof hinges / sizeof *hinges; i++)
        say(&text, "hinge %s %g %g\n", hinges[i].bodies, hinges[i].at.x, hinges[i].at.y);
    return scene("world 40 30 gravity=0,-9.81\n%s", text.letters);
}

TEST(a_linkage_that_folds_flat_keeps_its_energy)
{
    static const double cases[][4] = {
        {1, 1, 1, 1}, {0.8, 1.2, 0.75, 3}, {1.2, 0.6, 1.4, 0.3}, {0.9, 0.9, 1.3, 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct drift drift =
            drift_over(peaucellier(cases[i][0], cases[i][1], cases[i][2], cases[i][3]), 5);
        const double fall_of_a_metre = (4 + 3 * cases[i][3]) * G;
        CHECK_AT_MOST(drift.most, 1e-4 * fall_of_a_metre);
        CHECK_AT_MOST(-drift.least, 5e-3 * fall_of_a_metre);
    }
}

TEST(a_crank_and_piston_that_coasts_fast_gains_no_energy)
{
    for (int spin = 300; spin <= 900; spin += 300) {
        phys2d_level *level = scene(
            "world 20 20 gravity=0,0\nball 5 5 radius=1.2 mass=5 spin=%d hits=none name=crank\n"
            "segment 6 5 9 5 mass=1 hits=none name=rod\nball 9 5 radius=0.3 mass=2 hits=none "
            "name=piston\n"
            "hinge crank 5 5\nhinge rod crank 6 5\nhinge piston rod 9 5\nslider piston 1 0",
            spin);
        scene_run(level, 0.5);
        const double energy = scene_stats(level).energy;
        const struct drift drift = drift_over(level, 4);
        CHECK_AT_MOST(drift.most, 2e-4 * energy);
        CHECK_AT_MOST(-drift.least, 1e-3 * energy);
    }
}

/* Each has one way to move, which the blow ends, and much more mass than the body that is struck.
 */
TEST(a_machine_with_no_bounce_stops_dead)
{
    static const char *const machines[] = {
        "segment 10 10 12 10 mass=1 spin=3 velocity=0,3 name=a\nhinge a 10 10\nball 10.2 10.5 "
        "radius=0.2 fixed",
        "segment 10 10 12 10 mass=1 spin=3 velocity=0,3 name=a\nhinge a 10 10\nball 10.5 11 "
        "radius=0.2 fixed\n"
        "ball 12 10 radius=0.2 mass=50 velocity=0,6 name=head\nweld head a",
        "segment 8 10 10 10 mass=1 velocity=3,0 name=a\nsegment 6 10 8 10 mass=30 velocity=3,0 "
        "name=b\n"
        "hinge b a 8 10\nsegment 12 0 12 20",
        "ball 10 10 mass=0.1 velocity=3,0 name=a\nball 8 10 mass=20 velocity=3,0 name=b\nlink b "
        "a\nsegment 12 0 12 20"};
    for (size_t i = 0; i < sizeof machines / sizeof *machines; i++) {
        phys2d_level *level = scene("world 20 20 gravity=0,0\ndefault segment bounce=0 friction=0\n"
                                    "default ball bounce=0 friction=0\n%s",
                                    machines[i]);
        const double energy = scene_stats(level).energy;
        scene_run(level, 2);
        CHECK_AT_MOST(scene_stats(level).energy, 1e-4 * energy);
    }
}

/* The ball b hangs at rest at y = 2.15, and 1,700 grains slump against what holds it. */
static void check_hangs_among_grains(const char *holder, double mass)
{
    phys2d_level *level =
        scene("world 20.2 14 gravity=0,-9.81\n"
              "default ball radius=0.1 mass=0.05 bounce=0.1\n"
              "grid 0.15 0.11 25 20 scatter=0.5\ngrid 6.5 0.11 60 20 scatter=0.5\n"
              "ball 6 2.15 radius=0.35 mass=%g name=b\n%s",
              mass, holder);
    CHECK_NEAR(motion_after(level, 3, "b").position.y, 2.15, 0.01);
}

TEST(a_light_chain_or_rope_holds_a_heavy_load_while_a_large_pile_slumps_against_it)
{
    struct text chain = {0};
    say(&chain, "hinge s0 6 10\nhinge b s19 6 2.5");
    for (int i = 0; i < 20; i++)
        say(&chain, "segment 6 %g 6 %g mass=0.05 name=s%d", 10 - 0.375 * i, 9.625 - 0.375 * i, i);
    for (int i = 1; i < 20; i++)
        say(&chain, "hinge s%d s%d 6 %g", i, i - 1, 10 - 0.375 * i);
    for (int mass = 300; mass < 10000; mass *= 3) {
        check_hangs_among_grains(chain.letters, mass);
        check_hangs_among_grains("rope 6 10 6 2.65 links=40 name=r\nlink r.40 b", mass);
    }
}

TEST(a_crate_that_is_hinged_to_a_light_rope_hangs_still_by_its_weight)
{
    for (int mass = 50; mass < 2000; mass *= 4) {
        phys2d_level *level = scene("world 10 16 gravity=0,-9.81\nrope 5 15 5 11 name=r\n"
                                    "polygon 4.5 10 5.5 10 5.5 11 4.5 11 filled mass=%d name=b\n"
                                    "hinge r.20 b 5 11",
                                    mass);
        scene_run(level, 3);
        for (int tick = 0; tick < 30; tick++)
            CHECK_VEC(motion_after(level, TICK, "b").velocity, 0, 0, 2e-3);
        CHECK_NEAR(scene_motion(level, "b").position.y, 10.5, 5e-3);
    }
}

TEST(a_light_pan_on_a_spring_sinks_by_the_weight_of_a_large_pile)
{
    phys2d_level *level = scene("world 16 16 gravity=0,-9.81\n"
                                "grid 3.3 4.25 40 40 radius=0.04 bounce=0.2 scatter=0.2\n"
                                "chain 3 9 3 4 7 4 7 9 mass=1 name=pan\n"
                                "slider pan 0 1 stiffness=100000 damping=5000");
    const double start = scene_motion(level, "pan").position.y;
    CHECK_NEAR(motion_after(level, 4, "pan").position.y, start - 1601 * G / 100000, 0.005);
}

/* Its middle can hang no lower than in a V, of two halves of 6.5 m across a span of 8 m. A link
 * that contacts jam may be 2% too long. */
TEST(a_light_rope_keeps_its_length_under_a_large_pile)
{
    phys2d_level *level = scene("world 10 12 gravity=0,-9.81\ngrid 3.3 6.6 40 40 radius=0.04\n"
                                "rope 1 7 9 7 length=13 links=30 pin=both name=r");
    for (int second = 0; second < 8; second++)
        CHECK_AT_LEAST(motion_after(level, 1, "r.15").position.y,
                       7 - sqrt(pow(6.5 * 1.02, 2) - 4 * 4));
}

TEST(a_bob_that_is_linked_to_a_light_hinged_ball_keeps_nearly_all_its_energy)
{
    for (int mass = 1; mass <= 100; mass *= 10) {
        const struct drift drift =
            drift_over(scene("world 20 20 gravity=0,-9.81\nball 10 15 radius=0.1 name=a\n"
                             "hinge a 10 15\nball 12 15 radius=0.2 mass=%d name=b\nlink a b",
                             mass),
                       30);
        CHECK_AT_MOST(drift.most - drift.least, 0.015 * mass * G * 2);
    }
}

/* The push acts at the middle of one link, so the knee gets half of it, and each link's weight
 * adds half of its own. */
TEST(a_toggle_that_is_pushed_all_at_once_holds_against_its_stop)
{
    const double angle = 5 * M_PI / 180, across = 0.1 * cos(angle), knee = 0.1 + 0.1 * sin(angle),
                 ram = 0.1 + 2 * across;
    for (int start = 0; start < 2; start++) {
        phys2d_level *level =
            scene("world 0.5 0.3 gravity=0,-9.81\ndefault segment radius=0.002 bounce=0\n"
                  "segment 0.1 0.1 %.9g %.9g mass=0.1 name=a\nsegment %.9g %.9g %.9g 0.1 mass=0.1 "
                  "name=b\n"
                  "hinge a 0.1 0.1\nhinge a b %.9g %.9g\n"
                  "ball %.9g 0.1 radius=0.01 bounce=0 mass=0.2 name=ram\n"
                  "hinge ram b %.9g 0.1 name=pin\nslider ram 1 0\n"
                  "segment %.9g 0.05 %.9g 0.15 friction=0\nat %d push a 0 -100 for=10",
                  0.1 + across, knee, 0.1 + across, knee, ram, 0.1 + across, knee, ram, ram,
                  ram + 0.012, ram + 0.012, start);
        const double thrust = (50 + 0.1 * G) / (2 * sin(angle));
        CHECK_NEAR(motion_after(level, 2, "pin").tension, thrust, 0.01 * thrust);
    }
}

/* The links are those of a bicycle's chain. It goes up from its anchor, round half a polygon about
 * the peg, and down to the weight. */
TEST(a_chain_of_light_hinged_links_over_a_peg_holds_a_weight_still)
{
    enum { STRAIGHT = 15, ROUND = 13, LINKS = 2 * STRAIGHT + ROUND };
    const double pitch = 0.0127, half = M_PI / ROUND / 2, radius = pitch / 2 / sin(half);
    struct text text = {0};
    say(&text, "world 1 1.2 gravity=0,-9.81\nball 0.5 1 radius=%.9g bounce=0 fixed",
        radius * cos(half) - 0.004);
    phys2d_vec last = {0.5 - radius, 1 - STRAIGHT * pitch};
    for (int i = 1; i <= LINKS; i++) {
        const int turned = i < STRAIGHT ? 0 : i > STRAIGHT + ROUND ? ROUND : i - STRAIGHT;
        const phys2d_vec at = {0.5 - radius * cos(2 * half * turned),
                               1 + radius * sin(2 * half * turned) -
                                   abs(i - STRAIGHT - turned) * pitch};
        say(&text, "segment %.9g %.9g %.9g %.9g radius=0.004 mass=0.003 bounce=0 name=k%d", last.x,
            last.y, at.x, at.y, i);
        if (i == 1)
            say(&text, "hinge k1 %.9g %.9g", last.x, last.y);
        else
            say(&text, "hinge k%d k%d %.9g %.9g", i, i - 1, last.x, last.y);
        last = at;
    }
    say(&text, "ball %.9g %.9g radius=0.008 bounce=0 mass=50 name=a\nhinge a k%d %.9g %.9g", last.x,
        last.y, LINKS, last.x, last.y);
    CHECK_NEAR(motion_after(scene("%s", text.letters), 4, "a").position.y, last.y, 0.003);
}

TEST(a_rope_that_is_hinged_to_its_load_bears_half_its_strength_from_the_start)
{
    for (int mass = 10; mass <= 1000; mass *= 10) {
        phys2d_level *level =
            scene("world 20 25 gravity=0,-9.81\nrope 10 20 10 10 name=r strength=%g\n"
                  "ball 10 10 mass=%d name=a\nhinge r.20 a 10 10",
                  2 * (mass + 1) * G, mass);
        CHECK_NEAR(motion_after(level, 1, "a").position.y, 10, 0.01);
    }
}

/* The weld bears 400 N s at once, and the ball brings three times that. */
TEST(a_heavy_ball_breaks_the_weld_of_a_light_block)
{
    phys2d_level *level =
        scene("world 20 20\npolygon 10 10 11 10 11 11 10 11 filled mass=100 name=b\n"
              "weld b strength=100000\nball 9.4 10.5 mass=1000 velocity=1.2,0 name=a");
    CHECK_AT_LEAST(motion_after(level, 1, "b").velocity.x, 0.3);
}
