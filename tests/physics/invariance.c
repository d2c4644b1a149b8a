/* What must not change an outcome: a seam, a point on a straight edge, the moment in a tick, or the
 * frame of reference. */
#include "support/probe.h"

#define ROOM "world 20 10 gravity=0,-9.81\n"

/* It falls 1 m. Friction takes 0.4 times the normal impulse, and the floor keeps it level. */
TEST(a_rough_box_that_lands_flat_leaves_level_whatever_seams_it_or_the_floor_has)
{
    static const char *const scenes[][2] = {
        {"", ""}, {"7 1", ""}, {"", "5.3 2"}, {"6.6 1", "5.8 2"}};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        phys2d_level *level = scene(ROOM "chain 0 1 %s 20 1\npolygon 5 2 %s 6 2 6 2.5 5 2.5 filled "
                                         "mass=1 bounce=0.6 friction=0.4 velocity=3,0 name=a",
                                    scenes[i][0], scenes[i][1]);
        const phys2d_motion box = motion_after(level, 0.5, "a");
        CHECK_NEAR(box.velocity.x, 3 - 0.4 * 1.6 * sqrt(2 * G), 1e-3);
        CHECK_NEAR(box.spin, 0, 1e-6);
    }
}

TEST(a_smooth_box_that_lands_slightly_tilted_on_seams_is_not_pushed_sideways)
{
    for (int i = 1; i <= 10; i++) {
        phys2d_level *level = scene(ROOM "chain 0 1 2.5 1 2.75 1 3 1 3.25 1 3.5 1 20 1\n"
                                         "polygon 2.4 3 3.6 3 3.6 3.8 2.4 3.8 mass=7 bounce=0.3 "
                                         "friction=0 angle=%g name=a",
                                    1e-4 * i);
        CHECK_NEAR(motion_after(level, 0.7, "a").velocity.x, 0, 1e-4);
    }
}

TEST(a_row_of_boxes_passes_on_a_blow_though_one_stands_on_a_seam)
{
    for (int i = 0; i < 10; i++) {
        phys2d_level *level =
            scene(ROOM "chain 0 1 %g 1 20 1\ndefault polygon radius=0.05 mass=1 friction=0\n"
                       "polygon 5.05 1.05 5.95 1.05 5.95 1.45 5.05 1.45 velocity=3.3,0\n"
                       "polygon 7.05 1.05 7.95 1.05 7.95 1.45 7.05 1.45\n"
                       "polygon 8.05 1.05 8.95 1.05 8.95 1.45 8.05 1.45\n"
                       "polygon 9.05 1.05 9.95 1.05 9.95 1.45 9.05 1.45 name=last",
                  7.1 + 0.3 * i);
        CHECK_VEC(motion_after(level, 0.5, "last").velocity, 3.3, 0, 0.01);
    }
}

/* Friction tilts the first box a little as it slides, and it strikes at 0.29 s. */
TEST(boxes_that_meet_face_to_face_do_not_turn_though_their_faces_have_two_edges)
{
    phys2d_level *level =
        scene(ROOM "default polygon filled radius=0.05 mass=1 friction=0.2\n"
                   "polygon 2.55 0.05 3.45 0.05 3.45 0.17 3.45 0.45 2.55 0.45 velocity=3.72,0\n"
                   "polygon 4.55 0.05 5.45 0.05 5.45 0.45 4.55 0.45 4.55 0.33 name=b");
    const double speed = sqrt(3.72 * 3.72 - 2 * 0.2 * G), time = (3.72 - speed) / (0.2 * G);
    const phys2d_motion struck = motion_after(level, 0.4, "b");
    CHECK_VEC(struck.velocity, speed - 0.2 * G * (0.4 - time), 0, 0.01);
    CHECK_NEAR(struck.angle, 0, 1e-3);
}

/* The ball hands its 1 m/s to the block. */
TEST(a_struck_block_slides_as_far_as_friction_lets_it_whenever_in_a_tick_it_is_struck)
{
    for (int i = 0; i < 10; i++) {
        phys2d_level *level =
            scene(ROOM "polygon 5.05 0.05 5.95 0.05 5.95 0.45 5.05 0.45 filled radius=0.05 mass=1 "
                       "friction=0.8 name=block\n"
                       "ball %g 0.25 radius=0.25 bounce=1 friction=0 velocity=1,0",
                  4.649 - 0.0017 * i);
        CHECK_NEAR(motion_after(level, 1, "block").position.x, 5.5 + 1 / (2 * 0.8 * G), 0.002);
    }
}

TEST(a_rolling_ball_jumps_a_step_alike_in_a_lift_that_rises_or_sinks)
{
    phys2d_motion still = {0};
    for (int i = 0; i < 3; i++) {
        const double lift = i == 0 ? 0 : i == 1 ? 3 : -3;
        phys2d_level *level =
            scene("world 20 100 gravity=0,-9.81\nchain 0 90 7 90 7 90.1 20 90.1 velocity=0,%g\n"
                  "ball 4.99 90.5 friction=0.8 bounce=0.4 velocity=3,%g spin=-6 name=a",
                  lift, lift);
        const phys2d_motion ball = motion_after(level, 0.7, "a");
        still = i == 0 ? ball : still;
        CHECK_VEC(ball.velocity, still.velocity.x, still.velocity.y + lift, 1e-3);
    }
}

/* It reaches the corner at the very end of the 30th tick. */
TEST(a_rough_ball_shot_into_a_moving_corner_comes_straight_back)
{
    for (int i = 0; i < 10; i++) {
        const double x = -0.7 * i, y = 2 - i;
        phys2d_level *level = scene("world 100 100\nchain 45 50 50 50 50 55 velocity=%g,%g\n"
                                    "ball 48 52 velocity=%g,%g name=a",
                                    x, y, x + 3, y - 3);
        const phys2d_motion ball = motion_after(level, 1, "a");
        CHECK_NEAR(ball.velocity.x - x, y - ball.velocity.y, 1e-9);
        CHECK_NEAR(ball.spin, 0, 1e-9);
    }
}

/* The two are sunk a little and part slowly, as in a saved moment. */
TEST(a_sharp_box_that_is_read_while_it_slides_on_another_slides_on)
{
    phys2d_level *level =
        scene(ROOM "default polygon filled mass=1 bounce=0.2 friction=0.5\n"
                   "polygon 5 0 6 0 6 0.5 5 0.5 velocity=0,0.0007 shift=0,0.000123\n"
                   "polygon 5 0.5 6 0.5 6 1 5 1 velocity=1.67,0.00206 shift=0.245,0.000418 name=a");
    CHECK_NEAR(motion_after(level, 0.05, "a").velocity.x, 1.67 - 0.25 * G * 0.05, 0.01);
    CHECK_EQUAL(scene_counters(level).impact_zones, 0);
}

/* The ball has half the cart's mass. */
TEST(a_ball_that_slides_in_a_free_cart_bounces_off_its_end)
{
    for (int speed = 1; speed <= 3; speed++) {
        phys2d_level *level =
            scene(ROOM "chain 9 1 9 0.05 11 0.05 11 1 mass=2 friction=0 name=cart\n"
                       "ball 10 0.3 radius=0.2 bounce=0.8 friction=0 velocity=%d,0 name=a",
                  speed);
        CHECK_NEAR(motion_after(level, 1.0 / speed, "a").velocity.x, speed * (1 - 1.8 * 2 / 3),
                   2e-3);
        CHECK_NEAR(scene_motion(level, "cart").velocity.x, speed * 1.8 / 3, 2e-3);
    }
}
