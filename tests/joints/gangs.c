/* Mechanisms that are built alike are solved side by side, and their patterns are kept. */
#include "step/scratch.h"
#include "support/check.h"
#include "support/random.h"
#include "support/watch.h"

#include <stdio.h>
#include <string.h>

enum { CRANES = 7, PARTS = 5 };

/* It has every kind of joint and of term. The heavier cranes snap their hooks and their ropes. */
static void say_crane(struct text *text, int i, const char *on_limits)
{
    double x = 10 + 20 * i, load = 1 + i;
    say(text, "segment %g 20 %g 20 mass=1 name=c%d.0\n", x, x + 1, i);
    say(text, "ball %g 20 radius=0.2 mass=1 velocity=0,%d name=c%d.1\n", x + 2, i - 3, i);
    say(text, "ball %g 20 radius=0.2 mass=1 name=c%d.2\n", x + 3, i);
    say(text, "ball %g 19 radius=0.2 mass=%g name=c%d.3\n", x + 3, load, i);
    say(text, "ball %g 18 radius=0.2 mass=%g name=c%d.4\n", x + 3, load, i);
    say(text, "hinge c%d.0 %g 20 min=-0.%d max=0.1 speed=1 torque=%d %s\n", i, x, i + 1,
        20 * i + 10, on_limits);
    say(text, "slider c%d.1 c%d.0 1 0 min=-0.1 max=0.1 stiffness=%d %s\n", i, i, 50 * i + 50,
        on_limits);
    say(text, "weld c%d.2 c%d.1\n", i, i);
    say(text, "hinge c%d.3 c%d.2 %g 20 strength=250\n", i, i, x + 3);
    say(text, "link c%d.4 c%d.3 slack strength=150\n", i, i);
}

static phys2d_level *cranes(int first, int end, int widest_lanes, const char *on_limits)
{
    struct text text = {0};
    say(&text, "world 160 30 gravity=0,-9.81 sleep=off\n");
    for (int i = first; i < end; i++)
        say_crane(&text, i, on_limits);
    phys2d_level *level = scene("%s", text.letters);
    phys2d_level_world(level)->widest_lanes = widest_lanes;
    return level;
}

static void check_same_crane(const phys2d_level *a, const phys2d_level *b, int crane)
{
    for (int part = 0; part < PARTS; part++) {
        char name[32];
        (void)snprintf(name, sizeof name, "c%d.%d", crane, part);
        phys2d_motion x = scene_motion(a, name), y = scene_motion(b, name);
        CHECK(memcmp(&x.position, &y.position, sizeof x.position) == 0);
        CHECK(x.angle == y.angle && x.spin == y.spin);
    }
}

/* A strength keeps the limits in the solver. In an impact the rounding would depend on the order of
 * the joints, which are sorted anew when any crane snaps one. */
TEST(a_mechanism_has_the_same_bits_alone_and_among_its_like_with_any_width_of_lanes)
{
    const char *const strong = "strength=1e9";
    phys2d_level *wide = cranes(0, CRANES, 0, strong), *plain = cranes(0, CRANES, 4, strong);
    const phys2d_world *world = phys2d_level_world(wide);
    size_t joints = world->joints.count;
    scene_run(wide, TICK);
    CHECK(world->scratch->solver.mechanisms.gangs.count < CRANES);
    scene_run(wide, 1 - TICK);
    scene_run(plain, 1);
    CHECK(world->joints.count < joints && world->joints.count > joints - 2 * CRANES);
    for (int i = 0; i < CRANES; i++) {
        phys2d_level *alone = cranes(i, i + 1, 0, strong);
        scene_run(alone, 1);
        check_same_crane(alone, wide, i);
        check_same_crane(alone, plain, i);
    }
}

TEST(mechanisms_that_strike_their_limits_have_the_same_bits_with_any_width_of_lanes)
{
    phys2d_level *wide = cranes(0, CRANES, 0, ""), *plain = cranes(0, CRANES, 4, "");
    scene_run(wide, 1);
    scene_run(plain, 1);
    for (int i = 0; i < CRANES; i++)
        check_same_crane(wide, plain, i);
}

TEST(chains_that_are_built_alike_have_one_pattern_however_they_lie)
{
    struct text text = {0};
    say(&text, "world 100 20\n");
    for (int i = 0; i < 4; i++) {
        double dx = i % 2 ? 1 : -1, dy = i / 2 ? 1 : -1;
        for (int k = 0; k < 5; k++) {
            double x = 10 + 20 * i + k * dx, y = 10 + k * dy;
            say(&text, "segment %g %g %g %g mass=1 name=r%d.%d\n", x, y, x + dx, y + dy, i, k);
            if (k > 0)
                say(&text, "hinge r%d.%d r%d.%d %g %g\n", i, k, i, k - 1, x, y);
        }
    }
    phys2d_level *level = scene("%s", text.letters);
    scene_run(level, TICK);
    const struct p2_mechanisms *mechanisms = &phys2d_level_world(level)->scratch->solver.mechanisms;
    CHECK_EQUAL(mechanisms->all.count, 4);
    CHECK_EQUAL(mechanisms->all.at[3].pattern, mechanisms->all.at[0].pattern);
}
