/* A fall-back is told on standard error, and changes nothing else. */
#include "support/check.h"
#include "support/shell.h"

#include <string.h>

#define COLLAPSE                                                                                   \
    "world 20 9\ndefault ball bounce=0.7 friction=0\nball 0.6 4\nball 3 4 mass=1000 "              \
    "velocity=-20,0\n"
#define HEAP "at 0.5 grid 50 50 20 20 pitch=0.001\n"

static int count_of(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static struct outcome stats_of(const char *level)
{
    return shell("\"$PHYS2D\" stats '%s' --time 1 --every 0.5", write_file("level.txt", level));
}

static void check_told(const char *level, const char *name)
{
    struct outcome outcome = stats_of(level);
    CHECK_EQUAL(outcome.status, 0);
    CHECK_EQUAL(count_of(outcome.out, "\n"), 4);
    CHECK_CONTAINS(outcome.err, "level.txt: At ");
    CHECK_EQUAL(count_of(outcome.err, text_of("(see \"%s\" in phys2d(7)).\n", name)), 1);
}

TEST(each_kind_of_fall_back_is_told_once_and_the_run_succeeds)
{
    check_told(COLLAPSE, "inelastic collapse");
    check_told("world 20 9\npolygon 0.1 4 1 4 1 5 0.1 5 mass=1\nsegment 2 2 2 7 velocity=-3,0\n",
               "impact zone");
    check_told("world 1 9 gravity=0,-9.81\nball 0.5 0.5 mass=0.001\nball 0.5 1.5 mass=1e6\n",
               "substep limit");
    check_told("world 99 99\n" HEAP, "dense start");
}

/* Each level has a body that takes no part, at either end of the order of bodies. */
TEST(a_fall_back_names_a_body_that_took_it)
{
    static const char *const LEVELS[] = {
        "world 20 9\ndefault ball bounce=0.7 friction=0\nball 0.6 4 name=it.0\n"
        "ball 3 4 mass=1000 velocity=-20,0 name=it.1",
        "world 20 9\npolygon 0.1 4 1 4 1 5 0.1 5 mass=1 name=it.0\nsegment 2 2 2 7 velocity=-3,0",
        "world 20 9 gravity=0,-9.81\nball 5 0.5 mass=0.001 name=it.0\n"
        "ball 5 1.5 mass=1e6 name=it.1",
        "world 20 9\ngrid 5 5 20 20 pitch=0.001 radius=0.1 name=it"};
    for (size_t i = 0; i < sizeof LEVELS / sizeof *LEVELS; i++) {
        const char *err = stats_of(text_of("%s\nball 0.5 0.5\nball 19 8\n", LEVELS[i])).err;
        CHECK_AT_LEAST(count_of(err, "\n"), 1);
        CHECK_EQUAL(count_of(err, "; one of the bodies is \"it."), count_of(err, "\n"));
    }
}

TEST(a_fall_back_names_no_body_that_has_gone_within_its_tick)
{
    const char *err =
        stats_of("world 20 9\ngrid 5 5 20 20 pitch=0.001 radius=0.1\nball 5 5 sink").err;
    CHECK_CONTAINS(err, "until they have parted (see");
}

/* The heap is laid at 0.5 s, and the tick that finds it ends at 31/60 s. */
TEST(a_fall_back_is_told_with_the_end_of_its_tick)
{
    CHECK_CONTAINS(stats_of("world 99 99\n" HEAP).err, "At 0.516667 s, bodies lay in too dense");
}

TEST(a_run_with_no_fall_back_says_nothing)
{
    CHECK_TEXT(stats_of("world 9 9 gravity=0,-9.81\nball 4 5\nrope 1 8 3 8\n").err, "");
}
