/* Running out of memory at any allocation is an error that changes nothing. */
#include "support/allocations.h"
#include "support/check.h"
#include "support/scene.h"
#include "support/shell.h"

#include <string.h>

/* The file is read once, before any allocation is made to fail. */
static phys2d_text every_statement(void)
{
    static const char *bytes;
    if (!bytes)
        bytes = read_file("tests/compat/1.0/every-statement.txt");
    return (phys2d_text){bytes, strlen(bytes)};
}

static phys2d_level *busy_level(double seconds)
{
    phys2d_level *level = scene("%s", every_statement().bytes);
    scene_run(level, seconds);
    return level;
}

static phys2d_level *copy_of(const phys2d_level *level)
{
    phys2d_level *copy = NULL;
    CHECK_OK(phys2d_level_copy(level, &copy));
    return copy;
}

static void check_same(const phys2d_level *level, const phys2d_level *other)
{
    const phys2d_world *a = phys2d_level_world(level), *b = phys2d_level_world(other);
    CHECK_EQUAL(phys2d_world_ticks(a), phys2d_world_ticks(b));
    CHECK_EQUAL(phys2d_body_count(a), phys2d_body_count(b));
    CHECK(phys2d_world_hash(a) == phys2d_world_hash(b));
    phys2d_counters counts[] = {scene_counters(level), scene_counters(other)};
    CHECK(memcmp(&counts[0], &counts[1], sizeof *counts) == 0);
}

static void check_same_future(phys2d_level *level, const phys2d_level *future)
{
    CHECK_OK(phys2d_level_step(level));
    check_same(level, future);
    CHECK_EQUAL(phys2d_event_count(phys2d_level_world(level)),
                phys2d_event_count(phys2d_level_world(future)));
}

typedef phys2d_status attempt(phys2d_level *level);

/* Fails each allocation of a call in turn. The call must say so, and succeed when tried again; and
 * the level must then go on as if nothing had happened. Returns how many allocations there are. */
static long fail_each_allocation(const phys2d_level *start, attempt *call)
{
    phys2d_level *future = copy_of(start);
    CHECK_OK(call(future));
    CHECK_OK(phys2d_level_step(future));
    for (long good = 0;; good++) {
        phys2d_level *level = copy_of(start);
        allocations_fail_after(good);
        phys2d_status status = call(level);
        bool did_fail = allocations_did_fail();
        if (status != PHYS2D_OK) {
            CHECK(did_fail);
            CHECK_EQUAL(status, PHYS2D_ERR_MEMORY);
            CHECK_EQUAL(phys2d_world_ticks(phys2d_level_world(level)),
                        phys2d_world_ticks(phys2d_level_world(start)));
            if (call != phys2d_level_step) /* which may have performed actions that were due */
                check_same(level, start);
            CHECK_OK(call(level));
        }
        check_same_future(level, future);
        phys2d_level_destroy(level);
        if (!did_fail) {
            phys2d_level_destroy(future);
            return good;
        }
    }
}

static void check_survives(attempt *call)
{
    CHECK_AT_LEAST(fail_each_allocation(busy_level(0), call), 1);
}

static phys2d_status read_level(phys2d_level *unused)
{
    (void)unused;
    phys2d_level *level = NULL;
    phys2d_status status = phys2d_level_read(every_statement(), &level, NULL, NULL);
    CHECK((status == PHYS2D_OK) == (level != NULL));
    phys2d_level_destroy(level);
    return status;
}

TEST(reading_a_level_survives_each_failed_allocation)
{
    CHECK_AT_LEAST(fail_each_allocation(scene("world 1 1"), read_level), 10);
}

static phys2d_status step_world(phys2d_level *level)
{
    return phys2d_world_step(phys2d_level_world(level));
}

TEST(a_step_survives_each_failed_allocation)
{
    phys2d_level *level = busy_level(0);
    CHECK_AT_LEAST(fail_each_allocation(level, step_world), 10);
    scene_run(level, 1.5);
    CHECK_AT_LEAST(fail_each_allocation(level, step_world), 10);
}

TEST(a_step_with_an_action_survives_each_failed_allocation)
{
    const double times[] = {0.1, 0.8, 0.9};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        CHECK_AT_LEAST(fail_each_allocation(busy_level(times[i]), phys2d_level_step), 10);
}

TEST(a_step_of_a_pile_survives_each_failed_allocation)
{
    phys2d_level *level = scene("world 6 9 gravity=0,-9.81\ngrid 0.6 0.3 8 6 radius=0.3 scatter=1\n"
                                "ball 3 8 velocity=0,-10\nball 1 0.5 sink\n");
    for (int i = 0; i < 3; i++) {
        CHECK_AT_LEAST(fail_each_allocation(level, step_world), 10);
        scene_run(level, 0.5);
    }
}

/* The blow is felt through the links, and the search for those meets loops. */
TEST(a_blow_on_a_cloth_survives_each_failed_allocation)
{
    phys2d_level *level = scene("world 20 20\ncloth 8 8 4 4 columns=9 rows=9 pin=none bounce=0.5\n"
                                "ball 7.3 10 radius=0.3 velocity=12,0 bounce=1\n");
    for (int tick = 0; tick < 3; tick++) {
        CHECK_AT_LEAST(fail_each_allocation(level, step_world), 10);
        CHECK_OK(phys2d_level_step(level));
    }
    CHECK_AT_LEAST(scene_counters(level).impacts, 1);
}

static phys2d_status step_on_two_cores(phys2d_level *level)
{
    CHECK_OK(phys2d_world_set_threads(phys2d_level_world(level), 2));
    return step_world(level);
}

TEST(a_step_that_is_cut_into_parts_survives_each_failed_allocation)
{
    phys2d_level *level = scene("world 100 50 gravity=0,-9.81\n"
                                "grid 0.5 0.5 100 41 pitch=1 scatter=0.01 bounce=0\n");
    scene_run(level, 0.05);
    CHECK_AT_LEAST(fail_each_allocation(level, step_on_two_cores), 10);
}

static phys2d_status add_cloth(phys2d_level *level)
{
    return phys2d_level_act(level, "cloth 20.5 14 3 3 columns=9 rows=9", NULL, NULL, NULL);
}

static phys2d_status add_long_chain(phys2d_level *level)
{
    phys2d_vec points[200];
    for (int i = 0; i < 200; i++)
        points[i] = (phys2d_vec){20 + i * 0.01, 14};
    phys2d_body chain = phys2d_body_of(PHYS2D_CHAIN);
    chain.points = points;
    chain.point_count = 200;
    return phys2d_body_add(phys2d_level_world(level), &chain, NULL);
}

static phys2d_status push_for_a_while(phys2d_level *level)
{
    return phys2d_level_act(level, "push cue 1 2 for=1", NULL, NULL, NULL);
}

TEST(adding_and_acting_survive_each_failed_allocation)
{
    check_survives(add_cloth);
    check_survives(add_long_chain);
    check_survives(push_for_a_while);
}

static phys2d_status create_and_copy(phys2d_level *level)
{
    phys2d_settings settings = phys2d_settings_of(4, 3);
    phys2d_world *world = NULL;
    phys2d_level *copy = NULL, *wrapped = NULL;
    phys2d_canvas *canvas = NULL;
    phys2d_status status = phys2d_world_create(&settings, &world);
    status = status ? status : phys2d_level_create(world, &wrapped);
    status = status ? status : phys2d_level_copy(level, &copy);
    status = status ? status : phys2d_canvas_create(80, 24, PHYS2D_BRAILLE, &canvas);
    phys2d_world_destroy(world);
    phys2d_level_destroy(wrapped);
    phys2d_level_destroy(copy);
    phys2d_canvas_destroy(canvas);
    return status;
}

TEST(creating_and_copying_survive_each_failed_allocation)
{
    check_survives(create_and_copy);
}

static bool keep_going(void *context, const phys2d_meeting *meeting)
{
    (void)meeting, (void)context;
    return true;
}

static phys2d_status ask(phys2d_level *level)
{
    phys2d_stats stats = PHYS2D_INIT(phys2d_stats);
    phys2d_status status = phys2d_world_stats(phys2d_level_world(level), PHYS2D_STATS_ALL, &stats);
    return status ? status : phys2d_world_meetings(phys2d_level_world(level), keep_going, NULL);
}

TEST(queries_survive_each_failed_allocation)
{
    check_survives(ask);
}

static phys2d_status write_and_edit(phys2d_level *level)
{
    static char wide[] = "\xff\xfe"
                         "b\0a\0l\0l\0 \0001\0 \0002\0\n\0";
    FILE *stream = fmemopen(wide, sizeof wide - 1, "r");
    CHECK(stream);
    const phys2d_world *world = phys2d_level_world(level);
    phys2d_text texts[6] = {{0}};
    phys2d_status status = phys2d_text_load(stream, &texts[0]);
    status = status ? status : phys2d_text_amend(texts[0], 1, "mass=2", &texts[1]);
    status = status ? status : phys2d_text_replace(texts[1], 0, "world 9 9", &texts[2]);
    status = status ? status : phys2d_text_statement(texts[2], 1, &texts[3]);
    status = status ? status : phys2d_body_write(world, scene_id(level, "crate"), &texts[4]);
    status = status ? status : phys2d_level_write(level, &texts[5], NULL, NULL);
    if (status == PHYS2D_OK)
        CHECK_TEXT(texts[3].bytes, "ball 1 2 mass=2");
    for (int i = 0; i < 6; i++)
        phys2d_text_free(&texts[i]);
    fclose(stream);
    return status;
}

TEST(writing_and_editing_text_survive_each_failed_allocation)
{
    check_survives(write_and_edit);
}

static void check_steady(phys2d_level *level)
{
    phys2d_canvas *canvas = NULL;
    CHECK_OK(phys2d_canvas_create(80, 24, PHYS2D_BRAILLE, &canvas));
    phys2d_view_fit(canvas, phys2d_level_world(level));
    scene_run(level, 6);

    long before = allocations_made();
    scene_run(level, 1);
    phys2d_draw_world(canvas, phys2d_level_world(level), phys2d_level_selected(level));
    phys2d_stats stats = PHYS2D_INIT(phys2d_stats);
    CHECK_OK(phys2d_world_stats(phys2d_level_world(level), 0, &stats));
    CHECK_EQUAL(allocations_made(), before);
    CHECK_AT_LEAST(stats.awake, 1);
    phys2d_canvas_destroy(canvas);
}

TEST(a_steady_tick_allocates_nothing)
{
    check_steady(scene("world 30 30\ngrid 1 1 18 18 pitch=1.6 scatter=8 bounce=1 friction=0\n"));
    check_steady(scene("world 12 20 gravity=0,-9.81 sleep=off\n"
                       "grid 0.4 0.3 17 12 radius=0.3 scatter=1 bounce=0.2\n"));
    check_steady(scene("world 12 9 gravity=0,-9.81 sleep=off\ncloth 2 4 3 3 columns=5 rows=5\n"
                       "polygon 8 0.05 9 0.05 9 1 8 1 mass=1\n"));
}
