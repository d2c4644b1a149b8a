/* Chipmunk 7, where a pair's friction and bounce are products already. */
#include "bench.h"

#include <chipmunk/chipmunk.h>

#define SLOP 0.005        /* m of overlap let be; Chipmunk's own 0.1 is meant for pixels */
#define CELL_RADII 3      /* the side of a hash cell; for like balls the hash beats the tree */
#define CELLS_PER_BODY 10 /* what Chipmunk's manual advises */

static cpSpace *space;
static cpBody **bodies;

static const struct setup setups[] = {
    {.name = "defaults", .families = GRAINS | GASES},
    {"4 steps", PILE | GAS, .steps = 4},
    {0},
};

static void print_version(void)
{
    printf("%s, as Debian ships it: a debug build, with assertions on", cpVersionString);
}

static cpVect vec(phys2d_vec v)
{
    return cpv(v.x, v.y);
}

static void create(const struct layout *layout, const struct setup *setup)
{
    space = cpSpaceNew();
    cpSpaceSetGravity(space, vec(layout->settings.gravity));
    cpSpaceSetCollisionSlop(space, SLOP);
    cpSpaceUseSpatialHash(space, CELL_RADII * layout->mean_radius,
                          CELLS_PER_BODY * (int)layout->count);
    if (setup->passes)
        cpSpaceSetIterations(space, setup->passes);
    bodies = allocate(layout->count, sizeof(cpBody *));
}

static cpBody *new_body(const struct piece *piece)
{
    if (!piece->motion.can_move)
        return cpBodyNewStatic();
    if (piece->body.mass > 0)
        return cpBodyNew(piece->body.mass, piece->motion.inertia);
    return cpBodyNewKinematic();
}

static void add(size_t index, const struct piece *piece)
{
    cpBody *body = new_body(piece);
    cpBodySetPosition(body, vec(piece->motion.position));
    cpBodySetVelocity(body, vec(piece->motion.velocity));
    cpBodySetAngularVelocity(body, piece->motion.spin);
    bodies[index] = cpSpaceAddBody(space, body);

    cpShape *shape = piece->body.kind == PHYS2D_BALL
                         ? cpCircleShapeNew(body, piece->body.radius, cpvzero)
                         : cpSegmentShapeNew(body, vec(corner(piece, 0)), vec(corner(piece, 1)),
                                             piece->body.radius);
    cpShapeSetElasticity(shape, piece->body.bounce);
    cpShapeSetFriction(shape, piece->body.friction);
    cpSpaceAddShape(space, shape);
}

static void step(double seconds)
{
    cpSpaceStep(space, seconds);
}

static struct state state(size_t index)
{
    const cpBody *body = bodies[index];
    cpVect at = cpBodyGetPosition(body), velocity = cpBodyGetVelocity(body);
    return (struct state){{at.x, at.y},
                          {velocity.x, velocity.y},
                          cpBodyGetAngle(body),
                          cpBodyGetAngularVelocity(body)};
}

const struct engine chipmunk_engine = {
    .name = "Chipmunk",
    .debug = true,
    .setups = setups,
    .print_version = print_version,
    .create = create,
    .add = add,
    .step = step,
    .state = state,
};
