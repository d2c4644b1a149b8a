/* The action "set", and the call behind it. */
#include "helpers.h"

#include <math.h>

TEST(a_ball_collides_with_the_radius_mass_and_bounce_that_were_set)
{
    phys2d_level *level = scene("world 40 9\nball 5 5 velocity=4,0 bounce=1 name=a\n"
                                "ball 12 5 name=b\nat 0.5 set b radius=2.5 mass=3 bounce=1");
    scene_run(level, 2);
    CHECK_NEAR(scene_motion(level, "a").velocity.x, -2, 1e-9);
    CHECK_NEAR(scene_motion(level, "b").position.x, 14, 1e-9);
}

TEST(set_starts_a_motor_and_stops_it)
{
    phys2d_level *level = scene("world 9 9\nsegment 2 5 6 5 pivot=2,5 name=arm\n"
                                "at 1 set arm spin=2\nat 1.5 set arm spin=0");
    scene_run(level, 3);
    CHECK_NEAR(scene_motion(level, "arm").angle, 1, 1e-12);
    CHECK_NEAR(scene_motion(level, "arm").position.y, 5 + 2 * sin(1), 1e-9);
    CHECK(!scene_motion(level, "arm").can_move);
}

TEST(a_ball_that_sleeps_on_an_outline_falls_when_that_is_turned_away)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-10\nsegment 2 5 6 5 pivot=2,5 name=door\n"
                                "ball 5 5.5 name=a\nat 3 set door angle=-1.57");
    scene_run(level, 3.5);
    CHECK_NEAR(scene_motion(level, "a").velocity.y, -5, 0.01);
}

TEST(a_spring_settles_at_its_new_length)
{
    phys2d_level *level =
        scene("world 20 9\nball 2 5 fixed name=hook\nball 5 5 name=a\n"
              "link hook a stiffness=100 damping=20 name=spring\nat 2 set spring length=7");
    scene_run(level, 6);
    CHECK_NEAR(scene_motion(level, "a").position.x, 9, 0.01);
}

TEST(an_outlines_inertia_follows_its_mass)
{
    phys2d_level *level = scene("world 9 9\nsegment 2 5 5 5 mass=1 name=rod\nat 0 set rod mass=4\n"
                                "at 0 kick rod 0 2");
    scene_run(level, 0.5);
    CHECK_NEAR(scene_motion(level, "rod").inertia, 4 * 9 / 12.0, 1e-12);
    CHECK_NEAR(scene_motion(level, "rod").velocity.y, 0.5, 1e-12);
}

TEST(set_reaches_the_members_of_a_group_that_can_take_it_and_none_is_saved)
{
    const char *text = saved(scene("world 9 9\nrope 1 5 4 5 links=2 strength=9 name=r\n"
                                   "at 1 set r strength=none color=red\nat 1 set r friction=2"));
    phys2d_level *level = scene("%s", text);
    scene_run(level, 1.5);
    CHECK_EQUAL(body_named(level, "r.1-2").strength, 0);
    CHECK_EQUAL(body_named(level, "r.1-2").color, PHYS2D_RED);
    CHECK_EQUAL(body_named(level, "r.1").color, PHYS2D_NO_COLOR);
    CHECK_EQUAL(body_named(level, "r.1").friction, 2);
}

TEST(a_new_colour_leaves_a_sleeping_world_asleep)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-10\nball 5 0.5 name=a");
    scene_run(level, 3);
    CHECK_TEXT(act(level, "set a color=blue"), "");
    CHECK_OK(phys2d_level_step(level));
    CHECK_EQUAL(body_named(level, "a").color, PHYS2D_BLUE);
    CHECK_EQUAL(scene_stats(level).awake, 0);
}

TEST(a_change_that_is_refused_changes_nothing)
{
    phys2d_level *level = scene("world 9 9\nsegment 2 5 6 5 name=shelf");
    phys2d_world *world = phys2d_level_world(level);
    phys2d_id id = scene_id(level, "shelf");
    phys2d_body body = body_named(level, "shelf"), wall = body_named(level, "left");
    body.color = PHYS2D_RED;
    body.mass = 1;
    CHECK_EQUAL(phys2d_body_set(world, id, &body), PHYS2D_ERR_KIND);
    body.mass = 0;
    body.bounce = NAN;
    CHECK_EQUAL(phys2d_body_set(world, id, &body), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_body_set(world, id, NULL), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_body_set(world, (phys2d_id){0}, &body), PHYS2D_ERR_ID);
    CHECK_EQUAL(phys2d_body_set(world, scene_id(level, "left"), &wall), PHYS2D_ERR_KIND);
    CHECK_EQUAL(body_named(level, "shelf").color, PHYS2D_NO_COLOR);
}
