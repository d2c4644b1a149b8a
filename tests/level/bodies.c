/* What statements lay. */
#include "helpers.h"

#include <math.h>

static double distance(phys2d_vec a, phys2d_vec b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static phys2d_vec knot(const phys2d_level *level, int index)
{
    return body_named(level, text_of("r.%d", index)).position;
}

TEST(unnamed_bodies_are_numbered_in_file_order_around_the_names_that_are_taken)
{
    phys2d_level *level = scene("world 9 9\nball 1 1\nat 1 ball 2 2\nball 3 3\nsegment 1 1 2 2\n"
                                "ball 4 4 name=BALL1\nat 5 ball 5 5 name=ball4\nrope 1 8 2 8");
    CHECK_EQUAL(body_named(level, "ball2").position.x, 1);
    CHECK_EQUAL(body_named(level, "ball5").position.x, 3);
    CHECK(has_body(level, "segment1") && has_body(level, "rope1.20") && !has_body(level, "ball3"));
}

TEST(a_body_that_a_program_adds_does_not_take_the_number_of_one_that_an_action_will_add)
{
    phys2d_level *level = scene("world 16 9\nball 3 3\nat 0.5 ball 12 5\nat 1 kick ball2 0 2");
    phys2d_body own = phys2d_body_of(PHYS2D_BALL);
    own.position = (phys2d_vec){6, 6};
    CHECK_OK(phys2d_body_add(phys2d_level_world(level), &own, NULL));
    scene_run(level, 1.5);
    CHECK_NEAR(body_named(level, "ball2").position.x, 12, 0);
    CHECK_NEAR(body_named(level, "ball2").position.y, 6, 1e-9);
    CHECK_NEAR(body_named(level, "ball3").position.y, 6, 0);
}

TEST(an_arc_that_a_program_gives_angles_like_degrees_is_saved_so_that_it_opens)
{
    for (int to = -90; to <= 90; to += 180) {
        phys2d_level *level = scene("world 16 9");
        phys2d_body own = phys2d_body_of(PHYS2D_ARC);
        own.name = "bend";
        own.position = (phys2d_vec){6, 6};
        own.arc_radius = 1;
        own.arc_to = to;
        CHECK_OK(phys2d_body_add(phys2d_level_world(level), &own, NULL));
        const phys2d_body again = body_named(scene("%s", saved(level)), "bend");
        CHECK_NEAR(again.arc_to - again.arc_from, to > 0 ? 0 : 30 * M_PI - 90, 1e-12);
    }
}

TEST(a_moment_is_saved_of_a_wheel_that_is_hinged_right_on_a_wall)
{
    phys2d_level *level = scene("world 20 14 gravity=0,-9.81\nball 9 0 name=b\nhinge b 9 0");
    scene_run(level, 0.1);
    CHECK_NEAR(body_named(scene("%s", saved(level)), "b").position.y, 0, 1e-6);
}

TEST(a_default_holds_for_the_lines_below_it)
{
    phys2d_level *level =
        scene("world 9 9\nball 1 1 name=a\ndefault ball mass=3 fixed\n"
              "ball 2 2 name=b\ndefault ball radius=0.1\nball 3 3 name=c fixed=off\n"
              "grid 5 5 1 1 name=g");
    CHECK_EQUAL(body_named(level, "a").mass, 1);
    CHECK_EQUAL(body_named(level, "b").flags, PHYS2D_FIXED);
    CHECK_EQUAL(body_named(level, "c").flags, 0);
    CHECK_EQUAL(body_named(level, "c").mass, 3);
    CHECK_EQUAL(body_named(level, "g.0").radius, 0.1);
}

TEST(a_default_that_cannot_apply_gives_way)
{
    phys2d_level *level = scene("world 9 9\ndefault ball velocity=1,0 spin=2\n"
                                "ball 1 1 name=peg fixed\nball 3 3 name=k knot\nball 5 5 goal\n"
                                "default segment mass=2\nsegment 1 8 2 8 sensor name=s");
    CHECK_EQUAL(body_named(level, "peg").velocity.x, 0);
    CHECK_EQUAL(body_named(level, "k").velocity.x, 1);
    CHECK_EQUAL(body_named(level, "k").spin, 0);
    CHECK_EQUAL(body_named(level, "s").mass, 0);
}

TEST(an_outline_with_a_mass_has_a_thickness_unless_told)
{
    phys2d_level *level = scene("world 9 9\nsegment 1 1 2 1\nsegment 1 2 2 2 mass=1\n"
                                "segment 1 3 2 3 mass=1 radius=0");
    CHECK_EQUAL(body_named(level, "segment1").radius, 0);
    CHECK_EQUAL(body_named(level, "segment2").radius, 0.05);
    CHECK_EQUAL(body_named(level, "segment3").radius, 0);
}

TEST(a_link_may_name_balls_below_it)
{
    phys2d_level *level = scene("link a B name=l\nball 1 1 name=a\nball 4 5 name=b\nworld 9 9");
    CHECK_EQUAL(body_named(level, "l").length, 5);
}

TEST(a_world_may_have_only_some_walls)
{
    phys2d_level *level = scene("world 9 9 walls=left,bottom,right\nball 1 20");
    CHECK(has_body(level, "left") && has_body(level, "right") && !has_body(level, "top"));
}

TEST(a_grid_runs_along_its_rows_and_scatters_by_its_seed_alone)
{
    const char *grid = "grid 1 2 3 2 radius=0.25 scatter=4 name=g";
    phys2d_level *level = scene("world 9 9\n%s", grid);
    phys2d_body ball = body_named(level, "g.4");
    CHECK_NEAR(distance(ball.position, (phys2d_vec){1.55, 2.55}), 0, 1e-15);
    CHECK_NEAR(hypot(ball.velocity.x, ball.velocity.y), 4, 1e-14);
    CHECK(body_named(level, "g.3").velocity.x != ball.velocity.x);
    CHECK_EQUAL(body_named(scene("world 9 9\ngrid 7 7 1 1 scatter=1\n%s", grid), "g.4").velocity.x,
                ball.velocity.x);
    CHECK(body_named(scene("world 9 9\n%s seed=2", grid), "g.4").velocity.x != ball.velocity.x);
}

TEST(a_rope_shares_its_mass_among_knots_and_is_pinned_as_asked)
{
    phys2d_level *level =
        scene("world 9 9\nrope 1 5 1.4 5 links=4 mass=10 pin=end name=r strength=7");
    CHECK_EQUAL(body_named(level, "r.0").flags, PHYS2D_KNOT);
    CHECK_EQUAL(body_named(level, "r.4").flags, PHYS2D_KNOT | PHYS2D_FIXED);
    CHECK_EQUAL(body_named(level, "r.2").mass, 2);
    CHECK_EQUAL(body_named(level, "r.2").bounce, 0);
    CHECK_NEAR(body_named(level, "r.2").radius, 0.04, 1e-15);
    CHECK_EQUAL(body_named(level, "r.3-4").strength, 7);
}

/* The path is 3 m up and 5 m along, with one point given twice. */
TEST(a_rope_is_laid_evenly_along_a_path)
{
    static const phys2d_vec knots[] = {{1, 1}, {1, 3}, {2, 4}, {4, 4}, {6, 4}};
    phys2d_level *level = scene("world 9 9\nrope 1 1 1 4 1 4 6 4 links=4 name=r");
    for (size_t i = 0; i < sizeof knots / sizeof *knots; i++) {
        phys2d_vec place = body_named(level, text_of("r.%zu", i)).position;
        CHECK_NEAR(hypot(place.x - knots[i].x, place.y - knots[i].y), 0, 1e-12);
    }
    CHECK_NEAR(body_named(level, "r.1-2").length, sqrt(2), 1e-12);
    level = scene("world 9 9\nrope 1 1 1 4 6 4 links=4 length=8 name=r");
    CHECK_EQUAL(body_named(level, "r.1-2").length, 2);
}

TEST(a_slack_rope_is_laid_on_its_catenary)
{
    /* y = a cosh(x / a) with a = 2, between x = -3 and 3. */
    phys2d_level *level =
        scene("world 20 20\nrope 7 15 13 15 links=200 length=%.17g name=r", 4 * sinh(1.5));
    for (int i = 0; i <= 200; i++)
        CHECK_NEAR(knot(level, i).y, 15 + 2 * (cosh((knot(level, i).x - 10) / 2) - cosh(1.5)),
                   1e-3);
}

TEST(a_slack_rope_has_links_of_its_length_however_its_ends_lie)
{
    static const char *const ends[] = {"58 50", "42 53", "50 42", "50.01 58", "50 50", "51 41"};
    static const int counts[] = {2, 3, 7, 40};
    for (size_t i = 0; i < sizeof ends / sizeof *ends * 4; i++) {
        int links = counts[i % 4];
        phys2d_level *level =
            scene("world 99 99 gravity=%d,-9\nrope 50 50 %s links=%d length=12 name=r",
                  (int)(i % 3), ends[i / 4], links);
        for (int j = 0; j < links; j++)
            CHECK_NEAR(distance(knot(level, j), knot(level, j + 1)), 12.0 / links, 1e-7);
    }
}

TEST(cloth_is_linked_along_rows_and_columns_and_hangs_by_its_corners)
{
    phys2d_level *level = scene("world 9 9 walls=off\ncloth 1 2 3 4 columns=4 rows=3 name=c");
    CHECK_EQUAL(phys2d_body_count(phys2d_level_world(level)), 12 + 9 + 8);
    CHECK_EQUAL(distance(body_named(level, "c.3.1").position, (phys2d_vec){4, 4}), 0);
    CHECK_EQUAL(body_named(level, "c.0.0-1.0").length, 1);
    CHECK_EQUAL(body_named(level, "c.0.0-0.1").length, 2);
    CHECK(body_named(level, "c.3.2").flags & PHYS2D_FIXED);
    CHECK(!(body_named(level, "c.2.2").flags & PHYS2D_FIXED));
}

static const char *origin_of(const phys2d_level *level, const char *name)
{
    phys2d_origin origin = PHYS2D_INIT(phys2d_origin);
    CHECK_OK(phys2d_level_origin(level, scene_id(level, name), &origin));
    return text_of("%zu-%zu%s", origin.line, origin.last_line, origin.alone ? " alone" : "");
}

TEST(each_body_knows_the_line_that_it_came_from)
{
    phys2d_level *level = scene("link a g.0 name=l\nworld 9 9 walls=top\nball 1 1 name=a\n"
                                "grid 3 1 1 1 name=g\nmap\n@\nend\nat 0 ball 7 7 name=late");
    scene_run(level, 0.1);
    CHECK_TEXT(origin_of(level, "l"), "1-1 alone");
    CHECK_TEXT(origin_of(level, "top"), "2-2");
    CHECK_TEXT(origin_of(level, "a"), "3-3 alone");
    CHECK_TEXT(origin_of(level, "g.0"), "4-4");
    CHECK_TEXT(origin_of(level, "player"), "5-7");
    CHECK_TEXT(origin_of(level, "late"), "0-0");
}
