/* The trees that searches keep from one tick or edit to the next. */
#include "query/brute_force.h"
#include "support/allocations.h"
#include "support/random.h"
#include "support/watch.h"
#include "world/world.h"

#include <string.h>

/* The first bodies, which are the walls and a sink, are never removed. */
enum { SIZE = 30, LASTING = 5 };

static struct shapes shapes;

/* Places on a lattice make many ties. */
static vec random_place(struct random *random)
{
    const double x = (double)(4 + random_below(random, 2 * SIZE - 8)) / 2;
    return (vec){x, (double)(4 + random_below(random, 2 * SIZE - 8)) / 2};
}

static phys2d_id random_body(struct random *random)
{
    return shapes.at[random_below(random, shapes.count)].id;
}

/* The next ball in the order of adding, if there is one. */
static phys2d_id ball_after(size_t first)
{
    for (size_t i = first; i < shapes.count; i++)
        if (shapes.at[i].body.kind == PHYS2D_BALL)
            return shapes.at[i].id;
    return shapes.at[first].id;
}

/* A link or joint is refused unless its bodies suit it. Links and thin outlines hit nothing, since
 * random ones jam, which is slow to step. */
static void add_random_body(phys2d_world *world, struct random *random)
{
    static const phys2d_kind kinds[] = {PHYS2D_BALL,  PHYS2D_BALL,    PHYS2D_BALL,    PHYS2D_LINK,
                                        PHYS2D_LINK,  PHYS2D_SEGMENT, PHYS2D_POLYGON, PHYS2D_ARC,
                                        PHYS2D_CHAIN, PHYS2D_HINGE,   PHYS2D_SLIDER,  PHYS2D_WELD};
    const phys2d_kind kind = kinds[random_below(random, P2_COUNT(kinds))];
    const vec place = random_place(random);
    const vec points[] = {place, {place.x + 1.5, place.y}, {place.x, place.y + 1.5}};
    const size_t variant = random_below(random, 4);
    phys2d_body body = phys2d_body_of(kind);
    if (kind == PHYS2D_LINK) {
        body.flags = PHYS2D_GHOST;
        body.stiffness = 5;
        body.damping = 2;
    } else if (kind != PHYS2D_BALL && kind != PHYS2D_POLYGON && !p2_joins(kind)) {
        body.layer = 2;
        body.hits = 0;
    }
    if (kind == PHYS2D_BALL) {
        body.position = place;
        body.flags = variant == 0 ? PHYS2D_FIXED : 0;
    } else if (kind == PHYS2D_ARC) {
        body.position = place;
        body.arc_radius = 1.3;
        body.arc_to = 1 + (double)variant;
    } else if (p2_joins(kind)) {
        body.a = random_body(random);
        body.b = random_body(random);
        if (kind == PHYS2D_LINK && variant != 1) {
            body.a = ball_after(random_below(random, shapes.count));
            body.b = ball_after(random_below(random, shapes.count));
        }
        body.position = place;
        body.axis = (vec){1, 0};
        body.strength = variant == 0 ? 0.1 : 0;
    } else {
        body.points = points;
        body.point_count = kind == PHYS2D_SEGMENT ? 2 : 3;
        body.radius = 0.1;
        body.mass = variant % 2 ? 1 : 0;
        body.flags = kind == PHYS2D_POLYGON && variant < 3 ? PHYS2D_FILLED : 0;
    }
    (void)phys2d_body_add(world, &body, NULL);
}

static void change_random_body(phys2d_world *world, struct random *random)
{
    const struct shape *shape = &shapes.at[random_below(random, shapes.count)];
    phys2d_body body = shape->body;
    body.radius = random_between(random, 0.1, 0.8);
    body.angle += 1;
    body.spin = random_below(random, 2) ? 0 : 2;
    (void)phys2d_body_set(world, shape->id, &body);
}

/* Whatever the library refuses, such as moving a wall, is simply not done. */
static void act_at_random(phys2d_world *world, struct random *random)
{
    list_shapes(world, &shapes);
    const size_t choice = random_below(random, 16);
    const phys2d_id id = random_body(random);
    if (choice < 6 && shapes.count < 60)
        add_random_body(world, random);
    else if (choice < 7 && shapes.count > 20 && shape_of(&shapes, id) >= &shapes.at[LASTING])
        CHECK_OK(phys2d_body_remove(world, id));
    else if (choice < 9)
        (void)phys2d_body_move(world, id, random_place(random));
    else if (choice < 10)
        change_random_body(world, random);
    else if (choice < 11)
        (void)phys2d_body_set_velocity(world, id, (vec){random_between(random, -9, 9), 3});
    else
        for (size_t ticks = choice < 15 ? 1 : random_below(random, 40); ticks > 0; ticks--)
            CHECK_OK(phys2d_world_step(world));
}

static phys2d_world *copy_of(const phys2d_world *world)
{
    phys2d_world *copy = NULL;
    CHECK_OK(phys2d_world_copy(world, &copy));
    return copy;
}

/* Half of the searches are beside a body, where a stale leaf would show. A new copy, whose trees
 * have no history, must give the same bits. */
static void check_searches(const phys2d_world *world, struct random *random)
{
    phys2d_world *fresh = copy_of(world);
    list_shapes(world, &shapes);
    for (int i = 0; i < 6; i++) {
        const vec beside = shapes.at[random_below(random, shapes.count)].points[0];
        const vec point = i % 2 ? beside : random_place(random);
        const vec from = {random_between(random, 0, SIZE), random_between(random, 0, SIZE)};
        const vec to = {point.x + 0.01, point.y + 0.02};
        const double half = random_between(random, 0, 2);
        CHECK(check_nearest(world, &shapes, point).bits ==
              check_nearest(fresh, &shapes, point).bits);
        const phys2d_hit hits[] = {check_cast(world, &shapes, from, to),
                                   check_cast(fresh, &shapes, from, to)};
        CHECK(memcmp(&hits[0], &hits[1], sizeof *hits) == 0);
        const struct found found[] = {check_area(world, &shapes, point, half),
                                      check_area(fresh, &shapes, point, half)};
        CHECK(memcmp(&found[0], &found[1], sizeof *found) == 0);
    }
    phys2d_world_destroy(fresh);
}

/* The floor's friction puts bodies to sleep. */
static phys2d_world *table_with_a_sink(void)
{
    return copy_of(phys2d_level_world(
        scene("world %d %d gravity=0,0 floor=2\nball 15 15 radius=4 sink", SIZE, SIZE)));
}

TEST(searches_agree_with_brute_force_through_any_history_and_leave_the_run_alone)
{
    int slept = 0, lost = 0;
    for (uint64_t seed = 1; seed <= 7; seed++) {
        struct random random = {seed}, twin_random = {seed}, searches = {~seed};
        phys2d_world *world = table_with_a_sink(), *twin = table_with_a_sink();
        for (int round = 0; round < 400; round++) {
            const size_t count = phys2d_body_count(world), awake = phys2d_world_awake(world);
            const uint64_t ticks = phys2d_world_ticks(world);
            act_at_random(world, &random);
            act_at_random(twin, &twin_random);
            if (phys2d_world_ticks(world) > ticks) {
                lost += phys2d_body_count(world) < count;
                slept += phys2d_body_count(world) == count && phys2d_world_awake(world) < awake;
            }
            if (random_below(&searches, 3) == 0)
                check_searches(world, &searches);
            if (random_below(&searches, 150) == 0) {
                phys2d_world *copy = copy_of(world);
                phys2d_world_destroy(world);
                world = copy;
            }
        }
        CHECK(phys2d_world_hash(world) == phys2d_world_hash(twin));
        CHECK_EQUAL(twin->proxies.of_slot.capacity, 0);
        phys2d_world_destroy(world);
        phys2d_world_destroy(twin);
    }
    CHECK_AT_LEAST(slept, 20);
    CHECK_AT_LEAST(lost, 20);
}

/* Returns whether the allocation that was to fail came. */
static bool search_short_of_memory(const phys2d_world *world, int search, long failing)
{
    const vec from = {1, 1}, to = {SIZE, SIZE};
    phys2d_hit hit = PHYS2D_INIT(phys2d_hit);
    struct found found = {0};
    phys2d_status status = PHYS2D_OK;
    list_shapes(world, &shapes);
    allocations_fail_after(failing);
    if (search == 0)
        check_nearest(world, &shapes, (vec){8, 21});
    else if (search == 1)
        status = phys2d_world_cast(world, from, to, PHYS2D_FIND_ANY, PHYS2D_ALL_LAYERS, &hit);
    else
        status = phys2d_world_area(world, from, to, PHYS2D_FIND_ANY, PHYS2D_ALL_LAYERS,
                                   add_to_found, &found);
    const bool failed = allocations_did_fail();
    CHECK_EQUAL(status, failed && search > 0 ? PHYS2D_ERR_MEMORY : PHYS2D_OK);
    CHECK(!failed || found.count == 0);
    return failed;
}

TEST(without_memory_the_nearest_body_is_still_found_and_other_searches_fail_harmlessly)
{
    for (int variant = 0; variant < 6; variant++) {
        long failing = 0;
        for (bool failed = true; failed; failing++) {
            struct random random = {7};
            phys2d_world *world = table_with_a_sink();
            for (int i = 0; i < 80; i++) {
                act_at_random(world, &random);
                if (i == 10 && variant % 2)
                    phys2d_body_nearest(world, (vec){0, 0}, 0, PHYS2D_FIND_ANY, NULL);
            }
            failed = search_short_of_memory(world, variant / 2, failing);
            for (int i = 0; i < 5; i++)
                act_at_random(world, &random);
            check_searches(world, &random);
            phys2d_world_destroy(world);
        }
        CHECK_AT_LEAST(failing, 3);
    }
}

TEST(a_tick_outdates_only_what_is_awake_and_a_steady_search_allocates_nothing)
{
    phys2d_level *level = scene("world 20 20 gravity=0,0 floor=0.2\nchain 1 1 2 2 3 1\n"
                                "ball 5 15 fixed\nball 9 15\nball 5 5 velocity=4,0 name=cue");
    const phys2d_world *world = phys2d_level_world(level);
    scene_run(level, 1);
    list_shapes(world, &shapes);
    check_nearest(world, &shapes, (vec){7, 5});
    size_t moved = 0, outdated = 0;
    for (int tick = 0; tick < 600; tick++) {
        const size_t awake = phys2d_world_awake(world);
        CHECK_OK(phys2d_level_step(level));
        CHECK_AT_MOST(world->proxies.changed.count, awake);
        moved += awake;
        outdated += world->proxies.changed.count;
        list_shapes(world, &shapes);
        const long before = allocations_made();
        check_cast(world, &shapes, (vec){1, 5}, (vec){19, 5});
        CHECK_EQUAL(allocations_made(), before);
    }
    CHECK_EQUAL(phys2d_world_awake(world), 0);
    CHECK_BETWEEN(outdated, 1, (double)moved / 8);
}
