/* Fixed edges that lie on each other: just one of them acts, and no hole opens. */
#include "support/check.h"
#include "support/probe.h"
#include "support/watch.h"

#include <phys2d/query.h>

#define ROOM "world 16 9 gravity=0,-9.81\n"

/* A disc that a belt has brought to rolling has a third of its speed. */
TEST(a_belt_that_lies_on_a_floor_carries_a_ball)
{
    static const char *const floors[] = {"", "segment -5 0 25 0", "chain 16 0 7 0 0 0"};
    for (size_t i = 0; i < 6; i++) {
        const bool back = i >= 3;
        phys2d_level *level = scene(ROOM "%s\nsegment %s belt=2\nball 6 0.5 name=b", floors[i % 3],
                                    back ? "9 0 3 0" : "3 0 9 0");
        CHECK_NEAR(motion_after(level, 1, "b").velocity.x, back ? -2.0 / 3 : 2.0 / 3, 1e-4);
    }
}

/* It stops after v² / 2µg of floor, and the 4 m of ice. While it lies on both, statics does not say
 * which bears how much, so that is uncertain by its own length. */
TEST(a_box_slides_over_a_patch_of_ice_on_the_floor_without_loss)
{
    phys2d_level *level =
        scene(ROOM "segment 2 0 6 0 friction=0\n"
                   "polygon 1.1 0 1.3 0 1.3 0.01 1.1 0.01 filled mass=1 bounce=0 friction=0.2 "
                   "velocity=3,0 name=b");
    CHECK_NEAR(motion_after(level, 6, "b").position.x, 1.2 + 4 + 9 / (2 * 0.2 * G), 0.2);
}

TEST(an_impact_is_with_the_patch_within_its_ends_and_with_the_slope_beyond_them)
{
    for (int x = 1; x < 12; x += 2) {
        phys2d_level *level = scene("world 12 9\nsegment 0 4 12 0 name=slope\n"
                                    "segment 8.1 1.3 3.9 2.7 name=patch\n"
                                    "ball %d 7 radius=0.1 velocity=0,-10",
                                    x);
        CHECK_TEXT(await_event(level, PHYS2D_IMPACT, 1).b_name, x > 4 && x < 8 ? "patch" : "slope");
    }
}

TEST(the_floor_is_whole_again_once_a_patch_is_removed_and_for_what_the_patch_does_not_hit)
{
    static const char *const patches[] = {"name=p\nat 1 remove p", "layer=2 hits=2"};
    for (size_t i = 0; i < 2; i++) {
        phys2d_level *level = scene(ROOM "ball 8 0.5 name=b\nsegment 6 0 10 0 %s", patches[i]);
        CHECK_NEAR(motion_after(level, 3, "b").position.y, 0.5, 1e-3);
    }
}

TEST(a_body_that_is_jointed_to_a_base_still_meets_the_floor_under_it)
{
    static const char *const times[] = {"", "at 0.1"};
    for (size_t i = 0; i < 2; i++) {
        phys2d_level *level =
            scene(ROOM "segment 4 0 6 0 name=base\nball 5 3 bounce=0 name=b\n%s slider b base 0 1",
                  times[i]);
        CHECK_NEAR(motion_after(level, 2, "b").position.y, 0.5, 1e-3);
    }
}

TEST(the_top_of_a_pillar_does_not_act_through_the_deck_that_it_bears)
{
    phys2d_level *level = scene(ROOM "segment 1 2 15 2 friction=0\npolygon 4 0 5 0 5 2 4 2 filled\n"
                                     "ball 2 2.5 velocity=3,0 name=b");
    CHECK_NEAR(motion_after(level, 2, "b").velocity.x, 3, 1e-6);
}

TEST(no_hole_opens_under_a_heap_of_nested_edges_or_one_that_only_nearly_lies_on_the_floor)
{
    struct text text = {0};
    say(&text, "world 1e6 9 gravity=0,-9.81\nsegment 0 0 9e5 0.0004\n"
               "ball 899990 0.0001 radius=0.0001\ngrid 0.2 3 50 1 radius=0.1 bounce=0");
    for (int i = 0; i < 100; i++)
        say(&text, "segment %g 2 %g 2", i * 0.05, 12 - i * 0.04);
    phys2d_level *level = scene("%s", text.letters);
    scene_run(level, 1);
    for (struct visit visit = {0}; next_body(level, &visit);)
        if (visit.body.kind == PHYS2D_BALL)
            CHECK_AT_LEAST(visit.motion.position.y, visit.body.radius < 0.1 ? 0 : 2);
}

static bool check_is_level_support(void *count, const phys2d_contact *contact)
{
    ++*(int *)count;
    CHECK_NEAR(contact->point.y, 1, 1e-3);
    CHECK_NEAR(fabs(contact->normal.y), 1, 1e-9);
    return true;
}

TEST(the_contacts_on_each_piece_of_a_cut_edge_are_reported_on_that_edge)
{
    static const char *const floors[] = {"segment 0 1 16 1", "chain 0 8 0 1 16 1 16 8"};
    for (size_t i = 0; i < 2; i++) {
        phys2d_level *level = scene(ROOM "%s\nsegment 3 1 4 1\nsegment 7 1 8 1\n"
                                         "ball 2 1.5\nball 6 1.5\nball 12 1.5",
                                    floors[i]);
        scene_run(level, 0.2);
        int count = 0;
        CHECK_OK(phys2d_world_contacts(phys2d_level_world(level), check_is_level_support, &count));
        CHECK_EQUAL(count, 3);
    }
}
