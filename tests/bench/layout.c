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
    scene->write(text, scene->bodies);
    if (fclose(text) != 0)
        fail("out of memory");

    phys2d_level *level = NULL;
    require(phys2d_level_read((phys2d_text){bytes, size}, &level, complain, (void *)scene->name));
    free(bytes);
    return level;
}

struct place {
    phys2d_id id;
    size_t index;
};

static int by_id(const void *a, const void *b)
{
    uint64_t first = ((const struct place *)a)->id.bits;
    uint64_t second = ((const struct place *)b)->id.bits;
    return (first > second) - (first < second);
}

static size_t place_of(const struct place *places, size_t count, phys2d_id id)
{
    const struct place *found =
        bsearch(&(struct place){id, 0}, places, count, sizeof *places, by_id);
    if (!found)
        fail("a scene's hinge must join two bodies");
    return found->index;
}

static struct piece piece_of(const phys2d_world *world, phys2d_id id)
{
    struct piece piece = {.body = PHYS2D_INIT(phys2d_body), .motion = PHYS2D_INIT(phys2d_motion)};
    require(phys2d_body_get(world, id, &piece.body));
    require(phys2d_body_motion(world, id, &piece.motion));
    if (piece.body.kind == PHYS2D_SLIDER || piece.body.kind == PHYS2D_WELD)
        fail("a scene may hold only balls, outlines, links and hinges");
    piece.body.name = NULL;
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
    struct place *places = allocate(layout.count, sizeof *places);
    size_t balls = 0;
    phys2d_id id = {0};
    for (size_t i = 0; i < layout.count; i++) {
        id = phys2d_body_next(world, id);
        pieces[i] = piece_of(world, id);
        places[i] = (struct place){id, i};
        if (pieces[i].body.kind == PHYS2D_BALL) {
            balls++;
            layout.mean_radius += pieces[i].body.radius;
        }
    }
    if (balls > 0)
        layout.mean_radius /= (double)balls;
    qsort(places, layout.count, sizeof *places, by_id);

    fwrite(&layout, sizeof layout, 1, file);
    for (struct piece *piece = pieces; piece < pieces + layout.count; piece++) {
        if (is_joint(piece)) {
            piece->a = place_of(places, layout.count, piece->body.a);
            piece->b = place_of(places, layout.count, piece->body.b);
        }
        fwrite(piece, sizeof *piece, 1, file);
        if (piece->body.point_count > 0)
            fwrite(piece->body.points, sizeof(phys2d_vec), piece->body.point_count, file);
    }
    if (fflush(file) != 0 || ferror(file))
        fail("cannot write a temporary file");
    free(places);
    free(pieces);
    phys2d_level_destroy(level);
}
