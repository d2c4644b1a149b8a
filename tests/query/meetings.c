/* All the pairs of edges that meet in a world. */
#include "query/worlds.h"
#include "support/random.h"
#include "support/scene.h"
#include "support/shell.h"

static bool list_meeting(void *context, const phys2d_meeting *meeting)
{
    static const char *const kinds[] = {"apart", "cross", "touch", "overlap"};
    const char **list = context;
    *list = text_of("%s%s/%zu %s/%zu %s %g,%g\n", *list, meeting->a_name, meeting->a_edge,
                    meeting->b_name, meeting->b_edge, kinds[meeting->kind], meeting->point.x,
                    meeting->point.y);
    return true;
}

static const char *meetings_of(const phys2d_level *level)
{
    const char *list = "";
    CHECK_OK(phys2d_world_meetings(phys2d_level_world(level), list_meeting, (void *)&list));
    return list;
}

TEST(meetings_come_in_order_and_name_their_edges)
{
    phys2d_level *level = scene("world 10 10\n"
                                "polygon 2 2 6 2 6 6 2 6 name=box\n"
                                "segment 0 4 10 4 name=bar\n"
                                "segment 3 2 5 2 name=sill\n"
                                "chain 8 4 9 9 9 5 7 9 name=loop\n");
    CHECK_TEXT(meetings_of(level), "box/0 sill/0 overlap 4,2\n"
                                   "box/1 bar/0 cross 6,4\n"
                                   "box/3 bar/0 cross 2,4\n"
                                   "bar/0 loop/0 touch 8,4\n");
    CHECK_EQUAL(scene_stats(level).crossings, 2);
}

TEST(links_meet_other_edges_but_not_links_that_share_a_ball)
{
    phys2d_level *level = scene("world 10 10\n"
                                "ball 2 2 name=a\nball 6 2 name=b\nball 6 6 name=c\n"
                                "link a b name=ab\nlink b c name=bc ghost\n"
                                "segment 4 4 8 4 name=bar\n");
    CHECK_TEXT(meetings_of(level), "bar/0 bc/0 cross 6,4\n");
}

static bool stop_at_once(void *visits, const phys2d_meeting *meeting)
{
    (void)meeting;
    ++*(int *)visits;
    return false;
}

TEST(a_visitor_can_stop_the_meetings)
{
    phys2d_level *level = scene("world 9 9\nsegment 1 1 8 8\nsegment 1 8 8 1\nsegment 1 3 8 3\n");
    int visits = 0;
    CHECK_OK(phys2d_world_meetings(phys2d_level_world(level), stop_at_once, &visits));
    CHECK_EQUAL(visits, 1);
}

enum { SEGMENTS = 400 };

static bool count_meeting(void *counts, const phys2d_meeting *meeting)
{
    ((size_t *)counts)[meeting->kind]++;
    return true;
}

/* Ends on a lattice, scaled so that they are rounded, meet in every way and only just miss. */
static void check_against_all_pairs(struct random *random, double step, double origin)
{
    phys2d_world *world = open_world();
    vec ends[SEGMENTS][2];
    size_t right[4] = {0}, found[4] = {0};
    for (size_t i = 0; i < SEGMENTS; i++) {
        double x = (double)random_below(random, 30), y = (double)random_below(random, 30);
        double length = (double)(1 + random_below(random, i % 3 ? 2 : 20));
        double rise = i % 2 ? 1 : (double)random_below(random, 5) - 2;
        ends[i][0] = (vec){origin + step * x, origin + 3 * step * y};
        ends[i][1] = (vec){origin + step * (x + length), origin + 3 * step * (y + rise * length)};
        add_segment(world, ends[i][0], ends[i][1], 0);
        for (size_t k = 0; k < i; k++)
            right[phys2d_segments_meet(ends[i][0], ends[i][1], ends[k][0], ends[k][1], NULL)]++;
    }
    CHECK_OK(phys2d_world_meetings(world, count_meeting, found));
    for (int kind = PHYS2D_CROSS; kind <= PHYS2D_OVERLAP; kind++)
        CHECK_EQUAL(found[kind], right[kind]);
    CHECK_AT_LEAST(right[PHYS2D_TOUCH], 10);
    CHECK_EQUAL(last_stats(world).crossings, right[PHYS2D_CROSS]);
}

TEST(the_search_finds_what_a_scan_of_all_pairs_does)
{
    struct random random = {4};
    for (int round = 0; round < 4; round++) {
        check_against_all_pairs(&random, 1, 0);
        check_against_all_pairs(&random, 0.1, 0);
        check_against_all_pairs(&random, 0.001, 9e7);
    }
}

/* All of their boxes overlap: a search by boxes would try over a billion pairs. */
TEST(a_hatching_of_long_slanting_segments_is_searched)
{
    enum { LINES = 50000 };
    phys2d_world *world = open_world();
    for (int i = 0; i < LINES; i++)
        add_segment(world, (vec){i * 0.001, 0}, (vec){100 + i * 0.001, 100}, 0);
    add_segment(world, (vec){0, 50}, (vec){200, 50}, 0);
    CHECK_EQUAL(last_stats(world).crossings, LINES);
}
