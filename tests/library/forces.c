/* Torques, forces at a point, changed settings, user data, normals and lasting contacts. */
#include "support/check.h"
#include "support/watch.h"

#include <math.h>

/* A square of side 2 and 6 kg has I = 4. */
#define PLATE "polygon 4 4 6 4 6 6 4 6 filled mass=6 name=a "

static phys2d_motion after_torque(phys2d_level *level, double torque)
{
    for (int tick = 0; tick < 60; tick++) {
        CHECK_OK(phys2d_body_torque(phys2d_level_world(level), scene_id(level, "a"), torque));
        scene_run(level, TICK);
    }
    return scene_motion(level, "a");
}

TEST(a_torque_turns_a_body_by_its_inertia_for_one_tick)
{
    phys2d_level *level = scene("world 10 10\n" PLATE);
    CHECK_NEAR(after_torque(level, 8).angle, 1, 1e-12);
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "a").spin, 2, 1e-12);
    CHECK_NEAR(after_torque(scene("world 10 10\n" PLATE "pivot=4,5"), 5).spin, 5.0 / (4 + 6), 1e-5);
}

TEST(a_torque_rolls_a_ball_along_the_ground)
{
    phys2d_level *level = scene("world 20 9 gravity=0,-9.81\nball 3 0.5 name=a");
    CHECK_NEAR(after_torque(level, -0.75).velocity.x, 0.75 / 0.5 / 1.5, 1e-4);
}

/* The floor's friction acts on a disc at two thirds of its radius. */
TEST(a_torque_must_outdo_the_floor)
{
    const char *text = "world 9 9 floor=1\nball 3 3 name=a";
    double grip = 0.3 * G / 3;
    CHECK_EQUAL(after_torque(scene("%s", text), 0.9 * grip).spin, 0);
    CHECK_NEAR(after_torque(scene("%s", text), grip + 1).spin, 8, 1e-9);
}

TEST(an_impulse_and_a_force_at_a_point_move_and_turn_a_body)
{
    phys2d_level *level = scene("world 10 10\n" PLATE "\nball 8 8 name=b\nball 2 8 knot name=knot");
    phys2d_world *world = phys2d_level_world(level);
    phys2d_vec up = {0, 12}, corner = {6, 4};
    CHECK_OK(phys2d_body_kick_at(world, scene_id(level, "a"), up, corner));
    CHECK_OK(phys2d_body_push_at(world, scene_id(level, "b"), up, corner));
    CHECK_OK(phys2d_body_kick_at(world, scene_id(level, "knot"), up, corner));
    CHECK_EQUAL(phys2d_body_torque(world, scene_id(level, "knot"), 1), PHYS2D_ERR_KIND);
    CHECK_EQUAL(phys2d_body_torque(world, scene_id(level, "b"), NAN), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_body_push_at(world, scene_id(level, "b"), up, (phys2d_vec){NAN, 0}),
                PHYS2D_ERR_RANGE);
    scene_run(level, 2 * TICK);
    CHECK_NEAR(scene_motion(level, "a").velocity.y, 2, 1e-12);
    CHECK_NEAR(scene_motion(level, "a").spin, 3, 1e-12);
    CHECK_NEAR(scene_motion(level, "b").velocity.y, 12 * TICK, 1e-12);
    CHECK_NEAR(scene_motion(level, "b").spin, -2 * 12 * 8 * TICK, 1e-12);
    CHECK_EQUAL(scene_motion(level, "knot").spin, 0);
}

TEST(new_settings_wake_a_sleeper_and_reach_the_walls)
{
    phys2d_level *level = scene("world 9 5 gravity=0,-9.81\nball 3 0.5 bounce=1 name=a");
    phys2d_world *world = phys2d_level_world(level);
    phys2d_settings settings = phys2d_settings_of(1, 1);
    scene_run(level, 2);
    CHECK_EQUAL(phys2d_world_awake(world), 0);
    settings.gravity.y = 2;
    settings.bounce = 2;
    CHECK_EQUAL(phys2d_world_set(world, &settings), PHYS2D_ERR_RANGE);
    settings.bounce = 0.5;
    CHECK_OK(phys2d_world_set(world, &settings));
    scene_run(level, 2.5);
    CHECK_NEAR(scene_motion(level, "a").velocity.y, -0.5 * 4 + 2 * 0.5, 1e-3);
    CHECK_OK(phys2d_world_settings(world, &settings));
    CHECK_EQUAL(settings.size.x, 9);
}

TEST(user_data_is_kept_and_copied_and_wakes_nothing)
{
    phys2d_level *level = scene("world 9 9\nball 3 3 name=a");
    phys2d_world *world = phys2d_level_world(level), *copy = NULL;
    phys2d_body body = PHYS2D_INIT(phys2d_body), read = body;
    scene_run(level, 1);
    CHECK_OK(phys2d_body_get(world, scene_id(level, "a"), &body));
    body.user_data = level;
    CHECK_OK(phys2d_body_set(world, scene_id(level, "a"), &body));
    CHECK_EQUAL(phys2d_world_awake(world), 0);
    CHECK_OK(phys2d_world_copy(world, &copy));
    CHECK_OK(phys2d_body_get(copy, scene_id(level, "a"), &read));
    phys2d_world_destroy(copy);
    CHECK(read.user_data == level);
}

/* Each other body presents the normal 0.8,0.6 to the ball, which starts 5 m along it. */
TEST(an_impacts_normal_runs_from_a_to_b)
{
    static const char *const others[] = {"ball 5 5 friction=0",
                                         "ball 5 5",
                                         "ball 5 5 fixed",
                                         "segment 2 9 8 1",
                                         "segment 2 9 8 1 mass=1",
                                         "segment 2 9 8 1 velocity=0.6,-0.8",
                                         "ball 2 9 fixed name=p\nball 8 1 fixed name=q\nlink p q"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        phys2d_level *level =
            scene("world 20 20 walls=off\nball 9 8 velocity=-4,-3 name=a\n%s", others[i]);
        phys2d_event event = PHYS2D_INIT(phys2d_event);
        for (int tick = 0; tick < 60 && phys2d_event_get(phys2d_level_world(level), 0, &event);
             tick++)
            scene_run(level, TICK);
        double sign = event.b.bits == scene_id(level, "a").bits ? 1 : -1;
        CHECK_NEAR(sign * event.normal.x, 0.8, 1e-9);
        CHECK_NEAR(sign * event.normal.y, 0.6, 1e-9);
    }
}

struct total {
    phys2d_id body;
    phys2d_vec force, point;
    int count;
};

static bool add_contact(void *context, const phys2d_contact *contact)
{
    struct total *total = context;
    int sign = (contact->b.bits == total->body.bits) - (contact->a.bits == total->body.bits);
    total->force.x += sign * contact->force.x;
    total->force.y += sign * contact->force.y;
    total->count += sign != 0;
    total->point = sign ? contact->point : total->point;
    return true;
}

static struct total contacts_of(const phys2d_level *level, const char *name)
{
    struct total total = {.body = scene_id(level, name)};
    CHECK_OK(phys2d_world_contacts(phys2d_level_world(level), add_contact, &total));
    return total;
}

TEST(the_contacts_of_a_body_at_rest_balance_its_weight_friction_included)
{
    phys2d_level *level = scene("world 20 9 gravity=1,-9\ndefault polygon filled bounce=0\n"
                                "polygon 3 0 7 0 7 1 3 1 mass=2 name=slab\n"
                                "polygon 4 1 6 1 6 2 4 2 mass=3 name=box\n"
                                "chain 11 5 15 2 19 5\nball 15 2.625 mass=4 name=ball");
    scene_run(level, 5);
    static const char *const names[] = {"slab", "box", "ball"};
    for (int i = 0; i < 3; i++) {
        struct total total = contacts_of(level, names[i]);
        CHECK_EQUAL(total.count, i == 1 ? 1 : 2);
        CHECK_NEAR(total.force.x, -(2 + i), 0.02);
        CHECK_NEAR(total.force.y, 9 * (2 + i), 0.02);
    }
    CHECK_NEAR(contacts_of(level, "ball").point.y, 2.625 - 0.4, 1e-3);
    CHECK_OK(phys2d_level_act(level, "remove ball", NULL, NULL, NULL));
    CHECK_OK(phys2d_level_act(level, "ball 9 7 name=late", NULL, NULL, NULL));
    CHECK_EQUAL(contacts_of(level, "late").count, 0);
}
