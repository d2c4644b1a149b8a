/* A mistaken call is refused, and does no harm. */
#include "support/check.h"
#include "support/scene.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#define REFUSED(call) CHECK_EQUAL(call, PHYS2D_ERR_RANGE)

static phys2d_level *table(void)
{
    return scene("world 10 10\nball 2 2 name=cue velocity=3,1\nball 5 3 name=red\n");
}

TEST(a_null_world_is_refused)
{
    phys2d_id id = scene_id(table(), "cue");
    phys2d_vec zero = {0, 0};
    phys2d_world *copy = NULL;
    phys2d_body body = phys2d_body_of(PHYS2D_BALL);
    REFUSED(phys2d_world_step(NULL));
    REFUSED(phys2d_world_copy(NULL, &copy));
    REFUSED(phys2d_world_counters(NULL, &PHYS2D_INIT(phys2d_counters)));
    REFUSED(phys2d_world_settings(NULL, &PHYS2D_INIT(phys2d_settings)));
    REFUSED(phys2d_world_set_threads(NULL, 1));
    REFUSED(phys2d_world_stats(NULL, 0, &PHYS2D_INIT(phys2d_stats)));
    REFUSED(phys2d_event_get(NULL, 0, &PHYS2D_INIT(phys2d_event)));
    REFUSED(phys2d_body_add(NULL, &body, NULL));
    CHECK(phys2d_body_remove(NULL, id) != PHYS2D_OK);
    CHECK(phys2d_body_get(NULL, id, &body) != PHYS2D_OK);
    CHECK(phys2d_body_motion(NULL, id, &PHYS2D_INIT(phys2d_motion)) != PHYS2D_OK);
    CHECK(phys2d_body_point(NULL, id, 0, &zero) != PHYS2D_OK);
    CHECK(phys2d_body_push(NULL, id, zero) != PHYS2D_OK);
    CHECK(phys2d_body_drive(NULL, id, zero) != PHYS2D_OK);
    CHECK(phys2d_body_kick(NULL, id, zero) != PHYS2D_OK);
    CHECK(phys2d_body_set_velocity(NULL, id, zero) != PHYS2D_OK);
    CHECK(phys2d_body_move(NULL, id, zero) != PHYS2D_OK);
}

TEST(a_null_level_or_text_is_refused)
{
    phys2d_level *level = table(), *made = NULL;
    phys2d_id id = scene_id(level, "cue");
    phys2d_text text = {"world 1 1", 9}, result = {0};
    REFUSED(phys2d_level_read(text, NULL, NULL, NULL));
    REFUSED(phys2d_level_read((phys2d_text){NULL, 9}, &made, NULL, NULL));
    REFUSED(phys2d_level_create(NULL, &made));
    REFUSED(phys2d_level_copy(NULL, &made));
    REFUSED(phys2d_level_copy(level, NULL));
    REFUSED(phys2d_level_step(NULL));
    REFUSED(phys2d_level_act(NULL, "remove cue", NULL, NULL, NULL));
    REFUSED(phys2d_level_act(level, NULL, NULL, NULL, NULL));
    REFUSED(phys2d_level_write(NULL, &result, NULL, NULL));
    REFUSED(phys2d_level_write(level, NULL, NULL, NULL));
    REFUSED(phys2d_level_origin(NULL, id, &PHYS2D_INIT(phys2d_origin)));
    CHECK(phys2d_body_write(NULL, id, &result) != PHYS2D_OK);
    REFUSED(phys2d_body_write(phys2d_level_world(level), id, NULL));
    REFUSED(phys2d_text_load(NULL, &result));
    REFUSED(phys2d_text_load(stdin, NULL));
    REFUSED(phys2d_text_statement(text, 1, NULL));
    REFUSED(phys2d_text_replace(text, 1, NULL, &result));
    REFUSED(phys2d_text_replace(text, 1, "", NULL));
    REFUSED(phys2d_text_amend(text, 1, NULL, &result));
    REFUSED(phys2d_text_amend(text, 1, "2 2", NULL));
    REFUSED(phys2d_number_read(NULL, &(double){0}));
    REFUSED(phys2d_number_read("1", NULL));
}

TEST(a_record_that_is_missing_or_has_no_size_is_refused)
{
    phys2d_level *level = table();
    phys2d_world *world = phys2d_level_world(level), *made = NULL;
    phys2d_id id = scene_id(level, "cue");
    phys2d_settings settings = phys2d_settings_of(1, 1);
    REFUSED(phys2d_world_create(NULL, &made));
    REFUSED(phys2d_world_create(&settings, NULL));
    REFUSED(phys2d_world_create(&(phys2d_settings){.size = {1, 1}}, &made));
    REFUSED(phys2d_world_copy(world, NULL));
    REFUSED(phys2d_body_add(world, NULL, NULL));
    REFUSED(phys2d_body_add(world, &(phys2d_body){.radius = 1, .mass = 1}, NULL));
    REFUSED(phys2d_body_get(world, id, NULL));
    REFUSED(phys2d_body_motion(world, id, &(phys2d_motion){0}));
    REFUSED(phys2d_body_point(world, id, 0, NULL));
    REFUSED(phys2d_world_stats(world, 0, &(phys2d_stats){0}));
    REFUSED(phys2d_world_meetings(world, NULL, NULL));
    CHECK(made == NULL);
}

TEST(a_shorter_record_is_filled_no_further_and_a_longer_one_keeps_its_end)
{
    phys2d_level *level = table();
    const phys2d_world *world = phys2d_level_world(level);
    phys2d_motion shorter = {.struct_size = offsetof(phys2d_motion, velocity), .velocity = {7, 7}};
    CHECK_OK(phys2d_body_motion(world, scene_id(level, "cue"), &shorter));
    CHECK(shorter.position.x == 2 && shorter.velocity.x == 7);

    struct {
        phys2d_stats known;
        double later;
    } longer = {{.struct_size = sizeof longer}, 7};
    CHECK_OK(phys2d_world_stats(world, 0, &longer.known));
    CHECK(longer.known.kinetic == 5 && longer.later == 7);
    CHECK_EQUAL(longer.known.struct_size, sizeof longer);
}

TEST(a_stale_or_made_up_id_names_no_body)
{
    phys2d_level *level = table();
    phys2d_world *world = phys2d_level_world(level);
    phys2d_id stale = scene_id(level, "red");
    CHECK_OK(phys2d_body_remove(world, stale));
    CHECK_OK(phys2d_level_act(level, "ball 7 7", NULL, NULL, NULL));

    const phys2d_id ids[] = {stale, {0}, {UINT64_MAX}, {5}};
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        phys2d_text text = {0};
        CHECK_EQUAL(phys2d_body_get(world, ids[i], &PHYS2D_INIT(phys2d_body)), PHYS2D_ERR_ID);
        CHECK_EQUAL(phys2d_body_kick(world, ids[i], (phys2d_vec){1, 0}), PHYS2D_ERR_ID);
        CHECK_EQUAL(phys2d_body_write(world, ids[i], &text), PHYS2D_ERR_ID);
        CHECK_EQUAL(phys2d_body_remove(world, ids[i]), PHYS2D_ERR_ID);
    }
}

/* Every number of a ball's record from `radius` to `max_speed`, in turn. */
TEST(no_number_that_is_not_finite_gets_into_a_world)
{
    phys2d_level *level = table();
    phys2d_world *world = phys2d_level_world(level);
    uint64_t before = phys2d_world_hash(world);
    const double bad[] = {NAN, INFINITY, -INFINITY, 1e300};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        for (size_t offset = offsetof(phys2d_body, radius);
             offset <= offsetof(phys2d_body, max_speed); offset += sizeof(double)) {
            phys2d_body ball = phys2d_body_of(PHYS2D_BALL);
            ball.position = (phys2d_vec){8, 8};
            memcpy((char *)&ball + offset, &bad[i], sizeof(double));
            REFUSED(phys2d_body_add(world, &ball, NULL));
        }
        phys2d_id cue = scene_id(level, "cue");
        phys2d_vec vector = {0, bad[i]};
        REFUSED(phys2d_body_push(world, cue, vector));
        REFUSED(phys2d_body_drive(world, cue, vector));
        REFUSED(phys2d_body_kick(world, cue, vector));
        REFUSED(phys2d_body_set_velocity(world, cue, vector));
        REFUSED(phys2d_body_move(world, cue, vector));
    }
    CHECK(phys2d_world_hash(world) == before);
}

TEST(destroying_nothing_is_allowed_and_any_status_has_a_text)
{
    phys2d_world_destroy(NULL);
    phys2d_level_destroy(NULL);
    phys2d_canvas_destroy(NULL);
    phys2d_text_free(&(phys2d_text){0});
    for (int status = -1; status < 20; status++)
        CHECK_AT_LEAST(strlen(phys2d_status_text((phys2d_status)status)), 2);
}

static void *run_a_second(void *level)
{
    scene_run(level, 1);
    return NULL;
}

TEST(worlds_on_different_threads_share_nothing)
{
    phys2d_level *levels[3];
    pthread_t threads[2];
    for (int i = 0; i < 3; i++)
        levels[i] = scene("world 9 9 gravity=0,-9.81\ngrid 1 1 8 4 radius=0.3 scatter=2\n"
                          "rope 2 8 6 8\npolygon 7 5 8 5 8 6 mass=1\n");
    for (int i = 0; i < 2; i++)
        CHECK_OK(pthread_create(&threads[i], NULL, run_a_second, levels[i]));
    run_a_second(levels[2]);
    for (int i = 0; i < 2; i++) {
        CHECK_OK(pthread_join(threads[i], NULL));
        CHECK(phys2d_world_hash(phys2d_level_world(levels[i])) ==
              phys2d_world_hash(phys2d_level_world(levels[2])));
    }
}

static const char *fault_of(const phys2d_world *world, phys2d_body body)
{
    const char *fault = phys2d_body_fault(world, &body);
    return fault ? fault : "";
}

TEST(a_record_that_is_out_of_range_names_the_field_at_fault)
{
    phys2d_level *level = table();
    phys2d_world *world = phys2d_level_world(level);
    phys2d_body ball = phys2d_body_of(PHYS2D_BALL), link = phys2d_body_of(PHYS2D_LINK);
    phys2d_body plate = phys2d_body_of(PHYS2D_POLYGON);
    CHECK_TEXT(fault_of(world, ball), "");
    ball.flags = PHYS2D_KNOT;
    ball.spin = 1;
    CHECK_TEXT(fault_of(NULL, ball), "spin");
    ball.radius = NAN;
    CHECK_TEXT(fault_of(NULL, ball), "radius");
    REFUSED(phys2d_body_add(world, &ball, NULL));
    link.a = link.b = scene_id(level, "cue");
    CHECK_TEXT(fault_of(world, link), "b");
    CHECK_TEXT(fault_of(world, plate), "point_count");
    plate.points = (phys2d_vec[]){{0, 0}, {1, 1}, {1, 0}, {0, 1}};
    plate.point_count = 4;
    CHECK_TEXT(fault_of(world, plate), "");
    plate.flags = PHYS2D_FILLED;
    CHECK_TEXT(fault_of(world, plate), "points");
    CHECK_TEXT(phys2d_body_fault(world, NULL), "struct_size");

    phys2d_settings settings = phys2d_settings_of(1, 1);
    CHECK(!phys2d_settings_fault(&settings));
    settings.rate = 0;
    CHECK_TEXT(phys2d_settings_fault(&settings), "rate");
}
