/* Creating, copying and freeing a world, and its simple getters. */
#include "world/world.h"
#include "base/record.h"
#include "world/ranges.h"
#include "world/sensors.h"

static const phys2d_settings default_settings = {.struct_size = sizeof(phys2d_settings),
                                                 .size = {1, 1},
                                                 .bounce = 1,
                                                 .friction = 1,
                                                 .rate = 60,
                                                 .walls = 1,
                                                 .sleep = 1};

phys2d_status phys2d_settings_defaults(phys2d_settings *settings)
{
    return p2_record_copy(settings, &default_settings);
}

const char *phys2d_settings_fault(const phys2d_settings *settings)
{
    phys2d_settings given = default_settings;
    return p2_record_copy(&given, settings) == PHYS2D_OK ? p2_settings_fault(&given)
                                                         : "struct_size";
}

static bool add_walls(phys2d_world *world)
{
    double w = world->settings.size.x, h = world->settings.size.y;
    const struct {
        const char *name;
        vec ends[2];
    } walls[] = {{"left", {{0, 0}, {0, h}}},
                 {"right", {{w, 0}, {w, h}}},
                 {"bottom", {{0, 0}, {w, 0}}},
                 {"top", {{0, h}, {w, h}}}};
    for (size_t i = 0; i < P2_COUNT(walls); i++) {
        phys2d_body wall = phys2d_body_of(PHYS2D_SEGMENT);
        wall.name = walls[i].name;
        wall.points = walls[i].ends;
        wall.point_count = 2;
        wall.bounce = world->settings.bounce;
        wall.friction = world->settings.friction;
        if (phys2d_body_add(world, &wall, NULL) != PHYS2D_OK)
            return false;
        world->bodies.at[world->last_body].flags |= PHYS2D_WALL;
    }
    return true;
}

phys2d_status phys2d_world_create(const phys2d_settings *settings, phys2d_world **world)
{
    phys2d_settings given = default_settings;
    if (!world || p2_record_copy(&given, settings) != PHYS2D_OK || p2_settings_fault(&given))
        return PHYS2D_ERR_RANGE;
    phys2d_world *made = malloc(sizeof *made);
    if (!made)
        return PHYS2D_ERR_MEMORY;
    *made = (phys2d_world){.settings = given,
                           .counters = PHYS2D_INIT(phys2d_counters),
                           .first_body = P2_NONE,
                           .last_body = P2_NONE,
                           .free_body = P2_NONE};
    if (given.walls && !add_walls(made)) {
        p2_world_free(made);
        return PHYS2D_ERR_MEMORY;
    }
    *world = made;
    return PHYS2D_OK;
}

/* `items` is the address of a pointer. Points it at a copy of its block, or at NULL on failure. */
static bool duplicate(void *items, size_t bytes)
{
    void *from = NULL, *to = bytes ? p2_allocate_lines(bytes) : NULL;
    p2_copy_bytes(&from, items, sizeof from);
    p2_copy_bytes(to, from, to ? bytes : 0);
    p2_copy_bytes(items, &to, sizeof to);
    return to || !bytes;
}

phys2d_world *p2_world_copy(const phys2d_world *world)
{
    phys2d_world *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = *world;
    made->cache = NULL;
    made->scratch = NULL;
#define FORGET(type, array) p2_fill_bytes(&made->array, 0, sizeof made->array);
    P2_WORLD_DERIVED_ARRAYS(FORGET)
    made->fixed_tree = made->sensor_tree = made->filled_tree = (struct p2_tree){0};
    made->obstacles_stale = true;
    made->proxies = (struct p2_proxies){0};

    bool whole = true;
#define DUPLICATE(type, array)                                                                     \
    made->array.capacity = made->array.count;                                                      \
    whole &= duplicate(&made->array.at, made->array.count * sizeof *made->array.at);
    P2_WORLD_ARRAYS(DUPLICATE)
    if (whole)
        return made;
    p2_world_free(made);
    return NULL;
}

size_t p2_world_bytes(const phys2d_world *world)
{
    size_t bytes = sizeof *world;
#define MEASURE(type, array) bytes += world->array.count * sizeof *world->array.at;
    P2_WORLD_ARRAYS(MEASURE)
    return bytes;
}

void p2_world_free(phys2d_world *world)
{
    P2_FREE_ARRAYS(P2_WORLD_ARRAYS, world);
    P2_FREE_ARRAYS(P2_WORLD_DERIVED_ARRAYS, world);
    p2_tree_free(&world->fixed_tree);
    p2_tree_free(&world->sensor_tree);
    p2_tree_free(&world->filled_tree);
    p2_proxies_free(&world->proxies);
    free(world);
}

phys2d_status phys2d_world_settings(const phys2d_world *world, phys2d_settings *settings)
{
    return world ? p2_record_copy(settings, &world->settings) : PHYS2D_ERR_RANGE;
}

phys2d_status phys2d_world_set(phys2d_world *world, const phys2d_settings *settings)
{
    phys2d_settings given = world ? world->settings : default_settings;
    if (!world || p2_record_copy(&given, settings) != PHYS2D_OK)
        return PHYS2D_ERR_RANGE;
    given.size = world->settings.size;
    given.rate = world->settings.rate;
    given.walls = world->settings.walls;
    if (p2_settings_fault(&given))
        return PHYS2D_ERR_RANGE;
    bool resurfaced =
        given.bounce != world->settings.bounce || given.friction != world->settings.friction;
    for (size_t i = 0; resurfaced && i < world->outlines.count; i++) {
        struct p2_outline *wall = &world->outlines.at[i];
        if (!(world->bodies.at[wall->body].flags & PHYS2D_WALL))
            continue;
        wall->bounce = given.bounce;
        wall->friction = given.friction;
        world->obstacles_stale = world->unsorted = true;
    }
    world->settings = given;
    world->disturbed = world->wake_all = world->indices_stale = true;
    return PHYS2D_OK;
}

phys2d_status phys2d_world_counters(const phys2d_world *world, phys2d_counters *counters)
{
    return world ? p2_record_copy(counters, &world->counters) : PHYS2D_ERR_RANGE;
}

phys2d_status phys2d_world_set_threads(phys2d_world *world, int threads)
{
    if (!world || threads < 0 || threads > PHYS2D_MAX_THREADS)
        return PHYS2D_ERR_RANGE;
    world->threads = threads;
    return PHYS2D_OK;
}

uint64_t phys2d_world_ticks(const phys2d_world *world)
{
    return world->ticks;
}

double phys2d_world_time(const phys2d_world *world)
{
    return (double)world->ticks / world->settings.rate;
}

bool p2_ball_is_awake(const phys2d_world *world, const struct p2_ball *ball)
{
    return !(ball->flags & P2_FIXED) && (!(ball->flags & P2_ASLEEP) || world->wake_all);
}

bool p2_outline_is_awake(const phys2d_world *world, const struct p2_outline *outline)
{
    if (p2_outline_is_free(outline))
        return !(outline->flags & P2_ASLEEP) || world->wake_all;
    return !vec_is_zero(outline->velocity) || outline->spin != 0;
}

size_t p2_count_awake(const phys2d_world *world)
{
    size_t awake = 0, outlines = world->unsorted ? world->outlines.count : world->moving_outlines;
    bool all_awake = !world->settings.sleep && !world->unsorted;
    if (all_awake)
        awake = world->balls.count - world->fixed_balls;
    for (size_t i = 0; !all_awake && i < world->balls.count; i++)
        awake += p2_ball_is_awake(world, &world->balls.at[i]);
    for (size_t i = 0; i < outlines; i++)
        awake += p2_outline_is_awake(world, &world->outlines.at[i]);
    return awake;
}

size_t phys2d_world_awake(const phys2d_world *world)
{
    return world->disturbed ? p2_count_awake(world) : world->awake;
}
