/* The shipped machines do what they say they do. */
#include "support/check.h"
#include "support/shell.h"
#include "support/watch.h"

#include <math.h>

static double elbows_apart(const phys2d_level *level)
{
    return fabs(scene_motion(level, "elbow").angle - scene_motion(level, "twin-elbow").angle);
}

TEST(the_double_pendulums_swing_as_one_at_first_then_part_and_keep_their_energy)
{
    phys2d_level *level = scene("%s", read_file("levels/double-pendulum.txt"));
    double before = scene_stats(level).energy, most = 0;
    scene_run(level, 2);
    CHECK_AT_MOST(elbows_apart(level), 0.1);
    for (int i = 0; i < 30; i++) {
        scene_run(level, 1);
        most = fmax(most, elbows_apart(level));
    }
    CHECK_AT_LEAST(most, 3);
    CHECK_NEAR(scene_stats(level).energy, before, 0.1);
}

TEST(the_engine_runs_by_itself_stalls_under_the_brake_and_starts_again)
{
    phys2d_level *level =
        scene("%sat 30 press down\nat 40 release down\nat 45 press up\nat 47 release up",
              read_file("levels/engine.txt"));
    scene_run(level, 30);
    CHECK_BETWEEN(scene_motion(level, "shaft").spin, -9, -3);
    scene_run(level, 9);
    CHECK_NEAR(scene_motion(level, "shaft").spin, 0, 1e-3);
    scene_run(level, 30);
    CHECK_BETWEEN(scene_motion(level, "shaft").spin, -9, -3);
}

TEST(the_ragdoll_falls_down_the_stairs_within_its_limits_and_comes_to_rest)
{
    phys2d_level *level = scene("%s", read_file("levels/ragdoll.txt"));
    for (int i = 0; i < 600; i++) {
        scene_run(level, 2 * TICK);
        for (struct visit visit = {0}; next_body(level, &visit);)
            if (visit.body.kind == PHYS2D_HINGE)
                CHECK_BETWEEN(visit.body.angle, visit.body.min - 0.01, visit.body.max + 0.01);
    }
    CHECK_AT_MOST(scene_motion(level, "trunk").position.y, 3);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}
