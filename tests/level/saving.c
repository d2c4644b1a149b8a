/* A saved level loses nothing. */
#include "helpers.h"
#include "support/allocations.h"

static const char *everything(void)
{
    return read_file("tests/fuzz/seeds/everything.txt");
}

static void check_same_bodies(const phys2d_level *level, const phys2d_level *other)
{
    const phys2d_world *world = phys2d_level_world(level), *twin = phys2d_level_world(other);
    CHECK_EQUAL(phys2d_body_count(twin), phys2d_body_count(world));
    CHECK(phys2d_world_hash(twin) == phys2d_world_hash(world));
    for (phys2d_id id = {0}; (id = phys2d_body_next(world, id)).bits;) {
        phys2d_body body = PHYS2D_INIT(phys2d_body);
        CHECK_OK(phys2d_body_get(world, id, &body));
        phys2d_body again = body_named(other, body.name);
        CHECK(body.point_count == 0 ||
              memcmp(body.points, again.points, body.point_count * sizeof *body.points) == 0);
        again.name = body.name;
        again.points = body.points;
        again.a = body.a;
        again.b = body.b;
        if (memcmp((const char *)&body, (const char *)&again, sizeof body) != 0)
            FAIL("%s was changed by saving", body.name);
    }
}

TEST(every_kind_of_body_is_saved_bit_for_bit_at_any_moment)
{
    phys2d_level *level = scene("%s", everything());
    for (int i = 0; i < 12; i++, scene_run(level, 0.14)) {
        phys2d_level *reopened = scene("%s", saved(level));
        check_same_bodies(level, reopened);
        CHECK_TEXT(saved(reopened), saved(level));
        CHECK_TEXT(selected_name(reopened), selected_name(level));
        CHECK_EQUAL(phys2d_level_pending(reopened), phys2d_level_pending(level));
    }
}

TEST(a_level_saved_at_its_start_runs_the_same)
{
    phys2d_level *level = scene("%s", everything()), *reopened = scene("%s", saved(level));
    scene_run(level, 2);
    scene_run(reopened, 2);
    check_same_bodies(level, reopened);
}

TEST(a_saved_level_says_only_what_differs_from_the_defaults)
{
    const char *text = "title T\nworld 9 9 walls=left,top\nball 1 2 name=a radius=0.1 fixed\n"
                       "segment 1 1 2 2 name=s radius=0 mass=2 pivot=0,0\nselect s\n";
    CHECK_TEXT(saved(scene("%s", text)), text);
}

TEST(actions_to_come_are_saved_with_their_times_shifted)
{
    phys2d_level *level = scene("world 99 9\nball 1 1 name=a\nball 5 5 name=b\nat 0 remove b\n"
                                "at 0.5 push a 1 0 for=2\nat 3 kick a 0 1\nat 3 kick b 1 1\n"
                                "at 4 link a b name=l\nat 5 remove l");
    scene_run(level, 1);
    CHECK_TEXT(strstr(saved(level), "at 0 "), "at 0 push a 1 0 for=1.5\nat 2 kick a 0 1\n");
}

TEST(a_body_that_misses_the_walls_is_saved_beyond_them)
{
    phys2d_level *level = scene("world 9 9 gravity=0,-10\nball 2 2 hits=none\n"
                                "segment 4 2 6 2 mass=1 layer=2 hits=2");
    scene_run(level, 1);
    check_same_bodies(level, scene("%s", saved(level)));
}

TEST(a_moment_past_a_limit_is_not_saved_and_the_body_is_named)
{
    phys2d_level *level = scene("world 9 9 walls=off gravity=0,-1e6 rate=1\nball 1 1 name=stone");
    scene_run(level, 2000);
    const char *errors = "";
    phys2d_text text = {0};
    CHECK_EQUAL(phys2d_level_write(level, &text, note_error, &errors), PHYS2D_ERR_LEVEL);
    CHECK_CONTAINS(errors, "\"stone\"");
    CHECK_CONTAINS(errors, "limit");
    CHECK(!text.bytes);
}

TEST(one_body_is_written_as_a_statement)
{
    phys2d_level *level = scene("world 9 9\ndefault ball mass=2\nball 1 1 goal");
    phys2d_world *world = phys2d_level_world(level);
    phys2d_text text = {0};
    CHECK_OK(phys2d_body_write(world, scene_id(level, "ball1"), &text));
    CHECK_TEXT(kept(text), "ball 1 1 name=ball1 mass=2 goal");
    CHECK_EQUAL(phys2d_body_write(world, scene_id(level, "top"), &text), PHYS2D_ERR_KIND);
}

/* An allocation that fails may be got round, but must never change the result. */
TEST(reading_and_saving_survive_each_failed_allocation)
{
    phys2d_text text = text_in(everything());
    const char *right = saved(scene("%s", text.bytes));
    bool failed = true;
    for (long count = 0; failed; count++) {
        phys2d_level *level = NULL;
        phys2d_text written = {0};
        allocations_fail_after(count);
        phys2d_status status = phys2d_level_read(text, &level, NULL, NULL);
        if (status == PHYS2D_OK)
            status = phys2d_level_write(level, &written, NULL, NULL);
        failed = allocations_did_fail();
        phys2d_level_destroy(level);
        if (status == PHYS2D_OK)
            CHECK_TEXT(kept(written), right);
        else
            CHECK(failed && status == PHYS2D_ERR_MEMORY);
    }
}

TEST(a_step_that_runs_out_of_memory_can_be_tried_again)
{
    const char *text = "world 99 99\nball 5 5 name=a\nat 0 push a 6 0 for=1\nat 0 kick a 0 1\n"
                       "at 0 grid 20 20 6 6\nat 0 push grid1.3 0 6\nat 0 remove left";
    phys2d_level *right = scene("%s", text);
    CHECK_OK(phys2d_level_step(right));
    bool failed = true;
    for (long count = 0; failed; count++) {
        phys2d_level *level = scene("%s", text);
        allocations_fail_after(count);
        phys2d_status status = phys2d_level_step(level);
        failed = allocations_did_fail();
        CHECK_OK(status == PHYS2D_ERR_MEMORY ? phys2d_level_step(level) : status);
        CHECK_TEXT(saved(level), saved(right));
    }
}

/* A recording holds such lines, each of which was good when it was typed. */
TEST(a_set_may_rely_on_the_limits_or_the_stiffness_that_an_earlier_one_gave)
{
    phys2d_level *level =
        scene("world 16 9\nsegment 2 2 4 2 mass=1 name=door\nhinge door 2 2 min=0 max=1 name=h\n"
              "ball 8 4 name=a\nball 10 4 name=b\nlink a b name=l\n"
              "at 1 set h max=3\nat 1 set h min=2\nat 1 set l stiffness=2\nat 1 set l length=0\n");
    CHECK_CONTAINS(act(level, "set h min=2"), "its min above its max");
    CHECK_CONTAINS(act(level, "set l length=0"), "rigid and have no length");
    level = scene("%s", saved(level));
    scene_run(level, 1.1);
    CHECK_EQUAL(body_named(level, "h").min, 2);
    CHECK_EQUAL(body_named(level, "l").length, 0);
}

static const char *refusal_to_save(const char *start, const char *action)
{
    phys2d_level *level = scene("%s", start);
    const char *errors = "";
    phys2d_text text = {0};
    CHECK_TEXT(act(level, action), "");
    CHECK_EQUAL(phys2d_level_write(level, &text, note_error, &errors), PHYS2D_ERR_LEVEL);
    return errors;
}

TEST(a_refusal_to_save_cites_no_line_of_the_unseen_text)
{
    CHECK_CONTAINS(refusal_to_save("world 9 9\nrope 1 5 4 5 links=1", "segment 2 4 2 6 name=post"),
                   "crossing \"post\", near 2,5");
    CHECK_CONTAINS(refusal_to_save("world 9 9\npolygon 3 3 6 3 6 6 3 6 filled name=block",
                                   "ball 5 5 radius=0.2 name=pea"),
                   "inside the filled polygon \"block\": move it out");
}

TEST(an_error_in_a_text_cites_the_line_of_the_other_body)
{
    CHECK_CONTAINS(errors_in(text_in("world 9 9\nsegment 2 4 2 6\nrope 1 5 4 5 links=1")),
                   "crossing \"segment1\", from line 2, near 2,5");
    CHECK_CONTAINS(errors_in(text_in("world 9 9\npolygon 3 3 6 3 6 6 3 6 filled\nball 5 5")),
                   "polygon \"polygon1\", from line 2: move it out");
}
