/* The words for layers, surfaces, attraction and shapes: saved, refused, and in any order. */
#include "helpers.h"

static const char *const LINES[] = {
    "ball 4 7 inertia=1 spin=3",
    "ball 4 7 inertia=0.4 spin=3 layer=2 hits=1,3,32",
    "ball 4 7 inertia=0.4 spin=3 layer=3 hits=1",
    "ball 4 9 hits=none",
    "ball 9 6 mass=20 attracts",
    "ball 12 3 mass=30 fixed attracts boost=2",
    "segment 1 4 8 3 belt=2",
    "segment 1 4 8 3 belt=-1",
    "polygon 12 8 14 8 14 9 13 8.5 12 9 filled mass=2",
    "polygon 12 8 14 8 14 9 13 8.5 12 9 mass=2 radius=0 layer=4 hits=4",
    "arc 4 3 2.5 3 6.5 belt=1 radius=0.1",
    "arc 4 3 2.5 3 6.5 belt=1 radius=0.1 layer=5 spin=0.5 shift=8,3 angle=1",
    "arc 8 6 9",
    "chain 9 1 11 0.5 15 1 boost=3",
};

enum { COUNT = sizeof LINES / sizeof *LINES };

static phys2d_level *with_every_line(bool reversed)
{
    const char *text = "world 16 12 gravity=0,-9.81 attraction=0.5";
    for (size_t i = 0; i < COUNT; i++)
        text = text_of("%s\n%s", text, LINES[reversed ? COUNT - 1 - i : i]);
    return scene("%s", text);
}

static uint64_t hash_after(phys2d_level *level, double seconds)
{
    scene_run(level, seconds);
    return phys2d_world_hash(phys2d_level_world(level));
}

TEST(bodies_that_differ_only_in_their_traits_give_the_same_bits_in_any_order)
{
    CHECK(hash_after(with_every_line(false), 4) == hash_after(with_every_line(true), 4));
}

TEST(a_saved_level_and_a_copy_keep_every_trait)
{
    phys2d_level *level = with_every_line(false), *copy = NULL;
    const char *text = saved(level);
    CHECK_CONTAINS(text, "layer=2 hits=1,3,32");
    CHECK_TEXT(saved(scene("%s", text)), text);
    scene_run(level, 1);
    CHECK_OK(phys2d_level_copy(level, &copy));
    uint64_t hash = hash_after(level, 3);
    CHECK(hash_after(scene("%s", text), 4) == hash);
    CHECK(hash_after(copy, 3) == hash);
    phys2d_level_destroy(copy);
}

static const char *errors_of(const char *line)
{
    return errors_in(text_in(text_of("world 99 99\nball 3 7 name=cue\n%s", line)));
}

TEST(a_trait_that_cannot_apply_is_refused_at_its_place)
{
    CHECK_CONTAINS(errors_of("ball 1 1 layer=33"), "3:16: ");
    CHECK_CONTAINS(errors_of("ball 1 1 hits=1,2.5"), "3:17: ");
    CHECK_CONTAINS(errors_of("ball 1 1 hits=some"), "3:15: hits cannot be \"some\": write all");
    CHECK_CONTAINS(errors_of("ball 1 1 hits=1,all"), "3:17: \"all\" cannot follow a layer");
    CHECK_CONTAINS(errors_of("ball 1 1 inertia=0"), "3:18: ");
    CHECK_CONTAINS(errors_of("ball 1 1 boost=2"), "3:10: \"boost\" cannot apply");
    CHECK_CONTAINS(errors_of("segment 1 1 2 2 belt=2 mass=1"), "3:17: \"belt\" cannot apply");
    CHECK_CONTAINS(errors_of("segment 1 1 2 2 boost=2 sensor"), "deflects nothing");
    CHECK_CONTAINS(errors_of("at 1 set cue boost=1"), "3:14: ");
    CHECK_CONTAINS(errors_of("grid 1 1 40 26 attracts"), "3:16: \"grid1.1000\" is past the limit");
    CHECK_TEXT(errors_of("default ball boost=2\nball 1 1\ngrid 1 1 40 25 attracts"), "");
}

TEST(a_rope_may_be_laid_across_a_layer_that_it_does_not_hit)
{
    CHECK_CONTAINS(errors_of("segment 5.1 0 5.1 9 layer=2\nrope 1 5 9 5"), "crossing");
    CHECK_TEXT(errors_of("segment 5.1 0 5.1 9 layer=2\nrope 1 5 9 5 hits=1"), "");
}

TEST(a_filled_polygon_may_repeat_a_point_but_not_meet_itself)
{
    CHECK_TEXT(errors_of("polygon 1 1 2 1 2 1 2 2 1.5 2 1 2 1 1 filled"), "");
    CHECK_CONTAINS(errors_of("polygon 1 1 3 3 3 1 1 3 filled"),
                   "3:25: this polygon crosses or touches itself near 2,2");
    CHECK_CONTAINS(errors_of("polygon 1 1 5 1 5 3 3 1 1 3 filled"), "near 3,1");
    CHECK_CONTAINS(errors_of("polygon 1 1 2 2 3 3 filled"), "itself");
    CHECK_CONTAINS(errors_of("polygon 1 1 1 1 1 1 filled"), "itself");
}

TEST(a_body_is_refused_only_wholly_inside_a_filled_polygon_that_it_can_hit)
{
#define ELL "polygon 10 10 20 10 20 14 14 14 14 20 10 20 filled"
    CHECK_CONTAINS(errors_of(ELL "\nball 12 12"), "4:1: \"ball1\" is laid inside");
    CHECK_CONTAINS(errors_of(ELL "\nsegment 11 11 13 13 mass=1"), "inside");
    CHECK_CONTAINS(errors_of(ELL " mass=1\nball 12 12 fixed"), "inside");
    CHECK_TEXT(errors_of(ELL "\nball 17 17\nball 17 13.8\nball 12 12 fixed\nball 12 12 hits=2"),
               "");
    CHECK_TEXT(errors_of(ELL " sensor\nball 12 12"), "");
}

static bool draws_anything(const phys2d_level *level, phys2d_glyphs glyphs, phys2d_id alone)
{
    phys2d_canvas *canvas = NULL;
    size_t length = 0;
    CHECK_OK(phys2d_canvas_create(40, 20, glyphs, &canvas));
    phys2d_view_fit(canvas, phys2d_level_world(level));
    if (alone.bits)
        CHECK_OK(phys2d_draw_body(canvas, phys2d_level_world(level), alone, PHYS2D_NO_COLOR));
    else
        phys2d_draw_world(canvas, phys2d_level_world(level), phys2d_level_selected(level));
    for (int row = 0; row < 20; row++)
        length += phys2d_canvas_row(canvas, row, (char[200]){0}, 200);
    phys2d_canvas_destroy(canvas);
    return length > 0;
}

TEST(a_hidden_body_is_saved_so_and_is_drawn_only_by_itself)
{
    const char *text =
        "world 9 9 walls=off\nball 2 2 hidden name=a\nsegment 4 1 8 1 hidden name=b\n"
        "rope 1 5 8 5 hidden\nhinge a 2 3 hidden\nlink a b hidden";
    phys2d_level *level = scene("%s", saved(scene("%s", text)));
    CHECK(!draws_anything(level, PHYS2D_BRAILLE, (phys2d_id){0}));
    CHECK(!draws_anything(level, PHYS2D_SEXTANTS, (phys2d_id){0}));
    CHECK(draws_anything(level, PHYS2D_BRAILLE, scene_id(level, "a")));
    CHECK(draws_anything(level, PHYS2D_SEXTANTS, scene_id(level, "a")));
}

TEST(a_bad_arc_is_refused_at_its_place)
{
    CHECK_CONTAINS(errors_of("arc 5 5"), "arc X Y R [FROM TO]");
    CHECK_CONTAINS(errors_of("arc 5 5 2 1 color=red"), "arc X Y R [FROM TO]");
    CHECK_CONTAINS(errors_of("arc 5 5 2 1 2 3"), "arc X Y R [FROM TO]");
    CHECK_CONTAINS(errors_of("arc 5 5 0"), "3:9: arc's R");
    CHECK_CONTAINS(errors_of("arc 5 5 2 0 pi"), "3:13: arc's TO must be a number");
    CHECK_CONTAINS(errors_of("arc 5 5 2 1 1"), "3:11: this arc ends where it begins");
    CHECK_CONTAINS(errors_of("arc 5 5 2 mass=1"), "3:11: ");
    CHECK_CONTAINS(errors_of("arc 5 5 2\nrope 1 5.1 9 5.1"), "crossing");
}

TEST(an_action_and_a_rule_add_an_arc_and_no_crossing_counts_it)
{
    phys2d_level *level = scene("world 9 9\nsegment 0 5.1 9 5.1\nat 1 arc 5 5 2 -1 1 name=a\n"
                                "every 1 from=1 until=2 do arc 5 5 3 name=b");
    level = scene("%s", saved(level));
    scene_run(level, 2);
    CHECK_CONTAINS(saved(level), "arc 5 5 2 -1 1 name=a\n");
    CHECK_CONTAINS(saved(level), "arc 5 5 3 name=b.0\n");
    CHECK_EQUAL(scene_stats(level).crossings, 0);
}
