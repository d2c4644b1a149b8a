/* Turns a scene into plain records, so that all engines start from the same numbers. */
#include "bench.h"

#include <stdlib.h>

static void complain(void *scene_name, const phys2d_error *error)
{
    fprintf(stderr, "%s:%zu: %s\n", (const char *)scene_name, error->line, error->message);
}

static phys2d_level *read_scene(const struct scene *scene)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&bytes, &size);
    if (!text)
        fail("out of memory");
    scene->write(text, scene->balls);
    if (fclose(text) != 0)
        fail("out of memory");

    phys2d_level *level = NULL;
    require(phys2d_level_read((phys2d_text){bytes, size}, &level, complain, (void *)scene->name));
    free(bytes);
    return level;
}

static size_t place_of(const phys2d_world *world, phys2d_id wanted)
{
    size_t place = 0;
    for (phys2d_id id = phys2d_body_next(world, (phys2d_id){0}); id.bits != wanted.bits; place++)
        id = phys2d_body_next(world, id);
    return place;
}

static struct piece piece_of(const phys2d_world *world, phys2d_id id)
{
    struct piece piece = {.body = PHYS2D_INIT(phys2d_body), .motion = PHYS2D_INIT(phys2d_motion)};
    require(phys2d_body_get(world, id, &piece.body));
    require(phys2d_body_motion(world, id, &piece.motion));
    if (piece.body.kind == PHYS2D_SEGMENT) {
        const phys2d_vec *ends = piece.body.points;
        piece.half = (phys2d_vec){(ends[1].x - ends[0].x) / 2, (ends[1].y - ends[0].y) / 2};
    } else if (piece.body.kind == PHYS2D_LINK) {
        piece.a = place_of(world, piece.body.a);
        piece.b = place_of(world, piece.body.b);
    } else if (piece.body.kind != PHYS2D_BALL) {
        fail("a scene may hold only balls, segments and links");
    }
    piece.body.name = NULL;
    piece.body.points = NULL;
    return piece;
}

void layout_write(const struct scene *scene, FILE *file)
{
    phys2d_level *level = read_scene(scene);
    const phys2d_world *world = phys2d_level_world(level);
    struct layout layout = {.settings = PHYS2D_INIT(phys2d_settings),
                            .count = phys2d_body_count(world)};
    require(phys2d_world_settings(world, &layout.settings));

    struct piece *pieces = allocate(layout.count, sizeof *pieces);
    phys2d_id id = {0};
    for (size_t i = 0; i < layout.count; i++) {
        id = phys2d_body_next(world, id);
        pieces[i] = piece_of(world, id);
        if (pieces[i].body.kind == PHYS2D_BALL) {
            layout.balls++;
            layout.mean_radius += pieces[i].body.radius;
        }
    }
    layout.mean_radius /= (double)layout.balls;

    fwrite(&layout, sizeof layout, 1, file);
    fwrite(pieces, sizeof *pieces, layout.count, file);
    if (fflush(file) != 0 || ferror(file))
        fail("cannot write a temporary file");
    free(pieces);
    phys2d_level_destroy(level);
}
