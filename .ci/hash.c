/* Prints a hash of each level's state after a while, for comparing one build with another. */
#include <phys2d/phys2d.h>

#include <inttypes.h>

/* Small levels run for ten seconds. Large ones stop sooner, as unoptimised builds are slow. */
enum { MAX_TICKS = 600, BODY_TICKS = 200000 };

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
    size_t ticks = 0, work = 0;
    for (; good && ticks < MAX_TICKS && work < BODY_TICKS; ticks++) {
        good = phys2d_level_step(level) == PHYS2D_OK;
        work += phys2d_body_count(world);
    }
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
