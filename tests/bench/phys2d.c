/* phys2d, through its public interface like any other engine. */
#include "bench.h"

static phys2d_world *world;
static phys2d_id *ids;

static const struct setup setups[] = {
    {"defaults", GRAINS | GASES | SHAPES | THREADED | SOLO, .threads = 1},
    {"2 threads", THREADED, .threads = 2},
    {0},
};

static void print_version(void)
{
    printf("%s", phys2d_version());
}

static void create(const struct layout *layout, const struct setup *setup)
{
    require(phys2d_world_create(&layout->settings, &world));
    require(phys2d_world_set_threads(world, setup->threads));
    ids = allocate(layout->count, sizeof *ids);
}

static void add(size_t index, const struct piece *piece)
{
    phys2d_body body = piece->body;
    if (body.flags & PHYS2D_WALL) { /* The world came with its walls, in this order. */
        ids[index] = phys2d_body_next(world, index ? ids[index - 1] : (phys2d_id){0});
        return;
    }
    body.a = ids[piece->a];
    body.b = ids[piece->b];
    require(phys2d_body_add(world, &body, &ids[index]));
}

static void step(double seconds)
{
    (void)seconds; /* A world knows its own rate. */
    require(phys2d_world_step(world));
}

static struct state state(size_t index)
{
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    require(phys2d_body_motion(world, ids[index], &motion));
    return (struct state){motion.position, motion.velocity, motion.angle, motion.spin};
}

const struct engine phys2d_engine = {
    .name = "phys2d",
    .setups = setups,
    .print_version = print_version,
    .create = create,
    .add = add,
    .step = step,
    .state = state,
};
