#include "support/scene.h"

#include "base/array.h"
#include "support/check.h"

#include <math.h>
#include <stdarg.h>

static P2_ARRAY(void *) levels;

static void destroy_levels(void *context)
{
    (void)context;
    for (size_t i = 0; i < levels.count; i++)
        phys2d_level_destroy(levels.at[i]);
    P2_FREE(levels);
}

static void print_error(void *context, const phys2d_error *error)
{
    (void)context;
    printf("scene:%zu:%zu: %s\n", error->line, error->column, error->message);
}

phys2d_level *scene(const char *format, ...)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    CHECK(stream);
    va_list list;
    va_start(list, format);
    vfprintf(stream, format, list);
    va_end(list);
    CHECK_OK(fclose(stream));

    phys2d_level *level = NULL;
    if (phys2d_level_read((phys2d_text){bytes, size}, &level, print_error, NULL) != PHYS2D_OK)
        FAIL("this level was refused:\n%.4000s", bytes);
    free(bytes);
    if (levels.count == 0)
        test_defer(destroy_levels, NULL);
    CHECK(P2_PUSH(levels, level));
    return level;
}

void scene_run(phys2d_level *level, double seconds)
{
    phys2d_settings settings = PHYS2D_INIT(phys2d_settings);
    CHECK_OK(phys2d_world_settings(phys2d_level_world(level), &settings));
    for (long ticks = lround(seconds * settings.rate); ticks > 0; ticks--)
        CHECK_OK(phys2d_level_step(level));
}

phys2d_id scene_id(const phys2d_level *level, const char *name)
{
    phys2d_id id = phys2d_body_find(phys2d_level_world(level), name);
    if (!id.bits)
        FAIL("there is no body named %s", name);
    return id;
}

phys2d_motion scene_motion(const phys2d_level *level, const char *name)
{
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    CHECK_OK(phys2d_body_motion(phys2d_level_world(level), scene_id(level, name), &motion));
    return motion;
}

phys2d_stats scene_stats(const phys2d_level *level)
{
    phys2d_stats stats = PHYS2D_INIT(phys2d_stats);
    CHECK_OK(phys2d_world_stats(phys2d_level_world(level), PHYS2D_STATS_ALL, &stats));
    return stats;
}

phys2d_counters scene_counters(const phys2d_level *level)
{
    phys2d_counters counters = PHYS2D_INIT(phys2d_counters);
    CHECK_OK(phys2d_world_counters(phys2d_level_world(level), &counters));
    return counters;
}
