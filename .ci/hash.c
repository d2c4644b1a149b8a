/* Prints a hash of each level's state after a while, for comparing one build with another. */
#include <phys2d/phys2d.h>

#include <inttypes.h>

/* Light levels run for ten seconds. Heavy ones stop sooner, as an emulator is slow. */
enum { MAX_TICKS = 600, BODY_SUBSTEPS = 2400000, MIN_SUBSTEPS = 12 };

/* The bodies times their substeps, in all the ticks so far. */
static uint64_t work_of(const phys2d_world *world, size_t ticks)
{
    phys2d_counters counters = PHYS2D_INIT(phys2d_counters);
    bool solved = phys2d_world_counters(world, &counters) == PHYS2D_OK && counters.islands > 0;
    return phys2d_body_count(world) * ticks *
           (solved ? counters.substeps / counters.islands : MIN_SUBSTEPS);
}

static bool print_hash(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    phys2d_text text = {0};
    phys2d_level *level = NULL;
    bool good = phys2d_text_load(file, &text) == PHYS2D_OK &&
                phys2d_level_read(text, &level, NULL, NULL) == PHYS2D_OK;
    fclose(file);
    phys2d_text_free(&text);
    if (!good)
        return false;

    const phys2d_world *world = phys2d_level_world(level);
    size_t ticks = 0;
    for (; good && ticks < MAX_TICKS && work_of(world, ticks) < BODY_SUBSTEPS; ticks++)
        good = phys2d_level_step(level) == PHYS2D_OK;
    printf("%016" PRIx64 " after %3zu ticks of %s\n", phys2d_world_hash(world), ticks, path);
    phys2d_level_destroy(level);
    return good;
}

int main(int count, char **paths)
{
    for (int i = 1; i < count; i++) {
        if (!print_hash(paths[i])) {
            fprintf(stderr, "%s: cannot be run\n", paths[i]);
            return 1;
        }
    }
    return 0;
}
