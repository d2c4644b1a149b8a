/* Joints as statements and as records: refusing, saving, copying, ordering and removing them. */
#include "helpers.h"

#include <math.h>

#define BODIES "world 20 20 gravity=0,-9.81\nball 5 5 name=a\nsegment 7 5 9 5 mass=1 name=b\n"

static const char *const MACHINE[] = {
    "ball 5 5 radius=1.2 name=crank",
    "segment 6 5 9 5 mass=1 name=rod",
    "polygon -1 -1 1 -1 1 1 -1 1 angle=0.3 shift=9,5 mass=2 name=piston",
    "ball 9 8 name=hat",
    "ball 12 9 name=bob",
    "hinge crank 5 5 speed=3 torque=500 name=motor",
    "hinge rod crank 6 5 damping=0.1 name=pin",
    "hinge piston rod 9 5 min=-2 max=2 name=wrist",
    "slider piston 2 0 min=-3 stiffness=5 name=rail",
    "weld hat piston strength=1e5 name=seam",
    "link hat bob from=9,8.4 length=4 slack name=leash",
    "link top bob length=0 stiffness=1 name=spring"};
enum { LINES = sizeof MACHINE / sizeof *MACHINE };

/* A stride that shares no factor with the count of lines takes each once. */
static phys2d_level *machine(size_t stride)
{
    const char *text = "world 20 20 gravity=0,-9.81";
    for (size_t i = 0; i < LINES; i++)
        text = text_of("%s\n%s", text, MACHINE[i * stride % LINES]);
    return scene("%s", text);
}

static uint64_t hash_of(const phys2d_level *level)
{
    return phys2d_world_hash(phys2d_level_world(level));
}

TEST(a_machine_has_the_same_bits_for_any_order_of_lines_and_in_a_copy)
{
    phys2d_level *first = machine(1), *second = machine(5);
    scene_run(first, 1);
    phys2d_world *copy = NULL;
    CHECK_OK(phys2d_world_copy(phys2d_level_world(first), &copy));
    for (int i = 0; i < 120; i++)
        CHECK_OK(phys2d_world_step(copy));
    scene_run(first, 2);
    scene_run(second, 3);
    CHECK(hash_of(first) == hash_of(second) && hash_of(first) == phys2d_world_hash(copy));
    phys2d_world_destroy(copy);
}

/* It ends before the piston jams against the crank. How far that contact is squeezed depends on the
 * substeps, and a saved level does not keep the loads that chose them. */
TEST(a_saved_machine_saves_alike_and_runs_on_as_it_would_have)
{
    phys2d_level *level = machine(1);
    scene_run(level, 0.2);
    const char *text = saved(level);
    phys2d_level *again = scene("%s", text);
    CHECK_TEXT(saved(again), text);
    scene_run(level, 0.5);
    scene_run(again, 0.5);
    CHECK_NEAR(measured(again, "motor", "angle"), measured(level, "motor", "angle"), 1e-5);
    CHECK_NEAR(measured(again, "rail", "travel"), scene_motion(level, "piston").position.x - 9,
               1e-5);
    CHECK_NEAR(measured(again, "bob", "y"), measured(level, "bob", "y"), 1e-3);
}

TEST(a_new_joint_is_saved_as_it_was_written)
{
    static const char *const lines[] = {"hinge a 5 5 name=j min=0 speed=2 torque=3\n",
                                        "slider a b 3 4 name=j max=0 force=2\n",
                                        "weld b name=j strength=4\n"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        CHECK_CONTAINS(saved(scene(BODIES "%s", lines[i])), lines[i]);
}

TEST(a_bad_joint_is_refused_with_its_place_and_cause)
{
    static const char *const cases[][2] = {
        {"hinge a", "4:8: hinge takes 2 numbers"},
        {"hinge 5 5", "4:7: hinge needs a body's name"},
        {"hinge a bb 5 5", "4:9: no body has the name \"bb\""},
        {"hinge a a 5 5", "4:9: a hinge cannot join \"a\" to itself"},
        {"hinge top left 5 5", "4:7: this hinge holds nothing that can move"},
        {"arc 5 5 1\nhinge arc1 5 5", "\"arc1\" can have no mass, so join a body that has one"},
        {"hinge top 5 5", "\"top\" can have no mass"},
        {"hinge a 5 5 min=2 max=1", "4:13: min is above max"},
        {"hinge a 5 5 force=2", "4:13: \"force\" is not an option of hinge"},
        {"slider a 0 0", "4:10: a slider needs a direction"},
        {"weld a name=w\nweld b w",
         "5:8: a weld joins solid balls and outlines, and \"w\" is a weld"},
        {"link a b length=0", "4:10: only a spring can have a length of 0"},
        {"weld a name=w\nat 1 kick w 1 0", "5:11: kick cannot act on \"w\", which is a joint"},
        {"weld a name=w\nat 1 set w speed=1", "5:12: \"speed\" is not an option of \"w\""},
        {"hinge a 5 5 name=h\nat 1 set h min=2 max=1", "5:12: \"min\" cannot apply"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        CHECK_CONTAINS(errors_in(text_in(text_of(BODIES "%s", cases[i][0]))), cases[i][1]);
}

TEST(set_changes_a_joint_and_none_takes_a_limit_away)
{
    phys2d_level *level = scene(BODIES "slider a 1 0 max=1 speed=2 force=1e4 name=s\n"
                                       "at 1 set s max=none speed=3");
    scene_run(level, 2);
    CHECK_NEAR(measured(level, "s", "travel"), 1 + 3, 0.01);
}

TEST(a_joint_goes_with_either_body_and_an_action_or_a_rule_can_add_one)
{
    phys2d_level *level =
        scene(BODIES "hinge a b 6 5 name=h\nat 0.2 remove b\nat 0.5 weld a name=w\n"
                     "ball 15 5 name=c\nsegment 14 3 16 3 name=shelf\n"
                     "on hit shelf do weld it\n"
                     "ball 12 5 name=d\nball 12 2 sink\nslider d 0 1 name=s");
    scene_run(level, 2);
    CHECK(!has_body(level, "h") && !has_body(level, "s") && has_body(level, "w"));
    CHECK_NEAR(measured(level, "a", "y"), 5 - 9.81 / 8, 1e-3);
    CHECK_NEAR(measured(level, "c", "speed"), 0, 1e-6);
    CHECK_NEAR(measured(level, "c", "y"), 3.55, 0.1);
}

TEST(a_wheel_may_lie_within_the_filled_body_that_it_is_hinged_to)
{
    phys2d_level *level = scene("world 9 9\npolygon 2 2 6 2 6 6 2 6 filled mass=1 name=case\n"
                                "ball 4 4 spin=3 name=wheel\nhinge wheel case 4 4");
    scene_run(level, 1);
    CHECK_NEAR(measured(level, "wheel", "angle"), 3, 1e-9);
    CHECK_NEAR(measured(level, "case", "speed"), 0, 1e-9);
}

TEST(the_two_bodies_of_a_joint_do_not_count_as_crossing_while_it_lasts)
{
    for (int gone = 0; gone < 3; gone++) {
        phys2d_level *level =
            scene("world 9 9\nsegment 1 4 7 4 mass=1 name=bar\n"
                  "segment 2 3 2 5 mass=1 name=r0\nsegment 4 3 4 5 mass=1 name=r1\n"
                  "segment 6 3 6 5 mass=1 name=r2\n"
                  "hinge bar r0 2 4 name=j0\nweld r1 bar name=j1\nweld bar r2 name=j2");
        for (int i = 0; i < 3; i++) {
            CHECK_EQUAL(scene_stats(level).crossings, i);
            CHECK_TEXT(act(level, text_of("remove j%d", (gone + i) % 3)), "");
        }
    }
}

TEST(the_library_makes_joints_and_refuses_bad_ones)
{
    phys2d_level *level = scene(BODIES);
    phys2d_world *world = phys2d_level_world(level);
    phys2d_body hinge = phys2d_body_of(PHYS2D_HINGE), slider = phys2d_body_of(PHYS2D_SLIDER);
    CHECK_EQUAL(phys2d_body_add(world, &hinge, NULL), PHYS2D_ERR_ID);
    hinge.a = scene_id(level, "top");
    CHECK_EQUAL(phys2d_body_add(world, &hinge, NULL), PHYS2D_ERR_KIND);
    hinge.a = slider.a = scene_id(level, "a");
    CHECK_EQUAL(phys2d_body_add(world, &slider, NULL), PHYS2D_ERR_RANGE);
    hinge.min = NAN;
    CHECK_EQUAL(phys2d_body_add(world, &hinge, NULL), PHYS2D_ERR_RANGE);

    phys2d_id id = {0};
    hinge.min = -INFINITY;
    hinge.position = (phys2d_vec){5, 5};
    CHECK_OK(phys2d_body_add(world, &hinge, &id));
    CHECK_EQUAL(phys2d_body_kick(world, id, (phys2d_vec){1, 0}), PHYS2D_ERR_KIND);
    CHECK_OK(phys2d_body_get(world, id, &hinge));
    CHECK_TEXT(hinge.name, "hinge1");
    hinge.speed = 100;
    hinge.max_torque = 1;
    CHECK_OK(phys2d_body_set(world, id, &hinge));
    scene_run(level, 1);
    CHECK_NEAR(scene_motion(level, "hinge1").spin, 1 / 0.125, 1e-4);
    CHECK_OK(phys2d_body_remove(world, id));
    scene_run(level, 0.5);
    CHECK_NEAR(measured(level, "a", "vy"), -9.81 / 2, 1e-5);
}

TEST(amending_a_joint_finds_its_numbers_with_one_name_or_two)
{
    phys2d_text result = {0};
    CHECK_OK(phys2d_text_amend(text_in("hinge a 5 5 min=0\n"), 1, "6 7 min=1", &result));
    CHECK_TEXT(kept(result), "hinge a 6 7 min=1\n");
    CHECK_OK(phys2d_text_amend(text_in("hinge a b 5 5\n"), 1, "6 7", &result));
    CHECK_TEXT(kept(result), "hinge a b 6 7\n");
}
